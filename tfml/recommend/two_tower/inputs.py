"""What one tower reads: the user's table, features from ratings, and an id's vector."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from tfml.recommend.base import with_blank_row
from tfml.recommend.data import feature_tables
from tfml.recommend.data.rating_features import DERIVED


def own_columns(table: Any, role: str, id_column: Any) -> pd.DataFrame | None:
    """A checked table, less what ``course_features`` made: that is rebuilt from training rows."""
    if table is None:
        return None
    table = feature_tables.indexed_table(table, role, id_column)
    return table[[name for name in table.columns if not name.startswith(DERIVED)]]


@dataclass
class TowerInputs:
    role: str
    encoding: feature_tables.Encoding
    spread: float  # Of the ratings.
    names: list[str]
    x: np.ndarray  # A row for each id, then one of zeros: average features, and no ratings.
    id_vectors: np.ndarray  # With the same rows as x.

    @classmethod
    def from_table(cls, role: str, table: pd.DataFrame | None, size: int, spread: float) -> Self:
        table = pd.DataFrame(index=range(size)) if table is None else table
        encoding = feature_tables.learn_encoding(table, role)
        encoded = feature_tables.encode_table(table, encoding, role)
        x = with_blank_row(encoded.to_numpy(np.float32))
        return cls(role, encoding, spread, list(encoded), x, id_vectors=x[:, :0])

    def rows(self, rows: np.ndarray | slice) -> np.ndarray:
        """All that the tower takes, for these ids."""
        return np.hstack([self.x[rows], self.id_vectors[rows]])

    def all_names(self) -> list[str]:
        return self.names + [f"id: own number {k}" for k in range(self.id_vectors.shape[1])]

    def add_derived(self, columns: np.ndarray, names: list[str]) -> None:
        self.x = np.hstack([self.x, with_blank_row(self._scaled(columns))])
        self.names += names

    def with_derived(self, x: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Rows of ``x``, with other values for the features from ratings."""
        return np.hstack([x[:, : -columns.shape[1]], self._scaled(columns)])

    def described(self, table: pd.DataFrame, rows: np.ndarray) -> np.ndarray:
        """These rows, with the table's values for their own columns."""
        own = feature_tables.encode_table(table, self.encoding, self.role).to_numpy(np.float32)
        return np.hstack([own, self.x[rows, own.shape[1] :]])

    def genre_names(self) -> list[str]:
        """Every category of every column is a "genre" that a user can have a taste for."""
        return feature_tables.category_columns(self.encoding)

    def genres(self, rows: np.ndarray | slice) -> sparse.csr_array:
        return sparse.csr_array(self.x[rows][:, [self.names.index(n) for n in self.genre_names()]])

    def _scaled(self, columns: np.ndarray) -> np.ndarray:
        units = np.full(columns.shape[1], self.spread / 3)  # Averages vary less than ratings do.
        units[1] = 3  # The log count.
        return (columns / units).astype(np.float32)
