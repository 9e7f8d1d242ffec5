"""The coder and its commands. Made-up texts have known codes, and their labels do the checking."""

import json
import shutil
from copy import copy
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from sklearn.metrics import f1_score

from textcluster import TextClusterer, TextCoder, load_corpus
from textcluster.cli import main
from textcluster.text.samples import make_texts

NAMES = ["cooking", "space", "football"]
SAVED = Path(__file__).parent / "fixtures" / "coder"


def survey(sizes, seed=0, topical=0.3):
    """Return answers of two sentences, and their codes. Banking is in no codebook."""
    posts = make_texts(sizes, n_sentences=1, topical=topical, seed=seed)
    pairs = np.random.default_rng(seed).permutation(len(posts)).reshape(-1, 2)
    texts = [" ".join(posts["text"][pair]) for pair in pairs]
    codes = [[name for name in NAMES if name in set(posts["label"][pair])] for pair in pairs]
    return texts, codes


TEXTS, CODES = survey((500, 300, 100, 300))
TRUE = np.array([[name in own for name in NAMES] for own in CODES])


@pytest.fixture(scope="module")
def unchecked():
    return TextCoder(NAMES, encoder="bag").fit([*TEXTS, None, "n/a"])


def checked(coder, count, codes=CODES):
    return coder.check({row: codes[row] for row in coder.to_check(count)})


@pytest.fixture
def coder(unchecked):
    return checked(copy(unchecked), 100)


def test_figures_are_unchecked_until_checks_are_random(unchecked):
    picked = copy(unchecked).check({row: CODES[row] for row in np.flatnonzero(TRUE[:, 2])[:40]})
    for each in (unchecked, picked):
        assert each.accuracy().isna().all()
        assert not each.shares()["checked"].any() and each.shares()["low"].isna().all()
    assert np.flatnonzero(unchecked.non_answers_).tolist() == [600, 601]
    assert set(unchecked.shares()["total"]) == {600}


def test_reported_figures_are_near_the_true_ones():
    texts, codes = survey((500, 300, 100, 300), topical=0.12)
    true = np.array([[name in own for name in NAMES] for own in codes])
    weights = np.where(true[:, 0], 3, 1)
    errors = []
    holds = []
    for seed in range(5):
        coder = checked(TextCoder(NAMES, encoder="bag", random_state=seed).fit(texts), 200, codes)
        others = ~coder.state_.is_checked
        f1 = f1_score(true[others], coder.codes_[others], average="micro")
        assert 0.6 < f1 < 0.9  # So there are errors to report
        errors.append(coder.accuracy()["f1"] - f1)
        for given in (None, weights):
            table = coder.shares(weights=given)
            share = np.average(true, axis=0, weights=given)
            holds += list((table["low"] <= share) & (share <= table["high"]))
    assert abs(np.mean(errors)) < 0.03 and np.mean(holds) >= 0.9


def test_checks_that_are_noise_do_not_score_well(unchecked):
    noise = np.random.default_rng(0).choice(NAMES, (602, 1)).tolist()
    assert checked(copy(unchecked), 300, noise).accuracy()["f1"] < 0.55  # All three would get 0.5


def test_a_pretrained_model_codes_real_questions():
    names = ["change_pin", "exchange_rate", "request_refund", "age_limit"]
    bank = load_corpus("banking77").query("label in @names").sample(160, random_state=0)
    coder = TextCoder([*names[:3], "Parking"]).fit(bank["text"])
    true = np.column_stack([bank["label"] == name for name in coder.codes_])
    assert f1_score(true, coder.codes_, average="micro") > 0.8
    assert not coder.codes_["Parking"].any()
    both = coder.predict(["I would like a refund, and how do I set a new PIN?"])
    assert both.iloc[0].tolist() == [True, False, True, False]
    checked(coder, 30, [{label} - {"age_limit"} for label in bank["label"]])
    assert f1_score(true, coder.codes_, average="micro") > 0.95
    assert set(bank["label"].iloc[coder.proposals()["rows"][0]]) == {"age_limit"}


