"""Files as people save them give the texts of a clean file, and every cell survives the trip."""

import csv
import io
import json
import sys
from datetime import datetime
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from textcluster.io import delimited, records, tables
from textcluster.io.files import read_table
from textcluster.io.tables import Hints, text_batches, text_columns, unused_names

TEXTS = [
    "Où est ma carte, s'il vous plaît ?",
    'He said "no refund"; why?',
    "I was charged £5 twice\nand then 3 € more",
    "Die Gebühr ist zu hoch",
]
ROWS = [["id", "amount", "Body"], *([f"00{i}", f"{i},50", text] for i, text in enumerate(TEXTS))]


def as_csv(rows=ROWS, encoding="utf-8", **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **dialect).writerows(rows)
    return buffer.getvalue().encode(encoding)


def texts_of(path, **hints):
    hints = Hints(**hints)
    table = read_table(path, hints)
    batches = text_batches(table, text_columns(table, hints.columns))
    return [text for batch in batches for text in batch]


def rewrite(path, name="=a name", **hints):
    table = read_table(path, Hints(**hints))
    added = {"cluster": np.arange(table.n_rows), "cluster_name": name}
    table.write(out := path.with_name(f"out{table.suffix}"), unused_names(table.names, added))
    return out


SAVED = {
    "clean": as_csv(),
    "semicolons": as_csv(delimiter=";", encoding="cp1252"),
    "bars": as_csv(delimiter="|", lineterminator="\n"),
    "byte-order mark": as_csv(encoding="utf-8-sig", quoting=csv.QUOTE_ALL),
    "UTF-16": as_csv(encoding="utf-16", delimiter="\t"),
    "title": as_csv([["Tickets, March"], [], *ROWS], delimiter=";"),
    "padded title": as_csv([["Tickets", "", ""], ["", "", ""], *ROWS]),
    "empty rows": as_csv([[], *ROWS[:3], [], ["", "", ""], *ROWS[3:], [], []]),
    "Excel's note": b"sep=;\r\n" + as_csv(delimiter=";"),
    "trailing separator": as_csv([[*row, ""] for row in ROWS]),
    "one column": as_csv([row[2:] for row in ROWS]),
    "one column, title": as_csv([["What customers wrote"], [], *(row[2:] for row in ROWS)]),
    "macOS accents": as_csv().replace("ù".encode(), "u\u0300".encode()),
}


@pytest.mark.parametrize("columns", [[], ["body"]])
@pytest.mark.parametrize("how", SAVED)
def test_saved_csv(tmp_path, how, columns):
    (path := tmp_path / "in.csv").write_bytes(SAVED[how])
    texts = texts_of(path, columns=columns)
    assert list(filter(None, texts)) == TEXTS
    encoding = read_table(path, Hints()).note
    assert texts_of(rewrite(path), columns=["Body"], encoding=encoding) == texts


@pytest.mark.parametrize("how", SAVED)
def test_batches_change_nothing(tmp_path, monkeypatch, how):
    (path := tmp_path / "in.csv").write_bytes(SAVED[how])
    encoding = read_table(path, Hints()).note
    whole = texts_of(path), rewrite(path).read_bytes()
    monkeypatch.setattr(tables, "BATCH_CHARACTERS", 90)
    assert len(list(read_table(path, Hints(encoding=encoding)).read([0]))) > 1
    assert (texts_of(path), rewrite(path).read_bytes()) == whole


def test_what_comes_late_in_a_long_file(tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "_SHOWN", 1000)
    start = "id\ttext\n" + '1\t"Fine"\n' * 30_000
    path = tmp_path / "in.tsv"
    path.write_text(f"{start}2\t{TEXTS[3]}, 5 €\n", "cp1252")
    assert texts_of(path)[-2:] == ["Fine", f"{TEXTS[3]}, 5 €"]
    path.write_text(f'{start}2\t"Big" fee\n')
    assert texts_of(path)[-2:] == ['"Fine"', '"Big" fee']
    path.write_text(f"{start}2\ta\tb\n")
    with pytest.raises(ValueError, match="Row 30002"):
        read_table(path, Hints())


def test_a_file_that_changes_is_refused(tmp_path):
    (path := tmp_path / "in.csv").write_bytes(as_csv())
    table = read_table(path, Hints())
    path.write_bytes(as_csv(ROWS[:-1]))
    with pytest.raises(ValueError, match="has changed"):
        list(text_batches(table, text_columns(table)))


