"""The detector beside scikit-learn's one-component mixture, which is the same plain Gaussian."""

from collections.abc import Iterator

import numpy as np
from scipy import stats
from sklearn import metrics, mixture, preprocessing

from benchmarks.sweep.contest import Contest, Shape, cases, saving
from tfml.anomaly import (
    GaussianAnomalyDetector,
    Log,
    Power,
    choose_transform,
    estimate_gaussian,
    log_density,
    precision_recall_f1,
    select_threshold,
    train_val_test_split,
)

NAME = "anomaly.GaussianAnomalyDetector"
DOUBLE = "X is centred in double precision; the peer multiplies it as it is, in float32."


def labels(shape: Shape) -> np.ndarray:
    return shape.rng.permutation(np.arange(shape.rows) % 25 == 0).astype(int)


@cases(usual=10_000, widths=(4, 64))
def detector(shape: Shape) -> Iterator[Contest]:
    X, y = shape.table(), labels(shape)
    ours = GaussianAnomalyDetector(transforms=None)
    theirs = mixture.GaussianMixture(covariance_type="diag", init_params="random_from_data")

    def their_fit() -> float:
        return np.quantile(theirs.fit(X).score_samples(X), 0.01)

    yield Contest(f"{NAME}.fit (plain)", lambda: ours.fit(X), {"scikit-learn": their_fit}, None)
    scores = {"scikit-learn": lambda: theirs.score_samples(X)}
    yield Contest(f"{NAME}.score_samples", lambda: ours.score_samples(X), scores, cause=DOUBLE)
    flags = {"scikit-learn": lambda: theirs.score_samples(X) < -100}
    yield Contest(f"{NAME}.predict", lambda: ours.predict(X), flags, same=None, cause=DOUBLE)
    yield from saving(NAME, shape, ours, theirs)

    # No library has these. Half of the features are skewed, so that transforms are chosen.
    skewed, model = (
        np.where(np.arange(shape.width) % 2, X, np.exp(X / 4)),
        GaussianAnomalyDetector(),
    )
    yield Contest(f"{NAME}.fit", lambda: model.fit(skewed))
    yield Contest(f"{NAME}.fit_predict", lambda: model.fit_predict(skewed))
    yield Contest(f"{NAME}.tune_threshold", lambda: model.tune_threshold(skewed, y))
    yield Contest(f"{NAME}.evaluate", lambda: model.evaluate(skewed, y))
    yield Contest(f"{NAME}.explain", lambda: model.explain(skewed))
    yield Contest(f"{NAME}.missed_anomalies", lambda: model.missed_anomalies(skewed, y))


@cases(usual=10_000, widths=(4, 64))
def gaussian(shape: Shape) -> Iterator[Contest]:
    X, y = shape.table(), labels(shape)
    mu, var = np.zeros(shape.width), np.full(shape.width, 2.0)
    yield Contest(
        "anomaly.estimate_gaussian",
        lambda: estimate_gaussian(X),
        {"NumPy": lambda: (X.mean(axis=0, dtype=float), X.var(axis=0, dtype=float))},
        cause="On few rows, checking X and finding a point to measure from take 20 µs.",
    )
    yield Contest(
        "anomaly.log_density",
        lambda: log_density(X, mu, var),
        {"SciPy": lambda: stats.multivariate_normal.logpdf(X, mu, var)},
    )
    yield Contest("anomaly.train_val_test_split", lambda: train_val_test_split(X, y, 0))


@cases(usual=20_000)
def one_column(shape: Shape) -> Iterator[Contest]:
    y = labels(shape)
    log_p = shape.rng.normal(-3.0 * y).astype(shape.dtype)
    flagged, x = log_p < -2, np.exp(log_p)

    def best_on_the_curve() -> float:
        precision, recall, _ = metrics.precision_recall_curve(y, -log_p)
        return (2 * precision * recall / np.maximum(precision + recall, 1e-300)).max()

    def their_scores() -> tuple[float, ...]:
        return metrics.precision_recall_fscore_support(y, flagged, average="binary")[:3]

    yield Contest(
        "anomaly.select_threshold",
        lambda: select_threshold(y, log_p)[1],
        {"scikit-learn": best_on_the_curve},
    )
    yield Contest(
        "anomaly.precision_recall_f1",
        lambda: precision_recall_f1(y, flagged),
        {"scikit-learn": their_scores},
    )
    yield Contest(
        "anomaly.choose_transform",
        lambda: choose_transform(x),
        {"scikit-learn": lambda: preprocessing.PowerTransformer("box-cox").fit(x[:, None])},
        same=None,
    )
    yield Contest("anomaly.Log.__call__", lambda: Log(1)(x))
    yield Contest("anomaly.Power.__call__", lambda: Power(0.5)(x))
