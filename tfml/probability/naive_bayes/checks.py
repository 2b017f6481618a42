"""Checks of naive Bayes' examples, counts and parameters, and the care that zeros need."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np
from scipy.special import log_softmax

from tfml._base.labels import aligned, in_order_of, paired_rows
from tfml._base.validation import as_vector, check_integer, check_option, column_names
from tfml.probability.conjugate.checks import as_outcomes, sorted_if_numbered
from tfml.probability.naive_bayes.features import as_examples, as_words
from tfml.probability.rules.checks import as_distribution, as_table, check_same_shape

MOST_CLASSES = 10**6  # A label such as an id or a timestamp would ask for a huge table.


def examples_in_classes(X: Any, y: Any, K: Any) -> dict[str, Any]:
    values = as_examples(X, "counts")
    return {"X": values, "y": _classes(y, X, values.shape[0], check_integer("K", K))}


def training_words(X: Any, y: Any, features: str, sizes: Any) -> dict[str, Any]:
    check_option("features", features, ["binary", "counts"])
    words = _words(X, features if sizes is None else "counts")
    if sizes is not None:
        sizes = as_table(paired_rows(sizes, X, "sizes"), "sizes")
        sizes = as_vector(sizes, "sizes", length=words.shape[0])
        if not sizes.any() or (features == "binary" and (words > sizes[:, None]).any()):
            raise ValueError("sizes must count some examples, and all those that X's rows add up.")
    return {"X": words, "y": _classes(y, X, words.shape[0]), "sizes": sizes}


def words_and_model(X: Any, prior: Any, phi: Any, features: str) -> dict[str, Any]:
    check_option("features", features, ["binary", "counts"])
    prior = sorted_if_numbered(prior)
    phi = in_order_of(prior, aligned(phi, X, "phi", "X"), "prior and phi")
    X, prior, phi = _words(X, features), as_distribution(prior, "prior", 1), as_table(phi, "phi")
    if phi.shape != (len(prior), X.shape[1]) or phi.max() > 1:
        raise ValueError(
            f"phi must hold probabilities, in shape {len(prior), X.shape[1]}; got shape "
            f"{phi.shape} and values up to {phi.max():g}."
        )
    return {"X": X, "prior": prior, "phi": phi}


def allowing_empty_classes(formula: Callable[..., Any]) -> Callable[..., Any]:
    """Unsmoothed, a class with no examples has φ = 0 / 0, which is taken to be 0."""

    @wraps(formula)
    @np.errstate(invalid="ignore")
    def guarded(*args: Any, **kwargs: Any) -> tuple[np.ndarray, np.ndarray]:
        prior, phi = formula(*args, **kwargs)
        phi[prior == 0] = 0
        return prior, phi

    return guarded


def allowing_zero_probabilities(formula: Callable[..., Any]) -> Callable[..., Any]:
    """A φ of 0 or 1 would put 0 · log 0 into the sum, so the classes it rules out are set apart."""

    @wraps(formula)
    @np.errstate(divide="ignore")  # A prior may be 0 too.
    def guarded(X: Any, prior: Any, phi: np.ndarray, *, features: str = "binary") -> np.ndarray:
        never, always = phi == 0, (phi == 1) & (features == "binary")
        if not (never.any() or always.any()):
            return formula(X, prior, phi, features=features)
        log_p = formula(X, prior, np.where(never, 1e-300, phi - 1e-16 * always), features=features)
        log_p[X @ (1.0 * never - always).T + always.sum(axis=1) > 0] = -np.inf
        if not (possible := np.isfinite(log_p).any(axis=1)).all():
            raise ValueError(
                f"Row {possible.argmin()} of X has probability 0 in every class, so its posterior "
                "is 0 / 0: each class rules out one of its features. Smooth the counts with an "
                "alpha above 0."
            )
        return log_softmax(log_p, axis=1)

    return guarded


def sums_for_each_class(N_k: np.ndarray, sums: np.ndarray, squares: np.ndarray) -> None:
    check_same_shape(N_k, sums[:, 0], "N_k and each column of sums")
    check_same_shape(sums, squares, "sums and squares")


def tables_of_counts(N_kv: Any, name: str) -> np.ndarray:
    counts = np.asarray(N_kv, dtype=float)
    if counts.ndim not in (2, 3) or counts.shape[-1] < 2:
        raise ValueError(f"{name} must be (K, L) or (K, D, L), with L > 1; got {counts.shape}.")
    return as_table(counts.reshape(len(counts), -1), name).reshape(counts.shape)


def _words(X: Any, features: str) -> Any:
    values = as_examples(X, features)
    return as_words(values, features, column_names(X) or range(values.shape[1]))


def _classes(y: Any, X: Any, N: int, K: int = MOST_CLASSES) -> np.ndarray:
    y = as_outcomes(paired_rows(y, X), K, "y")
    if len(y) != N:
        raise ValueError(f"y has {len(y):,} labels, but X has {N:,} rows.")
    return y
