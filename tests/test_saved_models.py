"""Models of every released format open whole, and a failed save does no harm."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest

from textcluster import TextClusterer
from textcluster.model.storage import FORMAT
from textcluster.text.samples import make_texts

# Each folder holds a model as its release saved it, and what that release said about it.
RELEASED = Path(__file__).parent / "fixtures" / "models"


@pytest.mark.parametrize("folder", sorted(RELEASED.glob("*/*")), ids=lambda path: path.name)
def test_released_model(folder):
    model = TextClusterer.load(folder)
    said = json.loads((folder / "expected.json").read_text())
    found = model.predict_proba(said["texts"], embeddings=said["embeddings"])
    # A pretrained model runs in bfloat16 on some processors, and so needs a wider tolerance
    np.testing.assert_allclose(found, said["probabilities"], atol=said.get("tolerance", 1e-4))
    assert model.labels_.tolist() == said["labels"]
    assert model.describe()[list(said["clusters"])].to_dict("list") == said["clusters"]
    assert model.explanation_ == said["explanation"]
    if "themes" in said:
        assert model.describe(themes=True)["name"].tolist() == said["themes"]
    assert ((model.themes_ < 0) == (model.labels_ < 0)).all()
    assert model.describe(themes=True)["size"].sum() == model.describe()["size"].sum()


def test_every_format_has_a_model():
    assert {path.name for path in RELEASED.iterdir()} == {f"format{n + 1}" for n in range(FORMAT)}


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(RELEASED / "format1" / "bag", tmp_path / "model")


@pytest.mark.parametrize(
    ("call", "nth"), [("fsync", 1), ("fsync", 2), ("replace", 1), ("replace", 2)]
)
def test_a_failed_save_leaves_the_old_model(folder, monkeypatch, call, nth):
    old = TextClusterer.load(folder)
    new = TextClusterer(2, encoder="bag").fit(make_texts()["text"])
    real = getattr(os, call)
    calls = []

    def failing(*args):
        calls.append(args)
        if len(calls) == nth:
            raise OSError("No space left on device")
        real(*args)

    monkeypatch.setattr(os, call, failing)
    with pytest.raises(OSError, match="No space"):
        new.save(folder)
    assert TextClusterer.load(folder).labels_.tolist() == old.labels_.tolist()
    new.save(folder)
    assert TextClusterer.load(folder).n_clusters_ == 2
    assert len(list(folder.glob("*.safetensors"))) == 1


@pytest.mark.parametrize("file", ["model.json", "*.safetensors"])
@pytest.mark.parametrize(
    "spoil", [lambda b: b"", lambda b: b[:-9], lambda b: b[:-9] + b"x" + b[-8:], lambda b: b"[]"]
)
def test_damage_is_named(folder, file, spoil):
    path = next(folder.glob(file))
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(ValueError, match="is damaged"):
        TextClusterer.load(folder)


def test_a_strangers_file_is_kept(folder, tmp_path):
    (tmp_path / "model.json").write_text("{}")
    with pytest.raises(FileExistsError, match="not ours"):
        TextClusterer.load(folder).save(tmp_path)
    assert (tmp_path / "model.json").read_text() == "{}"


def test_an_older_model_keeps_its_rule_for_non_answers():
    rule = TextClusterer.load(RELEASED / "format2" / "cleaned").state_.rule.encoding.cleaner
    texts = ["Nothing really", "I cannot add a user", "n/a", "-", "really", "no clue", "no parking"]
    assert rule.clean(texts).non_answer.tolist() == [True] * 4 + [False] * 3
