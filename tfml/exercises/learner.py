"""What a learner calls. Each prints plain text, which reads alike in a notebook and a terminal."""

# ruff: noqa: T201

from collections import Counter

from tfml._base.validation import check_integer
from tfml.exercises import catalogue
from tfml.exercises.declaration import Function
from tfml.exercises.judging import judge
from tfml.exercises.record import INTERRUPTED, UNTOUCHED, Entry, latest_entries, record
from tfml.exercises.verdicts import Result

_hints_given: Counter[str] = Counter()


def check(function: Function) -> Result:
    """Try ``function`` as the exercise of the same name, and print what was found.

    Parameters
    ----------
    function : function
        Your answer, under the name that the sheet gives.

    Returns
    -------
    result : Result
        It is true if the answer passed.

    Examples
    --------
    >>> def estimate_gaussian(X):
    ...     return X.mean(axis=0), X.var(axis=0, ddof=1)
    >>> result = check(estimate_gaussian)
    estimate_gaussian: known mistake.
    You divided by m - 1; the course divides by m.
    ...
    """
    result = _judged(function)
    print(result.message)
    return result


def ready(*functions: Function) -> bool:
    """Whether all these answers pass. If not, print which ones the cell is waiting for.

    Parameters
    ----------
    *functions : functions
        The answers that a cell needs.

    Returns
    -------
    all_pass : bool

    Examples
    --------
    >>> def estimate_gaussian(X):
    ...     return X.mean(axis=0), X.var(axis=0)
    >>> ready(estimate_gaussian)
    True
    """
    waiting = [result for result in map(_judged, functions) if not result.passed]
    if waiting:
        named = (f"{r.exercise} ({r.status}{' yet' * (r.status == UNTOUCHED)})" for r in waiting)
        print(f"This cell waits for {', '.join(named)}.")
    return not waiting


def _judged(function: Function) -> Result:
    exercise = catalogue.find(function)
    if not callable(function):
        raise TypeError(f"Pass the function itself, with no quotes: check({exercise.name}).")
    # This stands if no verdict follows, even when the kernel is killed.
    record(exercise.name, INTERRUPTED)
    result = judge(exercise, function)
    record(exercise.name, "borrowed from tfml" if result.borrowed else result.status)
    return result


def hint(exercise: Function | str, step: int | None = None) -> None:
    """Print one more hint on each call, or all the hints up to ``step``.

    Parameters
    ----------
    exercise : function or str
        Your answer so far, or the exercise's name.
    step : int, optional
        How many hints to print.

    Examples
    --------
    >>> hint("distortion", 1)
    Hint 1 of ...
    """
    found = catalogue.find(exercise)
    wanted = _hints_given[found.name] + 1 if step is None else check_integer("step", step)
    _hints_given[found.name] = given = min(wanted, len(found.hints))
    for number, text in enumerate(found.hints[:given], start=1):
        print(f"Hint {number} of {len(found.hints)}: {text}")
    if given == len(found.hints):
        print(f'There are no more hints. solution("{found.name}") shows an answer.')


def solution(exercise: Function | str) -> None:
    """Print the lecture function's own body, with the imports that it needs.

    Parameters
    ----------
    exercise : function or str
        Your answer so far, or the exercise's name.

    Examples
    --------
    >>> solution("distortion")
    import numpy as np
    <BLANKLINE>
    <BLANKLINE>
    def distortion(X, idx, centroids):
    ...
    """
    print(catalogue.find(exercise).source, end="")


def progress(sheet: str | int | None = None) -> None:
    """Print one sheet's latest verdicts and when they were given, or a line for every sheet.

    Parameters
    ----------
    sheet : str or int, optional
        Such as "01_kmeans", "kmeans" or 1.

    Examples
    --------
    >>> progress("kmeans")
    find_closest_centroids  not attempted
    ...
    0 of 5 done.
    """
    sheets, entries = catalogue.sheets(), latest_entries()
    if sheet is None:
        names = catalogue.names()
        rows = {title: _sheet_summary(each, entries) for title, each in sheets.items()}
    else:
        names = sheets[catalogue.find_sheet(sheet)]
        rows = {name: _dated(entries.get(name)) for name in names}
    for title, text in rows.items():
        print(f"{title:{max(map(len, rows))}}  {text}")
    print(f"{len(names) - len(_left(names, entries))} of {len(names)} done.")


def _sheet_summary(names: list[str], entries: dict[str, Entry]) -> str:
    left = _left(names, entries)
    tried = [entries[name] for name in names if name in entries]
    when = max((entry.when for entry in tried if entry.status != UNTOUCHED), default="")
    count = f"{len(names) - len(left)} of {len(names)}"
    summary = f"{count}  next: {left[0]}" if left else f"{count}  done"
    return f"{summary}  (last checked {when})" if when else summary


def _left(names: list[str], entries: dict[str, Entry]) -> list[str]:
    return [name for name in names if name not in entries or entries[name].status != "passed"]


def _dated(entry: Entry | None) -> str:
    if entry is None or entry.status == UNTOUCHED:
        return UNTOUCHED
    return f"{entry.status}  ({entry.when or 'date unknown'})"
