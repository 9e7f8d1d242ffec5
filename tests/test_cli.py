"""The command line, from file to file."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from textcluster import TextClusterer, load_corpus
from textcluster.cli import main
from textcluster.text.samples import make_texts

POSTS = make_texts((30, 30, 30))
FIT = "fit posts.csv --encoder bag --clusters 3"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    POSTS.to_csv("posts.csv", index=False)


def run(command):
    try:
        return main(command.split())
    except SystemExit as stop:
        return stop.code


def files():
    return {str(path): path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def test_saved_forms_of_banking77_get_the_labels_of_the_clean_file():
    table = load_corpus("banking77").iloc[::16]
    table = table.assign(text=table["text"].str.encode("cp1252", "replace").str.decode("cp1252"))
    assert not "".join(table["text"]).isascii()
    table.to_csv("clean.csv", index=False)
    table.to_excel("book.xlsx", index=False)
    saved = "Support requests\r\n" + table.to_csv(sep=";", index=False, lineterminator="\r\n")
    Path("excel.csv").write_bytes(saved.encode("cp1252"))
    readers = {
        "clean.csv": pd.read_csv,
        "excel.csv": lambda path: pd.read_csv(path, sep=";", encoding="cp1252", skiprows=1),
        "book.xlsx": lambda path: pd.read_excel(path, engine="openpyxl"),
    }
    results = []
    for name, read in readers.items():
        assert run(f"fit {name} --encoder bag --clusters 10 --out of-{name}") == 0
        assert run(f"predict of-{name}/model {name} --out new-{name}") == 0
        results += [read(f"of-{name}/clustered{Path(name).suffix}"), read(f"new-{name}")]
    assert results[0]["cluster"].nunique() == 10
    for result in results:
        assert result["text"].tolist() == table["text"].tolist()
        assert result["cluster"].equals(results[0]["cluster"])
        assert result["cluster_name"].equals(results[0]["cluster_name"])


def test_json_gaps_and_joined_columns(capsys):
    table = pd.DataFrame({"subject": POSTS["label"], "body": POSTS["text"]})
    table.loc[90] = None
    table.to_csv("posts.csv", index=False)
    assert run(f"{FIT} --column Subject --column body --json") == 0
    output = capsys.readouterr()
    assert "cluster -1: 1" in output.err
    summary = json.loads(output.out)
    result = pd.read_csv("result/clustered.csv")
    assert (summary["rows"], summary["rows_without_text"]) == (91, 1)
    assert {c["name"]: c["size"] for c in summary["clusters"]} == result[
        "cluster_name"
    ].value_counts().to_dict()
    assert result.loc[90, ["cluster", "confidence"]].tolist() == [-1, 0]

    assert run("predict result posts.csv --json --quiet") == 0
    output = capsys.readouterr()
    assert (json.loads(output.out)["columns"], output.err) == (["subject", "body"], "")
    assert pd.read_csv("posts_clustered.csv").equals(result)
    assert TextClusterer.load("result/model").n_clusters_ == 3
    assert run("predict result posts.csv --out new.xlsx") == 1
    assert "must end in .csv" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("fit missing.csv", "missing.csv: No such file"),
        ("fit posts.csv --column body", "'text', 'label'"),
        ("fit posts.csv --clusters many", "whole number"),
        ("fit posts.csv --clusters 91", "91 clusters from 90"),
        ("fit posts.csv --encoding klingon", "klingon"),
        (f"{FIT} --out posts.csv", "Cannot write in posts.csv"),
        (f"{FIT} --pairs sideways", "sideways"),
        (f"{FIT} --device abacus", "abacus"),
        ("predict nowhere posts.csv", "nowhere"),
        ("", "COMMAND"),
    ],
)
def test_a_mistake_is_one_line_and_leaves_nothing(capsys, command, message):
    before = files()
    assert run(f"{command} --quiet") in (1, 2)
    output = capsys.readouterr()
    [line] = output.err.splitlines()
    assert message in line
    assert (output.out, files()) == ("", before)


def test_predict_does_not_mistake_a_first_row_for_a_header(capsys):
    POSTS.to_csv("posts.csv", index=False, header=False)
    assert run(f"{FIT} --no-header") == 0
    assert run("predict result/model posts.csv") == 1
    assert "--no-header" in capsys.readouterr().err
    assert run("predict result/model posts.csv --no-header") == 0
    assert len(pd.read_csv("posts_clustered.csv", header=None).dropna()) == 90
    assert Path("posts_clustered.csv").read_bytes() == Path("result/clustered.csv").read_bytes()


def test_earlier_results(monkeypatch):
    assert run(FIT) == 0
    Path("result/notes.txt").write_text("mine")
    before = files()
    assert (run(FIT), files()) == (1, before)
    with monkeypatch.context() as patch:
        patch.setattr(TextClusterer, "save", lambda *_, **__: signal.raise_signal(signal.SIGTERM))
        assert run(f"{FIT} --clusters 2 --force") == 130
    assert {name: data for name, data in files().items() if ".partial" not in name} == before
    assert run(f"{FIT} --clusters 2 --force") == 0
    assert TextClusterer.load("result/model").n_clusters_ == 2
    assert Path("result/notes.txt").read_text() == "mine"


def test_force_spares_a_folder_that_is_not_ours():
    Path("model").mkdir()
    Path("model/thesis.txt").write_text("mine")
    before = files()
    assert (run(f"{FIT} --out . --force"), files()) == (1, before)


def test_demo_as_a_program():
    command = [sys.executable, "-m", "textcluster", "demo", "--json"]
    summary = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert summary["n_clusters"] == 10
    assert summary["scores"]["accuracy"] > 0.5
    assert "10 clusters in" in Path("textcluster-demo/report.html").read_text("utf-8")
