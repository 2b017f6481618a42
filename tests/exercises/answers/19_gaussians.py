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
