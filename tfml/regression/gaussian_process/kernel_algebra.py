"""What every kernel does: it adds, multiplies and knows its own gradient. It never changes."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from tfml._base.blocks import blocks
from tfml._base.encoding import Storable
from tfml._base.labels import aligned_points
from tfml._base.threads import one_blas_thread
from tfml._base.validation import Seed, check_integer, generator
from tfml.probability.gaussians.lecture import mvn_sample
from tfml.regression.checks import check_size, points

# Takes weights W, shaped like K, to Σ W ∂K/∂θ. No (N, N, hyper-parameters) array is ever formed.
Gradient = Callable[[np.ndarray], np.ndarray]


class Kernel(Storable, ABC):
    """k(x, x') = Cov[f(x), f(x')]. ``kernel(A, B)`` is its matrix between two sets of points.

    This is the base of ``SquaredExponential``, ``Periodic`` and ``Linear``, and of their sums and
    products.

    Examples
    --------
    >>> from tfml.regression import Linear
    >>> kernel = Linear() * Linear() + Linear()
    >>> isinstance(kernel, Kernel), kernel([2], [3])  # 6 * 6 + 6
    (True, array([[42.]]))
    """

    def __call__(self, A: ArrayLike, B: ArrayLike | None = None) -> np.ndarray:
        kernel, A, B = self.matched_to(A, B), points(A, "A"), aligned_points(B, A, "B", "A")
        B = A if B is None else points(B, "B")
        K = np.empty((len(A), len(B)))
        # No part needs a whole matrix of its own. Each block scales B again, which its rows repay.
        for rows in blocks(len(A), len(B), at_least=max(32, 4 * B.shape[1])):
            with one_blas_thread():  # The cores are for the solving that follows.
                K[rows] = kernel.with_gradient(A[rows], B)[0]
        return K

    def __add__(self, other: "Kernel") -> "Sum":
        return Sum(self, other)

    def __mul__(self, other: "Kernel") -> "Product":
        return Product(self, other)

    __radd__, __rmul__ = __add__, __mul__  # Only so that 4 * kernel gets the same advice.

    def sample(self, X: ArrayLike, n: int = 1, random_state: Seed = None) -> np.ndarray:
        """Draw functions from the prior: f(X) ~ N(0, k(X, X)).

        Parameters
        ----------
        X : array or frame of shape (P, D)
            Where to evaluate them.
        n : int
            How many to draw.
        random_state : int, Generator or None
            The same number gives the same functions.

        Returns
        -------
        f : array of shape (n, P)
            The values of one function in each row.
        """
        check_size(len(points(X, "X")), "X", "Sample at fewer points.")
        K = self(X)
        return mvn_sample.unchecked(
            np.zeros(len(K)), K, check_integer("n", n), generator(random_state)
        )

    @abstractmethod
    def diagonal(self, X: np.ndarray) -> np.ndarray:
        """k(x, x), without the rest of the matrix.

        Parameters
        ----------
        X : array of shape (N, D)
            The points.

        Returns
        -------
        variances : array of shape (N,)
            One for each point.
        """

    @abstractmethod
    def with_gradient(self, A: np.ndarray, B: np.ndarray) -> tuple[np.ndarray, Gradient]:
        """The matrix K, and a way to its derivatives.

        Parameters
        ----------
        A, B : arrays of shapes (N, D) and (P, D)
            Two sets of points.

        Returns
        -------
        K : array of shape (N, P)
            k between each row of A and each row of B.
        gradient_of : function
            It takes weights W, shaped like K, to Σ W ∂K/∂θ for each of ``theta``.
        """

    @property
    @abstractmethod
    def theta(self) -> np.ndarray:
        """The logarithms of the hyper-parameters that are not fixed (but ``c`` as it is)."""

    @abstractmethod
    def with_theta(self, theta: np.ndarray) -> "Kernel":
        """A copy with other values of the free hyper-parameters.

        Parameters
        ----------
        theta : array
            The new values, laid out as ``theta`` is.

        Returns
        -------
        kernel : Kernel
            This one is left as it is.
        """

    def matched_to(self, *inputs: ArrayLike | None) -> "Kernel":
        """The same kernel, with any hyper-parameters that came as a Series in a frame's order.

        Parameters
        ----------
        *inputs : arrays or frames
            The first frame among them gives the order of the columns.

        Returns
        -------
        kernel : Kernel
            This one is left as it is.
        """
        return self

    @abstractmethod
    def step_sizes(self, X: np.ndarray) -> np.ndarray:
        """For each θ, the size of a change that matters. Fitting moves in these units.

        Parameters
        ----------
        X : array of shape (N, D)
            The points.

        Returns
        -------
        steps : array
            One for each of ``theta``.
        """

    @abstractmethod
    def sized_to(self, X: np.ndarray, height: float, reach: float) -> "Kernel":
        """A copy on the scale of the data, from which fitting can start.

        Parameters
        ----------
        X : array of shape (N, D)
            The points.
        height : float
            How high its functions are.
        reach : float
            The distance over which they vary, as a multiple of X's spread.

        Returns
        -------
        kernel : Kernel
            This one is left as it is.
        """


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

    def matched_to(self, *inputs: ArrayLike | None) -> Self:
        return type(self)(self.left.matched_to(*inputs), self.right.matched_to(*inputs))

    def step_sizes(self, X: np.ndarray) -> np.ndarray:
        return np.concatenate([self.left.step_sizes(X), self.right.step_sizes(X)])


class Sum(_Pair):
    """``left + right``: the sum of two independent functions.

    Parameters
    ----------
    left, right : Kernel
        The two parts, which are kept under these names.

    Examples
    --------
    >>> from tfml.regression import Linear
    >>> Sum(Linear(), Linear())([2], [3])  # 6 + 6
    array([[12.]])
    """

    def __repr__(self) -> str:
        return f"{self.left} + {self.right}"

    def diagonal(self, X: np.ndarray) -> np.ndarray:
        return self.left.diagonal(X) + self.right.diagonal(X)

    def with_gradient(self, A: np.ndarray, B: np.ndarray) -> tuple[np.ndarray, Gradient]:
        (K1, first), (K2, second) = self.left.with_gradient(A, B), self.right.with_gradient(A, B)
        return K1 + K2, lambda W: np.concatenate([first(W), second(W)])

    def sized_to(self, X: np.ndarray, height: float, reach: float) -> "Sum":
        # Two terms that started alike would stay alike, so the later one takes the finer detail.
        finer = self.right.sized_to(X, height / 3, reach / 10)
        return self.left.sized_to(X, height, reach) + finer


class Product(_Pair):
    """``left * right``: two points are similar only if both kernels say so.

    Parameters
    ----------
    left, right : Kernel
        The two parts, which are kept under these names.

    Examples
    --------
    >>> from tfml.regression import Linear
    >>> Product(Linear(), Linear())([2], [3])  # 6 * 6
    array([[36.]])
    """

    def __repr__(self) -> str:
        return " * ".join(
            f"({k})" if isinstance(k, Sum) else f"{k}" for k in (self.left, self.right)
        )

    def diagonal(self, X: np.ndarray) -> np.ndarray:
        return self.left.diagonal(X) * self.right.diagonal(X)

    def with_gradient(self, A: np.ndarray, B: np.ndarray) -> tuple[np.ndarray, Gradient]:
        (K1, first), (K2, second) = self.left.with_gradient(A, B), self.right.with_gradient(A, B)
        return K1 * K2, lambda W: np.concatenate([first(W * K2), second(W * K1)])

    def sized_to(self, X: np.ndarray, height: float, reach: float) -> "Product":
        left = self.left.sized_to(X, height, reach)
        size = np.sqrt(left.diagonal(X).mean()) or 1.0
        return left * self.right.sized_to(X, height / size, reach)
