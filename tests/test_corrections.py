"""A correction holds: in the labels, in predict, on disk, and through the edit command."""

import json
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook

from textcluster import TextClusterer, load_corpus, open_texts
from textcluster.cli import main
from textcluster.text.samples import load_docstrings, make_texts

POSTS = make_texts((80, 60, 40, 30), n_sentences=2)
TEXTS = POSTS["text"].tolist()


def docstrings():
    """Return real texts whose clusters overlap, cut short to be fitted fast."""
    return load_docstrings()["text"][::6].str[:200].drop_duplicates().tolist()


@pytest.fixture
def model():
    return TextClusterer(4, encoder="bag").fit(TEXTS)


def test_a_move_survives_edits_saving_and_a_warm_start(model, tmp_path):
    before = model.labels_.copy()
    rows = np.flatnonzero(before == 0)[:5]
    model.move(rows, 2)
    assert np.flatnonzero(model.labels_ != before).tolist() == rows.tolist()
    assert len(model.followed_) == 0
    model.move([TEXTS[i] for i in np.flatnonzero(before == 2)[:3]], 0, follow=True)
    assert set(np.flatnonzero((before == 2) & (model.labels_ == 0))[3:]) <= set(
        model.followed_
    ) | set(np.flatnonzero(before == 2)[:3])
    model.merge([1, 2]).split(0).dissolve(3).rename(themes={1: "Kept"}).save(tmp_path)
    loaded = TextClusterer.load(tmp_path)
    assert set(loaded.labels_[rows]) == {1}
    assert loaded.predict(TEXTS).tolist() == loaded.labels_.tolist()
    later = TextClusterer(encoder="bag").fit(
        [*TEXTS, *make_texts(seed=1)["text"]], start_from=loaded
    )
    assert set(later.labels_[rows]) == {1}
    assert later.assign(TEXTS[rows[0] :][:1], themes=True)["theme_name"][0] == "Kept"


def test_new_phrases_for_an_old_name_are_heard_on_the_same_texts(tmp_path):
    texts = docstrings()
    seeds = {"Mine": ["probability distribution of a random variable"]}
    old = TextClusterer(8, encoder="bag", seeds=seeds).fit(texts)
    old.save(tmp_path / "model")
    again = TextClusterer(encoder="bag", seeds=seeds)
    again.fit(texts, start_from=TextClusterer.load(tmp_path / "model"))
    assert again.labels_.tolist() == old.labels_.tolist()

    names = old.assign(texts)["cluster_name"]
    strays = np.array(texts)[names == names[names != "Mine"].mode()[0]][:30].tolist()
    new = TextClusterer(encoder="bag", seeds={"Mine": strays}).fit(texts, start_from=old)
    assert new.labels_.tolist() != old.labels_.tolist()
    assert (new.assign(strays)["cluster_name"] == "Mine").any()


def test_recoded_rows_stay_and_no_other_moves():
    texts = docstrings()
    old = TextClusterer(8, encoder="bag").fit(texts).rename({1: "Mine; yours"})
    recoded = np.flatnonzero(old.labels_ == 5)[::2]
    known = np.full(len(texts), None)
    known[recoded] = old.describe()["name"][1]
    expected = old.labels_.copy()
    expected[recoded] = 1
    new = TextClusterer(encoder="bag").fit(texts, known=known, start_from=old)
    assert new.labels_.tolist() == new.predict(texts).tolist() == expected.tolist()
    known[[*recoded, *np.flatnonzero(old.labels_ == 0)[:9]]] = "Mine"
    fresh = TextClusterer(8, encoder="bag").fit(texts, known=known)
    assert set(fresh.assign(np.array(texts)[pd.notna(known)])["cluster_name"]) == {"Mine"}


def test_a_rare_seed_stays_small():
    parking = ["The car park was full", "Parking costs too much"]
    texts = [*parking, *load_corpus("banking77")["text"].sample(400, random_state=0)]
    with pytest.warns(UserWarning, match="Few texts are like the seed 'Parking'"):
        model = TextClusterer(8, seeds={"Parking": "parking"}).fit(texts)
    names = model.assign(texts)["cluster_name"]
    assert names.index[names == "Parking"].tolist() == [0, 1]


def test_a_move_in_a_source_larger_than_its_sample():
    texts = make_texts((200, 150), n_sentences=2)["text"].tolist()
    model = TextClusterer(2, encoder="bag").fit(open_texts(lambda: texts, sample_size=100))
    before = model.labels_.copy()
    assert (model.move(texts[:20], "Checked", follow=False).labels_ != before).sum() == 20
    assert model.describe()["size"].tolist() == np.bincount(model.labels_).tolist()


def test_recut_says_what_it_drops_and_keeps_a_veto(model):
    quoted = model.describe()["examples"][0][0]
    with warnings.catch_warnings(action="error"):
        model.veto([quoted]).recut(4)
    assert quoted not in model.describe()["examples"].sum()
    with pytest.warns(UserWarning, match="are gone"):
        model.rename({0: "Mine"}).recut(3)


WRITERS = {
    "csv": lambda table, path: table.to_csv(path, index=False, sep=";"),
    "xlsx": lambda table, path: table.to_excel(path, index=False, startrow=2),
    "parquet": lambda table, path: table.to_parquet(path),
    "jsonl": lambda table, path: table.to_json(path, orient="records", lines=True),
    "txt": lambda table, path: Path(path).write_text("\n".join("- " + table["text"])),
}


