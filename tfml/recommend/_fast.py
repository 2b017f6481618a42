"""Small frames in half the time. The job is a list for every user, or for every item."""

from functools import cache
from typing import Any

import pandas as pd


def frame(**columns: Any) -> pd.DataFrame:
    """``pd.DataFrame(columns)``, without making the same labels of text again for each list."""
    table = pd.DataFrame(dict(enumerate(columns.values())), copy=False)
    table.columns = _labels(*columns).copy()
    return table


@cache
def _labels(*names: str) -> pd.Index:
    return pd.Index(names)
