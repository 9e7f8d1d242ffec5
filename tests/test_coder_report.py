"""Checking codes in the report, in real browsers, and taking the checks back."""

import re
import shutil
from contextlib import chdir
from pathlib import Path

import pandas as pd
import pytest
from selenium.webdriver import Keys

from textcluster import TextCoder
from textcluster.cli import main
from textcluster.text.samples import make_texts
from textcluster.views import report_data
from textcluster.views.coder_report import QUEUE

TRAP = '<img src=x onerror="window.ran=1">'
POSTS = make_texts((90, 70, 50, 30), n_sentences=3).sample(
    frac=1, random_state=0, ignore_index=True
)
TOPICS = POSTS["label"].value_counts().index.tolist()
# The codebook lacks the last topic, and has more codes than there are digits
CODES = [*TOPICS[:3], TRAP, *(f"Spare {letter}" for letter in "abcdefghij")]


@pytest.fixture(scope="module")
def first_result(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("code")):
        survey = POSTS[["text"]].assign(shop=["a", "b"] * 120, stars=[1, 5, 5] * 80)
        survey[:180].to_excel("march.xlsx", index=False)
        survey[180:].to_excel("april.xlsx", index=False)
        pd.DataFrame({"name": CODES}).to_excel("codes.xlsx", index=False)
        flags = "--codebook codes.xlsx --by shop --rating stars --encoder bag --out result --quiet"
        assert main(f"code march.xlsx {flags}".split()) == 0
        return Path.cwd()


@pytest.fixture
def report(first_result, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(first_result, tmp_path / "work"))
    return Path("result/report.html").resolve()


def check_as_the_labels_say(page):
    """Give the open text its true code by keyboard, and return the text's position and codes."""
    position = int(re.search(r"(\d+) in the sheet", page.text("#to-check-facts"))[1]) - 2
    assert page.text("#to-check") == POSTS["text"][position]
    true = POSTS["label"][position]
    if true not in CODES:
        page.press("0")
        return position, []
    offered = page.texts("#offered span > bdi")
    wrong = set(page.texts("#offered .ticked span > bdi")) ^ {true}
    digits = [str(offered.index(name) + 1) for name in wrong - {true}]
    page.press(*digits, *([true[:4], Keys.ENTER] if true in wrong else []), Keys.ENTER)
    return position, [true]


def sheet(path, name=0):
    return pd.read_excel(path, name, engine="calamine")


def test_from_a_codebook_through_checks_to_next_months_file(desktop, report):
    page = desktop
    page.open(report)
    assert "Unchecked" in page.text("header") and "Share, unchecked" in page.text("#shares")
    page.click("#check")
    checked = dict(check_as_the_labels_say(page) for _ in range(12))

    page.open(report, keep_corrections=True)
    assert page.text("#tally") == "12 checks, not yet saved to a file"
    page.click("#check")
    checked |= dict(check_as_the_labels_say(page) for _ in range(18))
    assert len(checked) == 30 and page.barriers() == []
    page.press(Keys.ESCAPE)
    saved = page.save()
    page.click("#check")
    unsaved, _ = check_as_the_labels_say(page)
    assert main(["edit", "result", str(saved), "--quiet"]) == 0

    coder = TextCoder.load("result/model")
    assert {row: list(own.codes) for row, own in coder.state_.checks.items()} == checked
    page.open(report, keep_corrections=True)
    [left] = page.texts("#log li")
    assert left.startswith(f"Row {unsaved + 1}:")
    assert f"F1: {coder.accuracy()['f1']:.0%}" in page.text("header")

    summary = sheet("result/coded.xlsx", "Code summary").set_index("code").loc[TOPICS[:3]]
    true = POSTS["label"][:180].value_counts(normalize=True)[TOPICS[:3]]
    assert true.between(summary["share_low"], summary["share_high"]).all()
    shown = pd.read_csv(page.download("summary.csv", "#download-summary")).set_index("code")
    assert shown["share"][TOPICS[:3]].tolist() == pytest.approx(summary["share"].tolist(), abs=1e-3)
    assert page.printed(".shares tbody th")[0] == summary["share"].idxmax()

    assert main("code april.xlsx --codebook result --out april --quiet".split()) == 0
    later = POSTS["label"][180:].reset_index(drop=True)
    assert (sheet("april/coded.xlsx")["codes"] == later)[later.isin(CODES)].mean() > 0.8
    page.open(Path("april/report.html").resolve(), keep_corrections=True)
    assert page.texts("#log li") == [] and "What grew and shrank" in page.texts("#figures h3")
    assert page.barriers() == [] and page.browser.get_log("browser") == []


