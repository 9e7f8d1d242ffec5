"""The report, in a real browser."""

import os
import shutil
from dataclasses import replace

import lxml.html
import pytest
from IPython.core.formatters import DisplayFormatter
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

from textcluster import TextClusterer
from textcluster.text.samples import make_texts
from textcluster.views.report import write_report

TRAP = '</script><img src=x onerror="window.ran=1"><a href="x">{{ 7*7 }}</a>'
TEXTS = [f"{TRAP} {text}" for text in make_texts((40, 30, 20), n_sentences=3)["text"]]


@pytest.fixture(scope="module")
def model():
    return TextClusterer(encoder="bag").fit([None, *TEXTS])


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    driver = shutil.which("chromedriver")
    if not (chromium and driver):
        pytest.skip("Chromium is not installed: apt-get install chromium chromium-driver")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    flags = "headless disable-gpu disable-dev-shm-usage window-size=1300,1000 no-first-run "
    flags += "disable-quic disable-background-networking disable-component-update disable-sync"
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0  # Root cannot use the sandbox
    for flag in flags.split() + ["no-sandbox"] * as_root:
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        browser.set_network_conditions(offline=True, latency=0, throughput=0)
        yield browser


def find(browser, selector):
    return browser.find_elements("css selector", selector)


def wait(browser, condition):
    return WebDriverWait(browser, 20, 0.05).until(lambda _: condition())


def test_map_hover_search_and_markup(browser, model, tmp_path):
    state = model.state_
    named = replace(state, clusters=state.clusters.assign(name=TRAP))
    browser.get(write_report(named, tmp_path / "report.html", TRAP).as_uri())
    wait(browser, lambda: find(browser, "#map .annotation") and find(browser, "#choice .point"))
    dots = find(browser, "#map .point")
    assert len(dots) == len(TEXTS)
    assert find(browser, "#map .annotation")[0].text == TRAP
    assert [title.text for title in find(browser, "h3 [dir]")] == [TRAP] * model.n_clusters_

    webdriver.ActionChains(browser).move_to_element(dots[0]).perform()
    tip = wait(browser, lambda: find(browser, "#tip div"))[0]
    assert tip.text in TEXTS

    find(browser, "#search")[0].send_keys("GALAXY")
    expected = {text for text in TEXTS if "galaxy" in text.lower()}
    assert {hit.get_property("textContent") for hit in find(browser, "#matches div")} == expected
    assert find(browser, "#status")[0].text.startswith(f"{len(expected)} of 90")

    find(browser, "#reset")[0].click()
    find(browser, "#legend button")[1].click()
    wait(browser, lambda: len(find(browser, "#matches li")) == (model.labels_ == 1).sum())

    assert find(browser, "img, #map a") == []
    assert browser.execute_script("return window.ran") is None
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []
    assert browser.get_log("browser") == []


def test_one_text(browser, tmp_path):
    browser.get(TextClusterer(encoder="bag").fit(["Hello"]).report(tmp_path / "one.html").as_uri())
    assert len(wait(browser, lambda: find(browser, "#map .point"))) == 1
    assert find(browser, "h1")[0].text == "1 cluster in 1 text"
    assert browser.get_log("browser") == []


def test_a_loaded_model_reports_once_it_has_its_texts(model, tmp_path):
    model.save(tmp_path / "model")
    loaded = TextClusterer.load(tmp_path / "model")
    with pytest.raises(ValueError, match="texts="):
        loaded.report(tmp_path / "none.html")
    assert not (tmp_path / "none.html").exists()
    page = lxml.html.parse(loaded.report(tmp_path / "new.html", texts=[None, *TEXTS]))
    assert page.findtext(".//h1").endswith(" in 90 texts")
    assert loaded.plot().collections[0].get_offsets().shape == (len(TEXTS), 2)
    assert loaded._repr_html_() == model._repr_html_()


def test_a_notebook_shows_clusters_or_else_settings(model):
    show = DisplayFormatter().format
    table = lxml.html.fromstring(show(model)[0]["text/html"])
    assert table.xpath("//td/b/text()") == model.describe()["name"].tolist()
    assert table.xpath("//img") == []
    assert "n_clusters=7" in show(TextClusterer(7))[0]["text/html"]
