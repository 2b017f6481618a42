"""The two courses' projects: real data, a part that is held out, and a baseline to beat."""
# ruff: noqa: T201

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from tfml._base.checked import Array
from tfml.datasets import load_concrete, load_ratings
from tfml.exercises.verdicts import Result, Status
from tfml.regression import LinearRegression

_MARGIN = 0.05  # A baseline that is nudged, or has noise added, gains far less than this.


class _Problem(NamedTuple):
    load: Callable[[], pd.DataFrame]
    target: str
    unit: str
    kept_together: list[str]  # Rows that agree in these columns are held out together.
    baseline: Callable[[pd.DataFrame, pd.DataFrame], Any]
    baseline_in_words: str


def _film_means(known: pd.DataFrame, rows: pd.DataFrame) -> pd.Series:
    return rows["item"].map(known.groupby("item")["rating"].mean()).fillna(known["rating"].mean())


_INGREDIENTS = [
    "cement",
    "blast_furnace_slag",
    "fly_ash",
    "water",
    "superplasticizer",
    "coarse_aggregate",
    "fine_aggregate",
]


def _linear_strength(known: pd.DataFrame, rows: pd.DataFrame) -> Array:
    X, X_new = (each[_INGREDIENTS].assign(age=np.log(each["age"])) for each in (known, rows))
    return LinearRegression().fit(X, known["compressive_strength"]).predict(X_new)


_PROBLEMS = {
    "films": _Problem(
        load_ratings, "rating", "stars", ["user", "item"], _film_means, "each film's mean rating"
    ),
    "concrete": _Problem(
        load_concrete,
        "compressive_strength",
        "MPa",
        _INGREDIENTS,
        _linear_strength,
        "least squares on the ingredients and log(age)",
    ),
}


class Project:
    """A course's project: predict the held-out rows better than a baseline does.

    Parameters
    ----------
    name : {"films", "concrete"}
        The first course predicts ratings of films, and the second the strength of concrete.

    Attributes
    ----------
    train, validation : DataFrame
        About three fifths of the rows to learn from, and one fifth to make choices on.
    test : DataFrame
        The last fifth, without the column to predict. The three parts are always the same.

    Examples
    --------
    >>> project = Project("concrete")
    >>> project.check(np.full(len(project.test), 35.0)).passed
    concrete: not there yet...
    False
    """

    def __init__(self, name: str) -> None:
        if name not in _PROBLEMS:
            raise ValueError(f"There is no project {name!r}. There are {' and '.join(_PROBLEMS)}.")
        self.name, self._problem = name, _PROBLEMS[name]
        table = self._problem.load()
        fifth = table.groupby(self._problem.kept_together).ngroup() % 5
        self.train, self.validation, self.test = (
            table[rows].reset_index(drop=True) for rows in (fifth > 1, fifth == 1, fifth == 0)
        )
        self._truth = self.test.pop(self._problem.target).to_numpy()
        self._baseline_errors = self.baseline(table[fifth > 0], self.test) - self._truth

    def baseline(self, known: pd.DataFrame, rows: pd.DataFrame) -> Array:
        """Fit the baseline, and predict. ``check`` fits it to the training and validation rows.

        Parameters
        ----------
        known : DataFrame
            The rows to learn from, such as ``train``.
        rows : DataFrame
            The rows to predict, such as ``validation``.

        Returns
        -------
        array of shape (len(rows),)
        """
        return np.asarray(self._problem.baseline(known, rows))

    def check(self, predictions: Any) -> Result:
        """Print how the predictions compare with the baseline. An RMSE 5% below its passes.

        Parameters
        ----------
        predictions : array of shape (len(test),)
            One for each row of ``test``, in its order. A Series with its labels may be in any.

        Returns
        -------
        Result
        """
        status, text = self._verdict(predictions)
        print(message := f"{self.name}: {text}")
        return Result(self.name, status, message)

    def _verdict(self, predictions: Any) -> tuple[Status, str]:
        if predictions is None:
            return "not attempted", "not attempted yet."
        count = len(self._truth)
        wanted = f"Give one number for each of the {count:,} rows of test, as ({count},)."
        if isinstance(predictions, pd.Series) and set(predictions.index) == set(range(count)):
            predictions = predictions.sort_index()
        try:
            values = np.asarray(predictions, dtype=float)
        except (TypeError, ValueError):
            return "wrong shape", f"not scored. These are not all numbers. {wanted}"
        if values.shape != (count,):
            return "wrong shape", f"not scored. Your result has shape {values.shape}. {wanted}"
        if len(gaps := np.flatnonzero(~np.isfinite(values))):
            where = f"NaN or infinity in {len(gaps):,} of its rows, first in row {gaps[0]}"
            return "wrong", f"not scored. Your result has {where}. {wanted}"
        return self._compared(values - self._truth)

    def _compared(self, errors: Array) -> tuple[Status, str]:
        with np.errstate(over="ignore"):
            yours, baseline = (np.sqrt(np.mean(e**2)) for e in (errors, self._baseline_errors))
        goal, unit = (1 - _MARGIN) * baseline, self._problem.unit
        closer = np.mean(abs(errors) < abs(self._baseline_errors))
        lines = [
            "passed." if yours <= goal else "not there yet.",
            f"On the {len(errors):,} held-out rows, your RMSE is {yours:#.4g} {unit}.",
            f"The baseline, {self._problem.baseline_in_words}, has {baseline:#.4g} {unit}.",
            f"To pass takes {goal:#.4g} or less, which is {_MARGIN:.0%} below the baseline.",
            f"You are closer than the baseline on {closer:.0%} of the rows.",
            f"On average you predict {abs(errors.mean()):.2f} {unit} too "
            f"{'high' if errors.mean() > 0 else 'low'}.",
        ]
        if yours > self._truth.std():
            lines.append(
                "One well-chosen number for every row would do better. Are your predictions in "
                f"the order of test's rows, and in {unit}, with any mean or scaling put back?"
            )
        return "passed" if yours <= goal else "wrong", "\n".join(lines)
