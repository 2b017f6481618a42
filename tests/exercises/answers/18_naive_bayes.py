import numpy as np
from scipy import special, stats


def fit_naive_bayes(X, y, alpha):
    members = np.eye(len(set(y)))[y].T
    present, absent = members @ X + alpha, members @ (1 - X) + alpha
    sizes = np.bincount(y) + alpha
    return sizes / sizes.sum(), present / (present + absent)


def nb_log_posterior(X, prior, phi):
    terms = stats.bernoulli.logpmf(X[:, None], phi)
    return special.log_softmax(terms.sum(axis=2) + np.log(prior), axis=1)


WRONG = {
    "fit_naive_bayes": [
        ("+D for +2", {"present + absent": "present + absent + (X.shape[1] - 2) * alpha"}),
        ("no smoothing", {"X + alpha": "X", "X) + alpha": "X)"}),
        ("divided by N", {"present + absent": "len(y) + 2 * alpha"}),
    ],
    "nb_log_posterior": [
        ("absent words ignored", {"terms.sum": "(terms * X[:, None]).sum"}),
        ("prior dropped", {" + np.log(prior)": ""}),
        (
            "underflow",
            {"terms.sum(axis=2)": "np.log(np.exp(terms).prod(axis=2))"},
        ),
        (None, {"np.log(prior)": "prior"}),
    ],
}
SURVIVORS = {
    "fit_naive_bayes": {
        **dict.fromkeys(
            [
                "without if features == 'counts':",
                "N, K, D = (np.sum(N_k), len(N_k), X.shape)",
                "total = np.sum(N_kd, axis=1) - D * alpha",
                "total = np.sum(N_kd, axis=1) * (D * alpha)",
                "total = np.sum(N_kd, axis=1)",
                "total = D * alpha",
                "N, K, D = (np.sum(N_k), len(N_k), X.shape[0])",
                "total = np.sum(N_kd) + D * alpha",
                "total = N_kd + D * alpha",
                "total = np.sum(N_kd, axis=1) + D / alpha",
                "total = np.sum(N_kd, axis=1) + (D + alpha)",
                "total = np.sum(N_kd, axis=1) + D",
                "total = np.sum(N_kd, axis=1) + alpha",
                "total = np.mean(N_kd, axis=1) + D * alpha",
                "total = np.sum(N_kd, axis=1) + D * y",
                "total = np.sum(N_kd, axis=2) + D * alpha",
                "total = np.sum(N_kd, axis=0) + D * alpha",
            ],
            "it matters only for counts, and the exercise has binary words",
        ),
        **dict.fromkeys(
            [
                "without total[total == 0] = 1",
                "total[total == 0] = 2",
                "total[total == 0] = 0",
                "total[total == 1] = 1",
                "total[total == -1] = 1",
            ],
            "every class has an example here",
        ),
        **dict.fromkeys(
            [
                "def fit_naive_bayes(X, y, alpha=2.0, *, features='binary', sizes=None):",
                "def fit_naive_bayes(X, y, alpha=0.0, *, features='binary', sizes=None):",
            ],
            "alpha is always given",
        ),
        "N_k = np.bincount(y)": "each row is one example here",
    },
    "nb_log_posterior": {
        **dict.fromkeys(
            [
                "without if np.any(inside != phi):",
                "inside = phi",
                "without log_joint[ruled_out(X, phi, features=features)] = -np.inf",
                "inside = np.clip(phi, -1.0, 1 - 1e-16)",
                "inside = np.clip(phi, 1e-300, 1 + 1e-16)",
                "inside = np.clip(phi, 1e-300, 1)",
                "if np.all(inside != phi):",
                "if np.any(inside == phi):",
                "log_joint[ruled_out(X, phi, features=features)] = np.inf",
                "inside = np.clip(phi, 1e-300, 2 - 1e-16)",
                "inside = np.clip(phi, 1e-300, 1 - -0.9999999999999999)",
                "log_joint[ruled_out(X, phi)] = -np.inf",
                "log_joint[X] = -np.inf",
                "log_joint[ruled_out(phi, phi, features=features)] = -np.inf",
                "log_joint[ruled_out(X, prior, features=features)] = -np.inf",
            ],
            "phi is strictly between 0 and 1 here",
        ),
        "return log_softmax(log_joint, axis=1)": "the exercise always normalises",
        "log_joint = X @ weights.T + bias": "the same numbers, in another order in memory",
    },
}
