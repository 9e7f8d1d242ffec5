"""Pretrained encoders: in integers, pinned, moved, offline, in threads, and at each effort."""

import json
import shutil
import socket
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
import torch
from sklearn.base import clone

from textcluster import TextClusterer, evaluate, load_corpus
from textcluster.core.tuning import EFFORTS
from textcluster.embed import pins, pretrained
from textcluster.embed.embedder import cut_into_chunks, embed
from textcluster.embed.hub import fetch
from textcluster.embed.models import ENGLISH, LARGE_ENGLISH, MODELS, MULTILINGUAL
from textcluster.embed.pretrained import FloatEncoder, load_pretrained
from textcluster.embed.select_encoder import select_encoder

TEXTS = [
    f"{start} {thing}"
    for start in ("Where is my", "I have lost my", "Please replace the", "Who took the")
    for thing in ("credit card", "bank card", "debit card", "dog", "puppy", "cat")
]


def forget():
    load_pretrained.cache_clear()
    pins.open_pinned.cache_clear()


@pytest.fixture(scope="module")
def small():
    """A real model with one layer, which is quick to copy."""
    model = deepcopy(load_pretrained(ENGLISH).model)
    network = model[0].auto_model
    network.encoder.layer = network.encoder.layer[:1]
    network.config.num_hidden_layers = 1
    return model


def test_the_multilingual_integers_match_the_library():
    texts = ["Wo ist meine Karte?", "我的卡在哪里", "Где моя карта? " * 60]
    vectors = embed(load_pretrained(MULTILINGUAL, "cpu", None, True), texts)
    assert (vectors * embed(load_pretrained(MULTILINGUAL), texts)).sum(axis=1).min() > 0.98


@pytest.mark.parametrize("family", ["MPNet", "XLMRoberta"])
def test_the_larger_models_forms_match_the_library(family, tmp_path, monkeypatch):
    import transformers

    from textcluster.embed import quantised

    sizes = {"hidden_size": 64, "intermediate_size": 128, "num_attention_heads": 4}
    config = getattr(transformers, f"{family}Config")(
        vocab_size=50, num_hidden_layers=2, initializer_range=0.1, **sizes
    )
    torch.manual_seed(0)
    network = getattr(transformers, f"{family}Model")(config).eval()
    if family == "MPNet":
        network.encoder.relative_attention_bias.weight.data *= 20
    network.save_pretrained(tmp_path)
    for file in ("tokenizer.json", "sentence_bert_config.json"):
        shutil.copy(quantised.fetch(ENGLISH, file), tmp_path / file)
    monkeypatch.setattr(quantised, "user_cache_path", lambda name: tmp_path)
    monkeypatch.setattr(quantised, "fetch", lambda name, file, revision: tmp_path / file)
    ids = torch.randint(2, 50, (3, 20))
    theirs = torch.nn.functional.normalize(network(ids).last_hidden_state.mean(dim=1))
    ours = quantised.QuantisedEncoder("mine", "mean").read_tokens(ids.numpy())
    assert (ours * theirs.detach().numpy()).sum(axis=1).min() > 0.999
    theirs = torch.nn.functional.normalize(network(ids).last_hidden_state[:, 0])
    ours = quantised.QuantisedEncoder("mine", "cls").read_tokens(ids.numpy())
    assert (ours * theirs.detach().numpy()).sum(axis=1).min() > 0.999


@pytest.mark.parametrize("row", MODELS, ids=lambda row: row.name)
def test_the_table_has_each_models_own_pooling(row):
    try:
        settings = json.loads(fetch(row.name, "1_Pooling/config.json").read_bytes())
    except OSError as error:
        pytest.skip(f"{row.name} cannot be had: {type(error).__name__}")
    own = [key for key, on in settings.items() if key.startswith("pooling_mode_") and on]
    assert [key.split("_")[2] for key in own] == [row.pooling]


@pytest.mark.parametrize("int8", [False, True])
def test_a_cached_model_never_asks_the_network(int8, monkeypatch):
    load_pretrained(ENGLISH, "cpu", None, int8)
    forget()
    asked = []

    def refuse(*address):
        asked.append(address)
        raise KeyboardInterrupt  # Which no library retries

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    assert embed(load_pretrained(ENGLISH, "cpu", None, int8), ["Hello"]).shape == (1, 384)
    assert asked == []


def test_a_moved_project_opens_and_a_changed_encoder_does_not(small, tmp_path):
    small.save(str(tmp_path / "old" / "encoder"))
    model = TextClusterer(2, encoder=tmp_path / "old" / "encoder").fit(TEXTS)
    model.save(tmp_path / "old" / "result" / "model")
    project = (tmp_path / "old").rename(tmp_path / "new")
    forget()
    assert TextClusterer.load(project / "result/model").predict(TEXTS).tolist() == [*model.labels_]
    changed = deepcopy(small)
    changed[0].auto_model.encoder.layer[0].output.dense.weight.data *= 1.2
    changed.save(str(project / "encoder"))
    forget()
    with pytest.raises(ValueError, match="not the one"):
        TextClusterer.load(project / "result/model").predict(TEXTS)


