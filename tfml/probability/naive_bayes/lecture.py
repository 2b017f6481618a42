"""Naive Bayes. X is (N, D), dense or sparse, and y holds the classes 0 to K - 1.

With binary features, phi[k, d] is the probability that an example of class k has word d at all.
With counts, it is the probability that any one of its words is d.
"""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import log_softmax, softmax

from tfml._base.checked import Array, Indices, checked, matrix, number
from tfml.probability.naive_bayes.checks import (
    allowing_empty_classes,
    allowing_zero_probabilities,
    examples_in_classes,
    sums_for_each_class,
    tables_of_counts,
    training_words,
    words_and_model,
)
from tfml.probability.rules.checks import as_table, some_counts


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
    N = len(y)
    members = sparse.csc_array((np.ones(N), y, np.arange(N + 1)), (K, N))  # 1 at (y[n], n).
    return (members.asformat(X.format) @ X).toarray() if sparse.issparse(X) else members @ X


@checked(counts=as_table, alpha=number())
def laplace_smoothing(counts: Array, alpha: float = 1.0) -> Array:
    """θ_k = (N_k + α) / (N + Kα): each of K outcomes is counted α more times than it was seen.

    Parameters
    ----------
    counts : array of shape (K,) or (M, K)
        How often each outcome occurred. Each row of a table is taken by itself.
    alpha : float
        The pseudocount.

    Returns
    -------
    theta : array of the same shape
        The probabilities. They are all 0 where there is nothing to count.

    Examples
    --------
    >>> laplace_smoothing([3, 0], alpha=1)
    array([0.8, 0.2])
    """
    padded = counts + alpha
    total = np.sum(padded, axis=-1, keepdims=True)
    return padded / np.where(total > 0, total, 1)


@checked(training_words, alpha=number())
@allowing_empty_classes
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
        Their classes, from 0 to K - 1, where K is at most a million.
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
    N, K = np.sum(N_k), len(N_k)
    N_kd = class_sums(X, y, K)  # (K, D)
    prior = (N_k + alpha) / (N + K * alpha)
    if features == "counts":
        return prior, laplace_smoothing(N_kd, alpha)
    phi = (N_kd + alpha) / (N_k[:, None] + 2 * alpha)  # Present or absent: two outcomes.
    return prior, phi


@checked(words_and_model)
@allowing_zero_probabilities
def nb_log_posterior(X: Array, prior: Array, phi: Array, *, features: str = "binary") -> Array:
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

    Returns
    -------
    log_p : array of shape (N, K)
        It is -∞ where x has a word with φ_kd = 0, or lacks one with φ_kd = 1.

    Examples
    --------
    >>> np.exp(nb_log_posterior([[1], [0]], prior=[0.5, 0.5], phi=[[0.8], [0.2]]))
    array([[0.8, 0.2],
           [0.2, 0.8]])
    """
    log_present = np.log(phi)  # (K, D)
    log_absent = np.log(1 - phi) if features == "binary" else np.zeros_like(phi)
    # Start with every word absent, and correct that for those present, so a sparse X stays sparse.
    no_words = np.log(prior) + np.sum(log_absent, axis=1)  # (K,)
    log_joint = no_words[:, None] + (log_present - log_absent) @ X.T  # (K, N)
    return log_softmax(log_joint, axis=0).T  # This subtracts log p(x), without underflow.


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


@checked(N_kv=tables_of_counts, alpha=number())
def ordered_frequencies(N_kv: Array, alpha: float = 1.0) -> Array:
    """For counts and grades: θ_kv = (N_kv + s g_kv) / (N_k + s), with s = 4Lα imagined examples.

    Laplace would spread the imagined examples evenly. But these values have an order, so g follows
    the class's bell curve over their ranks. With few examples θ is that curve, as for a
    measurement, and with many it is their own frequencies, as for a category.

    Parameters
    ----------
    N_kv : array of shape (K, L) or (K, D, L)
        How often each class has each of a column's L values, which are in rising order.
    alpha : float
        The pseudocount.

    Returns
    -------
    theta : array of the same shape

    Examples
    --------
    The first class has shown neither of the two highest grades, but the nearer one is likelier.

    >>> ordered_frequencies([[6, 6, 0, 0], [0, 0, 6, 6]])[0].round(2)
    array([0.45, 0.5 , 0.04, 0.01])
    """
    L = N_kv.shape[-1]
    rank, N_k = np.arange(L), np.sum(N_kv, axis=-1, keepdims=True)
    pooled = laplace_smoothing(np.sum(N_kv, axis=0), 1)  # The frequencies in all classes.
    weights = (N_kv + pooled) / (N_k + 1)  # One example from the pool gives every class a curve.
    mu = np.sum(weights * rank, axis=-1, keepdims=True)
    var = np.sum(weights * (rank - mu) ** 2, axis=-1, keepdims=True)
    bell = softmax(-((rank - mu) ** 2) / (2 * var), axis=-1)
    g = (N_k * bell + pooled) / (N_k + 1)  # The pool also keeps its tails from vanishing.
    return laplace_smoothing(N_kv + 4 * L * alpha * g, 0)
