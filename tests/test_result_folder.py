"""The result folder in a user's hands: its modes, its stale files, and what is typed into it."""

import json
import os
import shutil
import stat
from datetime import date, datetime, time, timedelta
from functools import partial
from pathlib import Path

import pandas as pd
import pytest
from openpyxl import load_workbook

from textcluster import TextClusterer
from textcluster.cli import main
from textcluster.edits.steps import model_id
from textcluster.text.samples import make_texts

POSTS = make_texts((40, 30, 20, 15), n_sentences=2)
FIT = "--encoder bag --clusters 4"
BOOK = "book/clustered.xlsx"
TABLE = "plain/clustered.csv"
read_book = partial(pd.read_excel, engine="openpyxl")
posix = pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")


def run(command):
    return main([*command.split(), "--quiet"])


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """A folder with two inputs and their results: `book` of a workbook, and `plain` with tags."""
    umask = os.umask(0o022)
    folder = tmp_path_factory.mktemp("results")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        POSTS.to_csv("posts.csv", index=False)
        POSTS.to_excel("posts.xlsx", index=False)
        assert run(f"fit posts.xlsx {FIT} --out book") == 0
        assert run(f"fit posts.csv {FIT} --out plain --tags") == 0
    yield folder
    os.umask(umask)


@pytest.fixture(autouse=True)
def folder(results, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(results, tmp_path / "work"))


def modes(*places):
    paths = (path for place in places for path in [Path(place), *Path(place).rglob("*")])
    return {
        str(path.with_stem("weights") if path.suffix == ".safetensors" else path): stat.S_IMODE(
            path.stat().st_mode
        )
        for path in paths
    }


def as_release_0_4_1(result):
    file = Path(result, "model/record.json")
    record = json.loads(file.read_text())
    del record["table"], record["history"]
    record["hints"]["sheet"] = None
    file.write_text(json.dumps(record))


@posix
def test_a_private_input_gives_private_results_and_checkpoints(monkeypatch):
    os.chmod("posts.csv", 0o600)
    save = TextClusterer.save
    at_work = {}

    def watched(model, folder):
        at_work.update(modes("new.partial"))
        save(model, folder)

    monkeypatch.setattr(TextClusterer, "save", watched)
    assert run(f"fit posts.csv {FIT} --out new") == 0
    assert at_work["new.partial"] == at_work["new.partial/checkpoints"] == 0o700
    assert run("predict plain posts.csv --out next.csv --report next.html") == 0
    assert set(modes("new", *Path().glob("next*")).values()) == {0o600, 0o700}
    assert set(modes("plain").values()) == {0o644, 0o755}


@posix
@pytest.mark.parametrize(
    ("place", "mode", "wanted"),
    [("in", 0o700, {0o600, 0o700}), ("in/b.csv", 0o640, {0o640, 0o750})],
)
def test_a_folder_is_as_private_as_any_part_of_it(place, mode, wanted):
    Path("in").mkdir()
    POSTS[:50].to_csv("in/a.csv", index=False)
    POSTS[50:].to_csv("in/b.csv", index=False)
    os.chmod(place, mode)
    assert run("predict plain in --out out") == 0
    assert set(modes("out", "out_summary.csv").values()) == wanted


@posix
def test_an_edit_keeps_every_mode():
    [weights] = Path("plain/model").glob("weights*")
    narrowed = {TABLE: 0o600, "plain/report.html": 0o440, "plain/model": 0o750, weights: 0o640}
    for path, mode in narrowed.items():
        os.chmod(path, mode)
    before = modes("plain")
    os.remove("plain/clustered_tags.csv")
    assert run("edit plain --merge 2,3") == 0
    assert modes("plain") == before | {"plain/clustered_tags.csv": 0o600}


@posix
def test_python_keeps_the_modes_of_what_it_replaces():
    model = TextClusterer.load("plain/model")
    for path in filter(Path.is_file, Path("plain").rglob("*")):
        path.chmod(0o600)
    model.merge([2, 3]).save("plain/model")
    model.export(TABLE, texts=POSTS["text"])
    model.report("plain/report.html", POSTS["text"])
    assert set(modes("plain").values()) == {0o600, 0o755}
    assert not Path("plain/clustered_tags.csv").exists()


