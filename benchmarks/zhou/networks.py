"""One run of the end-to-end network, and the measurements that the figures need."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict, replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.cluster.hierarchy import cut_tree, linkage
from sklearn.cluster import KMeans

from benchmarks.zhou.tasks import SAMPLE, Result, Task, score, timed
from textcluster.core.arrays import Vectors, centred, unit
from textcluster.core.evaluation import davies_bouldin, evaluate
from textcluster.neural.bag import bag_vectors
from textcluster.neural.end_to_end import (
    Recipe,
    apply_network,
    build_network,
    choose_recipe,
    learn_inputs,
    train_network,
)
from textcluster.neural.pairs import Pairs, PairSampler
from textcluster.neural.siamese import Siamese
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


@cache
def word_vectors(task: Task, width: int, seed: int) -> tuple[Vectors, float]:
    corpus, _ = training_corpus(task)
    return timed(lambda: learn_inputs(corpus, task.rule, width, seed))


def read(task: Task, texts: Any) -> Corpus:
    return read_corpus(texts, training_corpus(task)[0].vocabulary, sentences=True)


class NoisySampler(PairSampler):
    """Swap the second piece of a share of the pairs for one from anywhere, and keep the label."""

    def __init__(self, corpus: Corpus, rule: str, noise: float) -> None:
        super().__init__(corpus, rule)
        self.noise = noise

    def __call__(self, rng: Generator, size: int, positive: float = 1.0) -> Pairs:
        a, b, same = super().__call__(rng, size, positive)
        strangers = super().__call__(rng, size).b
        return Pairs(a, Pieces(*np.where(rng.random(size) < self.noise, strangers, b)), same)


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


def merge(probabilities: Vectors, k: int) -> NDArray[np.int64]:
    """Return a group for each output of the softmax: those that share texts are joined."""
    used = np.unique(probabilities.argmax(axis=1))
    groups = np.full(probabilities.shape[1], -1)
    if len(used) <= k:
        groups[used] = range(len(used))
    else:
        tree = linkage(probabilities.T[used], "average", "cosine")
        groups[used] = cut_tree(tree, k).ravel()
    return groups


def run_words(task: Task, seed: int, tiny: bool) -> Result:
    """Cluster with the network's word vectors and no network: k-means on each text's sum."""
    corpus, reading = training_corpus(task)
    words, learning = word_vectors(task, 8 if tiny else Recipe.word_width, seed)
    train, test = (bag_vectors(each, words) for each in (corpus, read(task, task.test["text"])))
    centre = train.mean(axis=0)
    kmeans = KMeans(task.n_clusters, n_init=3, random_state=seed)
    _, fitting = timed(lambda: kmeans.fit(centred(train, centre)))
    labels = kmeans.predict(centred(test, centre))
    return {**score(task, labels), "seconds": round(reading + learning + fitting, 1)}


def run_network(
    task: Task,
    seed: int,
    tiny: bool,
    preset: str | None = None,
    *,
    whole: bool = False,  # Whether to score the whole test set
    watch: Callable[[Task], Probe] | None = None,  # What to measure along the way, for seed 0
    looks: int = 30,  # And how often
    noise: float = 0.0,
    softmax: int = 1,  # The outputs for each cluster wanted; they are merged after training
    **changes: Any,  # To the recipe
) -> Result:
    """Do what `fit_network` does, with shared word vectors and an eye on the training."""
    corpus, reading = training_corpus(task)
    recipe = choose_recipe("bilstm", preset, task.n_clusters, corpus)
    recipe = replace(recipe, rule=task.rule, **changes)
    if tiny:
        recipe = replace(recipe, steps=2, units=8, word_width=8)
    words, learning = word_vectors(task, recipe.word_width, seed)
    network = build_network(recipe, len(words), softmax * task.n_clusters, seed)
    network.get_parameter("encoder.words").copy_(torch.from_numpy(words))
    sampler = NoisySampler(corpus, task.rule, noise) if noise else PairSampler(corpus, task.rule)
    probe = watch(task) if watch and seed == 0 else None
    every = max(1, recipe.steps // looks)
    trace = {}
    watching = []

    def look(step: int) -> None:
        if probe and (step == 1 or step % every == 0):
            trace[step], seconds = timed(lambda: probe(network))
            watching.append(seconds)

    history, training = timed(
        lambda: train_network(network, sampler, recipe, seed=seed, callbacks=[look])
    )
    probabilities, _ = apply_network(
        network, read(task, task.test["text"][: None if whole else SAMPLE])
    )
    labels = probabilities.argmax(axis=1)
    if softmax > 1:
        seen, _ = apply_network(network, read(task, task.train[:SAMPLE]))
        labels = merge(seen, task.n_clusters)[labels]
    losses = history["loss"].rolling(every, min_periods=1).mean().round(4)
    result = {
        **score(task, labels),
        "outputs_used": len(set(probabilities.argmax(axis=1))),
        "seconds": round(reading + learning + training - sum(watching), 1),
        "loss": losses.iloc[-1],
        "recipe": asdict(recipe),
    }
    if trace:
        result["trace"] = [{"step": step, "loss": losses[step], **trace[step]} for step in trace]
    if trace and task.rule == "stream" and whole:
        result["examples"] = examples(task, network, probabilities)
    return result
