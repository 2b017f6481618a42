"""Anomaly detection as lectured: fit the Gaussians, find p(x), and choose ε by the F1 score."""

import numpy as np

from tfml._base.checked import Array, Rows, checked, matrix
from tfml.anomaly.checks import (
    as_scores,
    density_arguments,
    density_width,
    in_shifted_blocks,
    kept_finite,
    labels_and_densities,
    labels_and_flags,
    logarithm_arguments,
    smoothing_arguments,
)
from tfml.probability.gaussians.lecture import covariance, mvn_logpdf


@checked(X=matrix)
@in_shifted_blocks
def estimate_gaussian(X: Array, *, full: bool = False) -> tuple[Array, Array]:
    """μⱼ = (1/m) Σᵢ xⱼ⁽ⁱ⁾ and σⱼ² = (1/m) Σᵢ (xⱼ⁽ⁱ⁾ − μⱼ)², for each feature j.

    Parameters
    ----------
    X : array of shape (m, n)
        Normal examples, one in each row.
    full : bool
        Whether to return the whole covariance matrix, Σ = (1/m) Σᵢ (x⁽ⁱ⁾ − μ)(x⁽ⁱ⁾ − μ)ᵀ.

    Returns
    -------
    mu : array of shape (n,)
        Each feature's mean.
    var : array of shape (n,), or (n, n) if ``full``
        Each feature's variance, or the covariance matrix.

    Examples
    --------
    >>> estimate_gaussian([[1, 10], [3, 20]])
    (array([ 2., 15.]), array([ 1., 25.]))
    """
    m = len(X)
    mu = np.sum(X, axis=0) / m
    if full:
        return mu, covariance(X)
    var = np.sum((X - mu) ** 2, axis=0) / m
    return mu, var


@checked(density_arguments, in_blocks=Rows("X", width=density_width), result=kept_finite)
@np.errstate(over="ignore", invalid="ignore")
def log_density(X: Array, mu: Array, var: Array) -> Array:
    """log p(x) = Σⱼ [−½ log(2π σⱼ²) − (xⱼ − μⱼ)² / (2σⱼ²)], for each row x of X.

    The notes multiply the features' densities. That product soon becomes too small for a float,
    so this adds their logs. The result stays finite, however far out a row is.

    Parameters
    ----------
    X : array of shape (m, n)
        One example in each row.
    mu : array of shape (n,)
        Each feature's mean.
    var : array of shape (n,) or (n, n)
        Each feature's variance, or a full covariance matrix.

    Returns
    -------
    log_p : array of shape (m,)
        The lower it is, the more unusual the example.

    Examples
    --------
    The standard normal's density is 1 / √(2π) = 0.399 at 0, and e^(-½) times that at 1.

    >>> np.exp(log_density([[0], [1]], mu=[0], var=[1])).round(3)
    array([0.399, 0.242])
    """
    if var.ndim == 2:  # A full covariance matrix.
        return mvn_logpdf(X, mu, var)
    log_peak = -0.5 * np.sum(np.log(2 * np.pi * var))  # log p at x = mu.
    return log_peak - (X - mu) ** 2 @ (1 / (2 * var))  # The @ adds up over the features.


@checked(smoothing_arguments)
@np.errstate(divide="ignore")
def log_frequency(times: Array, m: Array, log_guess: Array, alpha: Array) -> Array:
    """log p(v) = log[(times + α · guess) / (m + α)], for a value v of a flag, count or category.

    The plain share, times / m, would call every new value impossible. So α imagined examples join
    the m real ones, and ``guess`` is the share of them that has the value v.

    Parameters
    ----------
    times : number or array
        How many training examples have the value.
    m : number or array
        How many training examples there are.
    log_guess : number or array
        The log of the value's probability before anything is counted.
    alpha : number or array
        How many examples the guess is worth.

    Returns
    -------
    log_p : number or array
        The feature's term in log p(x), in place of its Gaussian.

    Examples
    --------
    A flag was off in all of 8 examples. With an even guess that is worth 2, it may still come on.

    >>> np.exp(log_frequency([8, 0], m=8, log_guess=np.log(0.5), alpha=2))
    array([0.9, 0.1])
    """
    # logaddexp(a, b) is log(eᵃ + eᵇ). It keeps a guess that is too small for a float.
    return np.logaddexp(np.log(times), np.log(alpha) + log_guess) - np.log(m + alpha)


