"""Naive Bayes and a mixture beside scikit-learn, and densities and information beside SciPy."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse, stats
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture
from sklearn.naive_bayes import BernoulliNB, GaussianNB, MultinomialNB

from benchmarks.inputs import blobs, bodies
from benchmarks.job import Job, shape
from tfml import cluster, probability
from tfml.datasets import load_email

PEERS = {"binary": BernoulliNB, "counts": MultinomialNB, "auto": GaussianNB}


def jobs(data: Path | None) -> Iterator[Job]:
    email = load_email().select_dtypes("number")
    words = (email.drop(columns="spam") > 0).to_numpy(float)
    yield from naive_bayes("email", "binary", words, email["spam"].to_numpy())
    if data:
        lines = (data / "sms-spam" / "SMSSpamCollection").read_text("utf-8").strip().split("\n")
        labels, texts = zip(*(line.split("\t", 1) for line in lines), strict=True)
        words = CountVectorizer().fit_transform(texts)
        yield next(naive_bayes("SMS", "counts", words, np.array(labels)))
        yield by_default("SMS, by default", words, np.array(labels), BernoulliNB)
    yield by_default("a measurement, counts and codes", *mixed_table(), GaussianNB)
    yield from naive_bayes("100,000 documents", "counts", *documents())
    X = blobs(1_000_000, 20, spread=8)
    yield next(naive_bayes(shape(X), "auto", X, (X[:, :3] > 0).sum(axis=1)))
    yield from map(gaussian, [bodies(), X])
    yield long_clusters()
    p, q = np.random.default_rng(0).dirichlet(np.ones(5_000_000), 2)
    peers = {"SciPy": lambda _: stats.entropy(p, q)}
    yield Job("`kl_divergence`", shape(p), lambda _: probability.kl_divergence(p, q), peers)


def documents() -> tuple[Any, np.ndarray]:
    """100,000 documents of 60 words. Words follow Zipf's law, and a few depend on the class."""
    rng = np.random.default_rng(0)
    y = rng.integers(20, size=100_000)
    words = rng.zipf(1.2, (len(y), 60)) + (rng.random((len(y), 60)) < 0.1) * 100 * y[:, None]
    rows = np.repeat(np.arange(len(y)), 60)
    return sparse.csr_matrix((np.ones(words.size), (rows, words.ravel() % 50_000))), y


def mixed_table() -> tuple[np.ndarray, np.ndarray]:
    """A measurement, five counts, and 20 numbered regions whose order means nothing."""
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=20_000)
    regions = rng.permutation(20)[rng.binomial(19, 0.4 + 0.15 * y)]
    return np.c_[rng.normal(y), rng.poisson(1 + 0.5 * y, (5, len(y))).T, regions], y


def by_default(name: str, X: Any, y: np.ndarray, peer: Any) -> Job:
    def run(model: Any) -> np.ndarray:
        return model().fit(X[::2], y[::2]).predict(X[1::2])

    ours, peers = (lambda _: run(probability.NaiveBayes)), {"sklearn": lambda _: run(peer)}
    return Job("`NaiveBayes`", name, ours, peers, "accuracy", lambda p: np.mean(p == y[1::2]))


def naive_bayes(name: str, features: str, X: Any, y: np.ndarray) -> Iterator[Job]:
    """Fit to every second row, and classify the others: by the estimator, then by functions."""
    train, test = (X[::2], y[::2]), X[1::2]

    def estimator(_: int) -> np.ndarray:
        return probability.NaiveBayes(features=features).fit(*train).predict(test)

    def functions(_: int) -> np.ndarray:
        model = probability.fit_naive_bayes(*train, features=features)
        return probability.nb_log_posterior(test, *model, features=features).argmax(axis=1)

    peers = {"sklearn": lambda _: PEERS[features]().fit(*train).predict(test)}
    for call, run in ("`NaiveBayes`", estimator), ("`fit_naive_bayes`", functions):
        yield Job(call, name, run, peers, "accuracy", lambda found: np.mean(found == y[1::2]))


def long_clusters() -> Job:
    """Each seed draws 2 to 8 parallel clusters in 2 to 10 columns, at any angle, in any units."""

    def agreement(model: Any, seed: int) -> float:
        rng = np.random.default_rng([7, seed])
        K, n = int(rng.integers(2, 9)), rng.integers(2, 11)
        y = rng.integers(K, size=1000)
        X = np.c_[rng.normal(8 * y), rng.normal(0, 100, (len(y), n - 1))]
        X = X @ np.linalg.qr(rng.normal(size=(n, n)))[0] * 10 ** rng.uniform(-2, 2, n)
        return adjusted_rand_score(y, model(K, random_state=seed).fit_predict(X))

    ours, peers = (
        partial(agreement, cluster.GaussianMixture),
        {"sklearn": partial(agreement, GaussianMixture)},
    )
    return Job("`GaussianMixture`", "long, tilted clusters", ours, peers, "ARI", runs=40, budget=8)


def gaussian(X: np.ndarray) -> Job:
    def ours(_: int) -> np.ndarray:
        return probability.mvn_logpdf(X, X.mean(axis=0), probability.covariance(X))

    def theirs(_: int) -> np.ndarray:
        return stats.multivariate_normal.logpdf(X, X.mean(axis=0), np.cov(X.T, bias=True))

    return Job("`covariance`, `mvn_logpdf`", shape(X), ours, {"SciPy": theirs})
