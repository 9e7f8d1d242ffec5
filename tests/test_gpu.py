"""Each encoder on a real GPU. Without one, test_scale.py runs the same code on the CPU."""

import pickle

import numpy as np
import pytest

from textcluster import TextClusterer, TextCoder, evaluate
from textcluster.core.devices import choose_device
from textcluster.embed.models import ENGLISH
from textcluster.text.samples import make_texts

pytestmark = pytest.mark.skipif(choose_device() == "cpu", reason="There is no GPU")
POSTS = make_texts((300, 200, 100))


@pytest.mark.parametrize("encoder", ["bag", "bilstm", "cnn", ENGLISH])
def test_a_fit_repeats_and_its_labels_hold_on_a_cpu(encoder, tmp_path):
    texts = POSTS["text"]
    model, again = (TextClusterer(3, encoder=encoder, device="cuda").fit(texts) for _ in range(2))
    assert evaluate(POSTS["label"], model.labels_)["accuracy"] > 0.8
    assert np.array_equal(model.labels_, again.labels_)
    assert np.array_equal(model.confidence_, again.confidence_)
    assert np.array_equal(model.predict(texts[::-7]), model.labels_[::-7])

    model.save(tmp_path)
    for moved in TextClusterer.load(tmp_path), pickle.loads(pickle.dumps(model)):
        assert np.mean(moved.set_params(device="cpu").predict(texts) == model.labels_) >= 0.99


def test_the_coder():
    texts = ["No room to park", "The car park was full", "Cold soup", "The meals were awful"]
    coder = TextCoder(["Parking", "Food"], device="cuda").fit(texts)
    assert coder.codes_["Parking"].tolist() == [True, True, False, False]