@checked(labels_and_flags, result=as_scores)
def precision_recall_f1(y: Array, flagged: Array) -> tuple[float, float, float]:
    """Precision P = tp / (tp + fp), recall R = tp / (tp + fn), and F1 = 2PR / (P + R).

    Parameters
    ----------
    y : array of shape (m,)
        1 for an anomaly, and 0 for a normal example.
    flagged : array of shape (m,)
        1 or True where the detector raised a flag.

    Returns
    -------
    precision, recall, f1 : float
        A named tuple. Each runs from 0 to 1, and a ratio of 0/0 counts as 0.

    Examples
    --------
    The one flag is right, but three of the four anomalies are missed.

    >>> precision_recall_f1([1, 1, 1, 1, 0], flagged=[1, 0, 0, 0, 0])
    Scores(precision=1.0, recall=0.25, f1=0.4)
    """
    tp = np.sum((flagged == 1) & (y == 1))
    fp = np.sum((flagged == 1) & (y == 0))
    fn = np.sum((flagged == 0) & (y == 1))
    if tp == 0:  # Nothing was caught, and a ratio below could be 0/0.
        return 0.0, 0.0, 0.0
    precision = tp / (tp + fp)
    recall = tp / (tp + fn)
    f1 = 2 * precision * recall / (precision + recall)
    return precision, recall, f1


@checked(labels_and_densities)
@np.errstate(under="ignore")
def select_threshold(y_val: Array, p_val: Array) -> tuple[float, float]:
    """The smallest ε for which flagging p < ε gives the best F1 on the validation set.

    It tries every ε that could be best, so the search is exact. It takes O(m log m) steps.

    Parameters
    ----------
    y_val : array of shape (m,)
        1 for an anomaly, and 0 for a normal example.
    p_val : array of shape (m,)
        The examples' densities, or the logs of those.

    Returns
    -------
    epsilon : float
        The threshold, on the scale of ``p_val``. It lies a hair above the last flagged example.
    f1 : float
        Its F1 score.

    Examples
    --------
    >>> epsilon, f1 = select_threshold([1, 1, 0, 0], [0.01, 0.02, 0.3, 0.4])
    >>> round(epsilon, 6), f1
    (0.02, 1.0)
    """
    anomalies = np.sort(p_val[y_val == 1])
    normal = np.sort(p_val[y_val == 0])
    # Only an epsilon just above an anomaly can be best: going further adds false alarms alone.
    epsilons = np.nextafter(anomalies, np.inf)
    tp = np.searchsorted(anomalies, epsilons)  # How many lie below each epsilon.
    fp = np.searchsorted(normal, epsilons)
    fn = len(anomalies) - tp
    f1 = 2 * tp / (2 * tp + fp + fn)  # The same as 2PR / (P + R).
    best = np.argmax(f1)
    return float(epsilons[best]), float(f1[best])


@checked(logarithm_arguments)
def log_transform(X_train: Array, X: Array) -> Array:
    """xⱼ → log(xⱼ + cⱼ), where cⱼ takes the feature's lowest training value to log 1 = 0.

    This pulls in a long right tail. ``choose_transform`` also finds how hard to pull.

    Parameters
    ----------
    X_train : array of shape (m, n)
        The training examples, which alone decide c.
    X : array of shape (m_new, n)
        The examples to transform. A value for which x + c is not positive is an error.

    Returns
    -------
    features : array of shape (m_new, n)
        The transformed examples.

    Examples
    --------
    The lowest training value is 5, so c is -4.

    >>> np.exp(log_transform([[5], [50]], [[5], [14]]))
    array([[ 1.],
           [10.]])
    """
    c = 1 - np.min(X_train, axis=0)  # (n,)
    return np.log(X + c)
