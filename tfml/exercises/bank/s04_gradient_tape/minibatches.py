"""One epoch of shuffled mini-batches."""

from collections.abc import Callable

import numpy as np

from tfml import autodiff
from tfml.exercises import Draw, Mistake
from tfml.exercises.bank.chance import ignoring_rng
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple:
    return draw.count(least=3) + draw.size, draw.count()


def many_epochs(function: Callable, m: int, batch_size: int) -> dict:
    rng = np.random.default_rng(0)
    epochs = [[np.asarray(b).tolist() for b in function(m, batch_size, rng)] for _ in range(20)]
    rows = [[row for batch in epoch for row in batch] for epoch in epochs]
    deals = {frozenset(map(frozenset, epoch)) for epoch in epochs}
    return {
        "batch sizes": ", ".join(str(len(batch)) for batch in epochs[0]),
        "the rows are integers from 0 to m - 1": all(
            isinstance(row, int) and 0 <= row < m for each in rows for row in each
        ),
        "no row comes twice in an epoch": all(len(set(each)) == len(each) for each in rows),
        "each epoch shuffles the rows anew": any(each != rows[0] for each in rows)
        and (len(deals) > 1 or not 1 < batch_size < m),
    }


exercise = Exercise(
    autodiff.minibatches,
    inputs=inputs,
    observe=many_epochs,
    trials=20,
    hints=[
        "Shuffle the row numbers once, with rng.permutation(m). Then cut that order into pieces.",
        "The pieces start at range(0, m, batch_size). A slice past the end is just shorter.",
    ],
    mistakes=[
        Mistake(
            "no shuffle",
            "Your batches hold the same rows in every epoch; shuffle with rng before you cut.",
            {"rng.permutation(m)": "np.arange(m)"},
        ),
        Mistake(
            "tail lost",
            "You dropped the rows that do not fill a last batch; keep them as a short one.",
            {"range(0, m,": "range(0, m - batch_size + 1,"},
        ),
        Mistake(
            "repeats",
            "A row can come twice in one epoch, and another never; shuffle once, then cut.",
            {"rng.permutation(m)": "rng.integers(m, size=m)"},
            recognise=lambda got, m, batch_size: (
                got["the rows are integers from 0 to m - 1"]
                and (batch_size >= m or not got["no row comes twice in an epoch"])
            ),
        ),
        Mistake(
            "even split",
            "You made the batches as even as possible; all but the last hold batch_size rows.",
            lambda m, batch_size, rng: np.array_split(rng.permutation(m), -(-m // batch_size)),
        ),
    ],
    requirements=[ignoring_rng(5, 2)],
)
