"""The rows of an X that may not fit in memory: summarise each piece, and merge the summaries.

A NumPy array, memory-mapped or not, is read here a piece at a time. dask_chunks.py turns the same
calls into a graph, which Dask runs on its current scheduler.
"""

import copy
import functools
from collections.abc import Callable, Iterator
from typing import Any, Self, TypeVar

import numpy as np

from tfml._base.validation import as_matrix

Summary = TypeVar("Summary")
Reader = Callable[..., np.ndarray]  # It takes the arguments of as_matrix.

SMALL = 2**23  # A fit may read this many numbers (64 MB) whole, wherever they are kept.
PIECE = 2**18  # Numbers that are converted, checked and worked on at once.


class Chunks:
    """X (m, n), which reaches a function in order, as finite float64 pieces that are not empty.

    ``start`` is the number of X's first row, if it is part of a larger whole. ``read`` turns rows
    into a piece: a model that takes gaps or text gives its own.
    """

    skipped = np.empty(0, dtype=np.intp)

    def __init__(
        self,
        X: Any,
        name: str = "X",
        min_rows: int = 1,
        start: int | None = None,
        read: Reader = as_matrix,
    ) -> None:
        long = isinstance(X, np.ndarray) and X.ndim == 2 and X.size > PIECE and len(X) >= min_rows
        self.checked = not long
        self.X: Any = X if long else read(X, name, min_rows=min_rows, first_row=start)
        self.name, self.start, self.read = name, start or 0, read

    @property
    def shape(self) -> tuple[int, int]:
        return self.X.shape[0] - len(self.skipped), self.X.shape[1]

    @property
    def too_large(self) -> bool:
        """Whether X is kept outside memory, and should stay there."""
        return isinstance(self.X, np.memmap) and self.X.size > SMALL

    def whole(self, **options: Any) -> np.ndarray:
        """All of X. The options are for ``read``, if X is still unread."""
        return self.X if self.checked else self.read(self.X, self.name, **options)

    def without(self, rows: np.ndarray) -> Self:
        """The same but for these rows (in rising order), to ``reduce`` or to ``sample``."""
        rest = copy.copy(self)
        rest.skipped = rows
        return rest

    def reduce(
        self, work: Callable[[np.ndarray], Summary], merge: Callable[[Summary, Summary], Summary]
    ) -> Summary:
        """``work(piece)`` for every piece, merged in order. One pass over X."""
        return functools.reduce(merge, map(work, self.pieces()))

    def map(
        self, work: Callable[[np.ndarray], np.ndarray], width: int | None = None, dtype: Any = float
    ) -> Any:
        """``work(piece)`` for every piece, end to end: (m,), or (m, width)."""
        if self.checked and self.X.size <= PIECE:
            return work(self.X).astype(dtype, copy=False)
        answers, done = np.empty((len(self.X), width) if width else len(self.X), dtype), 0
        for piece in self.pieces():
            answers[done : done + len(piece)] = work(piece)
            done += len(piece)
        return answers

    def sample(self, size: int, rng: np.random.Generator) -> np.ndarray:
        """That many random rows, or all, in order. How X is stored and cut makes no difference."""
        return self.take(self.random_rows(size, rng))

    def random_rows(self, size: int, rng: np.random.Generator) -> np.ndarray:
        """The numbers of the rows that ``sample`` takes."""
        m = self.shape[0]
        rows = np.sort(rng.choice(m, size, replace=False)) if size < m else np.arange(m)
        rows += (self.skipped - np.arange(len(self.skipped))).searchsorted(rows, side="right")
        return rows

    def take(self, rows: np.ndarray) -> np.ndarray:
        """These rows, whose numbers are in rising order."""
        try:
            found = self.X[rows - self.start]
            return found if self.checked else self.read(found, self.name)
        except (TypeError, ValueError):
            self.reduce(len, max)  # The piece that is at fault can name the true row.
            raise

    def pieces(self) -> Iterator[np.ndarray]:
        m, n = self.X.shape
        # Wide pieces get more rows, to be worth what each piece costs per column.
        size = max(PIECE // (n + 4), min(PIECE // 128, 32 * PIECE // n), 1)
        for row in range(0, m, size):
            piece, first = self.X[row : row + size], self.start + row
            if not self.checked:
                piece = self.read(piece, self.name, first_row=first)
            if len(skipped := between(self.skipped, first, first + len(piece))):
                piece = np.delete(piece, skipped - first, axis=0)
            if len(piece):
                yield piece


def between(rows: np.ndarray, start: int, stop: int) -> np.ndarray:
    return rows[rows.searchsorted(start) : rows.searchsorted(stop)]