@pytest.mark.parametrize("is_old", [False, True])
def test_force_removes_the_rest_of_the_earlier_result_and_nothing_else(is_old):
    if is_old:
        as_release_0_4_1("plain")
    POSTS.to_parquet("plain/clustered.parquet")
    assert run(f"fit posts.xlsx {FIT} --out plain --force") == 0
    kept = {"clustered.parquet", "clustered.xlsx", "model", "report.html"}
    assert set(os.listdir("plain")) == kept
    assert run("edit plain --rename 0=Mine") == 0


def test_force_spares_the_input():
    flags = "--column passage --out plain --force"
    assert run(f"fit plain/clustered_tags.csv {FIT} {flags}") == 0
    assert Path("plain/clustered_tags.csv").exists()


def test_predict_leaves_no_earlier_tags():
    shutil.copy("plain/clustered_tags.csv", "next_tags.csv")
    Path("other_tags.csv").write_text("mine")
    for name in ("next", "other"):
        assert run(f"predict plain posts.csv --out {name}.csv --force") == 0
    assert [path.name for path in Path().glob("*_tags.csv")] == ["other_tags.csv"]


def apply(result, *steps):
    state = TextClusterer.load(f"{result}/model").state_
    Path("edits.json").write_text(json.dumps({"model": model_id(state), "edits": steps}))
    assert run(f"edit {result} edits.json") == 0


@pytest.mark.parametrize("copy", ["old.xlsx", BOOK])
def test_an_older_copy_undoes_nothing(copy):
    old = load_workbook(BOOK)
    before = read_book(BOOK)
    moved, typed = before.index[before["cluster"] == 1][:2].tolist()
    apply(
        "book",
        {"action": "rename", "cluster": 0, "name": "Later"},
        {"action": "move", "rows": [moved + 1], "cluster": 2},
        {"action": "set_theme", "cluster": 3, "theme": "Elsewhere"},
    )
    wanted = read_book(BOOK).drop(columns="confidence")
    wanted.iloc[typed, 2:] = wanted[wanted["cluster"] == 0].iloc[0, 2:]
    old.worksheets[0].cell(typed + 2, 4).value = before["cluster_name"][
        before["cluster"] == 0
    ].iloc[0]
    for _ in range(2):  # The second time, its own correction is an earlier edit too
        old.save(copy)
        assert run(f"edit book {copy}") == 0
        assert read_book(BOOK).drop(columns="confidence").equals(wanted)


def test_a_fresh_copy_can_move_a_row_back_after_a_split():
    assert run("edit plain --split 0") == 0
    table = pd.read_csv(TABLE)
    table.loc[table["confidence"][table["cluster"] == 4].idxmax(), "cluster"] = 0
    table.to_csv("copy.csv", index=False)
    assert run("edit plain copy.csv") == 0
    assert pd.read_csv(TABLE)["cluster"].equals(table["cluster"])


@pytest.mark.parametrize("column", ["cluster_name", "theme_name"])
def test_one_row_of_a_filtered_copy_renames_nothing(column, capsys):
    before = Path(TABLE).read_bytes()
    pd.read_csv(TABLE)[:1].assign(**{column: "Mine"}).to_csv("part.csv", index=False)
    assert run("edit plain part.csv") == 1
    assert "all" in capsys.readouterr().err
    assert Path(TABLE).read_bytes() == before


@pytest.mark.parametrize("within_clusters", [False, True])
def test_a_veto_finds_its_text_in_a_sorted_table(within_clusters):
    quoted = pd.read_csv("plain/clustered_summary.csv")["quotation_1"][0]
    table = pd.read_csv(TABLE)
    row = table["text"].tolist().index(quoted) + 1
    table = table.sort_values("text")
    if within_clusters:  # Every row keeps its label
        places = table.sort_index().sort_values("cluster", kind="stable").index
        table = table.sort_values("cluster", kind="stable").set_axis(places).sort_index()
    table.to_csv(TABLE, index=False)
    assert run(f"edit plain --veto {row}") == 0
    assert quoted not in Path("plain/clustered_summary.csv").read_text("utf-8")


