import numpy as np


def covariance(X):
    mu = sum(X) / len(X)
    return sum(np.outer(x - mu, x - mu) for x in X) / X.shape[0]


def mvn_logpdf(X, mu, Sigma):
    """Independent Gaussians along the eigenvectors."""
    variances, axes = np.linalg.eigh(Sigma)
    z = (X - mu) @ axes
    return (-(z**2) / (2 * variances) - 0.5 * np.log(variances) - np.log(2 * np.pi) / 2).sum(axis=1)


def condition_gaussian(a, b, A, B, C, y):
    """From the precision matrix, without the notes' formula."""
    P = len(a)
    precision = np.linalg.inv(np.block([[A, C], [C.T, B]]))
    Sigma = np.linalg.inv(precision[:P, :P])
    return a - Sigma @ precision[:P, P:] @ (y - b), Sigma


WRONG = {
    "covariance": [
        ("uncentred", {"sum(X) / len(X)": "0"}),
        ("N - 1", {"X.shape[0]": "(len(X) - 1)"}),
    ],
    "mvn_logpdf": [
        ("no inverse", {"/ (2 * variances)": "* variances / 2"}),
        ("diagonal only", {"np.linalg.eigh(Sigma)": "np.diag(Sigma), np.eye(len(mu))"}),
        ("half missing on the determinant", {"0.5 * ": ""}),
    ],
    "condition_gaussian": [
        ("y uncentred", {"(y - b)": "y"}),
        ("marginal returned", {", Sigma": ", A"}),
        (None, {"a - Sigma": "a + Sigma"}),
    ],
}
SURVIVORS = {
    "covariance": {
        "mu = np.mean(X, axis=0)": "the exercise gives no mu",
    },
    "mvn_logpdf": {
        **dict.fromkeys(
            [
                "if Sigma.ndim == 0:",
                "squared_distances = gaps ** 2 * (1 / Sigma)",
                "squared_distances = gaps ** 2",
                "squared_distances = 1 / Sigma",
                "log_det = np.log(Sigma)",
                "squared_distances = gaps * 2 @ (1 / Sigma)",
                "squared_distances = gaps @ (1 / Sigma)",
                "squared_distances = 2 @ (1 / Sigma)",
                "squared_distances = gaps ** 2 @ (1 * Sigma)",
                "squared_distances = gaps ** 2 @ (1 // Sigma)",
                "squared_distances = gaps ** 2 @ 1",
                "squared_distances = gaps ** 2 @ Sigma",
                "log_det = np.mean(np.log(Sigma))",
                "log_det = np.sum(Sigma)",
                "squared_distances = gaps ** 3 @ (1 / Sigma)",
                "squared_distances = gaps ** 1 @ (1 / Sigma)",
                "squared_distances = gaps ** 2 @ (2 / Sigma)",
                "squared_distances = gaps ** 2 @ (0 / Sigma)",
                "squared_distances = gaps ** 2 @ (1 / mu)",
                "log_det = np.sum(np.exp(Sigma))",
                "log_det = np.sum(np.log(mu))",
            ],
            "it matters only for a vector of variances, and Sigma is a matrix here",
        ),
    },
    "condition_gaussian": {
        **dict.fromkeys(
            [
                "without if A.ndim == 1:",
                "if A.ndim == 0:",
                "return (mean, A - np.einsum('qp,qp->p', V, V))",
                "return (mean, np.minimum(A - np.einsum('qp,qp->p', V, V), 0))",
                "return (mean, np.maximum(A + np.einsum('qp,qp->p', V, V), 0))",
                "return (mean, np.maximum(A, 0))",
                "return (mean, np.maximum(np.einsum('qp,qp->p', V, V), 0))",
                "return (mean, np.maximum(A - np.einsum('qp,qp->p', V, V), 1))",
                "return (mean, np.maximum(A - np.einsum('qp,qp->p', V, V), -1))",
                "return (mean, np.maximum(b - np.einsum('qp,qp->p', V, V), 0))",
                "return (mean, np.maximum(A - 'qp,qp->p', 0))",
            ],
            "it matters only for a vector of variances, and A is a matrix here",
        ),
        **dict.fromkeys(
            [
                "without np.fill_diagonal(remaining, np.maximum(np.diag(remaining), 0))",
                "remaining",
                "np.fill_diagonal(remaining, np.diag(remaining))",
                "np.fill_diagonal(remaining, np.maximum(np.diag(remaining), -1))",
            ],
            "no variance here is so near 0 that rounding takes it below",
        ),
    },
}
