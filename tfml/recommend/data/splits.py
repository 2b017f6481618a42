"""Holding ratings out for a test."""

import math
from typing import Any

import numpy as np
import pandas as pd

from tfml._base.frames import as_pandas
from tfml._base.validation import Seed, check_number, generator
from tfml.recommend.data.ratings import as_times


def random_split(
    ratings: pd.DataFrame, test_size: float = 0.2, *, random_state: Seed = None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """``(train, test)``, with a random share of the rows in the test set.

    Parameters
    ----------
    ratings : DataFrame
        One rating in each row.
    test_size : float
        The share of the rows to hold out.
    random_state : int, Generator or None
        The same number gives the same split.

    Returns
    -------
    train, test : DataFrames
        Each keeps the order of the rows. A Polars or Arrow table also gives pandas frames.

    Examples
    --------
    >>> import pandas as pd
    >>> train, test = random_split(pd.DataFrame({"rating": [5, 3, 4, 1, 2]}), 0.4)
    >>> len(train), len(test)
    (3, 2)
    """
    ratings = as_pandas(ratings)
    return _split(ratings, generator(random_state).permutation(len(ratings)), test_size)


def time_split(
    ratings: pd.DataFrame, test_size: float = 0.2, *, time: Any = "timestamp"
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """``(train, test)``, where every test row is later, by column ``time``, than every other.

    This is the harder test, and the one that a live system faces. Rows that share the moment of
    the cut all go to the test set.

    Parameters
    ----------
    ratings : DataFrame
        One rating in each row.
    test_size : float
        The share of the rows to hold out.
    time : column name
        The column of numbers or dates.

    Returns
    -------
    train, test : DataFrames
        Each keeps the order of the rows. A Polars or Arrow table also gives pandas frames.

    Examples
    --------
    >>> import pandas as pd
    >>> train, test = time_split(pd.DataFrame({"timestamp": [30, 10, 40, 20]}), 0.5)
    >>> test["timestamp"].tolist()
    [30, 40]
    """
    ratings = as_pandas(ratings)
    if time not in ratings.columns:
        raise ValueError(f"There is no column {time!r}. Name the column of times with time=.")
    return _split(ratings, as_times(ratings[time], len(ratings)), test_size)


def _split(
    ratings: pd.DataFrame, order: np.ndarray, test_size: float
) -> tuple[pd.DataFrame, pd.DataFrame]:
    share = check_number("test_size", test_size, high=1, above_low=True)
    count = math.ceil(round(share * len(ratings), 6))
    in_test = order >= np.partition(order, -count)[-count] if count else np.zeros(0, bool)
    if in_test.all():
        raise ValueError(
            f"test_size={test_size} leaves none of the {len(ratings):,} rows to train on."
        )
    return ratings[~in_test], ratings[in_test]