def test_row_order_changes_nothing(coder):
    backwards = checked(
        TextCoder(NAMES, encoder="bag").fit(["n/a", None, *TEXTS[::-1]]),
        100,
        [[], [], *CODES[::-1]],
    )
    assert backwards.codes_[::-1].to_numpy().tolist() == coder.codes_.to_numpy().tolist()


def test_no_check_is_lost_to_a_change_of_codebook(coder, tmp_path):
    rows = list(coder.state_.checks)
    coder.add("Money", examples=["loan fee"]).merge(["space", "football"], "Away").save(tmp_path)
    loaded = TextCoder.load(tmp_path).rename({"cooking": "Home"})
    expected = np.column_stack([TRUE[:, 0], TRUE[:, 1:].any(axis=1), np.zeros(600, bool)])
    assert list(loaded.codes_) == ["Home", "Away", "Money"]
    assert loaded.codes_.iloc[rows].to_numpy().tolist() == expected[rows].tolist()


def test_a_column_of_codes_is_a_codebook_and_checks():
    cells = ["; ".join(own) or "none" if row % 4 == 0 else None for row, own in enumerate(CODES)]
    coder = TextCoder(encoder="bag").fit(TEXTS, checked=pd.Series(cells))
    assert list(coder.codes_) == sorted(NAMES)
    assert coder.accuracy().name == "150 random checks"
    assert f1_score(TRUE, coder.codes_[NAMES], average="micro") > 0.9


def test_a_corrected_clustering_is_a_codebook():
    posts = make_texts((60, 40, 30), n_sentences=2)
    model = TextClusterer(3, encoder="bag").fit([*posts["text"], "n/a"])
    model.merge([1, 2]).rename({0: "Home", 1: "Away"})
    codes = TextCoder(model, encoder="bag").fit(posts["text"]).codes_
    is_home = posts["label"] == "cooking"
    assert (
        f1_score(np.column_stack([is_home, ~is_home]), codes[["Home", "Away"]], average="micro")
        > 0.95
    )


def test_a_stock_phrase_is_an_answer_if_the_person_codes_it():
    texts = [*TEXTS[:200], *["Nothing", "nothing."] * 15, *["n/a"] * 30]
    codes = [*CODES[:200], *[["space"]] * 30, *[[]] * 30]
    coder = checked(TextCoder(NAMES, encoder="bag").fit(texts), 60, codes)
    assert coder.codes_["space"][200:].tolist() == [True] * 30 + [False] * 30
    assert np.flatnonzero(coder.non_answers_).tolist() == list(range(230, 260))


@pytest.mark.parametrize("texts", [["oven"], ["n/a", "oven", ""], ["!", "?"], ["nothing"] * 3])
def test_very_few_texts(texts):
    coder = TextCoder(["oven"], encoder="bag").fit(texts)
    assert len(coder.summary()) == 4 and coder.predict([]).shape == (0, 1)
    assert len(coder.check({row: ["oven"] for row in coder.to_check(5)}).summary()) == 4


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda c: TextCoder([]).fit(TEXTS), "empty"),
        (lambda c: TextCoder({"A": "", "a": ""}).fit(TEXTS), "repeats"),
        (lambda c: TextCoder(NAMES).fit([None, " "]), "no text"),
        (lambda c: c.fit(TEXTS, checked=[[]]), "600 texts but 1"),
        (lambda c: c.check({0: ["space"], 1: ["spice"]}), "Row 1: The code 'spice' is unknown"),
        (lambda c: c.check({602: []}), "no row 602"),
        (lambda c: c.add("SPACE"), "repeats"),
        (lambda c: c.merge(["space"]), "two or more"),
        (lambda c: c.rename({"space": " "}), "no name"),
        (lambda c: c.shares(by=["a"]), "602 texts but 1"),
        (lambda c: c.shares(weights=[-1] * 602), "0 or more"),
    ],
)
def test_a_refusal_changes_nothing(unchecked, call, message):
    coder = copy(unchecked)
    with pytest.raises(ValueError, match=message):
        call(coder)
    assert coder.state_ is unchecked.state_