def test_notes_in_the_summary_and_the_tags_follow_their_rows():
    summary = pd.read_csv("plain/clustered_summary.csv").query("level == 'cluster'")
    summary.insert(0, "owner", "Owner " + summary["cluster"].astype(int).astype(str))
    summary.to_csv("plain/clustered_summary.csv", index=False)
    tags = pd.read_csv("plain/clustered_tags.csv")
    tags.assign(seen=tags["row"])[::-1].to_csv("plain/clustered_tags.csv", index=False)
    for edit in ("--merge 2,3", "--rename 1=Mine"):
        assert run(f"edit plain {edit}") == 0
        after = pd.read_csv("plain/clustered_summary.csv").query("level != 'theme'")
        assert after.set_index("cluster")["owner"].to_dict() == {i: f"Owner {i}" for i in range(4)}
        assert after["level"].tolist() == ["cluster"] * 3 + ["former cluster"]
    tags = pd.read_csv("plain/clustered_tags.csv").dropna(subset="seen")
    assert len(tags) >= len(POSTS) and (tags["seen"] == tags["row"]).all()


@pytest.mark.parametrize("is_old", [False, True])
def test_a_workbook_keeps_the_sheets_and_the_notes_of_its_user(is_old):
    book = load_workbook(BOOK)
    mine = book.create_sheet("Mine", 0)
    for text in ["text", *POSTS["text"]]:
        mine.append([text])
    if is_old:
        as_release_0_4_1("book")
    else:
        book.copy_worksheet(book["Sheet1"])
    summary = book["Cluster summary"]
    free = summary.max_column + 1
    summary.cell(1, free, "due")
    summary.cell(2, free, datetime(2026, 3, 4))
    summary.cell(2, free + 1, "Under no heading")
    book.save(BOOK)
    assert run("edit book --rename 0=Renamed") == 0
    sheets = read_book(BOOK, None)
    assert list(sheets) == book.sheetnames and list(sheets["Mine"]) == ["text"]
    assert "Renamed" in set(sheets["Sheet1"]["cluster_name"])
    assert sheets["Cluster summary"].iloc[0, -2:].tolist() == [
        datetime(2026, 3, 4),
        "Under no heading",
    ]


@pytest.mark.parametrize("mark", ["[removed]", "n/a"])
def test_redacted_texts_keep_their_clusters_and_are_quoted_nowhere(mark):
    quoted = pd.read_csv("plain/clustered_summary.csv")["quotation_1"].tolist()
    table = pd.read_csv(TABLE)
    table["text"] = table["text"].mask(table["text"].isin(quoted), mark)
    table.to_csv(TABLE, index=False)
    for edit in ("--rename 0=Mine", "--veto 1"):
        assert run(f"edit plain {edit}") == 0
        after = pd.read_csv(TABLE, keep_default_na=False)
        assert after[["text", "cluster"]].equals(table[["text", "cluster"]])
    written = b"".join(path.read_bytes() for path in Path("plain").rglob("*.*"))
    assert not [text for text in quoted if text.encode() in written]


def test_a_text_that_is_redacted_in_a_copy_is_not_quoted():
    quoted = pd.read_csv("plain/clustered_summary.csv")["quotation_1"][0]
    pd.read_csv(TABLE).replace({quoted: "[removed]"}).to_csv("copy.csv", index=False)
    assert run("edit plain copy.csv") == 0
    assert quoted not in Path("plain/clustered_summary.csv").read_text("utf-8")


def test_export_writes_each_kind_of_cell_as_a_spreadsheet_needs_it():
    moment = datetime(2025, 4, 3, 10, 30)
    cells = {
        "id": (1234567890123456789, "1234567890123456789"),
        "short": (999_999_999_999_999, 999_999_999_999_999),
        "moment": (moment, moment),
        "zoned": (pd.Timestamp(moment, tz="Asia/Tokyo"), moment),
        "day": (date(2025, 4, 3), datetime(2025, 4, 3)),
        "ancient": (date(1850, 1, 2), "1850-01-02"),
        "clock": (time(10, 30), time(10, 30)),
        "wait": (timedelta(hours=30), timedelta(hours=30)),
        "missing": (pd.NaT, None),
        "open": (True, True),
    }
    table = pd.DataFrame({name: [given] * len(POSTS) for name, (given, _) in cells.items()})
    TextClusterer.load("plain/model").export("out.xlsx", table, POSTS["text"])
    row = [cell.value for cell in load_workbook("out.xlsx")["Texts"][2]]
    assert list(map(repr, row[: len(cells)])) == [repr(wanted) for _, wanted in cells.values()]
