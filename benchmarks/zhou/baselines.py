"""The paper's baselines, and our default. Each learns from the training texts alone."""

from __future__ import annotations

from typing import Any

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import NMF, LatentDirichletAllocation, TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.mixture import GaussianMixture
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer

import textcluster
from benchmarks.zhou.tasks import Result, Setup, Task, score, timed
from textcluster.text.tokens import tokenize

WORDS = {"min_df": 5, "max_df": 0.5, "stop_words": "english"}
ONLINE = {"learning_method": "online", "batch_size": 512, "max_iter": 5}


class ParagraphVectors:
    """gensim's distributed bag of words, as a step of a pipeline."""

    def __init__(self, width: int, seed: int) -> None:
        self.width = width
        self.seed = seed

    def fit(self, texts: list[str], y: None = None) -> ParagraphVectors:
        from gensim.models.doc2vec import Doc2Vec, TaggedDocument

        documents = [TaggedDocument(tokenize(text), [i]) for i, text in enumerate(texts)]
        self.model_ = Doc2Vec(
            documents, dm=0, vector_size=self.width, sample=1e-4, workers=1, seed=self.seed
        )
        return self

    def fit_transform(self, texts: list[str], y: None = None) -> Any:
        return self.fit(texts).model_.dv.vectors

    def transform(self, texts: list[str]) -> Any:
        return np.array([self.model_.infer_vector(tokenize(text)) for text in texts])


def run_baseline(task: Task, seed: int, setup: Setup, method: str) -> Result:
    """Fit a baseline. A topic model puts each text with its strongest topic."""
    k = task.n_clusters
    width = 8 if setup.tiny else 128
    tfidf = TfidfVectorizer(sublinear_tf=True, **WORDS)
    counts = CountVectorizer(**WORDS)
    lsa = [tfidf, TruncatedSVD(width, random_state=seed), Normalizer()]
    kmeans = KMeans(k, n_init=3, random_state=seed)
    # NMF under the Kullback-Leibler loss has PLSA's objective (Gaussier and Goutte, 2005).
    plsa = NMF(k, beta_loss="kullback-leibler", solver="mu", tol=1e-3, random_state=seed)
    steps = {
        "TF-IDF + k-means": [tfidf, kmeans],
        "LSA + k-means": [*lsa, kmeans],
        "PV + k-means": [ParagraphVectors(width, seed), Normalizer(), kmeans],
        "GMM": [*lsa, GaussianMixture(k, covariance_type="diag", random_state=seed)],
        "NMF": [tfidf, NMF(k, random_state=seed)],
        "LDA": [counts, LatentDirichletAllocation(k, random_state=seed, **ONLINE)],
        "PLSA": [counts, plsa],
    }[method]
    model, seconds = timed(lambda: make_pipeline(*steps).fit(task.train))
    test = list(task.test["text"])
    if hasattr(model, "predict"):
        labels = model.predict(test)
    else:  # PLSA's weights are shares of a text only once each topic's words sum to 1
        scale = plsa.components_.sum(axis=1) if method == "PLSA" else 1
        labels = (model.transform(test) * scale).argmax(axis=1)
    return {**score(task, labels), "seconds": round(seconds, 1)}


def run_default(task: Task, seed: int, setup: Setup) -> Result:
    """Fit `TextClusterer`, which is told the number of clusters and nothing else."""
    model = textcluster.TextClusterer(n_clusters=task.n_clusters, random_state=seed, device="cpu")
    _, seconds = timed(lambda: model.fit(task.train))
    labels = model.predict(list(task.test["text"]))
    return {**score(task, labels), "seconds": round(seconds, 1)}
