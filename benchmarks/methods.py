"""TextClusterer and its peers, each as a function from texts to labels."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.metrics import silhouette_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer

from textcluster import TextClusterer
from textcluster.core.arrays import Indices, Vectors


class Job(NamedTuple):
    """What a method is given."""

    texts: list[str]
    embeddings: Vectors | None
    k: int  # The true number of classes, for the methods that are told it
    seed: int


Result = tuple[Indices, float]  # The labels, and the share that was first called an outlier


def ours(job: Job, k: int | str) -> Result:
    """Run the defaults."""
    model = TextClusterer(k, random_state=job.seed).fit(job.texts, embeddings=job.embeddings)
    return model.labels_, 0.0


def silhouette_sweep(job: Job) -> Result:
    """Choose k by the silhouette of k-means, on our own vectors."""
    vectors = TextClusterer(1, random_state=job.seed).fit_transform(
        job.texts, embeddings=job.embeddings
    )
    some = np.random.default_rng(job.seed).permutation(vectors)[:3000]
    counts = np.unique(np.geomspace(2, 220, 30).round().astype(int))
    fits = [KMeans(k, random_state=job.seed).fit(some) for k in counts]
    best = max(fits, key=lambda fit: silhouette_score(some, fit.labels_, metric="cosine"))
    return KMeans(best.n_clusters, n_init=10, random_state=job.seed).fit_predict(vectors), 0.0


def lsa(job: Job) -> Result:
    """Run k-means on 100 components of TF-IDF."""
    pipeline = make_pipeline(
        TfidfVectorizer(sublinear_tf=True, min_df=5, max_df=0.5, stop_words="english"),
        TruncatedSVD(100, random_state=job.seed),
        Normalizer(),
        KMeans(job.k, n_init=10, random_state=job.seed),
    )
    return pipeline.fit_predict(job.texts), 0.0


def sib(job: Job) -> Result:
    """Run the sequential information bottleneck on the 10,000 commonest words."""
    from sib import SIB

    counts = CountVectorizer(max_features=10_000, stop_words="english").fit_transform(job.texts)
    return SIB(job.k, n_init=4, n_jobs=1, random_state=job.seed).fit(counts).labels_, 0.0


def embeddings_kmeans(job: Job) -> Result:
    """Run k-means on the embeddings."""
    return KMeans(job.k, n_init=10, random_state=job.seed).fit_predict(job.embeddings), 0.0


def bertopic(job: Job, **settings: object) -> Result:
    """Run BERTopic, and then let it place its outliers."""
    from bertopic import BERTopic

    model = BERTopic(language="multilingual", **settings)  # Which keeps non-ASCII letters
    topics, _ = model.fit_transform(job.texts, job.embeddings)
    if outliers := float(np.mean(np.array(topics) < 0)):
        topics = model.reduce_outliers(
            job.texts, topics, strategy="embeddings", embeddings=job.embeddings
        )
    return np.array(topics), outliers


def evoc(job: Job) -> Result:
    """Run EVoC, and count its outliers as one more cluster."""
    from evoc import EVoC

    labels = EVoC(random_state=job.seed).fit_predict(job.embeddings)
    return labels + 1, float(np.mean(labels < 0))


class Method(NamedTuple):
    """A way to cluster."""

    run: Callable[[Job], Result]
    embeddings: str  # "auto" if `select_encoder` decides, else "always" or "never"
    k: str  # "given" or "found"


METHODS = {
    "textcluster, k given": Method(lambda job: ours(job, job.k), "auto", "given"),
    "textcluster": Method(lambda job: ours(job, "auto"), "auto", "found"),
    "silhouette sweep": Method(silhouette_sweep, "auto", "found"),
    "LSA + k-means": Method(lsa, "never", "given"),
    "sIB": Method(sib, "never", "given"),
    "MiniLM + k-means": Method(embeddings_kmeans, "always", "given"),
    "BERTopic": Method(bertopic, "always", "found"),
    "BERTopic, n / 200": Method(
        lambda job: bertopic(job, min_topic_size=len(job.texts) // 200), "always", "found"
    ),
    "BERTopic + k-means": Method(
        lambda job: bertopic(job, hdbscan_model=KMeans(job.k, n_init=10)), "always", "given"
    ),
    "EVoC": Method(evoc, "always", "found"),
}
