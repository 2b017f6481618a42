import numpy as np


def pca_fit(X, k):
    """By singular values, with every axis turned round."""
    middle = X.sum(axis=0) / len(X)
    Vt = np.linalg.svd(X - middle)[2]
    return -Vt[:k].T, middle


def pca_reconstruct(Z, U, mean):
    return [mean + sum(z_j * U[:, j] for j, z_j in enumerate(z)) for z in Z]


def pca_project(X, U, mean):
    return [[np.dot(axis, x - mean) for axis in U.T] for x in X]


WRONG = {
    "pca_fit": [
        ("uncentred", {"X - middle": "X"}),
        ("smallest eigenvalues", {"Vt[:k]": "Vt[::-1][:k]"}),
        ("rows for columns", {"Vt[:k].T": "Vt[:, :k]"}),
        (None, {"-Vt": "2 * Vt"}),
    ],
    "pca_reconstruct": [
        ("mean omitted", {"mean + ": ""}),
        ("mean subtracted", {"mean + ": "-mean + "}),
    ],
}
SURVIVORS = {
    "pca_fit": {
        "Sigma = centred.T @ centred * m": "scaling keeps the eigenvectors",
        "Sigma = centred.T @ centred": "scaling keeps the eigenvectors",
    }
}
