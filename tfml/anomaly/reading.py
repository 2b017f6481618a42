"""Tables with text and gaps, in memory or not, as pieces of floats with NaN for each gap."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from tfml._base.chunked_estimator import as_chunks
from tfml._base.chunks import Chunks
from tfml._base.columns import Columns, read_columns
from tfml._base.frames import as_pandas
from tfml._base.lazy import is_lazy
from tfml._base.tables import as_table, text_columns
from tfml._base.validation import as_matrix, column_names
from tfml.anomaly.known_anomalies import known_anomalies
from tfml.anomaly.transforms import Transform, named_transforms


class Training(NamedTuple):
    """``data`` skips the known anomalies. ``sample`` holds its ``rows``: all, unless very many."""

    columns: Columns
    data: Chunks
    rows: np.ndarray
    sample: np.ndarray
    transforms: list[Transform | None]


def read_training(X: Any, y: Any, column_kinds: Any, transforms: Any) -> Training:
    """Judge the columns of X by its normal rows, and encode it."""
    # A fit takes several passes, and a small Dask table is better computed once.
    if is_lazy(X) and (data := as_chunks(X, min_rows=2, read=_piece_as_given)).too_large:
        data = data.without(known_anomalies(y, X, data.shape[0]))
        rows = _sample_rows(data)
        normal = _with_types_of(X, data.take(rows))
        columns, named = _read(normal, column_kinds, transforms)
        data.read = partial(_encoded_piece, columns)
        return Training(columns, data, rows, data.read(normal, "X"), named)

    X = dense_table(X)
    # The rows are chosen before they can be encoded, on a stand-in that takes no memory.
    data = Chunks(np.broadcast_to(0.0, X.shape), min_rows=2)
    data = data.without(anomalies := known_anomalies(y, X, len(X)))
    rows = _sample_rows(data)
    judged = np.delete(np.arange(len(X)), anomalies) if text_columns(X) else rows  # Every word.
    try:
        columns, named = _read(getattr(X, "iloc", X)[judged], column_kinds, transforms)
    except ValueError:
        _read(X, column_kinds, transforms)  # This names the true row.
        raise
    data = encoded_chunks(X, columns).without(anomalies)
    return Training(columns, data, rows, data.take(rows), named)


def encoded_chunks(X: Any, columns: Columns) -> Chunks:
    return as_chunks(X, read=partial(_encoded_piece, columns))


def dense_table(X: Any) -> Any:
    """X as a 2-D array or a pandas frame, with its text and gaps."""
    if hasattr(X, "toarray"):
        as_matrix(X)  # Says what to do.
    table = as_table(X)
    return as_pandas(X).sparse.to_dense() if hasattr(table, "toarray") else table


def _sample_rows(data: Chunks) -> np.ndarray:
    size = min(max(2**22 // data.shape[1], 2000), 20_000)
    return data.random_rows(size, np.random.default_rng(0))


def _read(table: Any, kinds: Any, transforms: Any) -> tuple[Columns, list[Transform | None]]:
    columns = read_columns(table, kinds)
    named = named_transforms(transforms, column_names(table) or range(table.shape[1]))
    if any(named):  # Whoever gives a column a transform wants a Gaussian for it.
        kinds = np.where([each is not None for each in named], "measurement", columns.kinds)
        columns = read_columns(table, kinds.tolist())
    return columns, named


def _with_types_of(X: Any, rows: np.ndarray) -> Any:
    """Dask hands over a frame's rows as a plain array."""
    if not column_names(X):
        return rows
    types = {name: "category" if each == "category" else each for name, each in X.dtypes.items()}
    return pd.DataFrame(rows, columns=X.columns).astype(types)


def _piece_as_given(X: Any, name: str, min_rows: int = 1, first_row: int | None = None) -> Any:
    values = np.asarray(X)
    if values.dtype.kind == "f" and np.isinf(values).any():
        no_gaps = pd.DataFrame(X).fillna(0)
        as_matrix(no_gaps if column_names(X) else no_gaps.to_numpy(), name, first_row=first_row)
    return values


def _encoded_piece(
    columns: Columns, X: Any, name: str, min_rows: int = 1, first_row: int | None = None
) -> np.ndarray:
    try:
        return columns.encode(dense_table(X)).astype(float, copy=False)
    except ValueError:
        if first_row is not None:
            _piece_as_given(X, name, first_row=first_row)  # This names the row in the whole of X.
        raise