@pytest.mark.parametrize("kind", ["csv", "jsonl", "parquet"])
def test_shards(tmp_path, monkeypatch, kind):
    monkeypatch.setattr(records, "BATCH_ROWS", 2)
    frame = pd.DataFrame(ROWS[1:], columns=ROWS[0])
    folder = tmp_path / "in"
    shards = {"a": frame[:0], "b": frame[:3], "day=2/c": frame.iloc[3:, ::-1]}
    (folder / "day=2").mkdir(parents=True)
    (folder / "_SUCCESS").touch()
    (folder / "README.md").write_text("Tickets")

    def save(name, shard):
        if kind == "jsonl":
            return shard.to_json(folder / f"{name}.jsonl", orient="records", lines=True)
        getattr(shard, f"to_{kind}")(folder / f"{name}.{kind}", index=False)

    for name, shard in shards.items():
        save(name, shard)
    assert texts_of(folder) == texts_of(out := rewrite(folder), columns=["Body"]) == TEXTS
    assert texts_of(out, columns=["cluster"]) == list("0123")
    assert texts_of(out / "day=2" / f"c.{kind}", columns=["id"]) == ["003"]
    save("e", frame[["id"]])
    if kind == "jsonl":
        assert texts_of(folder) == TEXTS + [""] * 4
    else:
        with pytest.raises(ValueError, match=f"e.{kind} has 'id'"):
            texts_of(folder)


def test_csv_keeps_its_form_and_its_own_cluster_column(tmp_path):
    (path := tmp_path / "in.csv").write_bytes(
        "Mai\r\ncluster;text\r\n\r\n007;=Gebühr 5 €\r\n".encode("cp1252")
    )
    expected = "Mai\r\ncluster;text;cluster_2;cluster_name_2\r\n\r\n007;=Gebühr 5 €;1;'=a name\r\n"
    assert rewrite(path).read_bytes() == expected.encode("cp1252")
    assert "银行" in rewrite(path, name="银行").read_text("utf-8-sig")


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.csv", "text\nYes, please\n\nNo, thanks\n", ["Yes, please", "", "No, thanks"]),
        ("a.csv", "Why\nYes, please\nNo, thanks\n", ["Yes, please", "No, thanks"]),
        (
            "a.csv",
            "May\n\nWhy so\nThe fee is too high\nMy card never came\n",
            ["The fee is too high", "My card never came"],
        ),
        ("a.csv", "Why so\n\nFees\n\nMy card never came\n", ["", "Fees", "", "My card never came"]),
        ("a.tsv", 'id\ttext\n1\t"Big" fee\n2\tA 5" card\n', ['"Big" fee', 'A 5" card']),
        (
            "a.txt",
            "One, two\r\n\r\nThree, four\u2028five\r\n",
            ["One, two", "", "Three, four\u2028five"],
        ),
        ("a.csv", 'text\n"```py\nx = 1\n```"\n', ["```py\nx = 1\n```"]),
        ("a.jsonl", '"one"\nnull\n{"text": 404}\n', ["one", "", "404"]),
    ],
)
def test_typed_files(tmp_path, name, content, expected):
    (path := tmp_path / name).write_bytes(content.encode())
    assert texts_of(path) == expected
    table = read_table(path, Hints())
    assert (
        texts_of(rewrite(path), columns=[table.names[i] for i in text_columns(table)]) == expected
    )


@pytest.mark.parametrize(
    "data", [as_csv(), "\n".join(map(json.dumps, ({"a": t} for t in TEXTS))).encode()]
)
def test_standard_input(monkeypatch, data):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert texts_of("-") == TEXTS


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"", "0 rows"),
        ("a.csv", b"id,text\n", "0 rows"),
        ("a.csv", b"1,My card is lost\n2,Why this fee\n", "header=False"),
        ("a.csv", b"id,country\n1,DE\n2,FR\n", "'id', 'country'"),
        ("a.csv", b"text,text\nlost card,high fee\n", "column="),
        ("a.jsonl", b'{"text": "a"}\n{"text": \n', "Line 2"),
        ("a.jsonl", b'{"text": ["a", "b"]}\n', "'text' as text.*holds list"),
        ("a.csv", b"```csv\ntext\nMy card is lost\n```\n", "code fence"),
        ("a.csv", b"Here it is:\n\n```\nid,text\n1,Lost card\n```\n", "code fence"),
        ("a.txt", b"\n~~~\nMy card is lost\n~~~\n", "code fence"),
        ("a.jsonl", b'```json\n{"text": "a"}\n```\n', "code fence"),
        ("a.parquet", b"id,text\n", "Parquet"),
        ("a.xlsx", b"id,text\n", "not an XLSX"),
        ("a.pdf", b"%PDF", "Cannot read .pdf"),
    ],
)
def test_refusals(tmp_path, name, content, message):
    (path := tmp_path / name).write_bytes(content)
    with pytest.raises(ValueError, match=message):
        texts_of(path)


