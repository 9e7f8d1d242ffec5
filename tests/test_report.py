"""The report, in real browsers."""

import base64
import re
import shutil
from contextlib import chdir
from dataclasses import replace
from pathlib import Path

import lxml.html
import numpy as np
import pandas as pd
import pytest
from IPython.core.formatters import DisplayFormatter
from selenium import webdriver
from selenium.webdriver.support.select import Select

from textcluster import TextClusterer
from textcluster.cli import main
from textcluster.text.samples import make_texts
from textcluster.views import report_data

TRAP = '</script><img src=x onerror="window.ran=1"><a href="x">{{ 7*7 }}</a>'
TEXTS = [f"{TRAP} {text}" for text in make_texts((40, 30, 20), n_sentences=3)["text"]]
LONG = "oven flour butter " * 300 + "I don\u2019t like marzipan. Call 020 7946 0958"


@pytest.fixture(scope="module")
def model():
    return TextClusterer(encoder="bag").fit([None, *TEXTS])


@pytest.fixture(scope="module")
def tickets():
    texts = make_texts((120, 70, 50, 40), n_sentences=2)["text"].tolist()
    texts += [texts[0]] * 5 + [LONG, "=1+1 oven flour", None] + ["n/a"] * 9
    rng = np.random.default_rng(0)
    days = pd.Timestamp("2025-01-01") + pd.to_timedelta(rng.integers(120, size=len(texts)), "D")
    table = pd.DataFrame({"id": [f"T{i}" for i in range(len(texts))], "text": texts, "date": days})
    channel = rng.choice(["web", TRAP], len(texts))
    return table.assign(channel=channel, stars=rng.integers(1, 6, len(texts)), secret="s3cr3t")


@pytest.fixture(scope="module")
def first_result(tickets, tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("fit")):
        as_text = {"options": {"strings_to_formulas": False}}
        tickets.to_excel("tickets.xlsx", index=False, engine="xlsxwriter", engine_kwargs=as_text)
        flags = "--clusters 5 --time date --by channel --by stars --tags --show id"
        assert main(f"fit tickets.xlsx --encoder bag --quiet {flags}".split()) == 0
        return Path("result").resolve()