def test_a_released_coder_gives_its_codes_and_goes_on_learning():
    coder = TextCoder.load(SAVED)
    said = json.loads((SAVED / "expected.json").read_text())
    assert coder.predict(said["texts"]).to_dict("list") == said["codes"]
    assert coder.shares()["count"].tolist() == said["counts"]
    assert coder.check({0: ["football"]}).codes_.iloc[0].tolist() == [False, False, True]
    with pytest.raises(ValueError, match=r"TextCoder\.load"):
        TextClusterer.load(SAVED)


def run(command, capsys):
    assert main([*command.split(), "--quiet", "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def sheet(path, name=0):
    return pd.read_excel(path, name, engine="openpyxl", keep_default_na=False)


def type_into(path, name, column, cells):
    """Fill some cells of a column, by their rows' positions, as a person would."""
    book = openpyxl.load_workbook(path)
    heads = [cell.value for cell in book[name][1]]
    place = heads.index(column) + 1 if column in heads else len(heads) + 1
    for row, value in {-1: column, **cells}.items():
        book[name].cell(row + 2, place).value = value
    book.save(path)


@pytest.fixture(scope="module")
def first_result(tmp_path_factory):
    folder = tmp_path_factory.mktemp("code")
    rows = {"text": TEXTS[:300], "shop": np.where(TRUE[:300, 0], "a", "b"), "w": 1 + TRUE[:300, 1]}
    dates = pd.date_range("2025-01-01", periods=300)
    pd.DataFrame(rows).assign(day=dates).to_excel(folder / "march.xlsx", index=False)
    pd.DataFrame({"Code": NAMES, "Theme": ["", "Away", "Away"]}).to_excel(folder / "codes.xlsx")
    command = "code march.xlsx --codebook codes.xlsx --by shop --weight w --time day --encoder bag"
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        assert main([*command.split(), "--quiet"]) == 0
    return folder


@pytest.fixture
def result(first_result, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(first_result, tmp_path / "work"))


def fill_in(count):
    rows = sheet("coding/to_check.xlsx")["row"][:count] - 2
    cells = {i: "; ".join(CODES[row]) or "none" for i, row in rows.items()}
    type_into("coding/to_check.xlsx", "To check", "codes", cells)


def test_from_a_sheet_of_checks_to_next_month(result, capsys):
    before = sheet("coding/coded.xlsx", "Code summary")
    assert before["basis"][0] == "unchecked"
    fill_in(120)
    type_into(
        "coding/coded.xlsx", "Code summary", "note", {before["code"].tolist().index("space"): "Ask"}
    )
    assert run("edit coding --rename space=Sky", capsys)["checks"] == 120
    after = sheet("coding/coded.xlsx", "Code summary").set_index("code")
    assert after.loc["Sky", "note"] == "Ask"
    assert after.loc["cooking", "shop: differs"] == "higher in a; lower in b" and "trend" in after
    weighted = np.average(TRUE[:300, 1], weights=1 + TRUE[:300, 1])
    assert after.loc["Sky", "share_low"] < weighted < after.loc["Sky", "share_high"]
    assert after.loc["Sky", "share_low"] > TRUE[:300, 1].mean()

    pd.DataFrame({"text": survey((100, 400, 40, 60), seed=1)[0]}).to_csv("april.csv", index=False)
    later = run("code april.csv --codebook coding --out april", capsys)
    assert [code["change"] for code in later["codes"]] == ["shrank", "grew", ""]
    assert later["basis"] == "unchecked"
    assert run("predict coding april.csv", capsys)["codes"] == later["codes"]
    assert Path("april_coded.csv").read_bytes() == Path("april/coded.csv").read_bytes()


def test_a_sorted_table_and_an_old_copy_give_only_what_was_typed(result, capsys):
    shutil.copy("coding/coded.xlsx", "old.xlsx")
    fill_in(60)
    run("edit coding", capsys)
    table = sheet("coding/coded.xlsx")[::-1]
    table.to_excel("coding/coded.xlsx", index=False)
    row = int(table.index[table["coded_by"] == "coder"][0])
    type_into("old.xlsx", "Sheet1", "codes", {row: "Football, Pets"})
    assert run("edit coding old.xlsx --add Pets", capsys)["checks"] == 61
    after = sheet("coding/coded.xlsx").set_index("text")
    assert after.loc[TEXTS[row], "codes"] == "football; Pets"
    by_person = {*table["text"][table["coded_by"] == "person"], TEXTS[row]}
    assert set(after.index[after["coded_by"] == "person"]) == by_person


@pytest.mark.parametrize(
    ("command", "content", "message"),
    [
        ("code march.xlsx --codebook f.csv --out x", "", "codebook is empty"),
        ("code march.xlsx --codebook f.csv --out x", "name,theme\nA,x\na,y\n", "repeats"),
        ("code march.xlsx --codebook f.csv --out x", "Nom,Sens\nA,x\n", "headed 'name'"),
        ("code march.xlsx --codebook no.xlsx --out x", "", "no.xlsx"),
        ("code march.xlsx --out x", "", "--codebook"),
        ("code march.xlsx --codebook coding --known shop --out x", "", "Row 2: The code"),
        ("fit march.xlsx --weight shop --out x", "", "Cannot weight by 'shop'"),
        ("fit march.xlsx --start-from coding --out x", "", "holds a coder"),
        ("edit coding", "", "Nothing is typed"),
        ("edit coding --split 1", "", "--merge"),
        ("edit coding f.json", '{"edits": []}', "not a file of checks"),
        ("edit coding f.json", '{"checks": [{"row": 1, "key": "0", "codes": []}]}', "another file"),
        ("edit coding f.csv", "a,b\n1,2\n", "not the sheet of rows to check"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_nothing(result, capsys, command, content, message):
    for name in ("f.csv", "f.json"):
        Path(name).write_text(content)
    before = {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}
    assert main([*command.split(), "--quiet"]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert message in line
    assert {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")} == before


def test_each_cell_of_two_questions_is_coded(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame({"Q1": TEXTS[:50], "Q2": ["=1+1", *TEXTS[51:100]]}).to_csv("s.csv", index=False)
    Path("codes.txt").write_text("\n".join(NAMES))
    run(
        "code s.csv --codebook codes.txt --column Q1 --column Q2 --separately --encoder bag", capsys
    )
    rows = pd.read_csv("coding/to_check.csv")
    assert "'=1+1" in set(rows["text"])
    rows["codes"] = [
        ";".join(CODES[TEXTS.index(t)]) or "none" if t in TEXTS else "none" for t in rows["text"]
    ]
    rows.to_csv("coding/to_check.csv", index=False)
    assert run("edit coding", capsys)["accuracy"]["f1"] > 0.7
    table = pd.read_csv("coding/coded.csv", keep_default_na=False)
    assert table["codes: Q2"][1:].tolist() == ["; ".join(own) for own in CODES[51:100]]


def test_the_weights_of_a_fit_outlast_an_edit(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    make_texts((30, 20)).assign(w=[1] * 30 + [6] * 20, shop=["a", "b"] * 25).to_csv("p.csv")
    run("fit p.csv --encoder bag --clusters 2 --weight w --by shop", capsys)
    run("edit result --rename 0=Food", capsys)
    summary = pd.read_csv("result/clustered_summary.csv").set_index("name")
    assert summary.loc["Food", ["share", "share of shop: a (too few to say)"]].tolist() == [
        0.2,
        0.2,
    ]
