"""What every kernel does: it adds, multiplies and knows its own gradient. It never changes."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from tfml._base.encoding import Storable
from tfml._base.labels import aligned_points
from tfml._base.validation import Seed
from tfml.probability.gaussian import draws
from tfml.regression.basis import as_points
from tfml.regression.limits import check_size

# Takes weights W, shaped like K, to Σ W ∂K/∂θ. No (N, N, hyper-parameters) array is ever formed.
Gradient = Callable[[np.ndarray], np.ndarray]


class Kernel(Storable, ABC):
    """k(x, x') = Cov[f(x), f(x')]. ``kernel(A, B)`` is its matrix between two sets of points."""

    def __call__(self, A: ArrayLike, B: ArrayLike | None = None) -> np.ndarray:
        kernel, A, B = self._matched_to(A, B), as_points(A, "A"), aligned_points(B, A, "B", "A")
        return kernel.with_gradient(A, A if B is None else as_points(B, "B"))[0]

    def __add__(self, other: "Kernel") -> "Sum":
        return Sum(self, other)

    def __mul__(self, other: "Kernel") -> "Product":
        return Product(self, other)

    __radd__, __rmul__ = __add__, __mul__  # Only so that 4 * kernel gets the same advice.

    def sample(self, X: ArrayLike, n: int = 1, random_state: Seed = None) -> np.ndarray:
        """n functions drawn from the prior, as an (n, len(X)) array of their values at X."""
        check_size(len(as_points(X, "X")), "X", "Sample at fewer points.")
        return draws(0.0, self(X), n, random_state)

    @abstractmethod
    def diagonal(self, X: np.ndarray) -> np.ndarray:
        """k(x, x) for each row."""

    @abstractmethod
    def with_gradient(self, A: np.ndarray, B: np.ndarray) -> tuple[np.ndarray, Gradient]:
        """K, and the function that takes weights W to Σ W ∂K/∂θ."""

    @property
    @abstractmethod
    def theta(self) -> np.ndarray:
        """The logarithms of the hyper-parameters that are not fixed (but ``c`` as it is)."""

    @abstractmethod
    def with_theta(self, theta: np.ndarray) -> "Kernel":
        """A copy with other values of the free hyper-parameters."""

    def _matched_to(self, *inputs: ArrayLike | None) -> "Kernel":
        """The same, with hyper-parameters that came as a Series in the order of these columns."""
        return self

    @abstractmethod
    def _steps(self, X: np.ndarray) -> np.ndarray:
        """For each θ, the size of a change that matters on these inputs."""

    @abstractmethod
    def _sized_to(self, X: np.ndarray, height: float, reach: float) -> "Kernel":
        """A copy whose functions are ``height`` high and vary over ``reach`` times X's spread."""


@dataclass(frozen=True, repr=False)
class _Pair(Kernel):
    left: Kernel
    right: Kernel

    def __post_init__(self) -> None:
        for part in self.left, self.right:
            if not isinstance(part, Kernel):
                raise TypeError(
                    f"A kernel combines only with a kernel, not {part!r}. To scale one, set its "
                    "sigma_f; for noise, set the model's noise_var."
                )

    @property
    def theta(self) -> np.ndarray:
        return np.concatenate([self.left.theta, self.right.theta])

    def with_theta(self, theta: np.ndarray) -> Self:
        left, right = np.split(theta, [len(self.left.theta)])
        return type(self)(self.left.with_theta(left), self.right.with_theta(right))

    def _matched_to(self, *inputs: ArrayLike | None) -> Self:
        return type(self)(self.left._matched_to(*inputs), self.right._matched_to(*inputs))

    def _steps(self, X: np.ndarray) -> np.ndarray:
        return np.concatenate([self.left._steps(X), self.right._steps(X)])


class Sum(_Pair):
    """``left + right``: the sum of two independent functions."""

    def __repr__(self) -> str:
        return f"{self.left} + {self.right}"

    def diagonal(self, X: np.ndarray) -> np.ndarray:
        return self.left.diagonal(X) + self.right.diagonal(X)

    def with_gradient(self, A: np.ndarray, B: np.ndarray) -> tuple[np.ndarray, Gradient]:
        (K1, first), (K2, second) = self.left.with_gradient(A, B), self.right.with_gradient(A, B)
        return K1 + K2, lambda W: np.concatenate([first(W), second(W)])

    def _sized_to(self, X: np.ndarray, height: float, reach: float) -> "Sum":
        # Two terms that started alike would stay alike, so the later one takes the finer detail.
        return self.left._sized_to(X, height, reach) + self.right._sized_to(
            X, height / 3, reach / 10
        )


class Product(_Pair):
    """``left * right``: two points are similar only if both kernels say so."""

    def __repr__(self) -> str:
        return " * ".join(
            f"({k})" if isinstance(k, Sum) else f"{k}" for k in (self.left, self.right)
        )

    def diagonal(self, X: np.ndarray) -> np.ndarray:
        return self.left.diagonal(X) * self.right.diagonal(X)

    def with_gradient(self, A: np.ndarray, B: np.ndarray) -> tuple[np.ndarray, Gradient]:
        (K1, first), (K2, second) = self.left.with_gradient(A, B), self.right.with_gradient(A, B)
        return K1 * K2, lambda W: np.concatenate([first(W * K2), second(W * K1)])

    def _sized_to(self, X: np.ndarray, height: float, reach: float) -> "Product":
        left = self.left._sized_to(X, height, reach)
        size = np.sqrt(left.diagonal(X).mean()) or 1.0
        return left * self.right._sized_to(X, height / size, reach)
