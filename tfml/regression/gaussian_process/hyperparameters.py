"""The search for the kernel and the noise that best explain y."""

from typing import Any, NamedTuple

import numpy as np
from scipy import optimize

from tfml._base.progress import progress_bar
from tfml.probability.gaussians.lecture import cholesky_factor
from tfml.regression.gaussian_process._fast import InStrips, observe
from tfml.regression.gaussian_process.kernel_algebra import Kernel
from tfml.regression.gaussian_process.kernels import SquaredExponential
from tfml.regression.gaussian_process.lecture import log_evidence, log_marginal_likelihood
from tfml.regression.gaussian_process.priors import Prior
from tfml.regression.gaussian_process.scales import crowded_spread, reaches, telling_column

# The least noise, as a share of y's variance. With none, B is singular for smooth kernels.
LEAST_NOISE = 1e-10
# Noise under this share of σ_f² would be lost in K's rounding, so the default always adds it.
BLUR = 1e-13
# The search moves each hyper-parameter by at most this many of its steps: a factor of 160,000.
FARTHEST = 12.0
# A start whose log p is within this of the best one's may well end higher.
CLOSE = 5.0
# A curve whose length is this many times the usual distance between rows is nearly a line.
LONG = 4.0


class Guess(NamedTuple):
    """A kernel and σ². ``log_p`` is log p(y), plus the prior's log p(θ) if there is one."""

    log_p: float
    kernel: Any
    noise_var: float
    prior: Prior | None


def likeliest(kernel: Kernel, X: np.ndarray, y: np.ndarray, noise_var: float | None) -> Guess:
    """The lecture's recipe: the kernel of this form, and σ² if it is None, that maximise p(y).

    The climb starts from the user's kernel. If one that is sized to the data starts higher, as it
    does when the units are far from 1, there is a second climb, and the better result wins.
    """
    spread = X.std(axis=0)
    crowding = np.divide(crowded_spread(X), spread, out=np.ones(len(spread)), where=spread > 0)
    ladder = reaches(2, min(0.02, crowding.min() * len(X) ** (-1 / X.shape[1])))
    sized = [kernel.sized_to(X, np.sqrt(spread_of(y)), reach) for reach in ladder]
    given, best = (_best_start(kernels, X, y, noise_var) for kernels in ([kernel], sized))
    starts = [given] if given.log_p >= best.log_p else [given, best]
    return _highest([_climb(start, X, y, fit_noise=noise_var is None) for start in starts])


def most_probable(
    X: np.ndarray, y: np.ndarray, noise_var: float | None, varies: np.ndarray
) -> Guess:
    """The default: the squared exponential, and σ² if it is None, that maximise p(y | θ) p(θ).

    A climb finds only the nearest peak. So the starts run from a near-line down to the distance
    between neighbours. A quick wave along one column can still pass for noise, so then the column
    that best explains the residuals is tried with short lengths, for as long as that helps.
    """
    N, D, y_var = len(X), max(varies.sum(), 1), spread_of(y)
    ignored = 1e6 * np.maximum(np.abs(X[0]), 1)  # The length of a constant column.

    def start(scales: np.ndarray, ells: Any, height: float = 1) -> Guess:
        prior = Prior(np.where(varies, scales, 1), varies, y_var)
        sigma_f = height * np.sqrt(y_var)
        kernels = [SquaredExponential(np.where(varies, ell, ignored), sigma_f) for ell in ells]
        return _best_start(kernels, X, y, noise_var, prior)

    def climbed(starts: list[Guess], rival: Guess) -> Guess:
        hopeful = [each for each in starts if each.log_p >= rival.log_p - CLOSE]
        return _highest([rival, *(_climb(each, X, y, noise_var is None) for each in hopeful)])

    def shortened(ell: np.ndarray, values: np.ndarray) -> list[np.ndarray]:
        """Copies of ``ell`` with ever shorter lengths for the column that best explains these."""
        d = telling_column(X, values, varies)
        lengths = crowded[d] * reaches(1, 3 / N)
        return [
            np.where(np.arange(len(ell)) == d, each, ell) for each in lengths[lengths < ell[d] / 2]
        ]

    spread, crowded = X.std(axis=0), crowded_spread(X)
    ladder = np.sqrt(D) * reaches(1, N ** (-1 / D))[:, None]
    long = LONG * np.sqrt(D) * spread
    starts = [start(spread, [long], LONG), start(spread, ladder * spread)]
    if (crowded < spread)[varies].any():
        starts.append(start(crowded, ladder * crowded))
    if D > 1:
        starts.append(start(crowded, shortened(long, y)))
    best = climbed(starts, _highest(starts))
    for _ in range(D - 1):
        ells = shortened(np.minimum(best.kernel.ell, long), _residuals(best, X, y))
        if not ells:
            break
        previous, best = best, climbed([start(crowded, ells)], best)
        if best.log_p < previous.log_p + 1:
            break
    return best


