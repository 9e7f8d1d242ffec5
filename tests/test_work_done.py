"""A job does no more work than it needs: few imports, and a bounded number of tokens read."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from textcluster import TextClusterer, evaluate
from textcluster.core.tuning import EFFORTS
from textcluster.embed.models import ENGLISH
from textcluster.embed.pins import pin_encoder
from textcluster.text.samples import load_docstrings

SUBJECTS = [
    "engine brakes gearbox tyres clutch exhaust mechanic garage diesel windscreen".split(),
    "doctor nurse fever tablets surgery hospital infection cough clinic vaccine".split(),
    "oven flour butter recipe pastry sugar dough baking cream chocolate".split(),
]
PREAMBLE = (
    "writing regarding matter mentioned previously several occasions hoping somebody finally "
    "answers question patiently waited weeks letters ignored department manager promised reply "
    "nothing happened therefore kindly request attention following details explain situation"
).split()


def letters(n, seed):
    """Return long texts whose subject stands in their last few words, and those subjects."""
    rng = np.random.default_rng(seed)
    truth = rng.integers(3, size=n)
    ends = [rng.choice(SUBJECTS[subject], 7, replace=False) for subject in truth]
    return [" ".join([*rng.choice(PREAMBLE[:18], 300), *end]) for end in ends], truth


@pytest.fixture
def tokens_read(monkeypatch):
    model, _ = pin_encoder(ENGLISH)
    read = model.read
    counts = []

    def counting(chunks, lengths, *rest):
        counts.append(int(lengths.sum()))
        return read(chunks, lengths, *rest)

    monkeypatch.setattr(model, "read", counting)
    return counts


def test_long_texts_share_a_budget_and_a_late_subject_is_found(monkeypatch, tokens_read, tmp_path):
    monkeypatch.setitem(EFFORTS, "balanced", replace(EFFORTS["balanced"], token_budget=3000))
    texts, truth = letters(90, 0)
    model = TextClusterer(3, bag_weight=0, device="cpu").fit(texts)
    assert max(tokens_read) < 1.2 * 3000  # They have 28,000
    assert evaluate(truth, model.labels_)["accuracy"] > 0.95

    model.save(tmp_path)
    loaded = TextClusterer.load(tmp_path, device="cpu")
    assert np.allclose(loaded.transform(texts), model.transform(texts), atol=1e-5)
    assert np.array_equal(loaded.predict(texts), model.labels_)


def test_one_book_among_short_texts_costs_few_tokens(tokens_read):
    docs = load_docstrings()["text"]
    lines = docs.str.split("\n").str[0].drop_duplicates()[:60].tolist()
    book = " ".join(docs)[:1_000_000]
    model = TextClusterer(3, device="cpu").fit([*lines, book])
    assert "beside the bag" in model.explanation_
    assert sum(tokens_read) < 20_000  # The book has 300,000


def test_a_small_job_loads_no_heavy_library(tmp_path):
    pin_encoder(ENGLISH)  # Its first use on a computer builds the graph
    program = """
import sys
from textcluster.cli import main
from textcluster.text.samples import make_texts

make_texts((20, 20), n_sentences=1).to_csv("posts.csv")
for command in ["fit posts.csv", "predict result posts.csv", "edit result --rename 0=First"]:
    assert main([*command.split(), "--quiet", "--device", "cpu"]) == 0
print(*{"torch", "onnx", "matplotlib", "transformers"} & sys.modules.keys(), file=sys.stderr)
"""
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stderr.strip()) == (0, b"")
