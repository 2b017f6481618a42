"""What a learner or a teacher calls. No library checks these exercises, so there is no peer."""

import contextlib
import io
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

import tfml.backend  # noqa: F401
from benchmarks.sweep.contest import Call, Contest, Shape, cases
from tfml.exercises import Draw, Midterm, catalogue, check, declare, hint, progress, ready, solution
from tfml.exercises.listing import defined, edited


def in_private(folder: Path, function: Callable[..., Any], *arguments: Any, **named: Any) -> Call:
    """A call whose printing, and whose record of progress, go nowhere."""

    def call() -> Any:
        with contextlib.chdir(folder), contextlib.redirect_stdout(io.StringIO()):
            return function(*arguments, **named)

    return call


def answer(name: str, edits: dict[str, str]) -> Callable[..., Any]:
    return defined(edited(catalogue.find(name).source, edits), name)


def rmse(y: np.ndarray, predicted: np.ndarray) -> float:
    return np.sqrt(np.mean((y - predicted) ** 2))


@cases()
def learner(shape: Shape) -> Iterator[Contest]:
    folder, exam = shape.path().parent, Midterm(shape.seed)
    predicting = {"(next_states)": ".predict(next_states, verbose=0)"}
    calls = {
        "check (right)": (check, answer("compute_centroids", {})),
        "check (a known mistake)": (check, answer("estimate_gaussian", {"mu, var": "var, mu"})),
        "check (a network)": (check, answer("build_q_network", {})),
        "check (a loss that calls predict)": (check, answer("compute_loss", predicting)),
        "ready": (ready, answer("distortion", {}), answer("init_centroids", {})),
        "hint": (hint, "distortion"),
        "solution": (solution, "distortion"),
        "progress": (progress,),
        "Midterm.ask": (exam.ask, 3),
        "Midterm.explain": (exam.explain, 3),
        "Midterm.score": (exam.score,),
    }
    for name, call in calls.items():
        yield Contest(f"exercises.{name}", in_private(folder, *call))
    yield Contest("exercises.Midterm.answer", in_private(folder, exam.answer, 3, a=0.28, b=0.7))
    yield Contest("exercises.Midterm", lambda: Midterm(shape.seed))


@cases()
def teacher(shape: Shape) -> Iterator[Contest]:
    draw = Draw(shape.rng, size=12)
    yield Contest("exercises.declare", lambda: declare(rmse, edge_cases=[(np.ones(2), np.ones(2))]))
    yield Contest("exercises.Draw.count", draw.count)
    yield Contest("exercises.Draw.numbers", lambda: draw.numbers(12, 12))
    yield Contest("exercises.Draw.flags", lambda: draw.flags(12, 12))
    yield Contest("exercises.Draw.choice", lambda: draw.choice([0.1, 0.5, 1]))
