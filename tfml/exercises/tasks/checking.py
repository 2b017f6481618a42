"""``check_task``: the verdict on a mended function or a derived formula."""
# ruff: noqa: T201

from dataclasses import replace

from tfml.exercises.declaration import Function
from tfml.exercises.judging import judge
from tfml.exercises.tasks import bugs, derivations
from tfml.exercises.tasks.declaration import Task
from tfml.exercises.verdicts import Result

TASKS = {n: t for n, t in (vars(bugs) | vars(derivations)).items() if isinstance(t, Task)}

# Any other failure is a wrong value. Its cause is not named, since finding it is the task.
_SAID_IN_FULL = "not attempted", "crashed", "returned nothing", "wrong shape", "changed its input"


def check_task(function: Function) -> Result:
    """Try a function from a sheet's "Find the bug" or "Derive it", and print what was found.

    Tasks are practice: ``progress`` and ``tfml grade`` do not count them.

    Parameters
    ----------
    function : callable
        Your function, under the name that the sheet gives it.

    Returns
    -------
    Result
        The verdict, as ``check`` returns it.

    Examples
    --------
    >>> def mean_square_match(d):
    ...     return 1 / d
    >>> result = check_task(mean_square_match)
    mean_square_match: passed. It agrees with a simulation of random directions.
    """
    if not callable(function):
        raise TypeError(
            "Pass the function itself, with no quotes and no brackets after it, as in "
            f"check_task(worst_error); got {type(function).__name__}."
        )
    name = getattr(function, "__name__", "")
    if name not in TASKS:
        raise ValueError(
            f"There is no task called {name!r}: keep the name that the sheet gives. "
            "The numbered exercises go to check, not to check_task."
        )
    exercise, evidence = TASKS[name]
    result = judge(exercise, function)
    if result.passed:
        result = replace(result, message=f"{name}: passed. It agrees with {evidence}.")
    elif result.status not in _SAID_IN_FULL:
        _, _, example = result.message.partition("\n\n")
        headline = f"{name}: not right yet. Work through the input below by hand."
        result = replace(result, status="wrong", message=f"{headline}\n\n{example}")
    print(result.message)
    return result
