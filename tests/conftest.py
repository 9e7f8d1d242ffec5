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


def opened(name, tmp_path_factory, **options):
    from tests import browsers

    downloads = tmp_path_factory.mktemp("downloads")
    with getattr(browsers, name)(downloads, **options) as browser:
        yield browsers.Page(browser, downloads)


@pytest.fixture(scope="module")
def desktop(tmp_path_factory):
    yield from opened("chromium", tmp_path_factory)


@pytest.fixture(scope="module")
def phone(tmp_path_factory):
    yield from opened("chromium", tmp_path_factory, phone=True)


@pytest.fixture(scope="module")
def gecko(tmp_path_factory):
    yield from opened("firefox", tmp_path_factory)
