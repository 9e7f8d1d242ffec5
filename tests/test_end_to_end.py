"""The end-to-end network, and files of word vectors as their publishers write them."""

import json
import zipfile
from dataclasses import asdict, replace

import numpy as np
import pooch
import pytest
import torch

from textcluster import TextClusterer
from textcluster.core.evaluation import evaluate
from textcluster.neural import end_to_end
from textcluster.neural.end_to_end import (
    Recipe,
    apply_network,
    build_network,
    choose_recipe,
    fit_network,
)
from textcluster.neural.runs import Checkpoint
from textcluster.neural.word_files import read_word_vectors
from textcluster.text.corpus import build_corpus, read_corpus
from textcluster.text.samples import make_texts

TEXTS = make_texts()
CORPUS = build_corpus(TEXTS["text"], sentences=True)
SMALL = Recipe(word_width=8, units=8, batch_size=32, steps=40)
WORDS = {"the": 0, "café": 1, "2": 2}
LINES = ["the 1 2", ". . . 9 9", "the\u00a0end 9 9", "Café 3 4", "2 5e-1 -6"]
EXPECTED = [[1, 2], [3, 4], [0.5, -6]]


@pytest.mark.parametrize(
    ("k", "layers", "rate", "positive"), [(2, 1, 1e-3, 0.5), (4, 2, 1e-3, 0.2), (20, 2, 1e-4, 0.2)]
)
def test_the_preset_has_the_papers_settings(k, layers, rate, positive):
    recipe = choose_recipe("bilstm", "paper", k, CORPUS)
    assert (recipe.learning_rate, recipe.positive, recipe.l2) == (rate, positive, 1e-4)
    assert (recipe.loss, recipe.decay, recipe.standardise) == ("all_pairs", False, False)
    reference = torch.nn.LSTM(300, 256, layers, bidirectional=True)
    trained = [p for p in build_network(recipe, 10, k).parameters() if p.requires_grad]
    head = 512 * k + k
    assert sum(map(torch.numel, trained)) == sum(map(torch.numel, reference.parameters())) + head


def narrow(*arguments):
    return replace(choose_recipe(*arguments), word_width=16, units=16, starts=4)


@pytest.mark.parametrize("k", [2, 3])
def test_the_preset_learns_and_says_how_long_it_may_take(k, monkeypatch, capsys):
    monkeypatch.setattr(end_to_end, "choose_recipe", narrow)
    texts = make_texts([50] * k)
    model = TextClusterer(k, preset="paper").fit(texts["text"])
    assert capsys.readouterr().err.startswith("The network will train for up to")
    assert evaluate(texts["label"], model.labels_)["accuracy"] > 0.9
    assert len(model.history_) < narrow("bilstm", "paper", k, CORPUS).steps


def test_the_preset_resumes_to_the_same_weights(tmp_path):
    recipe = replace(narrow("bilstm", "paper", 3, CORPUS), layers=1, patience=4)

    def fit(*callbacks):
        return fit_network(CORPUS, 3, recipe, "document", callbacks=callbacks)[0].state_dict()

    def die(step):
        if step == 6:
            raise KeyboardInterrupt

    checkpoint = Checkpoint(tmp_path / "network.pt", seconds=0)
    with pytest.raises(KeyboardInterrupt):
        fit(checkpoint, die)
    expected = fit()
    for _ in range(2):  # The second finds the run at its last step
        torch.testing.assert_close(fit(checkpoint), expected, rtol=0, atol=0)


@pytest.mark.parametrize("encoder", ["bilstm", "cnn"])
def test_a_fit_repeats_and_reloads(encoder):
    recipe = replace(SMALL, encoder=encoder, steps=5)
    one, other = (fit_network(CORPUS, 3, recipe, "paragraph", seed=1)[0] for _ in range(2))
    stored = Recipe(**json.loads(json.dumps(asdict(recipe))))
    loaded = build_network(stored, len(CORPUS.vocabulary), 3)
    loaded.load_state_dict(other.state_dict())
    np.testing.assert_array_equal(apply_network(one, CORPUS)[0], apply_network(loaded, CORPUS)[0])


def test_a_texts_distribution_does_not_depend_on_the_others():
    network, _ = fit_network(CORPUS, 3, replace(SMALL, steps=5), "document")
    texts = ["", "oven " * 9000, "Xyzzy.", TEXTS["text"][0], "Orbit. Xyzzy. The goal!", ""]

    def apply(some):
        return np.hstack(apply_network(network, read_corpus(some, CORPUS.vocabulary, True)))

    np.testing.assert_allclose(apply(texts), np.vstack([apply([t]) for t in texts]), atol=1e-4)
    np.testing.assert_allclose(apply(texts)[:, :3].sum(axis=1), 1, atol=1e-5)
    assert apply([]).shape == (0, 3 + 16)


