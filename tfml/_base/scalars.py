"""Labels and ids that JSON has no type for, as plain values and back."""

import datetime as dt
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple
from uuid import UUID

import numpy as np


class Scalar(NamedTuple):
    cls: type
    parts: Callable[[Any], tuple]
    rebuild: Callable[..., Any]


def _as_text(cls: Any) -> Scalar:
    return Scalar(cls, lambda value: (str(value),), getattr(cls, "fromisoformat", cls))


@cache
def scalars() -> dict[str, Scalar]:
    """Each kind's name in a file. A subclass stands before its parent."""
    import pandas as pd  # Slow to load, and only unusual labels come this way.

    def zone(time: Any) -> Any:
        """Its name if it has one, or else its distance from UTC."""
        return getattr(time.tzinfo, "key", None) or time.utcoffset()

    def timestamp(utc: np.datetime64, zone: Any) -> Any:
        zone = dt.timezone(zone) if isinstance(zone, dt.timedelta) else zone
        return pd.Timestamp(utc, tz="UTC").tz_convert(zone)

    return {
        "na": Scalar(type(pd.NA), lambda value: (), lambda: pd.NA),
        "nat": Scalar(type(pd.NaT), lambda value: (), lambda: pd.NaT),
        "interval": Scalar(pd.Interval, lambda v: (v.left, v.right, v.closed), pd.Interval),
        "period": Scalar(pd.Period, lambda v: (v.start_time, v.freqstr), pd.Period),
        "timestamp": Scalar(pd.Timestamp, lambda v: (v.asm8, zone(v)), timestamp),
        "duration": Scalar(pd.Timedelta, lambda v: (v.asm8,), pd.Timedelta),
        "datetime64": _as_text(np.datetime64),
        "timedelta64": Scalar(
            np.timedelta64, lambda v: (int(v.view("i8")), np.datetime_data(v.dtype)), np.timedelta64
        ),
        "timedelta": Scalar(
            dt.timedelta, lambda v: (v.days, v.seconds, v.microseconds), dt.timedelta
        ),
        "range": Scalar(range, lambda v: (v.start, v.stop, v.step), range),
        "bytes": Scalar(bytes, lambda v: (v.hex(),), bytes.fromhex),
        "datetime": _as_text(dt.datetime),
        "date": _as_text(dt.date),
        "time": _as_text(dt.time),
        "decimal": _as_text(Decimal),
        "fraction": _as_text(Fraction),
        "uuid": _as_text(UUID),
    }
