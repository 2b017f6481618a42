"""Naive Bayes beside scikit-learn, and the Gaussian density beside SciPy.

With a data folder, it reads sms-spam/SMSSpamCollection.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse, stats
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import BernoulliNB, MultinomialNB

from benchmarks.harness import Row, cold, warm
from tfml.datasets import load_email
from tfml.probability import NaiveBayes, covariance, mvn_logpdf

PEERS = {"binary": BernoulliNB, "counts": MultinomialNB}


def run(data: Path | None) -> Iterator[Row]:
    email = load_email().select_dtypes("number")
    split = train_test_split(email.drop(columns="spam") > 0, email["spam"], random_state=0)
    yield from naive_bayes_rows("email, 2,940 × 17", "binary", *split)

    sets = {"75,000 × 50,000, 20 classes": train_test_split(*documents(), random_state=0)}
    if data:
        text = (data / "sms-spam" / "SMSSpamCollection").read_text(encoding="utf-8")
        labels, messages = zip(
            *(line.split("\t", 1) for line in text.strip().split("\n")), strict=True
        )
        train, test, *targets = train_test_split(messages, np.array(labels), random_state=0)
        words = CountVectorizer()
        sets = {"SMS spam": [words.fit_transform(train), words.transform(test), *targets]} | sets
    for name, split in sets.items():
        for features in PEERS:
            yield from naive_bayes_rows(name, features, *split)

    setup = "import numpy as np; X = np.random.default_rng(0).integers(2, size=(1000, 9))"
    fit = ".fit(X[:, 1:], X[:, 0])"
    seconds = cold(setup, f"from tfml.probability import NaiveBayes; NaiveBayes(){fit}")
    peer_seconds = cold(setup, f"from sklearn.naive_bayes import BernoulliNB; BernoulliNB(){fit}")
    yield Row("Import and first fit", seconds, "BernoulliNB", peer_seconds)

    X = np.random.default_rng(0).normal(size=(100_000, 20))
    mu, Sigma = X.mean(axis=0), covariance(X)
    seconds, ours = warm(lambda: mvn_logpdf(X, mu, Sigma))
    peer_seconds, theirs = warm(lambda: stats.multivariate_normal.logpdf(X, mu, Sigma))
    means = (f"mean {log_p.mean():.9f}" for log_p in (ours, theirs))
    yield Row("Gaussian log density, 100,000 × 20", seconds, "SciPy", peer_seconds, *means)


def documents() -> tuple[Any, np.ndarray]:
    """100,000 documents of 60 words. Words follow Zipf's law, and a few depend on the class."""
    rng = np.random.default_rng(0)
    y = rng.integers(20, size=100_000)
    words = rng.zipf(1.2, (len(y), 60)) + (rng.random((len(y), 60)) < 0.1) * 100 * y[:, None]
    rows = np.repeat(np.arange(len(y)), 60)
    return sparse.csr_matrix((np.ones(words.size), (rows, words.ravel() % 50_000))), y


def naive_bayes_rows(
    name: str, features: str, X: Any, X_test: Any, y: Any, y_test: Any
) -> Iterator[Row]:
    models, peer = (NaiveBayes(features=features), PEERS[features]()), PEERS[features].__name__
    seconds, peer_seconds = (warm(partial(m.fit, X, y), 51, 1)[0] for m in models)
    accuracies = [f"accuracy {m.score(X_test, y_test):.4f}" for m in models]
    yield Row(f"Fit, {features}, {name}", seconds, peer, peer_seconds, *accuracies)
    seconds, peer_seconds = (warm(partial(m.predict_proba, X_test), 51, 1)[0] for m in models)
    yield Row("… and `predict_proba` on the held-out quarter", seconds, peer, peer_seconds)
