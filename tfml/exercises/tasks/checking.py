"""``check_task``: the verdict on a mended function or a derived formula."""
# ruff: noqa: T201

from dataclasses import replace

from tfml.exercises.declaration import Function
from tfml.exercises.running import run
from tfml.exercises.tasks import bugs, derivations
from tfml.exercises.tasks.declaration import Task
from tfml.exercises.trials import trials_of
from tfml.exercises.verdicts import Result, failure

TASKS = {n: t for n, t in (vars(bugs) | vars(derivations)).items() if isinstance(t, Task)}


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
    result = _verdict(TASKS[name], function)
    print(result.message)
    return result


def _verdict(task: Task, function: Function) -> Result:
    """Unlike ``judge``, this tries only the drawn inputs, and does not look for the cause.

    A search or a simulation holds only for those inputs, and finding the cause is the task.
    """
    name = task.exercise.name
    for trial in trials_of(task.exercise):
        outcome = run(task.exercise, function, trial.inputs)
        if outcome.returned_nothing:
            return Result(name, "not attempted", f"{name}: not attempted yet. It returns nothing.")
        if not trial.accepts(outcome):
            result = failure(function, trial, outcome, ())
            if result.status != "wrong":
                return result
            _, _, example = result.message.partition("\n\n")
            headline = f"{name}: not right yet. Work through the input below by hand."
            return replace(result, message=f"{headline}\n\n{example}")
    return Result(name, "passed", f"{name}: passed. It agrees with {task.evidence}.")
