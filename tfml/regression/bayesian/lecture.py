"""The predictive distribution of Bayesian linear regression."""

import numpy as np

from tfml._base.checked import Array, Rows, checked, number
from tfml.probability.gaussians.lecture import condition_gaussian
from tfml.regression.checks import NEW_POINTS, matching_prior, new_points, observed_points


@checked(
    matching_prior,
    new_points,
    observed_points,
    noise_var=number(),
    in_blocks=Rows("X_new", at_least=NEW_POINTS),
)
def bayes_predict(
    X: Array, y: Array, X_new: Array, m0: Array, S0: Array, noise_var: float
) -> tuple[Array, Array]:
    """The distribution of new values y* given y, when y = Xw + noise and w ~ N(m0, S0).

    The new values and the observed ones are jointly Gaussian, so we condition on the observed ones.

    Parameters
    ----------
    X : array of shape (N, D)
        One example in each row. The limit is 10,000 rows.
    y : array of shape (N,)
        The observed values.
    X_new : array of shape (P, D)
        The points at which to predict.
    m0, S0 : arrays of shapes (D,) and (D, D)
        The prior mean and covariance of the weights.
    noise_var : float
        σ², the variance of the noise.

    Returns
    -------
    mean, variance : arrays of shape (P,)
        Those of each new value. The variance includes the noise.

    Examples
    --------
    The prior says w = 1 and the one point says w = 3. They are equally sure, so w = 2.

    >>> bayes_predict(X=[[1]], y=[3], X_new=[[2]], m0=[1], S0=[[1]], noise_var=1)
    (array([4.]), array([3.]))
    """
    a, b = X_new @ m0, X @ m0
    A = np.sum(X_new @ S0 * X_new, axis=1) + noise_var  # Only the diagonal is needed.
    B = X @ S0 @ X.T + noise_var * np.eye(len(X))
    C = X_new @ S0 @ X.T
    mean, variance = condition_gaussian(a, b, A, B, C, y)
    return mean, variance
