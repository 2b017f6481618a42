"""The lander's training cells stop calmly and go on, and its tables give the recorded runs."""

import re
import signal
from importlib.util import find_spec

import gymnasium as gym
import matplotlib
import numpy as np
import pandas as pd
import pytest

from benchmarks import lander_additions
from scripts import build_notebooks as builder

SOURCE = builder.SOURCES / "12_lunar_lander.py"
TOTAL_STEPS, STOP_AT = 3000, 1500  # Learning starts at 1,000 steps.
CELLS = [
    cell.source
    for cell in builder.read(SOURCE).cells
    if cell.cell_type == "code" and not cell.source.startswith(builder.PICTURE)
]
[PILOT, AGENT] = [code for code in CELLS if "except KeyboardInterrupt" in code]


class Stopped(gym.Wrapper):
    """It counts its steps, and presses Stop in the middle of one of them."""

    steps = 0

    def step(self, action):
        self.steps += 1
        if self.steps == STOP_AT:
            signal.raise_signal(signal.SIGINT)
        return super().step(action)


@pytest.fixture
def notebook():
    """The variables of a notebook that has been run as far as its first training."""
    if not find_spec("Box2D"):
        pytest.skip("Box2D has no wheel for this platform")
    variables = {"__name__": "walkthrough"}
    with matplotlib.rc_context():
        for code in CELLS[: CELLS.index(PILOT)]:
            exec(code, variables)
    variables.update(TOTAL_STEPS=TOTAL_STEPS, env=Stopped(variables["env"]))
    return variables


def last_line(code, notebook, capsys):
    try:
        exec(code, notebook)
    except KeyboardInterrupt:  # It would otherwise end the whole test run.
        pytest.fail("Stop reached the reader as a traceback.")
    return capsys.readouterr().out.splitlines()[-1].strip()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "name", "counter"),
    [(PILOT, "pilot", "steps"), (AGENT, "agent", "steps_")],
    ids=["pilot", "agent"],
)
def test_training_stops_goes_on_and_then_stays_finished(notebook, capsys, code, name, counter):
    stopped = last_line(code, notebook, capsys)
    learner, env = notebook[name], notebook["env"]
    assert STOP_AT <= getattr(learner, counter) == env.steps < TOTAL_STEPS
    assert stopped.endswith(f"Stopped after {env.steps:,} steps. Run this cell again to go on.")

    finished = last_line(code, notebook, capsys)
    assert notebook[name] is learner
    assert TOTAL_STEPS <= getattr(learner, counter) < TOTAL_STEPS + 1000
    assert "Finished" in finished

    steps, weights = env.steps, learner.q_network.get_weights()
    assert last_line(code, notebook, capsys) == finished
    assert env.steps == steps
    np.testing.assert_equal(notebook[name].q_network.get_weights(), weights)


@pytest.mark.slow
def test_a_pilot_that_was_stopped_learns_just_what_it_would_have_learned(notebook, capsys):
    assert "Stopped" in last_line(PILOT, notebook, capsys)
    last_line(PILOT, notebook, capsys)
    stopped = notebook.pop("pilot")
    assert "Finished" in last_line(PILOT, notebook, capsys)
    assert notebook["pilot"].history == stopped.history
    np.testing.assert_equal(
        notebook["pilot"].q_network.get_weights(), stopped.q_network.get_weights()
    )


def test_the_tables_give_the_recorded_runs():
    runs = pd.read_csv(lander_additions.RESULTS)
    tables = re.findall(r"^# \| Agent .*\n.*\n((?:# \|.*\n)+)", SOURCE.read_text("utf-8"), re.M)
    shown = set()
    for table, column in zip(tables, ["score", "forecast error"], strict=True):
        for row in table.replace("−", "-").splitlines():
            label, numbers = row.removeprefix("# | ").split(" | ", 1)
            name = label[0].lower() + label[1:]
            own = runs[runs["agent"] == name]
            assert sorted(own["seed"]) == list(range(lander_additions.SEEDS))
            measures = ["mean", "sem", "min", "max"] if column == "score" else ["mean", "sem"]
            printed = [int(number) for number in re.findall(r"-?\d+", numbers)]
            assert printed == pytest.approx(list(own[column].agg(measures)), abs=0.5), name
            shown.add(name)
    assert shown == set(lander_additions.CONFIGS)
