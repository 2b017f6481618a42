"""The Gaussian detector beside PyOD, and its lecture functions beside SciPy and scikit-learn."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from pyod.models.iforest import IForest
from scipy import stats
from sklearn.metrics import average_precision_score, precision_recall_curve

from benchmarks.job import Job, shape
from tfml.anomaly import GaussianAnomalyDetector, estimate_gaussian, log_density, select_threshold
from tfml.datasets import load_hypothyroid

TESTS = ["age", "TSH", "T3", "TT4", "T4U", "FTI"]


def jobs(data: Path | None) -> Iterator[Job]:
    patients = load_hypothyroid().dropna()
    small = patients[TESTS].to_numpy()
    yield ranking("hypothyroid", small, patients["ill"].to_numpy() == 1)
    if data:
        patients = pd.read_csv(data / "thyroid" / "thyroid.csv")
        yield ranking("thyroid", patients[TESTS].to_numpy(), patients["class"].to_numpy() != 3)
    rng = np.random.default_rng(0)
    odd = rng.random(2_000_000) < 0.01
    large = rng.lognormal(sigma=1 + odd[:, None], size=(len(odd), 10))
    yield ranking(shape(large), large, odd)
    yield density("hypothyroid", small)
    yield density(shape(large), large)
    yield threshold(odd, rng.normal(size=len(odd)) - 3 * odd)


def ranking(name: str, X: np.ndarray, odd: np.ndarray) -> Job:
    """Fit to the normal ones among every second row, and score the rows between."""
    normal, test = X[::2][~odd[::2]], X[1::2].copy()
    return Job(
        "`GaussianAnomalyDetector`",
        name,
        lambda _: -GaussianAnomalyDetector().fit(normal).score_samples(test),
        {"IForest": lambda seed: IForest(random_state=seed).fit(normal).decision_function(test)},
        "AP",
        lambda unusualness: average_precision_score(odd[1::2], unusualness),
    )


def density(name: str, X: np.ndarray) -> Job:
    peers = {"SciPy": lambda _: stats.norm.logpdf(X, X.mean(axis=0), X.std(axis=0)).sum(axis=1)}
    call = "`estimate_gaussian`, `log_density`"
    return Job(call, name, lambda _: log_density(X, *estimate_gaussian(X)), peers)


def threshold(y: np.ndarray, log_p: np.ndarray) -> Job:
    def best_on_the_curve(_: int) -> float:
        precision, recall, _ = precision_recall_curve(y, -log_p)
        return (2 * precision * recall / np.maximum(precision + recall, 1e-300)).max()

    peers = {"sklearn": best_on_the_curve}
    return Job("`select_threshold`", shape(y), lambda _: select_threshold(y, log_p)[1], peers, "F1")
