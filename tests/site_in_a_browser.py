"""The built site, in Chromium. `make docs` runs this file; lychee has checked the links by then."""

import json
import os
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from browsers import Page, chromium

from tools.downloads import WHEEL
from tools.notebooks import NBS, is_lesson, numbered, pages

SITE = Path(__file__).parents[1] / "_docs"
ADDRESSES = {  # A page's address has no number
    path: path.relative_to(NBS).with_name(f"{path.stem.lstrip('0123456789_')}.html").as_posix()
    for path in pages()
}
# The source's pages are alike, so the last of each part stands for the rest
SOURCE = {path.parent: path for path in numbered() if not is_lesson(path)}.values()
VISITED = sorted({*pages()} - {*numbered()} | {*filter(is_lesson, numbered()), *SOURCE})
FACTS = """
const isBroken = (node, word) => {
  const range = new Range();
  range.setStart(node, word.index);
  range.setEnd(node, word.index + word[0].length);
  return range.getClientRects().length > 1;
};
const headings = [...document.querySelectorAll("main th")].flatMap((th) => [...th.childNodes]);
const resources = performance.getEntriesByType("resource");
return {
  elsewhere: resources.map((r) => r.name).filter((url) => !url.startsWith(location.origin)),
  missing: resources.filter((r) => r.responseStatus === 404 && !r.name.endsWith("favicon.ico"))
    .map((r) => r.name),
  overflow: Math.max(0, document.documentElement.scrollWidth - 390),
  broken: headings.filter((node) => node.data)
    .filter((node) => [...node.data.matchAll(/[a-z]+/gi)].some((word) => isBroken(node, word)))
    .map((node) => node.data),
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
    assert [address for address in ADDRESSES.values() if not (SITE / address).is_file()] == []


@pytest.mark.parametrize("path", VISITED, ids=lambda path: path.stem)
def test_a_page_fits_a_phone_and_needs_no_other_host(visit, path):
    faults = visit(ADDRESSES[path]).run(FACTS)
    assert {kind: found for kind, found in faults.items() if found} == {}


@pytest.mark.parametrize(
    ("words", "address"),
    [
        ("KXiSearch", "reference.html#kxisearch"),
        ("split", "reference.html#textclusterer-split"),
        ("set_theme", "reference.html#textclusterer-set_theme"),
        ("Hungarian", "evaluation"),
    ],
)
def test_search(visit, words, address):
    page = visit("index.html")
    page.run("window.quartoOpenSearch()")
    page.wait(lambda: page.all(".aa-Input"))[0].send_keys(words)

    def first_results():
        links = page.run("return [...document.querySelectorAll('.aa-Item a')].map((a) => a.href)")
        return [link.replace(f"?q={words}", "") for link in links[:6]]  # What fits on a screen

    page.wait(lambda: any(address in link for link in first_results()))


def test_a_lesson_can_be_taken_away(visit, tmp_path):
    page = visit("1_pairs/evaluation.html")
    lesson = page.download("104_evaluation.ipynb", ".how-to-run a", "this notebook")
    wheel = page.download(WHEEL, ".how-to-run a", "the package")
    assert f"./{WHEEL}[lab]" in page.text(".how-to-run") and WHEEL in lesson.read_text("utf-8")
    install = ["pip", "install", "--quiet", "--no-deps", "--no-index", "--target", tmp_path, wheel]
    subprocess.run([sys.executable, "-m", *install], check=True)

    def files(root):
        found = (path.relative_to(root) for path in root.glob("textcluster/**/*"))
        return {path for path in found if "__pycache__" not in path.parts}

    assert files(tmp_path) == files(NBS.parent)
    cells = [each for each in json.loads(lesson.read_bytes())["cells"] if "outputs" in each]
    sources = ["".join(cell["source"]) for cell in cells]
    program = f"""
import textcluster, IPython
assert textcluster.__file__.startswith({str(tmp_path)!r})
shell = IPython.InteractiveShell()
for source in {sources!r}:
    shell.run_cell(source).raise_error()
"""
    environment = os.environ | {"MPLBACKEND": "Agg", "IPYTHONDIR": str(tmp_path)}
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, env=environment, check=True)
