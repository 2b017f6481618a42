"""The search for the kernel and the noise under which y is most likely."""

import numpy as np
from scipy import optimize

from tfml._base.progress import progress_bar
from tfml.probability.gaussians.lecture import cholesky_factor
from tfml.regression.gaussian_process._fast import InStrips
from tfml.regression.gaussian_process.kernel_algebra import Kernel
from tfml.regression.gaussian_process.lecture import log_evidence, log_marginal_likelihood

# The least noise, as a share of y's variance. With none, B is singular for smooth kernels.
LEAST_NOISE = 1e-10
# The search moves each hyper-parameter by at most this many of its steps: a factor of 160,000.
FARTHEST = 12.0


def best_hyperparameters(
    kernel: Kernel, X: np.ndarray, y: np.ndarray, noise_var: float | None, trust_kernel: bool
) -> tuple[Kernel, float]:
    """The kernel, and the noise if it is None, that make y most likely.

    The climb starts from the user's kernel. If one that is sized to the data starts higher, as it
    does when the units are far from 1, there is a second climb, and the better result wins.
    """
    y_var = spread_of(y)
    if noise_var is None:
        noises = [y_var * share for share in (0.2, 1e-2, 1e-4)]
    else:
        noises = [noise_var or LEAST_NOISE * y_var]

    def scored(start: Kernel) -> tuple[float, Kernel, float]:
        K = start(X)
        scores = [
            log_evidence.unchecked(cholesky_factor.unchecked(K + noise * np.eye(len(X))), y)
            for noise in noises
        ]
        return max(scores), start, noises[np.argmax(scores)]

    sized = [scored(kernel.sized_to(X, np.sqrt(y_var), reach)) for reach in (2, 0.5, 0.1, 0.02)]
    starts = [max(sized, key=lambda start: start[0])]
    if trust_kernel:
        given = scored(kernel)
        starts = [given] if given[0] >= starts[0][0] else [given, *starts]
    ends = [_climb(start, X, y, noise, fit_noise=noise_var is None) for _, start, noise in starts]
    return max(ends, key=lambda end: end[0])[1:]


def _climb(
    kernel: Kernel, X: np.ndarray, y: np.ndarray, noise_var: float, fit_noise: bool
) -> tuple[float, Kernel, float]:
    """L-BFGS from this start, in steps of like effect. Returns log p(y), the kernel and σ²."""
    start, steps = np.append(kernel.theta, np.log(noise_var)), np.append(kernel.step_sizes(X), 1.0)
    least_noise = np.log(LEAST_NOISE * spread_of(y) / noise_var)
    bounds = [(-FARTHEST, FARTHEST)] * (len(start) - 1)
    bounds += [(least_noise, FARTHEST) if fit_noise else (0.0, 0.0)]
    best = (-np.inf, kernel, noise_var)
    # Measured from a guess of pure noise, the cost and so the stopping rule ignore y's unit.
    baseline = -len(y) * np.log(spread_of(y)) / 2

    def cost(move: np.ndarray) -> tuple[float, np.ndarray]:
        nonlocal best
        theta = start + move * steps
        moved, noise = kernel.with_theta(theta[:-1]), noise_var * float(np.exp(move[-1]))
        log_p, gradient = log_marginal_likelihood.unchecked(InStrips(moved), X, y, noise)
        if log_p > best[0]:
            best = (log_p, moved, noise)
        bar.update()
        return (baseline - log_p) / len(y), -gradient * steps / len(y)

    with progress_bar(description="Fitting the kernel") as bar:
        options = {"maxcor": 30, "maxfun": 500, "gtol": 1e-7, "ftol": 1e-10}
        optimize.minimize(
            cost, 0 * start, jac=True, bounds=bounds, method="L-BFGS-B", options=options
        )
    return best


def spread_of(y: np.ndarray) -> float:
    """The mean square of y, or 1 if it is all zero."""
    return float(np.mean(y**2)) or 1.0
