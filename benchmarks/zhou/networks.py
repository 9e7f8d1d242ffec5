"""One run of the end-to-end network, and the measurements that the figures need."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
import torch
from numpy.random import Generator
from sklearn.cluster import KMeans

from benchmarks.zhou.tasks import SAMPLE, Result, Setup, Task, describe, score, timed
from textcluster.core.arrays import Vectors, centred, unit
from textcluster.core.evaluation import davies_bouldin, evaluate
from textcluster.neural.bag import bag_vectors
from textcluster.neural.batches import pair_batches
from textcluster.neural.end_to_end import (
    Recipe,
    apply_network,
    choose_recipe,
    fit_network,
    learn_inputs,
)
from textcluster.neural.pairs import Pairs, PairSampler
from textcluster.neural.siamese import Siamese
from textcluster.neural.training import Callback
from textcluster.text.corpus import Corpus, Pieces, build_corpus, read_corpus
from textcluster.text.tokens import split_sentences

Probe = Callable[[Siamese], Result]
TABLE_4 = [  # One sentence from each of the paper's six example clusters
    "Rangers won the match 3-0 and therefore won the title.",
    "Religious believers may or may not accept such symbolic interpretations.",
    "Chrysler corporation only made 701 gtx convertibles in 1969.",
    "When he refuses, she slams the door on him in apparent disgust.",
    "Various weapons and accessories can be attached to many player and ai objects.",
    "In april 1944, the squadron shifted from bomber escort to ground attack duties.",
]


@cache
def training_corpus(task: Task) -> tuple[Corpus, float]:
    return timed(lambda: build_corpus(task.train, min_texts=3, sentences=True))


def read(task: Task, texts: Any) -> Corpus:
    return read_corpus(texts, training_corpus(task)[0].vocabulary, sentences=True)


@cache
def scored_corpus(task: Task) -> Corpus:
    return read(task, task.test["text"])


class Noise(PairSampler, Callback):
    """Swap the second piece of a share of the pairs for one from anywhere, and keep the label."""

    def __init__(self, corpus: Corpus, recipe: Recipe, share: float) -> None:
        super().__init__(corpus, recipe.rule)
        self.size = recipe.batch_size
        self.share = share

    def __call__(self, rng: Generator, size: int, positive: float = 1.0) -> Pairs:
        a, b, same = super().__call__(rng, size, positive)
        strangers = super().__call__(rng, size).b
        return Pairs(a, Pieces(*np.where(rng.random(size) < self.share, strangers, b)), same)

    def before_training(self, training: Any) -> None:
        training.draw = pair_batches(training.network.encoder, self, self.size)


@dataclass
class Watch(Callback):
    """Measure a network as it trains, often at first and seldom later."""

    probe: Probe
    trace: list[Result] = field(default_factory=list)
    seconds: float = 0.0

    def after_step(self, training: Any, step: int) -> None:
        last = self.trace[-1]["step"] if self.trace else 0
        if step > 1.3 * last or step % 50 == 0:
            found, seconds = timed(lambda: self.probe(training.network))
            losses = [training.history[each + 1]["loss"] for each in range(last, step)]
            self.trace.append({"step": step, "loss": round(float(np.mean(losses)), 4), **found})
            self.seconds += seconds


def watch_pairs(task: Task, n: int = 40) -> Probe:
    """Figure 3: 1 - cosine, in %, for pairs from one review, and from reviews that disagree."""
    texts = task.test[:SAMPLE].assign(parts=lambda table: table["text"].map(split_sentences))
    texts = texts[texts["parts"].str.len() > 1]
    one, other = (group["parts"][:n] for _, group in list(texts.groupby("label"))[:2])
    pairs = {
        "positive": [(parts[0], parts[-1]) for parts in texts["parts"][:n]],
        "negative": [(a[0], b[-1]) for a, b in zip(one, other, strict=True)],
    }
    corpora = {kind: read(task, np.ravel(each)) for kind, each in pairs.items()}

    def probe(network: Siamese) -> Result:
        found = {kind: unit(apply_network(network, each)[0]) for kind, each in corpora.items()}
        apart = {kind: 1 - (p[::2] * p[1::2]).sum(axis=1) for kind, p in found.items()}
        return {kind: [round(100 * x) for x in each.tolist()] for kind, each in apart.items()}

    return probe


def watch_clusters(task: Task, n: int = 300) -> Probe:
    """Figure 4: accuracy, the size of the LSTMs' weights, and the classes in each cluster."""
    corpus = read(task, task.test["text"][:n])
    true = task.test["label"][:n].to_numpy()

    def probe(network: Siamese) -> Result:
        labels = apply_network(network, corpus)[0].argmax(axis=1)
        weights = [p.detach().flatten() for p in network.encoder.parameters() if p.requires_grad]
        sizes = torch.cat(weights).abs()
        table = pd.crosstab(true, labels).reindex(columns=range(task.n_clusters), fill_value=0)
        return {
            "accuracy": round(evaluate(true, labels)["accuracy"], 4),
            "mean": round(sizes.mean().item(), 5),
            "max": round(sizes.max().item(), 4),
            "classes": table.T.to_dict("list"),
        }

    return probe


