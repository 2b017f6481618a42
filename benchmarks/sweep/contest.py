"""How a module in benchmarks/cases declares what to time.

    @cases(usual=50_000, widths=(4, 64))
    def pca(shape: Shape) -> Iterator[Contest]:
        X, ours, theirs = shape.table(), PCA(2), decomposition.PCA(2)
        yield Contest("pca.PCA.fit", lambda: ours.fit(X), {"scikit-learn": lambda: theirs.fit(X)},
                      same=lambda model: model.explained_variance_ratio_)
        yield Contest("pca.PCA.transform", ...)

The generator runs once for each shape and each library, in a forked process that makes only that
library's calls, in order. So a later call may rely on its own library's earlier ones, but the code
between the yields may not, and should be cheap. At its top, a module imports all that its calls
need (lazy names too), and computes nothing: a process with live threads cannot be forked.
"""

import tempfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

Call = Callable[[], Any]


@dataclass(frozen=True)
class Shape:
    """One input of the grid. What a row and the width mean is up to the case."""

    rows: int
    width: int
    dtype: str
    seed: int

    @cached_property
    def rng(self) -> np.random.Generator:
        return np.random.default_rng([self.seed, self.rows, self.width])

    def table(self, clusters: int = 8) -> np.ndarray:
        """Rows in clusters of unequal size that touch, with columns of unequal spread."""
        rng = self.rng
        centres = rng.normal(scale=6 / self.width**0.5, size=(clusters, self.width))
        members = rng.choice(clusters, self.rows, p=rng.dirichlet(np.full(clusters, 5)))
        X = centres[members] + rng.normal(size=(self.rows, self.width))
        return (X * rng.uniform(0.5, 1.5, self.width)).astype(self.dtype)

    @cached_property
    def _folder(self) -> tempfile.TemporaryDirectory:
        return tempfile.TemporaryDirectory()

    def path(self, name: str = "model") -> Path:
        """A place for a file, which is removed afterwards."""
        return Path(self._folder.name, name)


@dataclass(frozen=True)
class Score:
    """The quality of a result, where libraries may rightly differ. It is not timed."""

    name: str
    of: Callable[[Any], float]
    higher_is_better: bool = False


@dataclass(frozen=True)
class Contest:
    """One public call, and the calls of other libraries that do the same job.

    ``name`` is the public name less "tfml.", and may end with a variant in brackets, as in
    "cluster.linkage (Ward)". Each call is repeated. With peers, either ``score`` rates each result,
    or ``same`` turns it into numbers on which all must agree (None: nothing to compare).
    ``cause`` is the profiled reason for any loss.
    """

    name: str
    ours: Call
    peers: Mapping[str, Call] = field(default_factory=dict)
    same: Callable[[Any], Any] | None = np.asarray
    score: Score | None = None
    cause: str = ""


@dataclass(frozen=True)
class Cases:
    contests: Callable[[Shape], Iterator[Contest]]
    sizes: dict[str, int]
    widths: tuple[int, ...]
    dtypes: tuple[str, ...]
    unit: str

    def shapes(self, size: str, seed: int) -> list[Shape]:
        return [Shape(self.sizes[size], w, d, seed) for w in self.widths for d in self.dtypes]


def cases(
    usual: int | None = None,
    widths: tuple[int, ...] = (1,),
    dtypes: tuple[str, ...] = ("float64", "float32"),
    *,
    small: int = 200,
    unit: str = "rows",
) -> Callable[[Callable[[Shape], Iterator[Contest]]], Cases]:
    """Time a generator's contests at ``small``, ``usual`` and ten times ``usual`` rows.

    ``widths`` is a narrow and a wide one. Leave out ``usual`` for calls whose input has no size,
    and pass ``dtypes=("float64",)`` where it holds no floats.
    """
    if usual is None:
        return lambda contests: Cases(contests, {"usual": 0}, (1,), dtypes[:1], unit)
    sizes = {"small": small, "usual": usual, "large": 10 * usual}
    return lambda contests: Cases(contests, sizes, widths, dtypes, unit)


def saving(name: str, shape: Shape, ours: Any, theirs: Any = None) -> Iterator[Contest]:
    """Contests for ``NAME.save`` and ``tfml.load``, beside joblib on a scikit-learn model."""
    import joblib

    from tfml import load

    path, model = shape.path(), name.rpartition(".")[2]
    dump = {} if theirs is None else {"scikit-learn": lambda: joblib.dump(theirs, path)}
    read = {} if theirs is None else {"scikit-learn": lambda: joblib.load(path)}
    yield Contest(f"{name}.save", lambda: ours.save(path), dump, same=None, cause=SAVING)
    yield Contest(f"load ({model})", lambda: load(path), read, same=None, cause=LOADING)


SAVING = "The file is flushed to the disk before it replaces the old one; joblib flushes nothing."
LOADING = "Each array is a checksummed zip entry with a parsed header; joblib runs a pickle."
