"""Naive Bayes for measurements: within class k, column d is N(μ_kd, σ²_kd).

The sufficient statistics are z and z², where z counts from one of the examples so that the squares
keep their digits. Like counts of words, they add up over batches, and the log density is linear
in them.
"""

import numpy as np

from tfml._base.blocks import shifted_blocks
from tfml.probability.naive_bayes import membership


def class_sums(X: np.ndarray, origin: np.ndarray, y: np.ndarray, K: int) -> np.ndarray:
    """Σz and Σz² for each class, side by side: (K, 2D)."""
    sums = np.zeros((K, 2 * len(origin)))
    for rows, z in shifted_blocks(X, origin, at_least=64):
        members = membership(y[rows], K)
        sums += np.hstack([members @ z, members @ np.square(z, out=z)])
    return sums


def class_gaussians(
    class_counts: np.ndarray, sums: np.ndarray, alpha: float
) -> tuple[np.ndarray, np.ndarray]:
    """The mean and variance of z in each class, both (K, D), from each class's statistics.

    Each variance also counts ``alpha`` imagined examples that have the whole column's variance.
    So a class with one example, or with none, gets a finite density.
    """
    N_k, (first, second) = class_counts[:, None], np.hsplit(sums, 2)
    overall_mean = first.sum(axis=0) / N_k.sum()
    overall_var = second.sum(axis=0) / N_k.sum() - overall_mean**2
    mean = np.where(N_k > 0, first / np.maximum(N_k, 1), overall_mean)
    var = (second - first * mean + alpha * overall_var) / np.maximum(N_k + alpha, 1e-300)
    # One variance for all makes a constant column favour no class.
    return mean, np.where(overall_var > 0, np.maximum(var, 1e-9 * overall_var), 1)


def log_likelihood(
    X: np.ndarray, origin: np.ndarray, mean: np.ndarray, var: np.ndarray
) -> np.ndarray:
    """Σ_d log N(z_d; μ_kd, σ²_kd) as an (N, K) array, with the square multiplied out."""
    log_p, by_z, by_square = np.empty((len(mean), len(X))), mean / var, -0.5 / var
    for rows, z in shifted_blocks(X, origin, at_least=64):
        log_p[:, rows] = by_z @ z.T + by_square @ np.square(z, out=z).T
    return log_p.T - (mean**2 / var + np.log(2 * np.pi * var)).sum(axis=1) / 2