def watch_separation(task: Task) -> Probe:
    """Figure 5: the Davies-Bouldin index of the sentences' distributions, and of their vectors."""
    corpus = read(task, task.test["text"][:SAMPLE])

    def probe(network: Siamese) -> Result:
        probabilities, vectors = apply_network(network, corpus)
        labels = probabilities.argmax(axis=1)
        return {
            "distributions": round(davies_bouldin(probabilities, labels), 3),
            "vectors": round(davies_bouldin(vectors, labels), 3),
            "clusters_used": len(set(labels)),
        }

    return probe


def examples(task: Task, network: Siamese, probabilities: Vectors) -> dict[str, list[str]]:
    """Table 4: the surest short sentences of the clusters that the paper's examples fall into."""
    texts = task.test["text"][: len(probabilities)]
    short = (texts.str.len().between(50, 110) & ~texts.str.contains("_")).to_numpy()
    clusters = apply_network(network, read(task, TABLE_4))[0].argmax(axis=1)
    surest = np.argsort(-probabilities[short][:, clusters], axis=0)[:3].T
    return dict(zip(TABLE_4, texts[short].to_numpy()[surest].tolist(), strict=True))


def run_words(task: Task, seed: int, setup: Setup) -> Result:
    """Cluster with learnt word vectors and no network: k-means on each text's sum."""
    corpus, reading = training_corpus(task)
    width = 8 if setup.tiny else Recipe.word_width
    words, learning = timed(lambda: learn_inputs(corpus, task.rule, width, seed))
    train, test = (bag_vectors(each, words) for each in (corpus, scored_corpus(task)))
    centre = train.mean(axis=0)
    kmeans = KMeans(task.n_clusters, n_init=3, random_state=seed)
    _, fitting = timed(lambda: kmeans.fit(centred(train, centre)))
    labels = kmeans.predict(centred(test, centre))
    return {**score(task, labels), "seconds": round(reading + learning + fitting, 1)}


def run_network(
    task: Task,
    seed: int,
    setup: Setup,
    preset: str | None = None,
    *,
    pretrained: bool = False,  # Whether the words are the setup's, or learnt from the corpus
    watch: Callable[[Task], Probe] | None = None,  # What to measure along the way, for seed 0
    noise: float = 0.0,
    **changes: Any,  # To the recipe
) -> Result:
    """Fit a network as `TextClusterer` does, and score it on the test texts."""
    corpus, reading = training_corpus(task)
    recipe = choose_recipe("bilstm", preset, task.n_clusters, corpus)
    recipe = replace(recipe, rule=task.rule, **changes)
    if setup.tiny:
        recipe = replace(recipe, steps=2, patience=2, units=8, word_width=8)
    words = setup.word_vectors if pretrained else None
    watcher = Watch(watch(task)) if watch and seed == 0 else None
    callbacks: list[Callback] = [watcher] if watcher else []
    if noise:
        callbacks.append(Noise(corpus, recipe, noise))
    options: Result = {"word_vectors": words, "device": setup.device, "callbacks": callbacks}
    (network, history), training = timed(
        lambda: fit_network(corpus, task.n_clusters, recipe, task.rule, seed=seed, **options)
    )
    probabilities, _ = apply_network(network, scored_corpus(task))
    result = {
        **score(task, probabilities.argmax(axis=1)),
        "seconds": round(reading + training - (watcher.seconds if watcher else 0), 1),
        "steps": len(history),
        "loss": round(history["loss"].tail(100).mean(), 4),
        "recipe": asdict(recipe),
        "words": words,
        "machine": describe(setup.device),
    }
    if watcher:
        result["trace"] = watcher.trace
    if watcher and task.rule == "stream":
        result["examples"] = examples(task, network, probabilities)
    return result
