"""The built site, in Chromium. `make docs` runs this file; lychee has checked the links by then."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from browsers import Page, chromium

SITE = Path(__file__).parents[1] / "_docs"
PAGES = sorted(
    path.relative_to(SITE).as_posix()
    for path in SITE.rglob("*.html")
    if "quarto-document-content" in path.read_text("utf-8")  # The others only redirect
)
NBS = SITE.with_name("nbs")
LESSONS = {  # By the page's address, which has no number
    path.with_name(f"{path.stem[4:]}.html").as_posix(): path.as_posix()
    for path in (each.relative_to(NBS) for each in NBS.rglob("[0-9]*.ipynb"))
}
FACTS = """
const resources = performance.getEntriesByType("resource");
return {
  elsewhere: resources.map((r) => r.name).filter((url) => !url.startsWith(location.origin)),
  missing: resources.filter((r) => r.responseStatus === 404 && !r.name.endsWith("favicon.ico"))
    .map((r) => r.name),
  overflow: Math.max(0, document.documentElement.scrollWidth - 390),
  undescribed: [...document.images].filter((image) => !image.alt).map((image) => image.src),
};
"""


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def visit(tmp_path_factory):
    folder = tmp_path_factory.mktemp("downloads")
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=SITE))
    with chromium(folder, phone=True) as browser, server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser.delete_network_conditions()
        # A request to another host is listed, and never sent
        browser.execute_cdp_cmd("Network.enable", {})
        browser.execute_cdp_cmd("Network.setBlockedURLs", {"urls": ["https://*"]})

        def go(address):
            browser.get(f"http://127.0.0.1:{server.server_port}/{address}")
            return Page(browser, folder)

        yield go
        server.shutdown()


def test_the_site_is_built():
    assert set(PAGES) > set(LESSONS) > {"neural/pairs.html"}


@pytest.mark.parametrize("address", PAGES)
def test_a_page_fits_a_phone_and_needs_no_other_host(visit, address):
    page = visit(address)
    assert page.run(FACTS) == {"elsewhere": [], "missing": [], "overflow": 0, "undescribed": []}
    if address in LESSONS:
        assert f"nbs/{LESSONS[address]}" in page.text(".how-to-run")


@pytest.mark.parametrize(
    ("words", "address"),
    [("KXiSearch", "reference"), ("Hungarian", "evaluation"), ("ensemble", "ensemble")],
)
def test_search(visit, words, address):
    page = visit("index.html")
    page.run("window.quartoOpenSearch()")
    page.wait(lambda: page.all(".aa-Input"))[0].send_keys(words)
    links = page.wait(lambda: page.all(".aa-Item a"))
    assert any(address in link.get_attribute("href") for link in links[:3])
