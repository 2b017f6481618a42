"""The formulas of naive Bayes. X is (N, D), dense or sparse, and y holds classes 0 to K - 1.

With binary features, phi[k, d] is the probability that an example of class k has word d at all.
With counts, it is the probability that any one of its words is d.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from tfml._base.validation import as_matrix, check_number, check_option, column_names
from tfml.probability._tables import as_distribution, as_outcomes, as_table

FEATURES = ("binary", "counts")


def fit_naive_bayes(
    X: Any, y: ArrayLike, alpha: float = 1.0, *, features: str = "binary"
) -> tuple[np.ndarray, np.ndarray]:
    """The prior (K,) and phi (K, D), with ``alpha`` added to every count.

    prior_k = (N_k + α) / (N + Kα), and for binary features φ_kd = (N_kd + α) / (N_k + 2α).
    For counts, φ_kd = (N_kd + α) / (Σ_d N_kd + Dα). α = 0 is maximum likelihood.
    """
    X, y = as_features(X, features), as_outcomes(y, name="y")
    class_counts, word_counts = count_words(X, y, int(y.max(initial=0)) + 1)
    return smoothed(class_counts, alpha), word_probabilities(
        class_counts, word_counts, alpha, features
    )


def nb_log_posterior(
    X: Any, prior: ArrayLike, phi: ArrayLike, *, features: str = "binary"
) -> np.ndarray:
    """log p(y = k | x) as an (N, K) array, by Bayes' rule from the log joint.

    log p(x, k) = log prior_k + Σ_d [x_d log φ_kd + (1 - x_d) log(1 - φ_kd)]. With counts, the
    term for absent words is left out.
    """
    X, prior, phi = (
        as_features(X, features),
        as_distribution(prior, "prior", 1),
        as_table(phi, "phi"),
    )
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
        members = sparse.csc_array((np.ones(len(y)), y, np.arange(len(y) + 1)), (K, len(y)))
        word_counts = members @ X
    return np.bincount(y, minlength=K).astype(float), word_counts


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
        absent = 1 - phi if features == "binary" else np.ones((len(phi), 1))
        # A probability of 0 would put 0 · ∞ into the product. Such vetoes are counted apart.
        self.vetoes = None
        if phi.min() == 0 or absent.min() == 0:
            self.vetoes = (phi == 0).astype(float) - (absent == 0), (absent == 0).sum(axis=1)
            phi, absent = np.where(phi == 0, 1, phi), np.where(absent == 0, 1, absent)
        log_absent = np.log(absent)
        self.weights = np.log(phi.T, order="C")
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


def as_features(X: Any, features: str) -> Any:
    """X as a float matrix, sparse if it was. For binary features, all above 0 becomes 1."""
    check_option("features", features, FEATURES)
    names = column_names(X)
    if hasattr(X, "sparse"):  # A frame of sparse columns, as from get_dummies(sparse=True).
        X = X.sparse.to_coo() if all(t.fill_value == 0 for t in X.dtypes) else X
    X = _as_sparse(X, merge_repeats=features == "binary") if sparse.issparse(X) else as_matrix(X)
    values = X.data if sparse.issparse(X) else X
    if values.min(initial=0) < 0:
        column = int((X < 0).nonzero()[1][0])
        raise ValueError(
            f"Negative values in data: column {names[column] if names else column!r} of X has "
            "one. Naive Bayes takes counts, or 0 and 1 for absent and present."
        )
    values = (values > 0 if features == "binary" else values).astype(float, copy=False)
    return type(X)((values, X.indices, X.indptr), X.shape) if sparse.issparse(X) else values


def _as_sparse(X: Any, merge_repeats: bool) -> Any:
    if X.ndim != 2 or 0 in X.shape or X.dtype.kind == "c":
        raise ValueError(f"X must be a 2-D table of real numbers; got {X.dtype}, shape {X.shape}.")
    X = X if X.format in ("csr", "csc") else X.tocsr()
    if merge_repeats and not X.has_canonical_format:
        # A word may be listed twice in a row. Changing the format sorts a copy in linear time.
        X = X.tocsc() if X.format == "csr" else X.tocsr()
        X.sum_duplicates()
    if X.dtype.kind == "f" and not np.isfinite(X.data).all():
        entries = X.tocoo()
        first = np.isfinite(entries.data).argmin()
        raise ValueError(
            f"Column {entries.col[first]} of X holds NaN or infinity at row {entries.row[first]}."
        )
    return X
