"""The slides' three kernels as objects, with their hyper-parameters and gradients."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from tfml._base.validation import check_option
from tfml.regression.gaussian_process._fast import on_circle, periodic_on_circles, se_by_products
from tfml.regression.gaussian_process.checks import by_name, per_column
from tfml.regression.gaussian_process.kernel_algebra import Gradient, Kernel
from tfml.regression.gaussian_process.lecture import linear_kernel


class _Basic(Kernel):
    """One of the slides' kernels. ``fixed`` names hyper-parameters that fitting leaves alone."""

    names: ClassVar[tuple[str, ...]]
    sigma_f: float
    fixed: Any

    def __post_init__(self) -> None:
        fixed = (self.fixed,) if isinstance(self.fixed, str) else tuple(self.fixed)
        for name in fixed:
            check_option("Each name in fixed", name, self.names)
        vars(self)["fixed"] = fixed
        for name in self.names:
            given = getattr(self, name)
            size = 1 if name == "sigma_f" else np.size(given)
            values = per_column(name, given, size).tolist()
            vars(self)[name] = values[0] if size == 1 else tuple(values)
            if hasattr(given, "axes") and size > 1:
                vars(self).setdefault("_named", {})[name] = given.copy()

    def matched_to(self: Any, *inputs: Any) -> Any:
        named = vars(self).get("_named", {})
        ordered = {name: by_name(name, values, *inputs) for name, values in named.items()}
        return replace(self, **ordered) if ordered else self

    def __repr__(self) -> str:
        def shown(value: Any) -> str:
            return f"[{', '.join(map(shown, value))}]" if np.ndim(value) else f"{value:.4g}"

        parts = [f"{name}={shown(getattr(self, name))}" for name in self.names]
        parts += [f"fixed={list(self.fixed)}"] * bool(self.fixed)
        return f"{type(self).__name__}({', '.join(parts)})"

    def diagonal(self, X: np.ndarray) -> np.ndarray:
        return np.full(len(X), self.sigma_f**2)

    @property
    def theta(self) -> np.ndarray:
        return self._packed(lambda name: (np.array if name == "c" else np.log)(getattr(self, name)))

    def with_theta(self, theta: np.ndarray) -> Self:
        values = {}
        for name in self._free():
            part, theta = np.split(theta, [np.size(getattr(self, name))])
            values[name] = part if name == "c" else np.exp(part)
        return self._changed(**values)

    def step_sizes(self, X: np.ndarray) -> np.ndarray:
        def step(name: str) -> Any:
            value, width = getattr(self, name), _shared_like(getattr(self, name), _spread(X))
            if name == "period":  # Over many cycles, a tiny change shifts the last by a whole one.
                return np.minimum(1, np.divide(value, 10 * width))
            return width if name == "c" else np.ones(np.size(value))

        return self._packed(step)

    def _free(self) -> list[str]:
        return [name for name in self.names if name not in self.fixed]

    def _packed(self, values_of: Callable[[str], Any]) -> np.ndarray:
        return np.concatenate([[], *(np.ravel(values_of(name)) for name in self._free())])

    def _gradient(self, **by_column: Any) -> np.ndarray:
        """A hyper-parameter that the columns share gets the sum of their derivatives."""
        return self._packed(
            lambda name: (
                by_column[name] if np.ndim(getattr(self, name)) else np.sum(by_column[name])
            )
        )

    def _changed(self: Any, **values: Any) -> Any:
        return replace(self, **{name: values[name] for name in self._free() if name in values})


@dataclass(frozen=True, repr=False)
class SquaredExponential(_Basic):
    """Local variation: ``se_kernel``, σ_f² exp(-‖x - x'‖² / (2ℓ²)).

    Parameters
    ----------
    ell : float or array of shape (D,)
        The length ℓ. Give one for each column to fit them apart.
    sigma_f : float
        The typical height of the functions.
    fixed : str or list of str
        The hyper-parameters that fitting leaves alone.

    Examples
    --------
    >>> SquaredExponential(ell=2)([0], [0, 2]).round(2)
    array([[1.  , 0.61]])
    """

    names = ("ell", "sigma_f")
    ell: Any = 1.0
    sigma_f: float = 1.0
    _: KW_ONLY
    fixed: Any = ()

    def with_gradient(self, A: np.ndarray, B: np.ndarray) -> tuple[np.ndarray, Gradient]:
        K = se_by_products(A, B, self.ell, self.sigma_f)

        def gradient(W: np.ndarray) -> np.ndarray:
            M = W * K  # ∂K/∂log ℓ = K (x - x')² / ℓ², and ∂K/∂log σ_f = 2K.
            by_ell = weighted_gaps(M, A, B, self.ell).sum(axis=0)
            return self._gradient(ell=by_ell, sigma_f=2 * M.sum())

        return K, gradient

    def sized_to(self, X: np.ndarray, height: float, reach: float) -> Self:
        ell = reach * np.sqrt(X.shape[1]) * _shared_like(self.ell, _spread(X))
        return self._changed(ell=ell, sigma_f=height)


