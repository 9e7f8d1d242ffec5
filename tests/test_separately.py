"""Several questions in one file, each cell an answer; and the warm start as a command."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from textcluster import TextClusterer
from textcluster.cli import main
from textcluster.text.samples import make_texts

QUESTIONS = ["Q1", "Q2", "Q3"]
POSTS = make_texts((70, 50, 30), n_sentences=2).sample(frac=1, random_state=0)
CELLS = POSTS["text"].to_numpy(object).reshape(50, 3).copy()
CELLS[::5, 2] = CELLS[3] = ""
TOPICS = POSTS["label"].to_numpy(object).reshape(50, 3)
FORM = pd.DataFrame(CELLS, columns=QUESTIONS).assign(shop=["north", "south"] * 25)
FIT = "--column Q1 --column Q2 --column Q3 --separately --encoder bag --clusters 3"
FORMATS = {
    "csv": (
        lambda table, path: table.to_csv(path, index=False),
        lambda path: pd.read_csv(path, keep_default_na=False),
    ),
    "xlsx": (
        lambda table, path: table.to_excel(path, index=False),
        lambda path: pd.read_excel(path, engine="openpyxl").fillna(""),
    ),
    "parquet": (pd.DataFrame.to_parquet, pd.read_parquet),
    "jsonl": (
        lambda table, path: table.to_json(path, orient="records", lines=True),
        lambda path: pd.read_json(path, lines=True),
    ),
}
write, read = FORMATS["csv"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(FORM, "form.csv")


@pytest.fixture
def run(capsys):
    def run(command):
        """Return a command's summary or, if it fails, its message."""
        status = main([*command.split(), "--json", "--quiet"])
        output = capsys.readouterr()
        return output.err if status else json.loads(output.out)

    return run


def labels(table):
    return table[[f"cluster: {question}" for question in QUESTIONS]].to_numpy()


@pytest.mark.parametrize("kind", FORMATS)
def test_each_cell_is_an_answer_through_fit_edit_and_predict(run, kind):
    write, read = FORMATS[kind]
    write(FORM, f"form.{kind}")
    summary = run(f"fit form.{kind} {FIT}")
    first = read(f"result/clustered.{kind}")
    filled = CELLS != ""
    assert first[list(FORM)].to_dict() == FORM.to_dict()
    assert ((labels(first) >= 0) == filled).all()
    assert adjusted_rand_score(TOPICS[filled], labels(first)[filled]) > 0.9
    assert (summary["rows"], summary["rows_without_text"]) == (50, 1)
    assert summary["answers"] == {"Q1": 49, "Q2": 49, "Q3": 39}

    run("edit result --merge 1,2 --rename 1=Other")
    edited = read(f"result/clustered.{kind}")
    assert list(edited) == list(first)
    assert (labels(edited) == labels(first).clip(max=1)).all()
    assert set(edited["cluster_name: Q3"][edited["cluster: Q3"] == 1]) == {"Other"}
    run(f"predict result form.{kind} --out again.{kind}")
    assert read(f"again.{kind}").equals(edited)


def test_the_summary_counts_by_question_and_by_the_rows_own_columns(run):
    printed = run(f"fit form.csv {FIT} --by shop --tags")
    found = labels(read("result/clustered.csv"))
    summary = pd.read_csv("result/clustered_summary.csv").query("level == 'cluster'")
    for row in summary.to_dict("records"):
        own = found == row["cluster"]
        counts = own.sum(axis=0).tolist()
        assert [row[f"count: {question}"] for question in QUESTIONS] == counts
        assert list(printed["clusters"][row["cluster"]]["by_question"].values()) == counts
        assert row["respondents"] == own.any(axis=1).sum()
    tags = read("result/clustered_tags.csv")
    for tag in tags.itertuples():
        assert tag.passage.rstrip(".") in FORM[tag.question][tag.row - 1]
    north = tags[tags["row"] % 2 == 1]
    shares = north["cluster"].value_counts() / (found[::2] >= 0).sum()
    assert np.allclose(summary["share of shop: north"], shares[summary["cluster"]], atol=1e-3)


def test_one_cell_is_corrected_in_a_sorted_table(run):
    run(f"fit form.csv {FIT}")
    table = read("result/clustered.csv")
    table.loc[7, "cluster: Q2"] = (table.loc[7, "cluster: Q2"] + 1) % 3
    write(table[::-1], "result/clustered.csv")
    assert run("edit result result/clustered.csv")["edits"] == 1
    assert (labels(read("result/clustered.csv")) == labels(table[::-1])).all()

    table = read("result/clustered.csv")
    table.loc[1, "cluster_name: Q3"] = "A slip"
    write(table, "copy.csv")
    assert "row 2 (Q3) has the name 'A slip'" in run("edit result copy.csv")


def test_a_header_that_is_like_a_formula(run):
    write(FORM.rename(columns={"Q1": "+ points", "Q2": "- points"}), "form.csv")
    run("fit form.csv --column 1 --column 2 --separately --encoder bag --clusters 3")
    assert run("edit result --merge 0,1")["n_clusters"] == 2
    assert "cluster: - points" in read("result/clustered.csv")


def test_a_veto_names_a_row_of_the_file(run):
    quoted = run(f"fit form.csv {FIT}")["clusters"][0]["examples"][0]
    row = np.argwhere(quoted == CELLS)[0, 0]
    clusters = run(f"edit result --veto {row + 1}")["clusters"]
    assert set(CELLS[row]).isdisjoint(text for each in clusters for text in each["examples"])
    assert "no text in row 4" in run("edit result --veto 4")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "add --separately"),
        ("--column Q1 --separately", "two or more columns, each with --column"),
        ("--column Q1 --column q1 --separately", "twice"),
        (f"{FIT} --known shop", "--known"),
        ("--column Q1 --start-from nowhere", "no saved model in nowhere"),
    ],
)
def test_a_mistake_is_named_and_leaves_nothing(run, flags, message):
    assert message in run(f"fit form.csv {flags}")
    assert [path.name for path in Path().iterdir()] == ["form.csv"]


def test_the_open_questions_that_are_not_read_are_named(capsys):
    write(
        FORM.assign(Q2=["a bit too dear", "the long wait", *[""] * 48]).drop(columns="Q3"), "b.csv"
    )
    assert main("fit b.csv --encoder bag --clusters 2 --quiet".split()) == 0
    assert "Reading 'Q1', and not 'Q2'" in capsys.readouterr().err


def test_next_month_keeps_the_columns_the_settings_and_the_names(run):
    run(f"fit form.csv {FIT}")
    run("edit result --rename 0=Largest")
    march = read("result/clustered.csv")
    cells = make_texts((30, 20, 10), n_sentences=2, seed=1)["text"].to_numpy().reshape(20, 3)
    write(pd.concat([FORM, pd.DataFrame(cells, columns=QUESTIONS)]), "april.csv")
    summary = run("fit april.csv --start-from result/model --force")
    assert summary["clusters"][0]["name"] == "Largest"
    assert (labels(read("result/clustered.csv"))[:50] == labels(march)).all()
    assert TextClusterer.load("result/model").encoder == "bag"
