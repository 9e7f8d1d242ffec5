"""Examples, comparisons and the summary, as a user gets them."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from textcluster import TextClusterer, load_corpus
from textcluster.cli import main
from textcluster.text.samples import make_texts

POSTS = make_texts((150, 100, 80), n_sentences=2)


def test_the_commonest_text_is_the_first_example():
    model = TextClusterer(3, encoder="bag").fit([*POSTS["text"], *["Oven door"] * 900])
    assert model.describe()["examples"][0][0] == "Oven door"
    assert model.describe()["name"][0] == "Oven door"


def test_counting_by_tags_and_by_themes():
    texts = [*POSTS["text"], *["Roast the garlic in butter, but launch the rocket into orbit"] * 9]
    model = TextClusterer(4, encoder="bag").fit([*texts, *["n/a"] * 20, None])
    tags = model.tags()
    groups = ["all"] * len(model.labels_)
    table = model.compare(groups, tags=tags)
    assert list(table)[:8] == "group cluster name count share low high significant".split()
    assert table["count"].sum() == len(texts) + 20 + 9
    assert table["share"].sum() == pytest.approx(1 + 9 / len(texts))
    for cluster in (1, 2):
        model.set_theme(cluster, 0)
    assert model.compare(groups, tags=tags, themes=True)["share"].tolist()[0] == 1
    assert model.tags([None, ""]).empty


def test_the_commands_hand_over_a_summary(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    space = POSTS["label"] == "space"
    table = POSTS.assign(text=POSTS["text"] + " ref 4829137", site=np.where(space, "=a", "b"))
    table.assign(stars=np.where(space, "10", "9")).to_csv("posts.csv", index=False)
    assert (
        main("fit posts.csv --encoder bag --clusters 3 --by site --by stars --quiet".split()) == 0
    )
    summary = pd.read_csv("result/clustered_summary.csv")
    assert summary["count"].tolist() == [150, 100, 80]
    assert summary["site: differs"][1] == "higher in =a; lower in b"
    assert [name for name in summary if name.startswith("share of stars")] == [
        "share of stars: 9",
        "share of stars: 10",
    ]
    for file in ["clustered_summary.csv", "report.html"]:
        assert "ref 4829137" not in Path("result", file).read_text("utf-8")
    assert "4829137" in Path("result/clustered.csv").read_text()

    table[space].to_excel("later.xlsx", index=False)
    for report in ["", "--report later.html --force"]:
        capsys.readouterr()
        assert main(f"predict result later.xlsx --json {report}".split()) == 0
        summary = pd.read_excel("later_clustered.xlsx", "Cluster summary").set_index("cluster")
        assert summary["change"].sort_index().tolist() == ["shrank", "grew", "shrank"]
        assert summary["quotation_1"].notna().sum() == 1
    assert json.loads(capsys.readouterr().out)["proposals"] == []
    assert main("predict result later_clustered.xlsx --quiet".split()) == 0  # Finds the right sheet


def test_a_new_subject_is_proposed_and_an_old_one_is_not(tmp_path):
    bank = load_corpus("banking77").query("split == 'train'").groupby("label").head(70)
    old = ["change_pin", "exchange_rate", "verify_my_identity", "card_arrival", "request_refund"]
    known = bank[bank["label"].isin(old)].sample(frac=1, random_state=0)["text"]
    unseen = bank.query("label == 'age_limit'")["text"][:30]
    model = TextClusterer(5).fit(known[:250])
    assert (model.discover(known[250:])["proposal"] == -1).all()
    new = pd.concat([known[250:], unseen])
    found = model.discover(new)
    assert (found["proposal"][unseen.index] == 0).mean() > 0.8 and (
        found["proposal"] >= 0
    ).sum() < 35
    [name] = set(found["proposal_name"]) - {""}
    assert model.summary(new=new).iloc[-1][["level", "name"]].tolist() == ["proposal", name]
    assert "New subjects" in model.report(tmp_path / "new.html", new=new).read_text("utf-8")


def test_sides_by_a_sentiment_model():
    texts = [
        "The driver was rude and late",
        "The driver was wonderful",
        "A lovely driver, thank you",
    ]
    sides = TextClusterer(1, encoder="bag").fit(texts).sides(sentiment=True).set_index("side")
    assert sides["count"].to_dict() == {"positive": 2, "negative": 1}
    assert sides["examples"]["negative"] == texts[:1]