@dataclass(frozen=True, repr=False)
class Periodic(_Basic):
    """Repeating structure: ``periodic_kernel``, σ_f² exp(-2 Σ_d sin²(π (x_d - x'_d) / p) / ℓ²).

    Parameters
    ----------
    ell, period : floats or arrays of shape (D,)
        The length ℓ and the period p. Fitting refines a period, but does not discover one.
    sigma_f : float
        The typical height of the functions.
    fixed : str or list of str
        The hyper-parameters that fitting leaves alone.

    Examples
    --------
    >>> Periodic(ell=2, period=4)([0], [2, 4]).round(2)
    array([[0.61, 1.  ]])
    """

    names = ("ell", "period", "sigma_f")
    ell: Any = 1.0
    period: Any = 1.0
    sigma_f: float = 1.0
    _: KW_ONLY
    fixed: Any = ()

    def with_gradient(self, A: np.ndarray, B: np.ndarray) -> tuple[np.ndarray, Gradient]:
        K = periodic_on_circles(A, B, self.ell, self.period, self.sigma_f)

        def gradient(W: np.ndarray) -> np.ndarray:
            M, squared_ell = W * K, np.square(self.ell)
            a, b = (A - A[0]) / self.period, (B - A[0]) / self.period
            round_a, round_b = on_circle(a), on_circle(b)
            chords = weighted_gaps(M, round_a, round_b, 1).reshape(2 * len(A), -1).sum(axis=0)
            # ∂K/∂log p = K 2π u sin(2π u) / ℓ², where u = a - b. The sine splits into products.
            (cos_a, sin_a), (cos_b, sin_b) = np.hsplit(round_a, 2), np.hsplit(round_b, 2)
            sums = np.hsplit(M @ np.hstack([cos_b, sin_b, b * cos_b, b * sin_b]), 4)
            turns = sin_a * (a * sums[0] - sums[2]) - cos_a * (a * sums[1] - sums[3])
            by_period = 2 * np.pi * turns.sum(axis=0) / squared_ell
            return self._gradient(ell=chords / squared_ell, period=by_period, sigma_f=2 * M.sum())

        return K, gradient

    def sized_to(self, X: np.ndarray, height: float, reach: float) -> Self:
        return self._changed(sigma_f=height)


@dataclass(frozen=True, repr=False)
class Linear(_Basic):
    """Straight lines: ``linear_kernel``, σ_f² (x - c) · (x' - c).

    Parameters
    ----------
    c : float or array of shape (D,)
        The point through which every line passes.
    sigma_f : float
        The typical slope of the lines.
    fixed : str or list of str
        The hyper-parameters that fitting leaves alone.

    Examples
    --------
    >>> Linear(c=1)([3], [1, 5])
    array([[0., 8.]])
    """

    names = ("c", "sigma_f")
    c: Any = 0.0
    sigma_f: float = 1.0
    _: KW_ONLY
    fixed: Any = ()

    def diagonal(self, X: np.ndarray) -> np.ndarray:
        c = per_column("c", self.c, X.shape[1])
        return self.sigma_f**2 * ((np.asarray(X) - c) ** 2).sum(axis=1)

    def with_gradient(self, A: np.ndarray, B: np.ndarray) -> tuple[np.ndarray, Gradient]:
        K = linear_kernel(A, B, self.c, self.sigma_f)

        def gradient(W: np.ndarray) -> np.ndarray:
            by_c = -(self.sigma_f**2) * (
                W.sum(axis=1) @ (A - self.c) + W.sum(axis=0) @ (B - self.c)
            )
            return self._gradient(c=by_c, sigma_f=2 * (W * K).sum())

        return K, gradient

    def sized_to(self, X: np.ndarray, height: float, reach: float) -> Self:
        centered = self._changed(c=_shared_like(self.c, X.mean(axis=0)))
        size = np.sqrt(centered.diagonal(X).mean()) or 1.0
        return self._changed(c=centered.c, sigma_f=self.sigma_f * height / size)


def weighted_gaps(M: np.ndarray, A: np.ndarray, B: np.ndarray, ell: Any) -> np.ndarray:
    """Σ_j M_ij (A_i - B_j)² / ℓ², for each row i of A and each column."""
    a, b = (A - B[0]) / ell, (B - B[0]) / ell
    sums = M.sum(axis=1)[:, None] * a**2 - 2 * a * (M @ b) + M @ b**2
    # Multiplied out like that, the squares cancel where points lie very many lengths apart.
    for d in np.flatnonzero(np.abs(b).max(axis=0) > 100):
        gaps = (A[:, d, None] - B[:, d]) / np.broadcast_to(ell, A.shape[1])[d]
        sums[:, d] = np.einsum("ij,ij,ij->i", M, gaps, gaps)
    return sums


def _spread(X: np.ndarray) -> np.ndarray:
    return np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1.0)


def _shared_like(hyperparameter: Any, by_column: np.ndarray) -> Any:
    return by_column if np.ndim(hyperparameter) else by_column.mean()
