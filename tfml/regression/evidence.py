"""A Gaussian process's marginal likelihood, its gradient, and the search for its maximum."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy import optimize

from tfml._base.blocks import blocks
from tfml._base.labels import paired_rows
from tfml._base.progress import progress_bar
from tfml._base.threads import one_blas_thread
from tfml._base.validation import as_vector, check_number
from tfml.probability.gaussian import Observation
from tfml.regression.basis import as_points
from tfml.regression.kernel_algebra import Kernel
from tfml.regression.limits import check_size

# The least noise, as a share of y's variance. With none, B is singular for smooth kernels.
LEAST_NOISE = 1e-10
# The search moves each hyper-parameter by at most this many of its steps: a factor of 160,000.
FARTHEST = 12.0


def log_marginal_likelihood(
    kernel: Kernel, X: ArrayLike, y: ArrayLike, noise_var: float
) -> tuple[float, np.ndarray]:
    """log p(y) = log N(y; 0, B) with B = k(X, X) + σ²I, and its gradient.

    ∂ log p / ∂θ = ½ Σ (ααᵀ - B⁻¹) ∂B/∂θ, where α = B⁻¹y. The gradient is with respect to
    ``kernel.theta`` and, last, log σ².
    """
    kernel, y, X = kernel._matched_to(X), paired_rows(y, X), as_points(X, "X")
    check_size(len(X), "X", "Use a sample of them.")
    y, noise_var = as_vector(y, length=len(X)), check_number("noise_var", noise_var)
    seen, gradient = observe(kernel, X, y, noise_var)
    return seen.log_density(), gradient()


def observe(
    kernel: Kernel, X: np.ndarray, y: np.ndarray, noise_var: float
) -> tuple[Observation, Callable[[], np.ndarray]]:
    """y as a value of N(0, B), and a function that computes its log density's gradient."""
    # B is symmetric, so only one triangle is filled, in strips that stay in the cache.
    N, strips = len(X), []
    B = np.zeros((N, N))
    with one_blas_thread(when=N > 50):
        for rows in blocks(N, N, at_least=32):
            strip = np.s_[rows, rows.start :]
            B[strip], gradient_of = kernel.with_gradient(X[strip[0]], X[strip[1]])
            strips.append((strip, gradient_of))
    B.flat[:: N + 1] += noise_var
    seen = Observation(0.0, B.T, y)

    def gradient() -> np.ndarray:
        alpha, inverse = seen.weights, seen.inverse().T
        by_kernel = np.zeros(len(kernel.theta))
        with one_blas_thread(when=N > 50):
            for strip, gradient_of in strips:
                W = np.outer(alpha[strip[0]], alpha[strip[1]]) - inverse[strip]
                # Each entry above the diagonal stands for two, which cancels the formula's half.
                square = W[:, : len(W)]
                square[:] = np.triu(square, 1) + np.diag(square.diagonal() / 2)
                by_kernel += gradient_of(W)
        return np.append(by_kernel, noise_var * (alpha @ alpha - inverse.trace()) / 2)

    return seen, gradient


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
        scores = [observe(start, X, y, noise)[0].log_density() for noise in noises]
        return max(scores), start, noises[np.argmax(scores)]

    sized = [scored(kernel._sized_to(X, np.sqrt(y_var), reach)) for reach in (2, 0.5, 0.1, 0.02)]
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
    start, steps = np.append(kernel.theta, np.log(noise_var)), np.append(kernel._steps(X), 1.0)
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
        seen, gradient = observe(moved, X, y, noise)
        log_p = seen.log_density()
        if log_p > best[0]:
            best = (log_p, moved, noise)
        bar.update()
        return (baseline - log_p) / len(y), -gradient() * steps / len(y)

    with progress_bar(description="Fitting the kernel") as bar:
        options = {"maxcor": 30, "maxfun": 500, "gtol": 1e-7, "ftol": 1e-10}
        optimize.minimize(
            cost, 0 * start, jac=True, bounds=bounds, method="L-BFGS-B", options=options
        )
    return best


def spread_of(y: np.ndarray) -> float:
    """The mean square of y, or 1 if it is all zero."""
    return float(np.mean(y**2)) or 1.0