def test_a_loaded_model_as_the_encoder(small, tmp_path):
    model = clone(TextClusterer(2, encoder=small)).fit(TEXTS)
    model.save(tmp_path)
    with pytest.raises(ValueError, match="encoder="):  # Its name is that of the whole model
        TextClusterer.load(tmp_path).predict(TEXTS)
    again = TextClusterer.load(tmp_path, encoder=small)
    np.testing.assert_allclose(again.predict_proba(TEXTS), model.predict_proba(TEXTS))
    with pytest.raises(ValueError, match="not the one"):
        TextClusterer.load(tmp_path, encoder=ENGLISH)


def test_the_revision_is_kept_and_a_lost_one_gives_way(monkeypatch):
    model, pin = pins.pin_encoder(ENGLISH)
    assert len(pin.revision) == 40

    def only_the_newest(name, device, revision, int8):
        if revision:
            raise OSError("No such revision")
        return model

    monkeypatch.setattr(pins, "load_pretrained", only_the_newest)
    assert pins.open_pinned(ENGLISH, replace(pin, revision="0" * 40)) is model


def test_e5_gets_its_prompt_and_half_precision_is_widened(small, tmp_path):
    deepcopy(small).half().save(folder := str(tmp_path / "e5-small-v2"))
    encoding = TextClusterer(2, encoder=folder).fit(TEXTS).state_.rule.encoding
    model = load_pretrained(folder).model
    assert {parameter.dtype for parameter in model.parameters()} == {torch.float32}
    prompted = model.encode([f"query: {text}" for text in TEXTS], normalize_embeddings=True)
    np.testing.assert_allclose(encoding.second.centre, prompted.mean(axis=0), atol=2e-3)
    np.testing.assert_allclose(
        encoding.encode(TEXTS).vectors, encoding.encode(TEXTS, prompted).vectors, atol=2e-2
    )


def test_a_slow_tokenizer(small):
    class Slow:
        """Gives no offsets, as the tokenizers that are written in Python."""

        is_fast = False

        def __call__(self, texts, **options):
            return {"input_ids": small.tokenizer(texts, **options)["input_ids"]}

    model = type("Model", (), {"tokenizer": Slow(), "max_seq_length": 40, "device": small.device})
    chunks, owners, _ = cut_into_chunks(FloatEncoder(model), ["one two " * 40, "", "Hello"])
    assert (owners.tolist(), "".join(chunks[:3])) == ([0, 0, 0, 1, 2], "one two " * 40)


def test_a_models_own_code_is_never_run(small, tmp_path):
    small.save(str(tmp_path))
    (tmp_path / "mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config = '{"model_type": "mine", "auto_map": {"AutoConfig": "mine.C", "AutoModel": "mine.M"}}'
    (tmp_path / "config.json").write_text(config)
    with pytest.raises(OSError, match="pass that object"):
        TextClusterer(2, encoder=tmp_path).fit(TEXTS)
    assert not (tmp_path / "ran").exists()


def test_threads_share_a_tokenizer(small):
    small = deepcopy(small)
    small.max_seq_length = 24
    texts = [" ".join(TEXTS[i:]) for i in range(0, 24, 6)]
    expected = embed(FloatEncoder(small), texts)
    with ThreadPoolExecutor(6) as threads:
        for vectors in threads.map(partial(embed, FloatEncoder(small)), [texts] * 60):
            np.testing.assert_allclose(vectors, expected, atol=1e-5)


def test_a_fast_model_needs_no_pretrained_one(tmp_path, monkeypatch):
    monkeypatch.setitem(EFFORTS, "fast", replace(EFFORTS["fast"], imitation_tokens=0))
    table = load_corpus("banking77")
    table = table[table["label"].isin(table["label"].unique()[::15])]
    model = TextClusterer(6, effort="fast").fit(table["text"])
    assert evaluate(table["label"], model.labels_)["accuracy"] > 0.8
    model.save(tmp_path)
    forget()
    monkeypatch.setattr(pretrained, "QuantisedEncoder", None)
    again = TextClusterer.load(tmp_path)
    assert (again.effort, again.predict(table["text"]).tolist()) == ("fast", [*model.labels_])
    assert again.split(0, texts=table["text"]).n_clusters_ == 7


def test_efforts():
    assert select_encoder(TEXTS, None, EFFORTS["best"])[0] == LARGE_ENGLISH
    steps = [
        len(TextClusterer(2, encoder="bag", effort=effort).fit(texts).history_)
        for texts in [load_corpus("banking77")["text"][:2000]]
        for effort in ("balanced", "best")
    ]
    assert steps[1] > 1.5 * steps[0]
    with pytest.raises(ValueError, match="fast, balanced, best"):
        TextClusterer(effort="most").fit(TEXTS)
