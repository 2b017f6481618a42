"""Checks for the exponential families. A rule that names ``self`` is given the family or prior."""

from typing import Any

import numpy as np

from tfml._base.checked import number
from tfml._base.validation import as_vector, check_number
from tfml.probability.conjugate.checks import as_outcomes, sorted_if_numbered
from tfml.probability.rules.checks import as_distribution

real = number(low=-np.inf)


def reals(x: Any, name: str) -> np.ndarray:
    return as_vector(np.atleast_1d(x), name)


def whole_numbers(x: Any, name: str) -> np.ndarray:
    return as_outcomes(x, name=name)


def uncertain(mu: Any, name: str) -> float:
    if check_number(name, mu, high=1) in (0, 1):
        raise ValueError(f"{name} must lie strictly between 0 and 1: at {mu!r}, eta is infinite.")
    return float(mu)


def outcomes(self: Any, x: Any) -> dict[str, Any]:
    return {"x": as_outcomes(x, self.size + 1)}


def probabilities(self: Any, theta: Any) -> dict[str, Any]:
    theta = as_distribution(sorted_if_numbered(theta), "theta", ndim=1)
    if len(theta) != self.size + 1 or not theta.all():
        raise ValueError(f"theta needs {self.size + 1} probabilities above 0; got {theta}.")
    return {"theta": theta}


def natural_parameters(self: Any, eta: Any) -> dict[str, Any]:
    family = getattr(self, "family", self)
    return {"eta": as_vector(np.atleast_1d(eta), "eta", length=family.size)}


def of_a_gaussian(eta: np.ndarray) -> None:
    if eta[1] >= 0:
        raise ValueError(f"eta[1] is -1 / (2 var), so it must be negative; got {eta[1]:g}.")
    _check_digits(mean=eta[0] / (2 * eta[1]), var=-1 / (2 * eta[1]))


def of_a_gaussian_prior(lambda_: np.ndarray, nu: float) -> None:
    _check_digits(mean=lambda_[0] / nu, var=abs(lambda_[1] / nu - (lambda_[0] / nu) ** 2))


def imagined_sums(family: Any, lambda_: Any) -> dict[str, Any]:
    return {"lambda_": as_vector(np.atleast_1d(lambda_), "lambda_", length=family.size).copy()}


def normalised(_: None, self: Any) -> None:
    if not np.isfinite(self.log_normalizer):
        raise ValueError(
            f"This prior cannot be normalised: lambda_ / nu = {self.mean_statistics} must be "
            "an average of t(x) that varied data could give."
        )


def _check_digits(mean: float, var: float) -> None:
    if mean**2 > 1e10 * var:
        raise ValueError(
            "The variance is too small beside the mean for x and x² to hold it. Use "
            "GaussianFamily(origin=...) with a value near the data."
        )