def test_new_codes_second_thoughts_and_markup(gecko, report):
    page = gecko
    page.open(report)
    page.click("#check")
    first = page.text("#to-check")
    page.press("0", Keys.ARROW_RIGHT, Keys.ARROW_LEFT, Keys.ARROW_LEFT)
    assert page.text("#to-check") == first and page.texts("#offered .ticked") == []
    page.press("Wiif", Keys.ENTER, Keys.ESCAPE)  # A slip makes no code
    page.press("Wifi", Keys.ARROW_DOWN, Keys.ENTER, "onerr", Keys.ENTER, "-", Keys.ENTER)
    page.press(Keys.ESCAPE)
    page.wait(lambda: "Wifi" in page.texts("#codes bdi"))
    page.pick(f"code-{len(CODES)}")
    assert page.text("#picked") == "Wifi" and page.texts("#rows .text") == [first]
    assert page.run("return [errors, window.ran]") == [[], None] and page.all("img") == []

    coder = TextCoder.load("result/model").apply_checks(page.save())
    assert list(coder.state_.checks.values()) == [((TRAP, "Wifi"), {TRAP: "negative"})]


def test_a_proposal_becomes_a_code_by_touch(phone, tmp_path):
    page = phone
    coder = TextCoder(TOPICS[:3], encoder="bag").fit(POSTS["text"])
    labels = POSTS["label"].map(lambda name: [name] if name in CODES else [])
    coder.check({row: labels[row] for row in coder.to_check(60)})
    page.open(coder.report(tmp_path / "report.html"))
    page.pick("proposal-0")
    page.click("#actions button", "Make it a code")
    page.answer(text=TOPICS[3])
    while page.all("#checker[open]"):
        page.click("#confirm")
    assert page.run("return document.documentElement.scrollWidth <= innerWidth")
    given = coder.apply_checks(page.save()).codes_[TOPICS[3]]
    assert (POSTS["label"][given] == TOPICS[3]).mean() > 0.8
    assert given[~coder.state_.is_checked].any()


@pytest.mark.parametrize("mask", [True, False])
def test_texts_that_differ_only_in_what_is_masked(desktop, tmp_path, mask):
    texts = ["Call 020 7946 0958 about parking", None, "Call 020 7946 0111 about parking"]
    path = TextCoder(["Parking"], encoder="bag").fit(texts).report(tmp_path / "r.html", mask=mask)
    assert ("7946" in path.read_text("utf-8")) != mask
    desktop.open(path)
    assert len(set(desktop.texts("#rows .text"))) == (1 if mask else 2)


def test_a_sample_holds_the_texts_to_check(desktop, tmp_path, monkeypatch):
    monkeypatch.setattr(report_data, "MAX_PAGE_ROWS", 320)
    coder = TextCoder(TOPICS, encoder="bag").fit(POSTS["text"].tolist() * 3)
    desktop.open(coder.report(tmp_path / "report.html"))
    assert "even sample" in desktop.text("header")
    desktop.click("#check")
    desktop.press("00", Keys.ESCAPE)
    first = coder.to_check(QUEUE)[:2]
    assert set(coder.apply_checks(desktop.save()).state_.checks) == set(first)
