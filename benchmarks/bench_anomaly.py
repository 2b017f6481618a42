"""The Gaussian detector beside PyOD, all with default settings. Reads thyroid/thyroid.csv."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from pyod.models.iforest import IForest
from pyod.models.mcd import MCD
from sklearn.metrics import average_precision_score, precision_recall_curve

from benchmarks.harness import Row, warm
from tfml.anomaly import GaussianAnomalyDetector, select_threshold
from tfml.datasets import load_hypothyroid

COLUMNS = ["age", "TSH", "T3", "TT4", "T4U", "FTI"]


def run(data: Path | None) -> Iterator[Row]:
    patients = load_hypothyroid().dropna()
    yield from ranking("hypothyroid", patients[::2], patients[1::2])
    if data:
        patients = pd.read_csv(data / "thyroid" / "thyroid.csv")
        patients["ill"] = patients["class"] != 3
        train, test = (patients[patients["split"] == name] for name in ("train", "test"))
        yield from ranking("thyroid", train, test)
    yield threshold(1_000_000)
    for m in 100_000, 1_000_000:
        X = np.random.default_rng(0).lognormal(size=(m, 10))
        seconds, _ = warm(lambda X=X: GaussianAnomalyDetector().fit(X).predict(X), budget=2)
        yield Row(f"Fit and predict, {m:,} × 10", seconds)


def ranking(name: str, train: pd.DataFrame, test: pd.DataFrame) -> Iterator[Row]:
    """Fit to the healthy training patients and score the test patients."""
    healthy, X = train.loc[train["ill"] == 0, COLUMNS].to_numpy(), test[COLUMNS].to_numpy()

    def precision(unusualness: np.ndarray) -> str:
        return f"AP {average_precision_score(test['ill'], unusualness):.3f}"

    seconds, log_p = warm(lambda: GaussianAnomalyDetector().fit(healthy).score_samples(X))
    peers = {"Isolation Forest": IForest(random_state=0), "MCD": MCD(random_state=0)}
    for peer, model in peers.items():
        peer_seconds, scores = warm(lambda m=model: m.fit(healthy).decision_function(X), budget=2)
        task = f"Fit and score, {name}"
        yield Row(task, seconds, f"PyOD {peer}", peer_seconds, precision(-log_p), precision(scores))


def threshold(m: int) -> Row:
    rng = np.random.default_rng(0)
    y = rng.random(m) < 0.02
    log_p = rng.normal(size=m) - 3 * y

    def best_f1_on_the_curve() -> float:
        precision, recall, _ = precision_recall_curve(y, -log_p)
        return float((2 * precision * recall / np.maximum(precision + recall, 1e-300)).max())

    seconds, (_, f1) = warm(lambda: select_threshold(y, log_p))
    peer_seconds, peer_f1 = warm(best_f1_on_the_curve, budget=1)
    task, peer = f"select_threshold, {m:,} examples", "scikit-learn's curve"
    return Row(task, seconds, peer, peer_seconds, f"F1 {f1:.4f}", f"F1 {peer_f1:.4f}")
