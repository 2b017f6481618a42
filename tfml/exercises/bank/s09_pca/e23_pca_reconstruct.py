"""From the new coordinates back to the original features."""

import numpy as np

from tfml import pca
from tfml.exercises import Draw, Mistake, declare


def pca_reconstruct(Z: np.ndarray, U: np.ndarray, mean: np.ndarray) -> np.ndarray:
    return Z @ U.T + mean


def inputs(draw: Draw) -> tuple:
    n = draw.count(least=2)
    k = int(draw.rng.integers(1, n + 1))
    U = np.linalg.qr(draw.rng.normal(size=(n, k)))[0]
    return draw.numbers(draw.count(), k), U, draw.numbers(n)


declare(
    pca_reconstruct,
    reference=pca.pca_reconstruct,
    inputs=inputs,
    hints=[
        "A row of Z says how far to go along each axis, and each column of U is an axis.",
        "Z @ U.T is (m, n). It is measured from the mean, not from 0.",
    ],
    mistakes=[
        Mistake(
            "mean omitted",
            "You did not add the mean back, so your points are still centred on 0.",
            {" + mean": ""},
        ),
        Mistake(
            "mean subtracted",
            "You subtracted the mean; projecting took it off, so reconstructing adds it back.",
            {"+ mean": "- mean"},
        ),
    ],
)
