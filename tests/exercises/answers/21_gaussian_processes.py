import math

import numpy as np
from scipy.spatial.distance import cdist


def bayes_predict(X, y, X_new, m0, S0, noise_var):
    """Through the posterior of the weights."""
    S = np.linalg.inv(np.linalg.inv(S0) + X.T @ X / noise_var)
    m = S @ (np.linalg.solve(S0, m0) + X.T @ y / noise_var)
    return X_new @ m, [x @ S @ x + noise_var for x in X_new]


def se_kernel(A, B, ell, sigma_f):
    return [[sigma_f**2 * math.exp(-0.5 * (math.dist(a, b) / ell) ** 2) for b in B] for a in A]


def periodic_kernel(A, B, ell, period, sigma_f):
    def k(a, b):
        return np.prod(np.exp((np.cos(math.tau * (a - b) / period) - 1) / ell**2))

    return sigma_f**2 * cdist(A, B, k)


def gp_predict(kernel, X, y, X_new, noise_var):
    L = np.linalg.cholesky(kernel(X, X) + np.diag([noise_var] * len(y)))
    V = np.linalg.solve(L, kernel(X, X_new))
    prior = [kernel(x[None], x[None]).item() + noise_var for x in X_new]
    return V.T @ np.linalg.solve(L, y), prior - (V**2).sum(axis=0)


def linear_kernel(A, B, c, sigma_f):
    return [[np.dot(sigma_f * (a - c), sigma_f * (b - c)) for b in B] for a in A]


WRONG = {
    "bayes_predict": [
        ("noise omitted", {"x + noise_var": "x"}),
        ("m0 ignored", {"np.linalg.solve(S0, m0) + ": ""}),
        ("deviation for variance", {"x @ S @ x + noise_var": "math.sqrt(x @ S @ x + noise_var)"}),
    ],
    "se_kernel": [
        ("unsquared length", {"/ ell) ** 2": ") ** 2 / ell"}),
        ("factor 2", {"0.5 * ": ""}),
    ],
    "periodic_kernel": [("pi missing", {"math.tau": "2"}), (None, {" - 1)": ")"})],
    "gp_predict": [
        ("no training noise", {"[noise_var]": "[0]"}),
        ("noise on the cross block", {"kernel(X, X_new)": "kernel(X, X_new) + noise_var"}),
        ("variance added", {"prior - ": "prior + "}),
    ],
}
SURVIVORS = {
    name: {f"def {name}(A, B, {defaults}):": "every argument is given" for defaults in changed}
    for name, changed in {
        "se_kernel": [
            *(f"ell={value}, sigma_f=1.0" for value in (0.0, 2.0)),
            *(f"ell=1.0, sigma_f={value}" for value in (0.0, 2.0)),
        ],
        "periodic_kernel": [
            *(f"ell={value}, period=1.0, sigma_f=1.0" for value in (0.0, 2.0)),
            *(f"ell=1.0, period={value}, sigma_f=1.0" for value in (0.0, 2.0)),
            *(f"ell=1.0, period=1.0, sigma_f={value}" for value in (0.0, 2.0)),
        ],
        "linear_kernel": [
            *(f"c={value}, sigma_f=1.0" for value in (-1.0, 1.0)),
            *(f"c=0.0, sigma_f={value}" for value in (0.0, 2.0)),
        ],
    }.items()
}
