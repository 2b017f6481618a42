"""Gradient descent with a tape, beside PyTorch's, on a least-squares cost."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
import torch
import torch._dynamo  # Its optimisers import this on first use.

from benchmarks.sweep.contest import Contest, Shape, cases
from tfml import autodiff
from tfml.backend import keras, tf

STEPS = 200
EAGER = "Outside a traced graph, TensorFlow spends longer in Python on each operation than PyTorch."
TRACING = "Each call traces its cost and Keras's Adam into a graph, which outweighs 200 steps."


@cases()
def one_weight(shape: Shape) -> Iterator[Contest]:
    w, theirs = tf.Variable(3.0), torch.tensor(3.0, requires_grad=True)

    def torch_step() -> float:
        [gradient] = torch.autograd.grad((theirs * 1.0 - 1.0) ** 2, [theirs])
        with torch.no_grad():
            return float(theirs.sub_(0.01 * gradient))

    def step() -> float:
        return float(autodiff.gradient_step(w, 1.0, 1.0, 0.01))

    yield Contest("autodiff.gradient_step", step, {"PyTorch": torch_step}, cause=EAGER)


@cases(usual=5000, widths=(4, 64))
def adam(shape: Shape) -> Iterator[Contest]:
    X = shape.table()
    y, start = X.sum(axis=1), np.zeros(shape.width, shape.dtype)
    x, target, torch_x, torch_target = tf.constant(X), tf.constant(y), *map(torch.tensor, (X, y))

    def problem() -> tuple:
        w = tf.Variable(start)
        return (
            lambda: tf.reduce_mean((tf.linalg.matvec(x, w) - target) ** 2),
            [w],
            keras.optimizers.Adam(0.001),
        )

    def torch_steps() -> Iterator[float]:
        w = torch.tensor(start, requires_grad=True)
        optimizer = torch.optim.Adam([w], 0.001, eps=1e-7)
        while True:
            optimizer.zero_grad()
            (cost := ((torch_x @ w - torch_target) ** 2).mean()).backward()
            optimizer.step()
            yield cost.item()

    def torch_descent() -> list[float]:
        return list(islice(torch_steps(), STEPS))

    ours, theirs = problem(), torch_steps()
    yield Contest(
        "autodiff.optimizer_step",
        lambda: float(autodiff.optimizer_step(*ours)),
        {"PyTorch": theirs.__next__},
        cause=EAGER,
    )
    yield Contest(
        "autodiff.descend",
        lambda: list(autodiff.descend(*problem(), STEPS)),
        {"PyTorch": torch_descent},
        cause=TRACING,
    )
    yield Contest("autodiff.finite_cost", lambda: autodiff.finite_cost(y[0], 0))


@cases(usual=100_000, dtypes=("float64",))
def batches(shape: Shape) -> Iterator[Contest]:
    yield Contest(
        "autodiff.minibatches",
        lambda: autodiff.minibatches(shape.rows, 256, shape.rng),
        {"PyTorch": lambda: torch.randperm(shape.rows).split(256)},
        same=lambda rows: np.sort(np.concatenate(rows)),
        cause="Nearly all the time is NumPy's permutation, which is slower than PyTorch's.",
    )
