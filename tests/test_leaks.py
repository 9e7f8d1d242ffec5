"""No address or long number reaches what a person sees, or what is saved."""

import json
import re
from pathlib import Path

import phonenumbers
import pytest
from phonenumbers import PhoneNumberFormat

from textcluster import TextClusterer
from textcluster.cli import main
from textcluster.text.masking import masked
from textcluster.text.samples import make_texts

POSTS = make_texts((40, 40, 40), n_sentences=1)["text"].tolist()
SECRETS = ["quentin.zarnowski@blorpcorp.example", "4111  1111  1111  1729", "030 / 81 64 27"]
SIGNATURE = "Kind regards,\nAnn Berg\nann.berg@wibblefirm.example\nTel. +44 20 7946 0958"
PIECES = re.compile(r"(?i)quentin|zarnowski|blorpcorp|wibblefirm|\b(4111|1729|7946|0958|81 64)\b")
TEXTS = [f"{text} {SECRETS[row // 40]}" for row, text in enumerate(POSTS)]
TEXTS = [text + f"\n\n{SIGNATURE}" * (row % 2) for row, text in enumerate(TEXTS)]
TEXTS += [f"n/a\n\n{SIGNATURE}"] * 5


def test_every_countrys_phone_numbers_are_masked():
    formats = [PhoneNumberFormat.NATIONAL, PhoneNumberFormat.INTERNATIONAL, PhoneNumberFormat.E164]
    for region in sorted(phonenumbers.SUPPORTED_REGIONS):
        number = phonenumbers.example_number(region)
        for written in (phonenumbers.format_number(number, form) for form in formats):
            if sum(map(str.isdigit, written)) >= 7:
                for gap in [" ", "  ", "\u202f", " - ", " / "]:
                    assert masked(f"Call {written.replace(' ', gap)}.") == "Call [number]."


@pytest.mark.parametrize("flags", ["", "--no-clean"])
def test_no_piece_is_shown_or_saved(flags, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("in.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in TEXTS))
    assert main(f"fit in.jsonl --encoder bag --clusters 4 --tags {flags}".split()) == 0
    assert main("edit result --split 0 --json".split()) == 0
    assert main("predict result in.jsonl --json".split()) == 0
    shown = list(capsys.readouterr())
    shown += [file.read_text() for file in Path().rglob("*.csv")]
    shown.append(Path("result/model/model.json").read_text())
    page = Path("result/report.html").read_text()
    shown.append(re.sub(r"(?s)<script>.*?</script>", "", page))  # Without the library of charts
    words = (re.sub(r"-?\d+\.\d+", "", each) for each in shown)
    assert [found[0] for each in words for found in PIECES.finditer(each)] == []
    assert SECRETS[0] in Path("result/clustered.jsonl").read_text()


def test_a_masked_example_still_stands_for_its_text():
    model = TextClusterer(4, encoder="bag").fit(TEXTS)
    example, other = model.describe()["examples"][0][:2]
    rows = [row for row, text in enumerate(TEXTS) if masked(text) in (example, other)]
    assert len(rows) == 2 and example not in TEXTS
    assert PIECES.search(" ".join(model.summary(mask=False)["quotation_1"]))
    assert not PIECES.search(model.summary().drop(columns="share").to_csv())
    model.veto([example]).veto(rows[1:] if masked(TEXTS[rows[1]]) == other else rows[:1])
    assert {example, other}.isdisjoint(model.describe()["examples"][0])
    assert model.move([example, other], 1).labels_[rows].tolist() == [1, 1]


def test_an_older_model_takes_no_new_keyword_from_an_address():
    folder = Path(__file__).parent / "fixtures" / "models" / "format2" / "cleaned"
    model = TextClusterer.load(folder)
    sides = [f"{text} {SECRETS[0]}" for text in POSTS]
    found = model.summary(new=sides, rating=[1, 5] * 60)
    assert not PIECES.search(found.select_dtypes(exclude="number").to_csv())