def _residuals(guess: Guess, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """y less the fitted curve, which is σ²B⁻¹y."""
    return guess.noise_var * observe(guess.kernel, X, y, guess.noise_var).alpha


def _best_start(
    kernels: list[Any],
    X: np.ndarray,
    y: np.ndarray,
    noise_var: float | None,
    prior: Prior | None = None,
) -> Guess:
    """The best of these kernels, each tried with much noise and with little unless σ² is given."""
    if noise_var is None:
        noises = [spread_of(y) * share for share in (0.3, 1e-2, 1e-4)]
    else:
        noises = [noise_var or LEAST_NOISE * spread_of(y)]
    guesses = []
    for kernel in kernels:
        K, previous = InStrips(kernel).with_gradient(X, X)[0], -np.inf
        for noise in noises:
            L = cholesky_factor.unchecked(K + noise * np.eye(len(X)))
            log_p = log_evidence.unchecked(L, y)
            if prior:
                log_p += prior.log_density(np.append(kernel.theta, np.log(noise)))[0]
            guesses.append(Guess(log_p, kernel, noise, prior))
            if log_p < previous:  # Still less noise would be worse again.
                break
            previous = log_p
    return _highest(guesses)


def _climb(start: Guess, X: np.ndarray, y: np.ndarray, fit_noise: bool) -> Guess:
    """L-BFGS from this start, in steps of like effect."""
    _, kernel, noise_var, prior = best = start
    origin, steps = np.append(kernel.theta, np.log(noise_var)), np.append(kernel.step_sizes(X), 1.0)
    least_noise = np.log(LEAST_NOISE * spread_of(y) / noise_var)
    bounds = [(-FARTHEST, FARTHEST)] * (len(origin) - 1)
    bounds += [(least_noise, FARTHEST) if fit_noise else (0.0, 0.0)]
    # Measured from a guess of pure noise, the cost and so the stopping rule ignore y's unit.
    baseline = -len(y) * np.log(spread_of(y)) / 2

    def cost(move: np.ndarray) -> tuple[float, np.ndarray]:
        nonlocal best
        theta = origin + move * steps
        moved, noise = kernel.with_theta(theta[:-1]), noise_var * float(np.exp(move[-1]))
        blur = BLUR * moved.sigma_f**2 if prior and fit_noise else 0
        noise += blur
        log_p, gradient = log_marginal_likelihood.unchecked(InStrips(moved), X, y, noise)
        if blur:  # That share of the noise moves with σ_f², and only the rest with σ².
            gradient[-2:] += gradient[-1] * blur / noise * np.array([2, -1])
        if prior:
            log_prior, pull = prior.log_density(theta)
            log_p, gradient = log_p + log_prior, gradient + pull
        best = _highest([best, Guess(log_p, moved, noise, prior)])
        bar.update()
        return (baseline - log_p) / len(y), -gradient * steps / len(y)

    # The default's band allows for doubt about θ, so the last digits of the peak do not matter.
    slope = 0.01 / len(y) if prior else 1e-7
    with progress_bar(description="Fitting the kernel") as bar:
        options = {"maxcor": 30, "maxfun": 500, "gtol": slope, "ftol": 1e-10}
        optimize.minimize(
            cost, 0 * origin, jac=True, bounds=bounds, method="L-BFGS-B", options=options
        )
    return best


def _highest(guesses: list[Guess]) -> Guess:
    return max(guesses, key=lambda guess: guess.log_p)


def spread_of(y: np.ndarray) -> float:
    """The mean square of y, or 1 if it is all zero."""
    return float(np.mean(y**2)) or 1.0
