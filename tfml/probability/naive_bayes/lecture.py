"""Naive Bayes. X is (N, D), dense or sparse, and y holds the classes 0 to K - 1.

With binary features, phi[k, d] is the probability that an example of class k has word d at all.
With counts, it is the probability that any one of its words is d.
"""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import log_softmax

from tfml._base.checked import Array, Indices, checked, matrix, number
from tfml.probability.naive_bayes.checks import (
    examples_in_classes,
    possible_rows,
    sums_for_each_class,
    training_words,
    words_and_model,
    words_and_phi,
)
from tfml.probability.rules.checks import some_counts


@checked(examples_in_classes)
def class_sums(X: Any, y: Indices, K: int) -> Array:
    """N_kd = Σ x_nd over the examples n of class k: all that naive Bayes keeps of X.

    Parameters
    ----------
    X : array or sparse matrix of shape (N, D)
        One example in each row.
    y : array of shape (N,)
        Their classes, from 0 to K - 1.
    K : int
        The number of classes.

    Returns
    -------
    N_kd : array of shape (K, D)

    Examples
    --------
    >>> class_sums([[1, 0], [1, 1], [0, 1]], y=[0, 0, 1], K=2)
    array([[2., 1.],
           [0., 1.]])
    """
    N, D = X.shape
    if not sparse.issparse(X):
        members = sparse.csc_array((np.ones(N), y, np.arange(N + 1)), (K, N))  # 1 at (y[n], n).
        return members @ X
    # Move every entry to the row of its class. Making the table dense adds up those that meet.
    values, y = X.data.astype(float, copy=False), y.astype(np.int32)
    if X.format == "csr":
        moved = sparse.coo_array((values, (y.repeat(np.diff(X.indptr)), X.indices)), (K, D))
    else:
        moved = sparse.csc_array((values, y.take(X.indices), X.indptr), (K, D))
    return moved.toarray()


@checked(training_words, alpha=number())
def fit_naive_bayes(
    X: Array,
    y: Indices,
    alpha: float = 1.0,
    *,
    features: str = "binary",
    sizes: Array | None = None,
) -> tuple[Array, Array]:
    """p(y = k) = (N_k + α) / (N + Kα) and φ_kd = (N_kd + α) / (N_k + 2α).

    Parameters
    ----------
    X : array or sparse matrix of shape (N, D)
        The words of one example in each row.
    y : array of shape (N,)
        Their classes, from 0 to K - 1.
    alpha : float
        The pseudocount. 1 is Laplace smoothing, and 0 maximum likelihood.
    features : "binary" or "counts"
        A binary word is present if its value is above 0. For counts, the denominator of φ is
        Σ_d N_kd + Dα.
    sizes : array of shape (N,), optional
        If each row of X is already a total, the number of examples that it adds up.

    Returns
    -------
    prior : array of shape (K,)
        The probability of each class.
    phi : array of shape (K, D)
        The probability of each word in each class.

    Examples
    --------
    >>> fit_naive_bayes([[1], [1], [0]], y=[0, 0, 1], alpha=1)
    (array([0.6, 0.4]), array([[0.75 ], [0.333...]]))
    """
    N_k = np.bincount(y, weights=sizes)  # (K,)
    N, K, D = np.sum(N_k), len(N_k), X.shape[1]
    N_kd = class_sums(X, y, K)  # (K, D)
    prior = (N_k + alpha) / (N + K * alpha)
    total = N_k + 2 * alpha  # A word is present or absent: two outcomes, whatever D is.
    if features == "counts":  # Each word of a text is one of D outcomes.
        total = np.sum(N_kd, axis=1) + D * alpha
    total[total == 0] = 1  # Unsmoothed, a class with no examples would give 0 / 0.
    phi = (N_kd + alpha) / total[:, None]
    return prior, phi


