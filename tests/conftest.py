import os
from pathlib import Path

import pytest

from textcluster.text.datasets import DataUnavailableError

# A test of repeatability must do the work twice, and no test should write in the user's home
os.environ["TEXTCLUSTER_CACHE_MB"] = "0"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    """Skip, with the reason, a test whose corpus cannot be had."""
    try:
        return (yield)
    except DataUnavailableError as error:
        pytest.skip(str(error))


@pytest.fixture
def data_folder():
    folder = Path(os.environ.get("TEXTCLUSTER_DATA", ""), "data")
    if not (folder / "upstream").is_dir():
        pytest.skip("TEXTCLUSTER_DATA does not name a folder with data/upstream")
    return folder
