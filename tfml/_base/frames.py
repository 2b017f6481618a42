"""Polars and Arrow tables become pandas tables at the door, so the rest of tfml knows only one."""

from typing import Any


def is_foreign(X: Any) -> bool:
    """Whether X belongs to Polars or Arrow. Everyone else is spared the import of Narwhals."""
    return type(X).__module__.partition(".")[0] in ("polars", "pyarrow")


def as_pandas(X: Any) -> Any:
    """A Polars or Arrow table or column as its pandas twin, and anything else as it is."""
    if not is_foreign(X):
        return X
    import narwhals as nw

    table = nw.from_native(X, allow_series=True, pass_through=True)
    if isinstance(table, nw.LazyFrame):
        raise TypeError("This LazyFrame has not been computed yet: pass its .collect().")
    return table.to_pandas() if hasattr(table, "to_pandas") else X


def as_pandas_or_array(X: Any) -> Any:
    """``as_pandas``, but a column becomes an array: it never had row labels to be matched by."""
    twin = as_pandas(X)
    return twin.to_numpy() if twin is not X and twin.ndim == 1 else twin
