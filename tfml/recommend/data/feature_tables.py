"""Users' own feature tables, turned into the numbers that a tower reads."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from tfml._base.frames import as_pandas
from tfml._base.validation import as_vector, listed
from tfml.recommend.data.ids import encode_ids, locate

MOST_CATEGORIES = 100  # For each column; rarer ones count as none of these.
FARTHEST = 5.0  # Standard deviations. Beyond them a network only extrapolates.

# What pandas may find in a column of Python objects, as databases and Parquet files give them.
NUMBERS = "integer", "floating", "mixed-integer-float", "decimal", "boolean"
DATES = "date", "datetime", "time", "period"

# For each column, {"mean", "std", "gaps"} if it holds numbers, or else {"categories"}.
Encoding = dict[str, dict[str, Any]]


def indexed_table(table: Any, role: str, id_column: Any = None) -> pd.DataFrame:
    """A feature table with checked, sorted ids as its index.

    The ids are taken from the column named like X's own (or "user", "item"), else from the index.
    """
    name, table = f"{role}_features", as_pandas(table)
    if isinstance(table, pd.Series):
        table = table.to_frame()
    if not isinstance(table, pd.DataFrame):
        raise TypeError(f"{name} must be a DataFrame indexed by {role} id, not {type(table)}.")
    for label in getattr(id_column, "name", None), role:
        if isinstance(label, str) and label in table.columns:
            table = table.set_index(label)
            break
    else:
        _refuse_row_numbers_as_ids(table, role, id_column)
    table = table.rename(columns=str)
    if table.columns.has_duplicates:
        raise ValueError(
            f"{name} repeats column {listed(table.columns[table.columns.duplicated()])}."
        )
    if len(table) == 0:
        raise ValueError(f"{name} has no rows.")
    position, ids = encode_ids(table.index, role)
    if len(ids) < len(table):
        repeated = ids[np.bincount(position) > 1]
        raise ValueError(f"{name} has more than one row for {role} {listed(repeated)}.")
    return table.iloc[np.argsort(position)].set_axis(pd.Index(ids, dtype=ids.dtype))


def _refuse_row_numbers_as_ids(table: pd.DataFrame, role: str, id_column: Any) -> None:
    """A table fresh from ``read_csv`` is indexed 0, 1, 2…, which can pass for whole-number ids."""
    index = table.index
    if id_column is None or index.name is not None or index.dtype.kind not in "iu":
        return
    if not index.isin(range(len(index))).all():
        return
    ids = encode_ids(id_column, role)[1]
    for label, column in table.items():
        contents = pd.api.types.infer_dtype(column)
        if contents not in ("integer", "floating", "string", "categorical") or not column.is_unique:
            continue
        found = pd.Index(ids).isin(column)
        holds_ids = found.any() and (found.all() or str(label).lower().endswith("id"))
        if holds_ids and column.tolist() != index.tolist():
            raise ValueError(
                f"{role}_features is indexed by row number, and column {label!r} seems to hold the "
                f"{role} ids. Use .set_index({label!r}), or .rename_axis({role!r}) if the row "
                "numbers are the ids."
            )


def rows_for(table: pd.DataFrame, ids: np.ndarray, role: str) -> np.ndarray:
    """Where each of the rated ``ids`` is in an ``indexed_table``."""
    rows = locate(table.index.to_numpy(), ids, role)
    if (rows < 0).any():
        raise ValueError(
            f"{role}_features has no row for {role} {listed(ids[rows < 0])}. Index the table by "
            f"{role} id; a row of NaN stands for unknown features."
        )
    return rows.astype(np.int32)


def read_tags(column: pd.Series, most: int | None = None) -> tuple[sparse.csr_array, list[str]]:
    """A (rows, categories) matrix of 0s and 1s, and the categories, commonest first.

    A cell holds one category, several ("Comedy|Drama", or a list), or none (a gap).
    """
    cells = [
        "|".join(tag_name(tag) for tag in cell if pd.isna(tag) is not True)
        if pd.api.types.is_list_like(cell)
        else cell
        for cell in column.tolist()
    ]
    codes, distinct = pd.factorize(np.array(cells, dtype=object))
    tags = [{part.strip() for part in tag_name(cell).split("|")} - {""} for cell in distinct]
    names = sorted(set().union(*tags))
    number = {name: k for k, name in enumerate(names)}
    columns = np.array([number[name] for each in tags for name in each], dtype=int)
    starts = np.cumsum([0, *map(len, tags), 0])  # The last, empty row is for gaps, coded -1.
    shape = len(tags) + 1, len(names)
    matrix = sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), shape)[codes]
    commonest = np.argsort(-matrix.sum(axis=0), kind="stable")[:most]
    return matrix[:, commonest], [names[k] for k in commonest]


def tag_name(value: Any) -> str:
    # A gap turns a column of whole numbers into floats, and 3.0 is still category 3.
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def learn_encoding(table: pd.DataFrame, role: str) -> Encoding:
    """Each numeric column's mean and spread, and each other column's categories."""
    encoding: Encoding = {}
    for name in sorted(table.columns):
        column, place = table[name].infer_objects(), f"Column {name!r} of {role}_features"
        contents = pd.api.types.infer_dtype(column.dropna())
        if contents in DATES:
            raise ValueError(f"{place} holds dates or times. Turn them into numbers, such as days.")
        if column.dtype.kind in "biufcmM" or contents in NUMBERS:
            values, gaps = _numbers(column, place)
            known = values[~gaps] if not gaps.all() else np.zeros(1)
            std = float(known.std()) if np.ptp(known) else 1.0
            encoding[name] = {"mean": float(known.mean()), "std": std, "gaps": bool(gaps.any())}
            continue
        tags, categories = read_tags(column)
        if not isinstance(column.dtype, pd.CategoricalDtype) and categories:
            _refuse_unless_categories(tags, categories, place)
        encoding[name] = {"categories": categories[:MOST_CATEGORIES]}
    return encoding


def _refuse_unless_categories(tags: sparse.csr_array, categories: list[str], place: str) -> None:
    keep = 'or mark it with .astype("category")'
    if pd.to_numeric(pd.Series(categories), errors="coerce").notna().mean() > 0.5:
        raise ValueError(f"{place} holds numbers as text. Use pandas.to_numeric, {keep}.")
    if len(categories) > max(MOST_CATEGORIES, 0.9 * tags.nnz):
        raise ValueError(
            f"{place} is different in nearly every row, like a title, so there is nothing in it "
            f"to learn. Drop it, {keep}."
        )


def _numbers(column: pd.Series, place: str) -> tuple[np.ndarray, np.ndarray]:
    gaps, values = column.isna().to_numpy(), np.zeros(len(column))
    if len(endless := column.index[column.isin([np.inf, -np.inf]).to_numpy(bool)]):
        raise ValueError(f"{place} is infinite for id {listed(endless)}.")
    values[~gaps] = as_vector(column[~gaps], place)
    return values, gaps


def encode_table(table: pd.DataFrame, encoding: Encoding, role: str) -> pd.DataFrame:
    """Numbers become z-scores, and categories columns of 0s and 1s named "column: category".

    A missing number becomes the mean, flagged in a column of its own if training had any such.
    An unseen category is none of the known ones.
    """
    if missing := [name for name in encoding if name not in table.columns]:
        raise ValueError(f"{role}_features lacks column {listed(missing)}, which training had.")
    if not encoding and len(table.columns):
        raise ValueError(
            f"This model was fitted without {role}_features, so it can make nothing of "
            f"{listed(table.columns)}. Pass such a table to fit."
        )
    columns = {}
    for name, rule in encoding.items():
        if "categories" in rule:
            tags, found = read_tags(table[name])
            for category in rule["categories"]:
                present = (
                    tags[:, [found.index(category)]].toarray()[:, 0] if category in found else 0
                )
                columns[f"{name}: {category}"] = present
            continue
        values, gaps = _numbers(table[name], f"Column {name!r} of {role}_features")
        z = np.clip((values - rule["mean"]) / rule["std"], -FARTHEST, FARTHEST)
        columns[name] = np.where(gaps, 0, z)
        if rule["gaps"]:
            columns[f"{name} is missing"] = gaps
    return pd.DataFrame(columns, index=table.index, dtype=np.float32)


def category_columns(encoding: Encoding) -> list[str]:
    """The names of those columns of ``encode_table`` that stand for a category."""
    return [f"{name}: {c}" for name, rule in encoding.items() for c in rule.get("categories", [])]
