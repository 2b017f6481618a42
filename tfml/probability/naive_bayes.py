"""The formulas of naive Bayes. X is (N, D), dense or sparse, and y holds classes 0 to K - 1.

With binary features, phi[k, d] is the probability that an example of class k has word d at all.
With counts, it is the probability that any one of its words is d.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from tfml._base.labels import aligned, in_order_of, paired_rows
from tfml._base.validation import check_number
from tfml.probability._outcomes import as_outcomes, sorted_if_numbered
from tfml.probability._tables import as_distribution, as_table
from tfml.probability.features import as_features


def fit_naive_bayes(
    X: Any, y: ArrayLike, alpha: float = 1.0, *, features: str = "binary"
) -> tuple[np.ndarray, np.ndarray]:
    """The prior (K,) and phi (K, D), with ``alpha`` added to every count.

    prior_k = (N_k + α) / (N + Kα), and for binary features φ_kd = (N_kd + α) / (N_k + 2α).
    For counts, φ_kd = (N_kd + α) / (Σ_d N_kd + Dα). α = 0 is maximum likelihood.
    """
    X, y = as_features(X, features), as_outcomes(paired_rows(y, X), name="y")
    class_counts, word_counts = count_words(X, y, int(y.max(initial=0)) + 1)
    phi = word_probabilities(class_counts, word_counts, alpha, features)
    return smoothed(class_counts, alpha), phi


def nb_log_posterior(
    X: Any, prior: ArrayLike, phi: ArrayLike, *, features: str = "binary"
) -> np.ndarray:
    """log p(y = k | x) as an (N, K) array, by Bayes' rule from the log joint.

    log p(x, k) = log prior_k + Σ_d [x_d log φ_kd + (1 - x_d) log(1 - φ_kd)]. With counts, the
    term for absent words is left out.
    """
    prior = sorted_if_numbered(prior)
    phi = in_order_of(prior, aligned(phi, X, "phi", "X"), "prior and phi")
    X = as_features(X, features)
    prior, phi = as_distribution(prior, "prior", 1), as_table(phi, "phi")
    if phi.shape != (len(prior), X.shape[1]) or phi.max() > 1:
        raise ValueError(
            f"phi must hold probabilities, in shape {len(prior), X.shape[1]}; got shape "
            f"{phi.shape} and values up to {phi.max():g}."
        )
    return log_normalize(LogJoint(prior, phi, features)(X))


def count_words(X: Any, y: np.ndarray, K: int) -> tuple[np.ndarray, np.ndarray]:
    """The sufficient statistics: N_k (K,) and N_kd (K, D)."""
    if len(y) != X.shape[0]:
        raise ValueError(f"y has {len(y):,} labels, but X has {X.shape[0]:,} rows.")
    if sparse.issparse(X):
        # Move every entry to the row of its class. Making the table dense adds up those that meet.
        labels, shape = y.astype(np.int32), (K, X.shape[1])
        if X.format == "csr":
            moved = sparse.coo_array((X.data, (labels.repeat(np.diff(X.indptr)), X.indices)), shape)
        else:
            moved = sparse.csc_array((X.data, labels.take(X.indices), X.indptr), shape)
        word_counts = moved.toarray(order="F")
    else:
        word_counts = membership(y, K) @ X
    return np.bincount(y, minlength=K).astype(float), word_counts


def membership(y: np.ndarray, K: int) -> Any:
    """A (K, N) matrix with a 1 for each example's class. Times X, it adds up each class's rows."""
    return sparse.csc_array((np.ones(len(y)), y, np.arange(len(y) + 1)), (K, len(y)))


def smoothed(counts: np.ndarray, alpha: float) -> np.ndarray:
    """(N_k + α) / (N + Kα) along the last axis: the predictive under a Dirichlet(α) prior."""
    padded = counts + check_number("alpha", alpha)
    return _share(padded, np.einsum("...k->...", padded)[..., None])


def word_probabilities(
    class_counts: np.ndarray, word_counts: np.ndarray, alpha: float, features: str
) -> np.ndarray:
    """phi, from the counts."""
    if features == "counts":
        return smoothed(word_counts, alpha)
    # A word is present or absent: two outcomes, so two pseudocounts, whatever D is.
    return _share(word_counts + check_number("alpha", alpha), class_counts[:, None] + 2 * alpha)


def _share(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return part / np.where(whole > 0, whole, 1)  # Unsmoothed, an empty class would give 0 / 0.


class LogJoint:
    """log p(x, k) = bias_k + weights_k · x. Naive Bayes is linear, so sparse X stays sparse."""

    def __init__(self, prior: np.ndarray, phi: np.ndarray, features: str) -> None:
        absent = np.ones((len(phi), 1)) if features == "counts" else 1 - phi
        # A probability of 0 would put 0 · ∞ into the product. Such vetoes are counted apart.
        self.vetoes = None
        if not (phi.all() and absent.all()):
            self.vetoes = (phi == 0).astype(float) - (absent == 0), (absent == 0).sum(axis=1)
            phi, absent = np.where(phi == 0, 1, phi), np.where(absent == 0, 1, absent)
        log_absent = np.log(absent)
        self.weights = np.log(phi.T, order="C")
        if features != "counts":
            self.weights -= log_absent.T
        with np.errstate(divide="ignore"):
            self.bias = np.log(prior) + np.einsum("kd->k", log_absent)

    def __call__(self, X: Any) -> np.ndarray:
        # Column by column in memory, which makes sums over the few classes fast.
        log_joint = np.asfortranarray(X @ self.weights)
        log_joint += self.bias
        if self.vetoes is not None:
            weights, bias = self.vetoes
            log_joint[X @ weights.T + bias > 0] = -np.inf
            if (impossible := np.isneginf(log_joint).all(axis=1)).any():
                raise ValueError(
                    f"Row {impossible.argmax()} of X has probability 0 in every class, so its "
                    "posterior is 0 / 0: each class rules out one of its features. Smooth the "
                    "counts with an alpha above 0."
                )
        return log_joint


def log_normalize(log_joint: np.ndarray) -> np.ndarray:
    """Bayes' rule in logs. Taking out each row's largest term keeps the sum from underflowing."""
    shifted = log_joint - log_joint.max(axis=1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