def test_texts_of_one_sentence_are_paired_by_subsequences():
    texts = make_texts(n_sentences=1, topical=0.8)
    corpus = build_corpus(texts["text"], sentences=True)
    recipe = choose_recipe("cnn", None, 3, corpus)
    assert recipe.rule == "subsequence"
    network, _ = fit_network(corpus, 3, recipe, recipe.rule)
    labels = apply_network(network, corpus)[0].argmax(axis=1)
    assert evaluate(texts["label"], labels)["accuracy"] > 0.9


def test_a_stream_can_be_one_long_text():
    corpus = build_corpus([" ".join(TEXTS["text"])], sentences=True)
    network, _ = fit_network(corpus, 3, SMALL, "stream")
    labels = apply_network(network, corpus, "sentence")[0].argmax(axis=1)
    assert evaluate(np.repeat(TEXTS["label"], 6), labels)["accuracy"] > 0.9


@pytest.mark.parametrize(
    "content",
    [
        "\n".join(LINES),
        "5 2\n" + " \n".join(LINES) + " \n",  # word2vec ends each line with a space
        "\ufeff" + "\r\n".join(LINES) + "\r\n\r\n",
        "\n".join(line.replace(" ", "\t") for line in LINES),
    ],
)
def test_word_vector_formats(tmp_path, content):
    (file := tmp_path / "vectors [1].txt").write_bytes(content.encode())
    np.testing.assert_array_equal(read_word_vectors(file, WORDS), EXPECTED)


def test_glove_by_name_is_read_from_its_archive(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "glove.840B.300d.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("glove.840B.300d.txt", "\n".join(LINES))
    monkeypatch.setattr(pooch, "retrieve", lambda *_, **__: archive.filename)
    np.testing.assert_array_equal(read_word_vectors("glove.840B.300d", WORDS), EXPECTED)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"1 2\nthe \x00\x00\x80\xbf\x00\x00\x80\xbf", "UTF-8 text file"),
        (b"the 1 2\n2 nan 1", "line 2"),
        (b"the\ncat", "line 1"),
        (b"", "none of the texts' words"),
    ],
)
def test_a_bad_file_of_word_vectors_is_named(tmp_path, content, message):
    (file := tmp_path / "bad.txt").write_bytes(content)
    with pytest.raises(ValueError, match=message) as error:
        read_word_vectors(file, WORDS)
    assert "bad.txt" in str(error.value)


def test_the_network_reads_the_files_vectors(tmp_path):
    (file := tmp_path / "vectors.txt").write_text("oven 1 2\norbit 3 4\n")
    network, _ = fit_network(CORPUS, 3, replace(SMALL, steps=2), "document", word_vectors=file)
    assert network.encoder.words[CORPUS.vocabulary["orbit"]].tolist() == [3, 4] + [0] * 6


def test_a_spacy_model_is_read_by_folder_and_by_name(tmp_path, monkeypatch):
    spacy = pytest.importorskip("spacy")
    model = spacy.blank("xx")
    model.to_disk(tmp_path / "empty")
    rows = {"The": [9, 9], "the": [1, 2], "Café": [3, 4], "CAFÉ": [9, 9], "2": [0.5, -6]}
    for word, row in rows.items():
        model.vocab.set_vector(word, np.array(row, np.float32))
    package = tmp_path / "xx_toy"  # Laid out as pip installs a model
    package.mkdir()
    model.to_disk(package / "model")
    load = "import spacy\nload = lambda **more: spacy.load(__path__[0] + '/model', **more)"
    (package / "__init__.py").write_text(load)
    (tmp_path / "xx_toy-1.dist-info").mkdir()
    (tmp_path / "xx_toy-1.dist-info/METADATA").write_text("Name: xx_toy\nVersion: 1")
    monkeypatch.syspath_prepend(tmp_path)
    for source in (package / "model", "xx_toy"):
        found = read_word_vectors(source, WORDS | {"xyzzy": 3})
        np.testing.assert_array_equal(found, [*EXPECTED, [0, 0]])

    faults = {tmp_path / "empty": "none of", tmp_path: "as a spaCy model", "regex": "as a spaCy"}
    for source, message in faults.items():
        with pytest.raises(ValueError, match=message):
            read_word_vectors(source, WORDS)
    with pytest.raises(FileNotFoundError, match="installed name"):
        read_word_vectors("xx_absent", WORDS)
