"""The axes that keep the most variance."""

import numpy as np

from tfml import pca
from tfml.exercises import Draw, Mistake
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple | None:
    n = min(draw.count(least=2), 6)
    X = draw.numbers(n + draw.count(), n)
    # Axes with nearly equal variance could be turned freely within their plane.
    distinct = np.diff(np.linalg.eigvalsh(np.cov(X.T)), prepend=0).min() > 0.3
    return (X, int(draw.rng.integers(1, n + 1))) if distinct else None


def same_axes(got: tuple, expected: tuple, X: np.ndarray, k: int) -> bool:
    """An axis may point either way."""
    signs = np.sign(np.sum(got[0] * expected[0], axis=0))
    same_mean = np.allclose(got[1], expected[1], atol=1e-4)
    return same_mean and np.allclose(got[0] * signs, expected[0], atol=1e-3)


def holds_rows(got: tuple, X: np.ndarray, k: int) -> bool:
    """Each column has the entries of a row of the eigenvectors, in any solver's order and signs."""
    rows = np.sort(np.abs(pca.pca_fit(X, X.shape[1])[0]), axis=1)
    columns = np.sort(np.abs(got[0]), axis=0).T
    return all(np.isclose(column, rows, atol=1e-3).all(axis=1).any() for column in columns)


exercise = Exercise(
    pca.pca_fit,
    inputs=inputs,
    edge_cases=[(np.array([[1.0, 0, 2, 5], [3, 1, 0, 4], [0, 4, 1, 1]]), 2)],  # m < n
    agree=same_axes,
    trials=40,
    hints=[
        "Subtract each feature's mean. The covariance matrix is then centred.T @ centred / m.",
        "np.linalg.eigh returns the eigenvalues, smallest first, and the eigenvectors as columns.",
        "Keep the k columns with the largest eigenvalues, the largest first.",
    ],
    mistakes=[
        Mistake(
            "uncentred",
            "You did not subtract the mean first, so your first axis leans towards the mean.",
            {"X - mean": "X"},
        ),
        Mistake(
            "smallest eigenvalues",
            "You kept the axes with the least variance; eigh lists the smallest eigenvalue first.",
            {"eigenvectors[:, ::-1]": "eigenvectors"},
        ),
        Mistake(
            "order reversed",
            "You have the right axes in reverse order; the one with most variance comes first.",
            {"U[:, :k]": "U[:, :k][:, ::-1]"},
        ),
        Mistake(
            "transposed",
            "Your axes are the rows of U; they should be its columns, so that U is (n, k).",
            {"U[:, :k]": "U[:, :k].T"},
        ),
        Mistake(
            "rows for columns",
            "You cut the matrix of eigenvectors the wrong way: eigh gives them as columns, and "
            "svd's Vt as rows.",
            {"U[:, :k]": "U[:k].T"},
            recognise=holds_rows,
        ),
        Mistake(
            "scaled",
            "You also divided each feature by its deviation; here, only subtract the mean.",
            {"X - mean": "(X - mean) / X.std(axis=0)"},
        ),
    ],
)