@pytest.fixture
def result(first_result, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return shutil.copytree(first_result, tmp_path / "result")


@pytest.mark.parametrize("device", ["desktop", "phone", "gecko"])
def test_from_a_workbook_through_corrections_to_predict(device, request, result, tickets):
    page = request.getfixturevalue(device)
    page.open(result / "report.html")
    before = pd.read_excel(result / "clustered.xlsx")
    assert page.clusters() == before["cluster_name"].value_counts().to_dict()

    page.pick("cluster-0")
    assert page.run(
        "return document.querySelector('#rows li').getBoundingClientRect().top < innerHeight"
    )
    page.click("#actions button", "Rename")
    page.answer(text=f"={TRAP}")
    row = int(re.match(r"Row (\d+)", page.text(".row-facts"))[1]) - 1
    page.click("#rows button", "Move")
    page.answer("new", "To check")
    page.pick("cluster-3")
    page.click("#actions button", "Merge")
    page.answer(2, "To check")
    assert "is taken" in page.text("dialog .error")
    page.answer(text="Other")
    page.click("#actions button", "Change theme")
    page.answer("new", "Leisure")
    page.click("#actions button", "Mark as non-answers")
    page.click("#undo")
    shown = page.clusters()

    page.open(result / "report.html", keep_corrections=True)
    assert page.clusters() == shown and page.text("#tally").startswith("4 corrections")
    edits = page.save()
    assert page.run(
        "return [errors, window.ran, document.documentElement.scrollWidth <= innerWidth]"
    ) == [[], None, True]
    assert main(["edit", "result", str(edits), "--quiet"]) == 0
    after = pd.read_excel(result / "clustered.xlsx")
    assert after["cluster_name"].value_counts().to_dict() == shown
    assert set(after["theme_name"][after["cluster_name"] == "Other"]) == {"Leisure"}
    page.open(result / "report.html", keep_corrections=True)
    assert page.clusters() == shown and not page.all("#corrections")[0].is_displayed()

    tickets.iloc[[row]].to_csv("next.csv", index=False)
    assert main("predict result next.csv --quiet".split()) == 0
    assert pd.read_csv("next_clustered.csv")["cluster_name"].tolist() == ["To check"]


def test_reading_searching_and_taking_away(desktop, result, tickets):
    page = desktop
    labels = pd.read_excel(result / "clustered.xlsx")["cluster"]
    assert "s3cr3t" not in (result / "report.html").read_text("utf-8")
    page.open(result / "report.html", "#cluster-0")
    while page.all("#more")[0].is_displayed():
        page.click("#more")
    assert len(page.all("#rows > li")) == (labels == 0).sum() > 100

    page.type("#search", "don't MARZIPAN")
    assert page.texts("#rows mark") == ["don\u2019t", "marzipan"]
    page.click("#rows button", "Show the whole")
    assert page.text("#rows .text") == LONG.replace("020 7946 0958", "[number]")
    page.type("#search", "xylophones or marzipans")
    assert page.printed(".text") == [LONG.replace("020 7946 0958", "[number]")]
    page.type("#search", page.text("#picked").split()[0])
    assert page.text("#picked") in page.texts("#named a")

    page.click("#clear")
    page.pick("cluster-1")
    assert len(page.printed(".text")) == (labels == 1).sum()
    page.click("#everything")
    page.wait(lambda: page.text("#picked") == "All texts")
    Select(page.all("#filters select")[1]).select_by_visible_text("web")
    page.all("#filters [type=date]")[0].send_keys("03012025")
    rows = pd.read_csv(page.download("texts.csv", "#download-texts"), keep_default_na=False)
    wanted = tickets.dropna().query("channel == 'web' and date >= '2025-03-01'")
    assert set(rows["id"]) == set(wanted["id"])
    sheet = pd.read_excel(result / "clustered.xlsx", header=None)
    assert sheet[0][rows["sheet_row"] - 1].tolist() == rows["id"].tolist()
    assert sum(page.clusters().values()) == len(rows)  # The list of themes follows the filter
    page.click("#clear")
    rows = pd.read_csv(page.download("texts.csv", "#download-texts"))
    assert "'=1+1 oven flour" in set(rows["text"])

    summary = pd.read_csv(page.download("summary.csv", "#download-summary")).dropna(
        subset="cluster"
    )
    assert (
        summary.set_index("cluster")["count"].to_dict()
        == labels[labels >= 0].value_counts().to_dict()
    )
    assert page.download("map.png", "#map-tools button", "Save").read_bytes().startswith(b"\x89PNG")
    assert len(page.all(".multiples svg polygon")) >= len(page.all(".multiples li")) >= 4
    assert page.download("trends.png", "#figures button", "Save").read_bytes()[1:4] == b"PNG"
    pdf = base64.b64decode(page.browser.print_page())
    assert 1 <= len(re.findall(rb"/Type /Page\b", pdf)) <= 5
    assert page.browser.get_log("browser") == []


def test_sides_by_group_and_weights(desktop, result, tickets):
    page = desktop
    model = TextClusterer.load(result / "model")
    weights = tickets["stars"] ** 2
    asked = {"by": tickets[["channel"]], "rating": tickets["stars"], "weights": weights}
    page.open(model.report(result / "sides.html", tickets["text"], **asked))
    table = tickets.assign(cluster=model.labels_, weight=weights)
    answers = table[table["cluster"].isin(model.describe().query("~non_answer")["cluster"])]
    share = answers.query("cluster == 0")["weight"].sum() / answers["weight"].sum()
    page.pick("cluster-0")
    assert f"{share:.1%} of the answers" in page.text("#facts")

    Select(page.all("#figures select")[0]).select_by_value("channel")
    cell = ".by-side tbody:has(a[href='#cluster-1']) tr:last-child .negative"
    group = answers[answers["channel"] == page.text(cell.replace(".negative", "th bdi"))]
    complaints = group.query("cluster == 1 and stars <= 2")
    assert page.text(cell).startswith(f"{complaints['weight'].sum() / group['weight'].sum():.1%}")
    assert page.text(f"{cell} q") in set(complaints["text"])
    page.click(f"{cell} a")
    page.wait(lambda: page.text("#status").startswith(f"{len(complaints)} of"))
    assert set(page.texts("#rows .text")) == set(complaints["text"])


@pytest.mark.parametrize("device", ["desktop", "phone"])
def test_accessibility(device, request, result):
    page = request.getfixturevalue(device)
    page.open(result / "report.html", "#cluster-1")
    page.run("for (const fold of document.querySelectorAll('details')) fold.open = true")
    page.click("#actions button", "Split")
    assert page.barriers() == []
    page.browser.switch_to.active_element.send_keys("\n")
    assert page.browser.switch_to.active_element.get_attribute("id") == "picked"
    assert page.barriers() == []
    assert main(["edit", "result", str(page.save()), "--quiet"]) == 0
    assert TextClusterer.load("result/model").n_clusters_ == 6


def test_the_map_can_be_clicked_and_markup_stays_text(desktop, model, tmp_path):
    page = desktop
    named = TextClusterer(3, encoder="bag").fit(TEXTS).rename({0: "<b>x</b><a href=y>z"})
    page.open(named.report(tmp_path / "report.html", title=TRAP))
    assert len(page.all("#map .point")) == len(TEXTS)
    page.click("#map .annotation", "<b>x</b>")
    page.wait(lambda: page.text("#picked") == "<b>x</b><a href=y>z")
    assert set(page.texts("#rows .text")) == set(np.array(TEXTS)[named.labels_ == 0])

    page.wait(lambda: len(page.all("#map .trace")) == 2)
    page.run("document.getElementById('map').scrollIntoView({block: 'center'})")
    dot = page.run(  # One that no name covers
        """return [...document.querySelectorAll('#map .trace .point')].find((dot) => {
            const { x, y, width } = dot.getBoundingClientRect();
            return !document.elementFromPoint(x + width / 2, y + width / 2).closest('.annotation');
        })"""
    )
    webdriver.ActionChains(page.browser).move_to_element(dot).pause(0.2).click().perform()
    assert page.wait(lambda: page.texts("#dot q"))[0][:40] == TRAP[:40]
    page.click("#dot a")
    page.wait(lambda: not page.text("#picked").startswith("<b>"))
    assert page.all("img, #map a") == []
    assert page.run("return [window.ran, performance.getEntriesByType('resource')]") == [None, []]
    assert page.browser.get_log("browser") == []


def test_themes_are_named_from_afar_and_clusters_from_close_by(desktop, tmp_path):
    model = TextClusterer(16, encoder="bag").fit(make_texts((80,) * 4, n_sentences=1)["text"])
    desktop.open(model.report(tmp_path / "report.html"))

    def named():
        return {text.replace(" ", "") for text in desktop.texts("#map .annotation-text")}

    def are_names(**level):  # A long one is cut short
        names = model.describe(**level)["name"].str.replace(" ", "")
        return all(names.str.startswith(text.removesuffix("…")).any() for text in named())

    assert named() and are_names(themes=True)
    desktop.click("#zoom-in")
    desktop.wait(are_names)
    desktop.pick("cluster-15")
    last = model.describe()["name"][15].replace(" ", "")
    desktop.wait(lambda: any(last.startswith(text.removesuffix("…")) for text in named()))


def test_what_fits_a_name_comes_first_and_non_answers_meet_their_question(desktop, tmp_path):
    texts = [*make_texts((40, 30), n_sentences=1)["text"], *["Nothing"] * 12, *["No idea"] * 10]
    asked = pd.Series(["Good?", "Bad?"] * 35 + ["Bad?"] * 11 + ["Good?"] * 11, name="question")
    model = TextClusterer(encoder="bag").fit(texts)
    model.merge(np.unique(model.labels_[:70])).rename({int(model.labels_[0]): "Mixed: garlic"})
    mixed, nothing = model.labels_[[0, 70]]
    summary = model.summary(by=asked).query("level == 'cluster'").set_index("name")
    n_fits = summary["fits_name"]["Mixed: garlic"]
    assert sum("garlic" in text.lower() for text in texts) <= n_fits <= 40
    assert summary["question: differs"]["Nothing"] == "11 in Bad?; 1 in Good?"

    desktop.open(model.report(tmp_path / "report.html", by=asked), f"#cluster-{mixed}")
    assert f"A mixed bag: no name covers these texts. {n_fits} of 70" in desktop.text("#facts")
    desktop.click("#more")
    loose = ["does not plainly fit" in facts for facts in desktop.texts(".row-facts")]
    assert loose == [False] * n_fits + [True] * (70 - n_fits)
    desktop.click("#actions button", "Rename")
    desktop.answer(text="Hobbies")
    assert "fit the name" not in desktop.text("#pane")  # Only the model can count for a new name
    assert desktop.texts("#silent a") == ["Nothing", "Don't know"]
    desktop.pick(f"cluster-{nothing}")
    assert "By question: 11 in Bad?; 1 in Good?" in desktop.text("#facts")


def test_another_level_is_named_as_recut_counts_it(desktop, tmp_path):
    model = TextClusterer(4, encoder="bag").fit([*TEXTS, *["Nothing"] * 12])
    curves = {"fine": [1, 0.5, 0.4, 0.2], "broad": [0.3, 0.8, 0.1, 0.6]}
    ranking = pd.DataFrame({"n_clusters": [3, 6, 5, 2], "level": [True, True, False, False]})
    ranking = ranking.assign(**curves, points=np.maximum(*curves.values()))
    model.state_ = replace(model.state_, ranking=ranking)
    desktop.open(model.report(tmp_path / "report.html"))
    named = int(desktop.text("header a[href='#levels']").removesuffix(" clusters"))
    assert desktop.texts("#choice .textpoint") == [str(named), "chosen: 4"]
    assert (~model.recut(named).describe()["non_answer"]).sum() == 6


def test_a_sample_is_called_one(desktop, model, tmp_path, monkeypatch):
    monkeypatch.setattr(report_data, "MAX_PAGE_ROWS", 200)
    repeated = TextClusterer(3, encoder="bag").fit(TEXTS * 10)
    desktop.open(repeated.report(tmp_path / "report.html"))
    assert sum(desktop.clusters().values()) == 900
    assert "in the sample" in desktop.text("#status") and "even sample" in desktop.text("header")


def test_one_text(desktop, tmp_path):
    desktop.open(TextClusterer(encoder="bag").fit(["Hello"]).report(tmp_path / "one.html"))
    assert len(desktop.all("#map .point")) == 1
    assert desktop.text("h1") == "1 cluster in 1 text"
    assert desktop.browser.get_log("browser") == []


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
