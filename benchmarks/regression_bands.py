"""How often the default 95% bands hold a new value, and the error beside cross-validated ridge's.

python -m benchmarks.regression_bands [--data FOLDER] [--linear] [--development]
"""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.datasets import load_diabetes
from sklearn.linear_model import RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from tfml.datasets import load_bodies, load_co2, load_concrete, load_penguins
from tfml.regression import BayesianLinearRegression, GaussianProcess

SEEDS = {20: 40, 30: 30, 50: 20, 100: 10, 300: 3, 1000: 1}  # For each number of rows.
Table = tuple[np.ndarray, np.ndarray]
Draw = Callable[[int, np.random.Generator], Table]
Inputs = Callable[[int, np.random.Generator], np.ndarray]


def real(frame: pd.DataFrame, target: str) -> Draw:
    """The first ten numeric columns besides the target, in a random order of rows."""
    frame = frame.select_dtypes("number").dropna().drop_duplicates()
    X, y = frame.drop(columns=target).to_numpy(float)[:, :10], frame[target].to_numpy(float)

    def draw(N: int, rng: np.random.Generator) -> Table:
        rows = rng.permutation(len(y))[:N]
        return X[rows], y[rows]

    return draw


def curve(inputs: Inputs, f: Callable[[np.ndarray], np.ndarray], noise: float) -> Draw:
    """``f`` takes the columns, so x[0] is the first."""

    def draw(N: int, rng: np.random.Generator) -> Table:
        X = inputs(N, rng)
        return X, f(X.T) + rng.normal(0, noise, N)

    return draw


def linear(D: int, noise: float, used: int = 10, shared: float = 0, unit: float = 1) -> Draw:
    """Only ``used`` columns matter. All have ``shared`` parts, and column d is in unitᵈ."""

    def draw(N: int, rng: np.random.Generator) -> Table:
        w = rng.normal(size=D) * (np.arange(D) < used)
        X = rng.normal(size=(N, D)) + shared * rng.normal(size=(N, 1))
        y = X @ w / np.linalg.norm(w) + rng.normal(0, noise, N)
        return (X + 50) * unit ** (np.arange(D) - D / 2), y * unit

    return draw


def uniform(D: int, high: float = 1) -> Inputs:
    return lambda N, rng: rng.uniform(0, high, (N, D))


def islands(D: int, gap: float, share: float) -> Inputs:
    """That share of the rows lies ``gap`` further along the first column."""
    return lambda N, rng: (
        rng.uniform(0, 6, (N, D)) + gap * (rng.random((N, 1)) < share) * np.eye(1, D)
    )


def friedman(x: np.ndarray) -> np.ndarray:
    return 10 * np.sin(np.pi * x[0] * x[1]) + 20 * (x[2] - 0.5) ** 2 + 10 * x[3] + 5 * x[4]


def development() -> dict[str, Draw]:
    """The sets on which the default priors were chosen, with seeds below 1,000."""
    return {
        "diabetes": real(load_diabetes(as_frame=True).frame, "target"),
        "concrete": real(load_concrete(), "compressive_strength"),
        "Friedman, 10": curve(uniform(10), friedman, 1),
        "sine": curve(uniform(1, 10), lambda x: np.sin(x[0]), 0.3),
        "sine, low noise": curve(uniform(1, 10), lambda x: np.sin(x[0]), 0.001),
        "sine, 1 of 5": curve(uniform(5, 6), lambda x: np.sin(2 * x[0]), 0.1),
        "sine, gap": curve(islands(1, 1e4, 0.5), lambda x: np.sin(x[0]), 0.1),
        "step": curve(uniform(1), lambda x: 1.0 * (x[0] > 0.5), 0.1),
        "linear, 1": linear(1, 1),
        "linear, 2": linear(2, 0.3),
        "linear, 5, low noise": linear(5, 0.002),
        "saddle, low noise, 4": curve(uniform(4), lambda x: x[0] * x[1] - x[2] ** 2 + x[3], 0.001),
        "bowl, low noise, 3": curve(uniform(3), lambda x: (x**2).sum(axis=0), 0.001),
        "linear, 6, low noise": linear(6, 0.001),
        "linear, 4": linear(4, 0.5),
        "linear, 10": linear(10, 1),
        "linear, 10, low noise": linear(10, 0.1),
        "linear, noise alone, 5": curve(uniform(5), lambda x: 0 * x[0], 1),
    }


