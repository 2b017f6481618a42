"""PCA beside scikit-learn's default solver."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn import decomposition
from sklearn.datasets import load_digits
from sklearn.feature_extraction.text import CountVectorizer

from benchmarks.job import Job, Run, shape
from tfml.pca import PCA, pca_fit


def jobs(data: Path | None) -> Iterator[Job]:
    digits, tall = load_digits().data, structured(20_000, 784)
    for X, k in (digits, 2), (tall, 50), (structured(2000, 5000), 10):
        yield compare("`PCA`", X, k, lambda _, X=X, k=k: PCA(k).fit(X).components_.T)
    for X, k in (digits, 2), (tall, 50):
        yield compare("`pca_fit`", X, k, lambda _, X=X, k=k: pca_fit(X, k)[0])
    if data:
        lines = (data / "sms-spam" / "SMSSpamCollection").read_text("utf-8").splitlines()
        words = CountVectorizer(dtype=float).fit_transform(line.split("\t", 1)[1] for line in lines)
        yield Job(
            "`PCA`",
            f"sparse, {shape(words)}, k=50",
            lambda _: PCA(50).fit(words),
            {"sklearn": lambda seed: decomposition.PCA(50, random_state=seed).fit(words)},
            "keeps",
            lambda model: model.explained_variance_ratio_.sum(),
        )


def structured(m: int, n: int) -> np.ndarray:
    """100 directions of falling strength, plus noise."""
    rng, strengths = np.random.default_rng(0), 3 / np.arange(1, 101)
    return rng.normal((rng.normal(size=(m, 100)) * strengths) @ rng.normal(size=(100, n)))


def compare(call: str, X: np.ndarray, k: int, ours: Run) -> Job:
    def theirs(seed: int) -> np.ndarray:
        return decomposition.PCA(k, random_state=seed).fit(X).components_.T

    def kept(U: np.ndarray) -> float:
        return (X @ U).var(axis=0).sum() / total

    total = X.var(axis=0).sum()
    return Job(call, f"{shape(X)}, k={k}", ours, {"sklearn": theirs}, "keeps", kept, runs=4)