@pytest.fixture
def fit(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def fit(kind, flags=""):
        WRITERS[kind](POSTS.assign(cluster="mine"), f"posts.{kind}")
        assert main(f"fit posts.{kind} --encoder bag --clusters 4 --quiet {flags}".split()) == 0

    return fit


def snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize("kind", WRITERS)
def test_an_edited_table_is_what_predict_writes(fit, kind):
    fit(kind, "--tags")
    assert main("edit result --merge 2,3 --split 0 --veto 1 --quiet".split()) == 0
    assert main("edit result --dissolve 1 --clusters 4 --rename 2==1+1 --quiet".split()) == 0
    [table] = Path("result").glob("clustered.*")
    assert (
        main(f"predict result posts.{kind} --tags --out again{table.suffix} --quiet".split()) == 0
    )
    read = {"xlsx": partial(pd.read_excel, engine="openpyxl"), "parquet": pd.read_parquet}.get(kind)
    read = read or (lambda path: pd.Series(path.read_text("utf-8-sig").splitlines()))
    ours = read(table)
    again = read(Path(f"again{table.suffix}"))
    if ours.ndim == 2:  # Predict adds the proposals
        assert ours.equals(again.iloc[:, : ours.shape[1]])
    else:
        assert all(b.startswith(a.rstrip("}")) for a, b in zip(ours, again, strict=True))
    assert "=1+1" in TextClusterer.load("result/model").describe()["name"].tolist()


def test_a_corrected_workbook_comes_back(fit):
    fit("xlsx")
    book = load_workbook("result/clustered.xlsx")
    rows = list(book.worksheets[0].iter_rows(min_row=4))
    for row in rows:
        if row[3].value == 1:
            row[4].value = " Refunds "
    moved = next(i for i, row in enumerate(rows) if row[3].value == 0)
    rows[moved][4].value = "refunds"
    book["Cluster summary"]["E5"] = "From the summary"
    book.save("corrected.xlsx")
    assert main("edit result corrected.xlsx --quiet".split()) == 0
    model = TextClusterer.load("result/model")
    assert model.describe()["size"].tolist() == [79, 61, 40, 30]
    assert model.describe()["name"][[1, 3]].tolist() == ["Refunds", "From the summary"]
    assert model.predict([TEXTS[moved]]) == [1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("other.json", "made for model abc of 'april.csv'"),
        ("broken.json", "is not JSON"),
        ("--rename 0=Fine --merge 1,9", "Edit 2, 'merge', failed"),
        ("posts.csv", "has lost the column"),
        ("foreign.csv", "another fit"),
        ("", "Name a file of edits"),
    ],
)
def test_a_failed_edit_loses_nothing(fit, capsys, arguments, cause):
    fit("csv")
    Path("other.json").write_text(json.dumps({"model": "abc", "title": "april.csv", "edits": []}))
    Path("broken.json").write_text('{"edits": [')
    pd.read_csv("result/clustered.csv", sep=";").assign(confidence_2=0.2).to_csv("foreign.csv")
    before = snapshot()
    assert main(f"edit result {arguments}".split()) == 1
    assert cause in capsys.readouterr().err
    assert snapshot() == before


def test_a_table_with_another_header_style_or_other_numbers(fit, capsys):
    fit("csv")
    table = pd.read_csv("result/clustered.csv", sep=";")
    table.assign(cluster_2=3 - table["cluster_2"], cluster_name_2="").to_csv("other.csv")
    assert main("edit result other.csv".split()) == 1
    assert "another fit" in capsys.readouterr().err
    table.loc[table["cluster_2"] == 0, "cluster_name_2"] = "Mine"
    table.rename(columns=lambda name: f" {name.upper()}").to_csv("loud.csv", index=False)
    assert main("edit result loud.csv --quiet".split()) == 0
    assert TextClusterer.load("result/model").describe()["name"][0] == "Mine"


def test_seeds_and_known_rows_from_the_command_line(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    POSTS.assign(code=POSTS["label"].where(POSTS.index % 9 == 0).replace("space", None)).to_csv(
        "p.csv"
    )
    Path("seeds.txt").write_text("Sky: orbit, rocket\n")
    assert (
        main("fit p.csv --encoder bag --clusters 4 --seeds seeds.txt --known code --quiet".split())
        == 0
    )
    assert (
        pd.read_csv("result/clustered.csv")["cluster_name"].tolist()
        == POSTS["label"].replace("space", "Sky").tolist()
    )


def test_edits_keep_the_kinds_of_non_answers_marked():
    texts = [*TEXTS, *["n/a"] * 20, *["Nothing"] * 16, *["No idea"] * 12]
    model = TextClusterer(12, encoder="bag").fit(texts)

    def marked():
        table = model.describe().query("non_answer")
        assert model.predict(texts).tolist() == model.labels_.tolist()
        return dict(zip(table["name"], table["size"], strict=True))

    assert marked() == {"No answer": 20, "Nothing": 16, "Don't know": 12}
    blank, nothing, unsure = model.labels_[[-48, -28, -1]]
    model.merge([nothing, unsure])
    assert marked() == {"No answer": 20, "Nothing / Don't know": 28}
    model.dissolve(blank)
    assert marked() == {"Nothing / Don't know": 48}
    with pytest.warns(UserWarning, match="recut"):
        model.recut(4)
    assert (marked(), model.n_clusters_) == ({"Non-answers": 48}, 4)
