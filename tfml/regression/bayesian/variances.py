"""The two variances of Bayesian linear regression: the likeliest, and the others that could be.

The data comes in independent parts: ``surprise[d]`` ~ N(0, strength · s[d]² + σ²), and further
parts of noise alone, which make N in all and whose squares sum to ``remainder``.
"""

from typing import Any, NamedTuple

import numpy as np

# Noise-free data is given this share of y's variance as noise, which keeps every logarithm finite.
LEAST_NOISE = 1e-28


class Variances(NamedTuple):
    """The factor on the prior covariance, and σ². Each is one number, or one for each candidate."""

    strength: Any
    noise: Any


def fit_variances(
    s: np.ndarray,
    surprise: np.ndarray,
    remainder: float,
    N: int,
    prior_is_given: bool,
    noise_var: float | None,
) -> tuple[Variances, Variances, np.ndarray]:
    """The pair that makes y most likely; many candidates; and the probability of each of those."""
    y_var = float(surprise @ surprise + remainder) / N or 1.0
    least = LEAST_NOISE * y_var
    given = None if noise_var is None else noise_var or least
    if given and prior_is_given:
        return Variances(1.0, given), Variances(np.ones(1), np.full(1, given)), np.ones(1)

    # One number is searched for: the ratio of the two. The best σ² for a ratio has a formula.
    if prior_is_given:
        low, high = 1 / (4 * y_var), 1 / least
    else:
        low, high = 1e-10 * y_var / (given or y_var), 1e10 * y_var / (given or least)
    grid, tried = np.linspace(np.log(low), np.log(high), 140), []
    for _ in range(7):  # Each grid spans the neighbours of the last one's best point.
        ratios = np.exp(grid)
        B = 1 + np.outer(ratios, s**2)  # In units of σ².
        misfit = (1 / B) @ surprise**2 + remainder
        if prior_is_given:
            noise = 1 / ratios
        else:
            noise = np.full(len(grid), given) if given else np.maximum(misfit / N, least)
        log_p = (misfit / noise + N * np.log(noise / y_var) + np.log(B).sum(axis=1)) / -2
        tried.append((grid, noise, log_p))
        best = log_p.argmax()
        grid = np.linspace(grid[max(best - 1, 0)], grid[min(best + 1, len(grid) - 1)], 31)
    likeliest = Variances(float(ratios[best] * noise[best]), float(noise[best]))

    points = np.hstack(tried)  # Together, the grids cover both a broad peak and a sharp one.
    grid, noise, log_p = points[:, points[0].argsort()]
    ratios = np.exp(grid)
    if not (given or prior_is_given):
        noise = noise * N / max(N - 2, 1)  # The mean of σ², where the search took its mode.
    # Before the data, the share of y's variance that the line explains is Beta(½, ½).
    odds = ratios * max(s @ s / N, 1e-100)
    chances = np.exp(log_p - log_p.max()) * np.sqrt(odds) / (1 + odds) * np.gradient(grid)
    return likeliest, Variances(ratios * noise, noise), chances / chances.sum()