@checked(words_and_phi)
def ruled_out(X: Array, phi: Array, *, features: str = "binary") -> Array:
    """Where p(x | y = k) = 0: x has a word with φ_kd = 0, or lacks one with φ_kd = 1.

    Parameters
    ----------
    X : array or sparse matrix of shape (N, D)
        The words of one example in each row.
    phi : array of shape (K, D)
        The probability of each word in each class.
    features : "binary" or "counts"
        With counts, a word that is lacking rules nothing out.

    Returns
    -------
    impossible : boolean array of shape (N, K)

    Examples
    --------
    >>> ruled_out([[1], [0]], phi=[[0], [0.5], [1]])
    array([[ True, False, False],
           [False, False,  True]])
    """
    never = (phi == 0).astype(float)
    always = (phi == 1) & (features == "binary")
    return X @ (never - always).T + np.sum(always, axis=1) > 0


@checked(words_and_model, result=possible_rows)
@np.errstate(divide="ignore", invalid="ignore")  # Here log(0) = -inf is no mistake.
def nb_log_posterior(
    X: Array, prior: Array, phi: Array, *, features: str = "binary", normalize: bool = True
) -> Array:
    """log p(y = k | x) = log p(k) + Σ_d [x_d log φ_kd + (1 - x_d) log(1 - φ_kd)] - log p(x).

    Parameters
    ----------
    X : array or sparse matrix of shape (N, D)
        The words of one example in each row.
    prior : array of shape (K,)
        The probability of each class.
    phi : array of shape (K, D)
        The probability of each word in each class.
    features : "binary" or "counts"
        With counts, the term for absent words is left out.
    normalize : bool
        False leaves out log p(x), and so gives the log joint.

    Returns
    -------
    log_p : array of shape (N, K)

    Examples
    --------
    >>> np.exp(nb_log_posterior([[1], [0]], prior=[0.5, 0.5], phi=[[0.8], [0.2]]))
    array([[0.8, 0.2],
           [0.2, 0.8]])
    """
    # 0 * log(0) would be NaN, so a phi of 0 or 1 is left to ruled_out.
    inside = np.clip(phi, 1e-300, 1 - 1e-16)
    weights, bias = np.log(inside), np.log(prior)  # (K, D) and (K,)
    if features == "binary":
        # Count every word as absent, and take that back for those present. Sparse X stays sparse.
        log_absent = np.log(1 - inside)
        weights, bias = weights - log_absent, bias + np.sum(log_absent, axis=1)
    log_joint = np.asfortranarray(X @ weights.T) + bias  # (N, K), laid out for quick row sums.
    if np.any(inside != phi):
        log_joint[ruled_out(X, phi, features=features)] = -np.inf
    # log_softmax subtracts log p(x), the log of each row's total, without underflow.
    return log_softmax(log_joint, axis=1) if normalize else log_joint


@checked(N_k=some_counts, sums=matrix, squares=matrix, alpha=number(), then=sums_for_each_class)
def class_gaussians(N_k: Array, sums: Array, squares: Array, alpha: float) -> tuple[Array, Array]:
    """For measurements: μ_kd = Σx / N_k and σ²_kd = (Σ(x - μ_kd)² + α s²_d) / (N_k + α).

    Each variance counts α imagined examples that have s², the whole column's variance. So a class
    with one example, or with none, still gets a density.

    Parameters
    ----------
    N_k : array of shape (K,)
        The number of examples in each class.
    sums, squares : arrays of shape (K, D)
        Σx and Σx² in each class. Measure x from a point near the data, or x² loses the variance.
    alpha : float
        The pseudocount.

    Returns
    -------
    mu, var : arrays of shape (K, D)

    Examples
    --------
    One class holds 0 and 2, and the other 3 and 7.

    >>> class_gaussians([2, 2], sums=[[2], [10]], squares=[[4], [58]], alpha=0)
    (array([[1.], [5.]]), array([[1.], [4.]]))
    """
    N, N_k = np.sum(N_k), N_k[:, None]
    overall_mu = np.sum(sums, axis=0) / N
    overall_var = np.sum(squares, axis=0) / N - overall_mu**2
    mu = np.where(N_k > 0, sums / np.maximum(N_k, 1), overall_mu)
    var = (squares - sums * mu + alpha * overall_var) / np.maximum(N_k + alpha, 1e-300)
    # One variance for all makes a constant column favour no class.
    return mu, np.where(overall_var > 0, np.maximum(var, 1e-9 * overall_var), 1)
