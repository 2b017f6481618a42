"""The Gaussian detector beside PyOD, and its lecture functions beside SciPy and scikit-learn."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from pyod.models.iforest import IForest
from scipy import stats
from sklearn.datasets import load_breast_cancer, load_digits, load_wine
from sklearn.metrics import average_precision_score, precision_recall_curve
from sklearn.neighbors import LocalOutlierFactor, NearestNeighbors
from sklearn.preprocessing import StandardScaler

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
        for path in sorted((data / "odds").glob("*.csv.gz")):
            table = pd.read_csv(path)
            odd = table.pop("anomaly").to_numpy() == 1
            yield mixtures(path.name.removesuffix(".csv.gz"), [(table.to_numpy(), odd)])
    yield mixtures("one class out, 14 sets", list(one_class_out()))
    yield from map(false_alarms, (20, 200, 5000, 100_000))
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


def one_class_out() -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each digit, each wine and the malignant tumours in turn: a fifth of them are anomalies."""
    for load, classes in (load_digits, range(10)), (load_wine, range(3)), (load_breast_cancer, [0]):
        X, y = load(return_X_y=True)
        for each in classes:
            kept = (y != each) | (np.cumsum(y == each) % 5 == 0)
            yield X[kept], y[kept] == each


def mixtures(name: str, sets: list[tuple[np.ndarray, np.ndarray]]) -> Job:
    """Fit to every second normal row of each set, and score all the others."""
    trained = [~odd & (np.cumsum(~odd) % 2 == 1) for _, odd in sets]
    splits = [(X[train], X[~train]) for (X, _), train in zip(sets, trained, strict=True)]
    scaled = [tuple(map(StandardScaler().fit(both[0]).transform, both)) for both in splits]

    def ours(seed: int) -> list[np.ndarray]:
        model = GaussianAnomalyDetector(n_components="auto", random_state=seed)
        return [model.fit(train).decision_function(test) for train, test in splits]

    def peer(unusualness: Callable[..., np.ndarray]) -> Callable[[int], list[np.ndarray]]:
        return lambda seed: [unusualness(train, test, seed) for train, test in scaled]

    def mean_precision(found: list[np.ndarray]) -> float:
        truths = [odd[~train] for (_, odd), train in zip(sets, trained, strict=True)]
        return float(np.mean(list(map(average_precision_score, truths, found))))

    peers = {
        "LOF": peer(lambda X, new, _: -LocalOutlierFactor(novelty=True).fit(X).score_samples(new)),
        "5-NN": peer(lambda X, new, _: NearestNeighbors().fit(X).kneighbors(new)[0][:, -1]),
        "IForest": peer(lambda X, new, s: IForest(random_state=s).fit(X).decision_function(new)),
    }
    call = '`n_components="auto"`'
    return Job(call, name, ours, peers, "AP", mean_precision, runs=3, budget=20)


def false_alarms(m: int) -> Job:
    """The percentage of new normal rows that is flagged, in a table of every sort of column."""

    def percentage(seed: int) -> float:
        rng, size, fits = np.random.default_rng(seed), m + 2000, max(2000 // m, 1)
        shares = []
        for _ in range(fits):
            measurements = rng.lognormal(size=(size, 2)), rng.standard_t(5, (size, 2))
            others = rng.poisson([0.02, 3], (size, 2)), rng.random((size, 20)) < 0.004
            X = np.column_stack([*measurements, *others, np.full(size, 0.1)])
            X[rng.random(X.shape) < 0.05] = np.nan
            shares.append(GaussianAnomalyDetector().fit(X[:m]).predict(X[m:]).mean())
        return 100 * float(np.mean(shares))

    return Job("`GaussianAnomalyDetector`", f"mixed, {m:,} rows", percentage, {}, "% false alarms")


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