def held_out(data: Path | None) -> dict[str, Draw]:
    """Sets on which nothing was tuned."""
    sets = {
        "bodies": real(load_bodies(), "weight_kg"),
        "penguins": real(load_penguins(), "body_mass_g"),
        "CO₂": real(load_co2(), "co2"),
        "Friedman, 5": curve(uniform(5), friedman, 0.3),
        "waves, 2": curve(uniform(2, 5), lambda x: np.sin(x[0]) * np.cos(x[1]), 0.05),
        "short waves": curve(uniform(1), lambda x: np.sin(60 * x[0]), 0.1),
        "stairs, 1 of 3": curve(uniform(3, 4), lambda x: np.floor(x[0]), 0.2),
        "repeated x": curve(lambda N, rng: rng.integers(5, size=(N, 1)), lambda x: x[0] ** 2, 1),
        "far outliers, 2": curve(islands(2, 1e9, 0.05), lambda x: np.sin(x[0]) + x[1] / 3, 0.1),
        "decay, low noise, 2": curve(uniform(2, 3), lambda x: np.exp(-x[0]) * x[1], 0.003),
        "wave on a slope, 2 of 8": curve(uniform(8, 5), lambda x: np.cos(3 * x[5]) + x[2], 0.2),
        "linear, 2, odd units": linear(2, 0.3, unit=1e6),
        "linear, 7, alike": linear(7, 0.7, shared=1.5, unit=100),
        "linear, 2 of 10": linear(10, 0.5, used=2),
        "linear, 3, low noise": linear(3, 0.01),
        "linear, 8, weak": linear(8, 2),
        "linear, noise alone, 1": curve(uniform(1), lambda x: 0 * x[0], 1),
        "linear, noise alone, 10": curve(uniform(10), lambda x: 0 * x[0], 1),
    }
    if data:
        sets["ANSUR II"] = real(pd.read_csv(data / "ansur2" / "ansur2.csv"), "weightkg")
    return sets


def measure(model: Any, draw: Draw, N: int, seeds: range) -> tuple[float, float] | None:
    """The mean coverage of up to 500 new rows, and the mean error as a multiple of ridge's."""
    ridge, results = make_pipeline(StandardScaler(), RidgeCV(np.logspace(-6, 4, 31))), []
    for seed in seeds:
        X, y = draw(N + 500, np.random.default_rng([seed, N]))
        if len(y) < N + 30:
            return None
        mean, std = model.fit(X[:N], y[:N]).predict(X[N:], return_std=True)
        errors = y[N:] - [mean, ridge.fit(X[:N], y[:N]).predict(X[N:])]
        results.append(
            [np.mean(np.abs(errors[0]) < 1.96 * std), *np.mean(errors**2, axis=1) ** 0.5]
        )
    covered, ours, theirs = np.mean(results, axis=0)
    return covered, ours / theirs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="a folder that holds ansur2/ansur2.csv")
    parser.add_argument("--linear", action="store_true", help="measure BayesianLinearRegression")
    parser.add_argument("--development", action="store_true", help="use the sets of the tuning")
    options = parser.parse_args()
    model = BayesianLinearRegression() if options.linear else GaussianProcess()
    print(f"{'rows':24}", *(f"{N:13,}" for N in SEEDS))
    for name, draw in (development() if options.development else held_out(options.data)).items():
        cells = [measure(model, draw, N, range(1000, 1000 + count)) for N, count in SEEDS.items()]
        shown = (f"{cell[0]:8.1%} {cell[1]:4.2f}" for cell in cells if cell)
        print(f"{name:24}", *shown, flush=True)


if __name__ == "__main__":
    main()
