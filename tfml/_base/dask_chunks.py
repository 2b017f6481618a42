"""``Chunks`` for a Dask array or frame. Each task hands its block to the plain ``Chunks``."""

import functools
import math
import operator
from collections.abc import Callable
from itertools import accumulate
from typing import Any

import dask
import dask.array as da
import numpy as np

from tfml._base import chunks
from tfml._base.chunks import Chunks, Reader, Summary, between
from tfml._base.lazy import check_fits_in_memory, with_known_sizes
from tfml._base.validation import as_matrix, column_names

_FAN_IN = 4  # Summaries that one task merges.


class DaskChunks(Chunks):
    """``map`` stays lazy. All else computes, and first finds the chunks' sizes if need be."""

    def __init__(
        self, X: Any, name: str = "X", min_rows: int = 1, read: Reader = as_matrix
    ) -> None:
        self.source, self.name, self.columns = X, name, column_names(X)
        X = X.to_dask_array() if self.columns else X
        if X.ndim != 2 or X.numblocks[1] > 1 or math.isnan(X.shape[1]):
            X = with_known_sizes(X)
        if X.ndim != 2 or X.shape[0] < min_rows or not X.shape[1]:
            as_matrix(np.broadcast_to(0.0, X.shape), name, min_rows=min_rows)  # Says what is wrong.
        if X.numblocks[1] > 1:  # Work needs whole rows, in blocks no larger than before.
            limit = max(math.prod(X.chunksize), 8 * chunks.PIECE) * X.itemsize
            X = X.rechunk({0: "auto", 1: -1}, block_size_limit=limit, method="tasks")
        self.X, self.min_rows, self.read = X, min_rows, read

    @property
    def too_large(self) -> bool:
        return self._sized().size > chunks.SMALL

    def whole(self, **options: Any) -> np.ndarray:
        check_fits_in_memory(self._sized(), self.name)
        return self.read(self.source.compute(), self.name, min_rows=self.min_rows, **options)

    def reduce(
        self, work: Callable[[np.ndarray], Summary], merge: Callable[[Summary, Summary], Summary]
    ) -> Summary:
        level = self._tasks(functools.partial(_summarise, work, merge, self.skipped))
        join = dask.delayed(functools.partial(_merged, merge), name="merge")
        while len(level) > 1:  # A fixed tree, so that timing and failures do not alter the order.
            level = [join(*level[i : i + _FAN_IN]) for i in range(0, len(level), _FAN_IN)]
        return level[0].compute()[0]

    def map(
        self, work: Callable[[np.ndarray], np.ndarray], width: int | None = None, dtype: Any = float
    ) -> Any:
        empty = np.empty((0, width) if width else 0, dtype)
        job = self._job(operator.methodcaller("map", work, width, dtype), empty)
        if width:
            return self.X.map_blocks(job, chunks=(self.X.chunks[0], (width,)), meta=empty)
        return self.X.map_blocks(job, drop_axis=1, meta=empty)

    def take(self, rows: np.ndarray) -> np.ndarray:
        found = dask.compute(*self._tasks(functools.partial(_pick, rows)))
        return np.concatenate([each for some in found for each in some])

    def _sized(self) -> da.Array:
        self.X = with_known_sizes(self.X)
        return self.X

    def _tasks(self, task: Callable[[Chunks], list[Any]]) -> list[Any]:
        """For each block, a delayed list. Made by map_blocks, it is fused with the block's load."""
        X = self._sized()
        job = functools.partial(_boxed, self._job(task, []))
        boxes = X.map_blocks(job, chunks=(1, 1), meta=np.empty((0, 0), dtype=object))
        return [box[0, 0] for box in boxes.to_delayed().ravel()]

    def _job(self, task: Callable[[Chunks], Any], empty: Any) -> Callable[..., Any]:
        starts = list(accumulate(self.X.chunks[0], initial=0))
        return functools.partial(_on_block, task, empty, self.read, self.name, self.columns, starts)


def _on_block(
    task: Callable[[Chunks], Any],
    empty: Any,
    read: Reader,
    name: str,
    columns: list[str] | None,
    starts: list[float],
    block: Any,
    block_id: tuple[int, ...] = (0,),
) -> Any:
    if not block.shape[0]:
        return empty
    start = starts[block_id[0]]
    if math.isnan(start):  # Nobody has counted the rows before this block.
        name, start = f"chunk {block_id[0]} of {name}", 0
    if columns:
        import pandas as pd  # It would take 70 MB of every worker that has only arrays.

        block = pd.DataFrame(block, columns=columns)
    return task(Chunks(block, name, start=int(start), read=read))


def _boxed(job: Callable[..., Any], block: Any, block_id: tuple[int, ...] = (0,)) -> np.ndarray:
    box = np.empty((1, 1), dtype=object)
    box[0, 0] = job(block, block_id)
    return box


def _summarise(work: Callable, merge: Callable, skipped: np.ndarray, block: Chunks) -> list[Any]:
    results = map(work, block.without(skipped).pieces())
    return [functools.reduce(merge, results, first) for first in results]  # None, or one.


def _pick(rows: np.ndarray, block: Chunks) -> list[np.ndarray]:
    mine = between(rows, block.start, block.start + len(block.X))
    return [block.take(mine)] if len(mine) else []


def _merged(merge: Callable, *found: list[Any]) -> list[Any]:
    summaries = [each for some in found for each in some]
    return [functools.reduce(merge, summaries)] if summaries else []
