import numpy as np

from tfml.backend import tf


def cofi_cost_func(X, W, b, Y, R, lambda_):
    size = np.linalg.norm(W) ** 2 + np.linalg.norm(X) ** 2
    J = 0
    for j in range(Y.shape[1]):
        for i in range(Y.shape[0]):
            if R[i, j]:
                J += 0.5 * (np.dot(W[j], X[i]) + b[0, j] - Y[i, j]) ** 2
    J += 0.5 * lambda_ * size
    return J


def cofiCostFuncV(X, W, b, Ynorm, R, num_users, num_movies, lambda_):
    rated = tf.boolean_mask(tf.einsum("ik,jk->ij", X, W) + b - Ynorm, R == 1)
    return tf.nn.l2_loss(rated) + lambda_ * (tf.nn.l2_loss(X) + tf.nn.l2_loss(W))


def normalize_ratings(Y, R):
    Ynorm, Ymean = np.zeros(Y.shape), np.zeros((len(Y), 1))
    for i, rated in enumerate(R == 1):
        if rated.any():
            Ymean[i] = Y[i, rated].mean()
            Ynorm[i, rated] = Y[i, rated] - Ymean[i]
    return Ynorm, Ymean


def predict_ratings(X, W, b, Ymean):
    users = range(len(W))
    return [[W[j].dot(x) + b[0, j] + Ymean[i, 0] for j in users] for i, x in enumerate(X)]


def fold_in_user(X, y, r, Ymean, lambda_):
    """Centring takes b out of the problem."""
    rated = np.flatnonzero(r)
    F, t = X[rated], (y - Ymean.ravel())[rated]
    C = F - F.mean(axis=0)
    w = np.linalg.inv(C.T @ C + lambda_ * np.eye(X.shape[1])) @ C.T @ t
    return w, np.mean(t - F @ w)


WRONG = {
    "cofi_cost_func": [
        ("no mask", {"if R[i, j]": "if True"}),
        ("penalty inside loop", {"J += 0.5 * lambda_": "    J += 0.5 * lambda_"}),
        ("half missing", {"0.5 * (np": "(np"}),
        ("halved twice", {"0.5 * (np": "(np", "return J": "return J / 2"}),
        (
            "halved inside loop",
            {"0.5 * (np": "(np", "    J += 0.5 * l": "        J /= 2\n    J += 0.5 * l"},
        ),
        ("b penalised", {"* size": "* (size + np.sum(b * b))"}),
        (None, {"+ b[0, j]": "- b[0, j]"}),
    ],
    "cofiCostFuncV": [
        ("NumPy cuts the gradient", {"l2_loss(X)": "l2_loss(X.numpy())"}),
        ("mean for sum", {"l2_loss(rated)": "l2_loss(rated) / len(rated)"}),
        ("Y > 0 as mask", {"R == 1": "Ynorm > 0"}),
    ],
    "normalize_ratings": [
        ("unrated counted", {"Y[i, rated].mean()": "Y[i].mean()"}),
        ("per user", {"    Ynorm, Ymean = ": "    Y, R = Y.T, R.T\n    Ynorm, Ymean = "}),
        ("unrated shifted", {"Ynorm[i, rated] = Y[i, rated]": "Ynorm[i] = Y[i]"}),
        ("0/0", {"rated.any()": "True"}),
    ],
    "predict_ratings": [
        ("mean not restored", {" + Ymean[i, 0]": ""}),
        ("b dropped", {" + b[0, j]": ""}),
        (
            "transposed",
            {"j in users] for i, x in enumerate(X)": "i, x in enumerate(X)] for j in users"},
        ),
    ],
    "fold_in_user": [
        ("unrated used", {"np.flatnonzero(r)": "np.arange(len(r))"}),
        ("uncentred", {" - Ymean.ravel()": ""}),
        (None, {"lambda_ *": "2 * lambda_ *"}),
    ],
}
SURVIVORS = {
    "cofi_cost_func": {
        "J += (W[j] @ X[i] + b[-1, j] - Y[i, j]) ** 2 / 2": "b has one row",
        "return J + penalty": "it is the same number",
    },
    "fold_in_user": {"return (theta[:-1], theta[-1])": "it is the same number"},
}
