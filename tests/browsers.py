"""Real browsers for the tests of the report, and a page that can be driven like a reader's."""

import os
import shutil
import time
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

AXE = Path(__file__).parents[1] / "node_modules" / "axe-core" / "axe.min.js"


def programs(*names):
    found = list(map(shutil.which, names))
    if not all(found):
        pytest.skip(f"These must be on the path: {', '.join(names)}")
    return found


def chromium(downloads, phone=False):
    options = webdriver.ChromeOptions()
    options.binary_location, driver = programs("chromium", "chromedriver")
    flags = "headless disable-gpu disable-dev-shm-usage window-size=1300,900 no-first-run "
    flags += "disable-quic disable-background-networking disable-component-update disable-sync"
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # Root cannot use the sandbox
        flags += " no-sandbox"
    for flag in flags.split():
        options.add_argument(f"--{flag}")
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    if phone:
        metrics = {"width": 390, "height": 844, "touch": True}
        options.add_experimental_option("mobileEmulation", {"deviceMetrics": metrics})
    browser = webdriver.Chrome(options, webdriver.ChromeService(driver))
    browser.set_network_conditions(offline=True, latency=0, throughput=0)
    return browser


def firefox(downloads):
    options = webdriver.FirefoxOptions()
    program, driver = programs("firefox", "geckodriver")
    real = Path(program).resolve()
    options.binary_location = str(next(real.parent.glob("FirefoxApp/firefox"), real))  # conda's
    for flag in ["--headless", "--width=1300", "--height=900"]:
        options.add_argument(flag)
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    return webdriver.Firefox(options, webdriver.FirefoxService(driver))


class Page:
    def __init__(self, browser, downloads):
        self.browser = browser
        self.downloads = downloads
        self.run = browser.execute_script

    def wait(self, condition):
        return WebDriverWait(self.browser, 30, 0.05).until(lambda _: condition())

    def open(self, path, fragment="", keep_corrections=False):
        if self.browser.current_url.startswith("file:") and not keep_corrections:
            self.run("localStorage.clear()")
        self.browser.get("about:blank")
        self.browser.get(Path(path).as_uri() + fragment)
        self.wait(lambda: self.run("return document.body.dataset.ready"))
        self.run("window.errors = []; addEventListener('error', (e) => errors.push(e.message))")

    def all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def texts(self, selector):
        program = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return self.run(program, selector)

    def text(self, selector):
        return self.texts(selector)[0]

    def click(self, selector, words=""):
        element = next(e for e in self.all(selector) if not words or e.text.startswith(words))
        self.run("arguments[0].scrollIntoView({block: 'center'})", element)
        element.click()

    def pick(self, address):
        self.click(f'#tree a[href="#{address}"]')
        self.wait(lambda: self.all(f'#tree a[href="#{address}"][aria-current="true"]'))

    def type(self, selector, text):
        [field] = (each for each in self.all(selector) if each.is_displayed())
        field.clear()
        field.send_keys(text)

    def press(self, *keys):
        webdriver.ActionChains(self.browser).send_keys(*keys).perform()

    def answer(self, choice=None, text=None):
        """Fill in the open dialog, and submit it."""
        if choice is not None:
            Select(self.all("dialog select")[0]).select_by_value(str(choice))
        if text is not None:
            self.type("dialog input:not([type=checkbox])", text)
        self.click("dialog .primary")

    def download(self, name, selector, words=""):
        file = self.downloads / name
        file.unlink(missing_ok=True)
        self.click(selector, words)
        self.wait(lambda: file.exists() and file.stat().st_size)
        return file

    def printed(self, selector):
        """Return the texts of some elements of what the browser would print."""
        self.run("dispatchEvent(new Event('beforeprint'))")
        found = self.texts(f"#printed {selector}")
        self.run("dispatchEvent(new Event('afterprint'))")
        return found

    def save(self):
        """Save the corrections, and return the file that the dialog names."""
        self.click("#save")
        file = self.downloads / self.text("dialog code").split()[-1]
        self.wait(lambda: file.exists() and file.stat().st_size)
        self.click("dialog button", "Close")
        second = int(time.time())
        self.wait(lambda: int(time.time()) > second)  # No reader saves twice in one second
        return file

    def clusters(self):
        """Return the name and the size of each cluster, as the page lists them."""
        if not self.all("#open-all")[0].is_selected():
            self.click("#open-all")
        sizes = [int(text.split()[0]) for text in self.texts("#themes .cluster .size")]
        return dict(zip(self.texts("#themes .cluster bdi"), sizes, strict=True))

    def barriers(self):
        """Return what axe-core finds wrong with the page's accessibility."""
        if not AXE.exists():
            pytest.skip("axe-core is not installed: npm ci")
        self.run(AXE.read_text("utf-8") + "; window.axe ??= axe")
        found = self.browser.execute_async_script("axe.run().then(arguments[0])")["violations"]
        return [(each["id"], each["nodes"][0]["target"]) for each in found]