def test_parquet_keeps_its_types(tmp_path):
    columns = {
        "id": pa.array([2**63 + 1, None], pa.uint64()),
        "fee": [Decimal("1.10"), None],
        "tags": [["a"], []],
        "body": pa.array(TEXTS[:2]).dictionary_encode(),
    }
    pq.write_table(pa.table(columns), path := tmp_path / "in.parquet")
    assert texts_of(path) == TEXTS[:2]
    assert pq.read_table(rewrite(path)).select(list(columns)).equals(pq.read_table(path))


def test_workbook_keeps_its_cells_and_formats(tmp_path):
    book = openpyxl.Workbook()
    sheet = book.active
    for row in [["March"], [], ["when", "text", "n"], [datetime(2024, 3, 1), TEXTS[0], 1.5]]:
        sheet.append(row)
    sheet["D4"] = "=C4*2"
    sheet["F4"].number_format = "0%"
    sheet["C4"].number_format = "0.00"
    sheet.auto_filter.ref = "A3:D4"
    book.save(path := tmp_path / "in.xlsx")
    result = openpyxl.load_workbook(rewrite(path)).active
    assert [cell.value for cell in result[4]] == [
        datetime(2024, 3, 1),
        TEXTS[0],
        1.5,
        "=C4*2",
        0,
        "=a name",
    ]
    assert (result["F4"].data_type, result["C4"].number_format) == ("s", "0.00")
    assert (result["A1"].value, result["E3"].value, result.auto_filter.ref) == (
        "March",
        "cluster",
        "A3:F4",
    )


AWKWARD = [
    "007",
    "12345678901234567890",
    "NA",
    "1,50",
    "1e5",
    "TRUE",
    "=1+1",
    " a ",
    '"',
    "a\r\nb",
    "\r",
    ";",
    "",
]
cells = st.sampled_from(AWKWARD) | st.text(
    st.characters(exclude_categories=["Cs", "Cc", "Cn"]), max_size=12
)
grids = st.lists(st.lists(cells, min_size=2, max_size=2), min_size=1, max_size=6).map(
    lambda rows: [["a", "b", "text"], *([*row, f"text number {i}"] for i, row in enumerate(rows))]
)
seeded = settings(max_examples=60, derandomize=True, deadline=None, database=None)


@seeded
@given(grids, st.sampled_from(",;\t"), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_csv_round_trip(tmp_path_factory, rows, delimiter, encoding):
    path = tmp_path_factory.getbasetemp() / "in.csv"
    path.write_bytes(as_csv(rows, encoding, delimiter=delimiter))
    back = pd.read_csv(
        rewrite(path), sep=delimiter, encoding=encoding, dtype=str, na_filter=False, header=None
    )
    assert back.iloc[:, :3].to_numpy().tolist() == rows
    assert back[3].tolist() == ["cluster", *map(str, range(len(rows) - 1))]


@seeded
@given(grids, cells.filter(str.isprintable))
def test_workbook_round_trip(tmp_path_factory, rows, name):
    path = tmp_path_factory.getbasetemp() / "in.xlsx"
    with xlsxwriter.Workbook(path, {"strings_to_formulas": False, "in_memory": True}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    before, after = (openpyxl.load_workbook(p).active for p in (path, rewrite(path, name)))
    assert [row[:3] for row in after.values] == list(before.values)
    assert {(cell.value, cell.data_type) for cell in after["E"][1:]} == {(name, "s")}


@seeded
@given(grids)
def test_json_lines_round_trip(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "in.jsonl"
    records = [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]
    path.write_text("\n".join(json.dumps(each, ensure_ascii=False) for each in records), "utf-8")
    back = list(map(json.loads, rewrite(path).read_bytes().splitlines()))
    assert back == [{**r, "cluster": i, "cluster_name": "=a name"} for i, r in enumerate(records)]
