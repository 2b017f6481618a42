"""The multivariate Gaussian as an object, whose variables may have names."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from tfml._base.frames import as_pandas_or_array
from tfml._base.labels import aligned_covariance
from tfml._base.saving import Saveable
from tfml._base.threads import one_blas_thread
from tfml._base.validation import Seed, as_matrix, as_vector, column_names, listed
from tfml.probability.gaussians.checks import as_covariance, check_has_density, rows_and_their_mean
from tfml.probability.gaussians.lecture import (
    condition_gaussian,
    covariance,
    covariance_root,
    mvn_logpdf,
    mvn_sample,
)


class MultivariateNormal(Saveable):
    """N(mu, Sigma). A variable is chosen by its position or, if there are ``names``, its name.

    Parameters
    ----------
    mu : array of shape (D,)
        The mean.
    Sigma : array of shape (D, D)
        The covariance, which may be singular.
    names : list of str, optional
        By default, the labels of a pandas ``mu`` or ``Sigma``.

    Examples
    --------
    >>> pair = MultivariateNormal([1, 2], [[5, 2], [2, 4]], names=["x", "y"])
    >>> pair.condition({"y": 6})
    MultivariateNormal(mu=[3.], Sigma=[[4.]], names=['x'])
    """

    def __init__(self, mu: ArrayLike, Sigma: ArrayLike, names: Sequence[str] | None = None) -> None:
        Sigma = aligned_covariance(Sigma, mu, "Sigma", "mu")
        labels = _labels_of(mu, Sigma)
        self.mu = as_vector(mu, "mu").copy()
        self.Sigma = as_covariance(Sigma, "Sigma", len(self.mu)).copy()
        self.names = labels if names is None else [str(name) for name in names]
        if self.names is not None and not len(self.names) == len(set(self.names)) == len(self.mu):
            raise ValueError(f"{len(self.mu)} different names are needed; got {self.names}.")
        if labels and self.names and set(labels) == set(self.names):
            order = [labels.index(name) for name in self.names]
            self.mu, self.Sigma = self.mu[order], self.Sigma[np.ix_(order, order)]

    def __repr__(self) -> str:
        names = f", names={self.names}" if self.names else ""
        mu, Sigma = (
            " ".join(np.array2string(a, separator=", ").split()) for a in (self.mu, self.Sigma)
        )
        return f"MultivariateNormal(mu={mu}, Sigma={Sigma}{names})"

    @classmethod
    def fit(cls, X: ArrayLike) -> Self:
        """The maximum-likelihood Gaussian for the rows of X.

        Parameters
        ----------
        X : array of shape (N, D)
            One example in each row. A frame's columns give the names.

        Returns
        -------
        gaussian : MultivariateNormal
        """
        given = rows_and_their_mean(X, None)
        return cls(given["mu"], covariance.unchecked(**given), column_names(X))

    def logpdf(self, X: Any) -> Any:
        """The log of the density.

        Parameters
        ----------
        X : array of shape (N, D) or (D,)
            One point in each row, or a single point.

        Returns
        -------
        log_p : array of shape (N,), or float
        """
        X = as_pandas_or_array(X)
        one_point = np.ndim(X) == 1
        if one_point:
            X = X.to_frame().T if hasattr(X, "to_frame") else [X]
        if self.names and (labels := column_names(X)):
            if missing := [name for name in self.names if name not in labels]:
                raise ValueError(f"X lacks {listed(missing)}. To leave some out, use marginal.")
            X = X[[X.columns[j] for j in np.argsort(self._positions(labels))]]
        X = as_matrix(X, keep_float32=True)
        if X.shape[1] != len(self.mu):
            raise ValueError(f"Each point needs {len(self.mu)} values, but has {X.shape[1]}.")
        check_has_density(self.Sigma, self.names)
        log_p = mvn_logpdf.unchecked(X, self.mu, self.Sigma)
        return float(log_p[0]) if one_point else log_p

    def pdf(self, X: Any) -> Any:
        """The density.

        Parameters
        ----------
        X : array of shape (N, D) or (D,)
            One point in each row, or a single point.

        Returns
        -------
        p : array of shape (N,), or float
        """
        return np.exp(self.logpdf(X))

    def sample(self, n: int, random_state: Seed = None) -> np.ndarray:
        """Draw independent points.

        Parameters
        ----------
        n : int
            How many to draw.
        random_state : int, Generator or None
            The same number gives the same points.

        Returns
        -------
        X : array of shape (n, D)
        """
        return mvn_sample(self.mu, self.Sigma, n, random_state)

    def marginal(self, variables: Any) -> Self:
        """The distribution of these variables alone: their part of mu and their block of Sigma.

        Parameters
        ----------
        variables : a name or a position, or a list of them
            Those to keep, in the order wanted.

        Returns
        -------
        marginal : MultivariateNormal
        """
        kept = self._positions([variables] if np.isscalar(variables) else variables)
        return self._part(kept, self.mu[kept], self.Sigma[np.ix_(kept, kept)])

    def condition(self, observed: Mapping[Any, float]) -> Self:
        """The distribution of the other variables, once some have been observed.

        Parameters
        ----------
        observed : dict or Series
            ``{variable: value}``, for at least one variable but not all.

        Returns
        -------
        conditional : MultivariateNormal
        """
        observed = dict(observed)
        y = self._positions(list(observed))
        x = sorted(set(range(len(self.mu))) - set(y))
        if not x or not y:
            raise ValueError("Observe at least one variable, and leave at least one unobserved.")
        A, B, C = (self.Sigma[np.ix_(rows, columns)] for rows, columns in [(x, x), (y, y), (x, y)])
        values = [as_vector([v], f"The value of {name!r}")[0] for name, v in observed.items()]
        # Small steps alternate between SciPy's threads and NumPy's, which get in each other's way.
        with one_blas_thread(when=len(self.mu) < 600):
            mu, Sigma = condition_gaussian.unchecked(self.mu[x], self.mu[y], A, B, C, values)
            # Rounding can leave a singular Sigma slightly indefinite.
            root = covariance_root.unchecked(Sigma)
            return self._part(x, mu, root @ root.T)

    def _part(self, kept: list[int], mu: np.ndarray, Sigma: np.ndarray) -> Self:
        return type(self)(mu, Sigma, [self.names[d] for d in kept] if self.names else None)

    def _positions(self, variables: Sequence[Any]) -> list[int]:
        known: dict[Any, int] = {d: d for d in range(len(self.mu))}
        known |= {name: d for d, name in enumerate(self.names or [])}
        if unknown := [variable for variable in variables if variable not in known]:
            choices = listed(self.names or range(len(self.mu)), most=20)
            raise ValueError(f"There is no variable {listed(unknown)}. Choose from {choices}.")
        for variable in variables:
            if known.get(str(variable), known[variable]) != known[variable]:
                raise ValueError(
                    f"{variable} is the position of one variable and the name of another. Give "
                    f"the name as text, such as '{variable}'."
                )
        positions = [known[variable] for variable in variables]
        if len(set(positions)) < len(positions):
            raise ValueError(f"A variable is given twice in {listed(list(variables), most=20)}.")
        return positions


def _labels_of(mu: Any, Sigma: Any) -> list[str] | None:
    if hasattr(mu, "axes"):
        return [str(label) for label in mu.index]
    columns = column_names(Sigma)
    return None if columns == [str(d) for d in range(len(columns or []))] else columns
