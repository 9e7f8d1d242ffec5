import os
import pickle
import warnings
from copy import deepcopy
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

import pytest

from textcluster.text.datasets import DataUnavailableError

# A test of repeatability must do the work twice, and no test should write in the user's home
os.environ["TEXTCLUSTER_CACHE_MB"] = "0"

# These test what comes before or after a fit. None may test that two equal fits agree.
SHARING_FITS = """cli corrections dates exports feedback findings namer report
report_corrections result_folder separately steering surveys zhou""".split()
FITS = {}


@pytest.fixture(autouse=True)
def shared_fits(request, monkeypatch, tmp_path_factory):
    """Fit the same texts with the same settings only once, and embed a text only once."""
    if request.path.stem.removeprefix("test_") not in SHARING_FITS:
        return
    from textcluster import pipeline

    fit_model = pipeline.fit_model

    def remembered(texts, k, settings, **more):
        if more.get("large") or settings.given_encoder is not None:
            return fit_model(texts, k, settings, **more)
        job = texts, k, replace(settings, checkpoints=None), more
        key = sha256(pickle.dumps(job)).digest()
        if key not in FITS:
            with warnings.catch_warnings(record=True, action="always") as caught:
                FITS[key] = fit_model(texts, k, settings, **more), caught
        fitted, caught = FITS[key]
        for each in caught:
            warnings.warn_explicit(each.message, each.category, each.filename, each.lineno)
        return deepcopy(fitted)

    monkeypatch.setattr(pipeline, "fit_model", remembered)
    monkeypatch.setenv("TEXTCLUSTER_CACHE", str(tmp_path_factory.getbasetemp() / "vectors"))
    monkeypatch.setenv("TEXTCLUSTER_CACHE_MB", "100")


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
