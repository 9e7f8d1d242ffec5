"""What a reader corrects in the report is what the model then does, however often they save."""

import json
import shutil
from copy import copy
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from selenium.webdriver.support.select import Select

from textcluster import TextClusterer, load_corpus
from textcluster.cli import main
from textcluster.model.assignment import scores
from textcluster.text.distinct import distinct_texts
from textcluster.text.samples import make_texts
from textcluster.views import report_data

POSTS = make_texts((60, 50, 40, 30, 20), n_sentences=1).assign(shop=["a", "b"] * 100)


@pytest.fixture
def page(desktop):
    return desktop


@pytest.fixture(scope="module")
def months():
    questions = load_corpus("banking77").drop_duplicates("text")
    subjects = questions["label"].drop_duplicates().sort_values()[::5]
    questions = questions[questions["label"].isin(subjects)].sample(480, random_state=0)
    return questions[:240].reset_index(), questions[240:].reset_index()


@pytest.fixture(scope="module")
def bank(months):
    return TextClusterer(6).fit(months[0]["text"].tolist())


@pytest.fixture(scope="module")
def first_result(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fit")
    POSTS.to_csv(folder / "posts.csv", index=False)
    flags = "--column text --encoder bag --clusters 5 --quiet".split()
    assert main(["fit", str(folder / "posts.csv"), "--out", str(folder / "result"), *flags]) == 0
    return folder / "result"


@pytest.fixture
def report(first_result, page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = shutil.copytree(first_result, tmp_path / "result") / "report.html"
    page.open(path)
    page.clusters()  # Unfolds the themes
    return path


def edit(*arguments):
    return main(["edit", "result", *map(str, arguments), "--quiet"])


def table():
    return pd.read_csv("result/clustered.csv")


def act(page, cluster, button, *answer):
    page.pick(f"cluster-{cluster}")
    page.click("#actions button", button)
    page.answer(*answer)


def test_a_new_cluster_gets_next_months_texts(bank, months):
    first, second = months
    later = distinct_texts(second["text"])
    encoded = bank.state_.rule.encoding.encode(later.plain)
    counts = np.zeros(3)
    for subject, own in first.groupby("label"):
        rule = copy(bank).move(own.index[:5], "Mine").state_.rule
        ids, table = scores(rule, encoded, later.plain)
        arrived = ids[table.argmax(axis=1)][later.rows] == 6
        like = (second["label"] == subject).to_numpy()
        counts += [(arrived & like).sum(), like.sum(), arrived.sum()]
    assert counts[0] / counts[1] > 0.4 and counts[0] / counts[2] > 0.85


def test_who_follows_is_saved_and_can_be_declined(bank, months, tmp_path):
    first, second = (month["text"].tolist() for month in months)
    rows = np.flatnonzero(months[0]["label"] == months[0]["label"][0])[:5]
    model = copy(bank).move(rows, "Mine")
    assert len(model.followed_) > 0
    model.save(tmp_path / "model")
    loaded = TextClusterer.load(tmp_path / "model")
    assert loaded.predict(first).tolist() == model.labels_.tolist()

    step = {"action": "move", "rows": (rows + 1).tolist(), "cluster": "Mine"}
    file = {"model": report_data.model_id(bank.state_), "edits": [step]}
    (tmp_path / "edits.json").write_text(json.dumps(file))
    for alone in [
        copy(bank).move(rows, "Mine", follow=False),
        copy(bank).apply_edits(tmp_path / "edits.json"),
    ]:
        assert np.flatnonzero(alone.labels_ != bank.labels_).tolist() == rows.tolist()
        assert alone.predict(second).tolist() == bank.predict(second).tolist()


@pytest.mark.parametrize("page_rows", [50_000, 239])
def test_the_followers_shown_are_those_that_move(
    page, bank, months, tmp_path, monkeypatch, page_rows
):
    monkeypatch.setattr(report_data, "MAX_PAGE_ROWS", page_rows)
    texts = months[0]["text"]
    page.open(bank.report(tmp_path / "report.html"))
    page.type("#search", "expire*")
    found = page.texts("#rows .text")
    page.click("#move-shown")
    Select(page.all("dialog select")[0]).select_by_value("new")
    shown = page.texts("#followers span > bdi")
    by_rule = copy(bank).move(found, "Mine").followed_
    assert len(shown) > 1 and len(set(shown) ^ set(texts[by_rule])) < 2  # The page rounds
    page.click("#followers input")
    assert page.barriers() == []
    page.answer(text="Mine")
    page.click("#clear")
    model = copy(bank).apply_edits(page.save())
    assert set(texts[model.labels_ == 6]) == {*found, *shown[1:]}
    assert set(texts[model.followed_]) == set(shown[1:])
    assert page.clusters() == model.describe().set_index("name")["size"].to_dict()
    assert 6 in model.predict(months[1]["text"].tolist())


def test_corrections_go_on_after_a_save_was_applied(page, report, capsys):
    act(page, 0, "Split")
    act(page, 4, "Dissolve")
    first = page.save()
    assert edit(first) == 0

    page.pick("cluster-1")
    moved = page.text("#rows .text")
    page.click("#rows button", "Move")
    page.answer("new", "Made")
    act(page, 6, "Rename", None, "Mine")  # The split has taken 5
    act(page, 6, "Change theme", "new", "Ours")
    second = page.save()
    assert second != first and edit(second) == 0
    row = table().set_index("text").loc[[moved]].iloc[0]
    assert (row["cluster_name"], row["theme_name"]) == ("Mine", "Ours")
    assert set(table()["cluster"]) == {0, 1, 2, 3, 5, 6}
    for file in (first, second):
        assert edit(file) == 1 and "applied already" in capsys.readouterr().err

    act(page, 2, "Rename", None, "Unsaved")
    page.open(report, keep_corrections=True)
    assert page.text("#tally") == "1 correction, not yet saved to a file"
    shown = page.clusters()
    assert "Unsaved" in shown and edit(page.save()) == 0
    assert table()["cluster_name"].value_counts().to_dict() == shown


def test_a_reload_keeps_what_still_fits_after_other_edits(page, report, capsys):
    act(page, 1, "Rename", None, "Kept")
    act(page, 3, "Rename", None, "Gone")
    assert edit("--merge", "2,3") == 0
    assert edit(page.save()) == 1 and "reload its report" in capsys.readouterr().err
    page.open(report, keep_corrections=True)
    [lost] = page.texts("dialog li")
    assert "Gone" in lost
    page.click("dialog button", "Close")
    assert edit(page.save()) == 0
    assert set(table().query("cluster == 1")["cluster_name"]) == {"Kept"}


def test_renaming_back_replays_nothing(page, report):
    before = page.clusters()
    name = table().query("cluster == 0")["cluster_name"].iloc[0]
    act(page, 0, "Rename", None, "Mine")
    assert edit(page.save()) == 0 and edit("--rename", f"0={name}") == 0
    page.open(report, keep_corrections=True)
    assert page.clusters() == before and not page.all("#corrections")[0].is_displayed()


@pytest.fixture(scope="module")
def themed():
    """A model whose first theme is called after its three clusters."""
    model = TextClusterer(5, encoder="bag").fit(POSTS["text"])
    words = ["oven", "rocket", "goal", "loan", "guitar"]
    clusters = model.state_.clusters.assign(
        name=[word.title() for word in words], keywords=[[w] for w in words], theme=[1, 0, 0, 0, 2]
    )
    changes = {"clusters": clusters, "theme_names": {0: "Rocket, goal & loan"}}
    model.state_ = replace(model.state_, **changes)
    return model


def theme_name(model, cluster):
    themes = model.describe(themes=True)
    return next(row.name for row in themes.itertuples() if cluster in row.clusters)


@pytest.mark.parametrize(
    "leave",
    [
        lambda model: model.merge([0, 1]),
        lambda model: model.dissolve(1, POSTS["text"]),
        lambda model: model.set_theme(1, 2),
        lambda model: model.mark_non_answers(1),
    ],
)
def test_a_theme_is_not_called_after_a_cluster_that_left(themed, leave, tmp_path):
    model = leave(copy(themed))
    assert theme_name(model, 2) == "Goal; Loan"
    assert theme_name(model.set_theme(3, "Money"), 2) == "Goal"
    copy(themed).rename(themes={0: "Rocket science"}).save(tmp_path / "model")
    model = leave(TextClusterer.load(tmp_path / "model"))
    assert theme_name(model.set_theme(3, "Money"), 2) == "Rocket science"


def test_the_page_names_themes_truly_and_prints_every_cluster(page, themed, tmp_path):
    page.open(themed.report(tmp_path / "report.html"))
    page.clusters()
    act(page, 0, "Merge", 1, "Both")
    assert page.texts("#themes .theme bdi") == ["Goal; Loan"]
    act(page, 4, "Change theme", "new", "Leisure")
    page.click("#everything")
    page.wait(lambda: page.text("#picked") == "All texts")
    printed = page.printed(".overview tbody th")
    assert printed == ["Both", "Goal; Loan", "Goal", "Loan", "Leisure", "Guitar"]


def test_a_themes_counts_stay_under_its_own_name(page, themed, tmp_path):
    page.open(themed.report(tmp_path / "report.html", by=POSTS["shop"]))
    page.clusters()
    act(page, 0, "Merge", 4, "Both")
    page.click("#rows button", "Move")
    page.answer("new", "Made")
    summary = pd.read_csv(page.download("summary.csv", "#download-summary"))
    outdated = summary["By shop"].fillna("").str.contains("worked out again")
    assert set(summary["name"][outdated]) == {"Both", "Made"}
    Select(page.all("#figures select")[0]).select_by_value("themes")
    heads = set(page.texts("#figures tbody th"))
    assert heads == {"Oven (as it was)", "Guitar (as it was)", "Rocket, goal & loan"}
