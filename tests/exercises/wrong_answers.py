"""Model-written wrong answers, made from the sheets alone, without sight of the checker."""

ANSWERS = [
    (
        "ridge_fit",
        "Lambda is added to every entry instead of the diagonal.",
        """\
import numpy as np


def ridge_fit(X, y, lambda_):
    N = len(y)
    return np.linalg.inv(X.T @ X / N + lambda_) @ (X.T @ y / N)
""",
    ),
    (
        "cofiCostFuncV",
        "The squared errors are averaged instead of summed.",
        """\
from tfml.backend import keras, tf


def cofiCostFuncV(X, W, b, Ynorm, R, num_users, num_movies, lambda_):
    prediction = X @ tf.transpose(W) + b
    loss = tf.reduce_mean(((prediction - Ynorm) * R) ** 2) / 2
    return loss + lambda_ / 2 * (tf.reduce_sum(W ** 2) + tf.reduce_sum(X ** 2))
""",
    ),
    (
        "minkowski",
        "The absolute value is missing.",
        """\
import numpy as np


def minkowski(x, y, q):
    return np.sum((x - y) ** q) ** (1 / q)
""",
    ),
    (
        "epsilon_greedy",
        "The comparison is reversed, so it explores with probability 1 - epsilon.",
        """\
import numpy as np


def epsilon_greedy(q_values, epsilon, rng):
    if rng.random() > epsilon:
        return rng.integers(len(q_values))
    return np.argmax(q_values)
""",
    ),
    (
        "sq_dist",
        "The loop starts at 1 and skips the first entry.",
        """\
import numpy as np


def sq_dist(a, b):
    total = 0
    for l in range(1, len(a)):
        total += (a[l] - b[l]) ** 2
    return total
""",
    ),
    (
        "pca_fit",
        "It reads the eigenvectors from the rows instead of the columns.",
        """\
import numpy as np


def pca_fit(X, k):
    values, vectors = np.linalg.eigh(np.cov(X.T, bias=True))
    order = np.argsort(values)[::-1]
    U = np.array([vectors[j] for j in order[:k]]).T
    return U, X.mean(axis=0)
""",
    ),
    (
        "bernoulli_natural",
        "The log normaliser has the wrong sign.",
        """\
import numpy as np


def bernoulli_natural(mu):
    eta = np.log(mu / (1 - mu))
    a = np.log(1 - mu)
    return eta, a
""",
    ),
    (
        "medoid",
        "It sums the distances to all points instead of only the members.",
        """\
import numpy as np


def medoid(D, members):
    return members[np.argmin(D[members].sum(axis=1))]
""",
    ),
    (
        "predict_ratings",
        "The means are subtracted instead of added.",
        """\
import numpy as np


def predict_ratings(X, W, b, Ymean):
    p = np.dot(X, W.T) + b
    return p - Ymean
""",
    ),
    (
        "build_tower",
        "The output layer has a ReLU.",
        """\
from tfml.backend import keras, tf


def build_tower(num_outputs=32):
    model = keras.Sequential()
    for units in [256, 128, num_outputs]:
        model.add(keras.layers.Dense(units, activation="relu"))
    return model
""",
    ),
    (
        "bellman_backup",
        "It takes the best value of the current state instead of the next one.",
        """\
import numpy as np


def bellman_backup(Q, P, R, gamma, terminal):
    states, actions = Q.shape
    new_Q = np.zeros((states, actions))
    for s in range(states):
        for a in range(actions):
            expected = 0
            for s2 in range(states):
                expected += P[s, a, s2] * max(Q[s])
            new_Q[s, a] = R[s] if terminal[s] else R[s] + gamma * expected
    return new_Q
""",
    ),
    (
        "beta_log_evidence",
        "The prior's normaliser is left out.",
        """\
import numpy as np
from scipy.special import betaln


def beta_log_evidence(x, a, b):
    return betaln(a + np.sum(x == 1), b + np.sum(x == 0))
""",
    ),
    (
        "distortion",
        "The mean runs over all entries, so it divides by m times n.",
        """\
import numpy as np


def distortion(X, idx, centroids):
    return np.mean((X - centroids[idx]) ** 2)
""",
    ),
    (
        "gradient_step",
        "The name w is rebound, so the Variable never changes.",
        """\
from tfml.backend import keras, tf


def gradient_step(w, x, y, alpha):
    with tf.GradientTape() as tape:
        J = (w * x - y) ** 2
    dJdw = tape.gradient(J, w)
    w = w - alpha * dJdw
    return w
""",
    ),
    (
        "log_transform",
        "The minimum is added instead of subtracted.",
        """\
import numpy as np


def log_transform(X_train, X):
    out = np.zeros(X.shape)
    for j in range(X.shape[1]):
        c = 1 + min(X_train[:, j])
        out[:, j] = np.log(X[:, j] + c)
    return out
""",
    ),
    (
        "estimate_gaussian",
        "The deviations are taken from a mean that is still being added up.",
        """\
import numpy as np


def estimate_gaussian(X):
    m, n = X.shape
    mu, var = np.zeros(n), np.zeros(n)
    for i in range(m):
        mu += X[i] / m
        var += (X[i] - mu) ** 2 / m
    return mu, var
""",
    ),
    (
        "best_of_restarts",
        "It returns the best run's centroids with the last run's idx.",
        """\
import numpy as np


def find_closest_centroids(X, centroids):
    return ((X[:, None] - centroids[None]) ** 2).sum(axis=2).argmin(axis=1)


def compute_centroids(X, idx, K):
    return np.array([X[idx == k].mean(axis=0) for k in range(K)])


def distortion(X, idx, centroids):
    return np.sum((X - centroids[idx]) ** 2) / len(X)


def init_centroids(X, K, rng):
    return X[rng.choice(len(X), K, replace=False)]


def best_of_restarts(X, K, n_init, rng):
    lowest = float("inf")
    for run in range(n_init):
        centroids = init_centroids(X, K, rng)
        for step in range(20):
            idx = find_closest_centroids(X, centroids)
            centroids = compute_centroids(X, idx, K)
        J = distortion(X, idx, centroids)
        if J < lowest:
            lowest, best_centroids, best_idx = J, centroids, idx
    return best_centroids, idx
""",
    ),
    (
        "gradient_step",
        "The cost is halved, though this sheet's cost has no half.",
        """\
from tfml.backend import keras, tf


def gradient_step(w, x, y, alpha):
    with tf.GradientTape() as tape:
        J = 0.5 * (w * x - y) ** 2
    w.assign(w - alpha * tape.gradient(J, w))
""",
    ),
    (
        "covariance",
        "Only the upper triangle is filled in.",
        """\
import numpy as np


def covariance(X):
    N, D = X.shape
    mu = X.mean(axis=0)
    Sigma = np.zeros((D, D))
    for d in range(D):
        for e in range(d, D):
            Sigma[d, e] = np.sum((X[:, d] - mu[d]) * (X[:, e] - mu[e])) / N
    return Sigma
""",
    ),
    (
        "distortion",
        "The distances are not squared.",
        """\
import numpy as np


def distortion(X, idx, centroids):
    J = 0
    for i in range(len(X)):
        J += np.linalg.norm(X[i] - centroids[idx[i]])
    return J / len(X)
""",
    ),
    (
        "scale",
        "The max scaling takes the absolute value after the maximum.",
        """\
import numpy as np


def scale(X_train, X, method):
    low, high = np.min(X_train, axis=0), np.max(X_train, axis=0)
    if method == "min-max":
        return (X - low) / (high - low)
    elif method == "z-score":
        return (X - np.mean(X_train, axis=0)) / np.std(X_train, axis=0)
    elif method == "max":
        return X / np.abs(high)
""",
    ),
    (
        "entropy",
        "A zero breaks out of the loop instead of being skipped.",
        """\
import numpy as np


def entropy(p):
    H = 0.0
    for prob in p:
        if prob == 0:
            break
        H -= prob * np.log(prob)
    return H
""",
    ),
    (
        "cofi_cost_func",
        "The errors are not masked by R.",
        """\
import numpy as np


def cofi_cost_func(X, W, b, Y, R, lambda_):
    errors = X @ W.T + b - Y
    return 0.5 * np.sum(errors ** 2) + lambda_ / 2 * (np.sum(W ** 2) + np.sum(X ** 2))
""",
    ),
    (
        "categorical_mle",
        "It divides by the number of categories instead of the total count.",
        """\
import numpy as np


def categorical_mle(counts):
    return counts / len(counts)
""",
    ),
    (
        "entropy",
        "It uses base 2 instead of natural logarithms.",
        """\
import numpy as np


def entropy(p):
    p = p[p > 0]
    return -np.sum(p * np.log2(p))
""",
    ),
    (
        "condition_gaussian",
        "The correction is added to the covariance instead of subtracted.",
        """\
import numpy as np


def condition_gaussian(a, b, A, B, C, y):
    mean = a + C @ np.linalg.solve(B, y - b)
    cov = A + C @ np.linalg.solve(B, C.T)
    return mean, cov
""",
    ),
    (
        "gmm_e_step",
        "The denominator sums the densities without their weights.",
        """\
import numpy as np
from scipy.stats import multivariate_normal


def gmm_e_step(X, weights, means, covs):
    K = len(weights)
    rows = []
    for x in X:
        pdf = np.array([multivariate_normal.pdf(x, means[k], covs[k]) for k in range(K)])
        rows.append(weights * pdf / np.sum(pdf))
    return np.array(rows)
""",
    ),
    (
        "beta_log_evidence",
        "The counts of ones and zeros are swapped.",
        """\
import numpy as np
from scipy.special import betaln


def beta_log_evidence(x, a, b):
    n1, n0 = np.bincount(x.astype(int), minlength=2)
    return betaln(a + n1, b + n0) - betaln(a, b)
""",
    ),
    (
        "mvn_logpdf",
        "The factor 2 pi is not raised to the power D.",
        """\
import numpy as np


def mvn_logpdf(X, mu, Sigma):
    diff = X - mu
    quad = np.sum(diff @ np.linalg.inv(Sigma) * diff, axis=1)
    return -np.log(np.sqrt(2 * np.pi * np.linalg.det(Sigma))) - quad / 2
""",
    ),
    (
        "sq_dist",
        "It returns the distance without squaring it.",
        """\
import numpy as np


def sq_dist(a, b):
    return np.linalg.norm(a - b)
""",
    ),
    (
        "marginals",
        "The column total is overwritten instead of added to.",
        """\
import numpy as np


def marginals(joint):
    rows, cols = joint.shape
    p_x, p_y = np.zeros(rows), np.zeros(cols)
    for i in range(rows):
        for j in range(cols):
            p_x[i] += joint[i, j]
            p_y[j] = joint[i, j]
    return p_x, p_y
""",
    ),
    (
        "expectation",
        "It weights the positions instead of the values.",
        """\
import numpy as np


def expectation(values, p):
    total = 0
    for x in range(len(values)):
        total += x * p[x]
    return total
""",
    ),
    (
        "gmm_e_step",
        "It normalises over the examples instead of the components.",
        """\
import numpy as np
from scipy.stats import multivariate_normal


def gmm_e_step(X, weights, means, covs):
    gamma = np.zeros((len(X), len(weights)))
    for k in range(len(weights)):
        gamma[:, k] = weights[k] * multivariate_normal.pdf(X, means[k], covs[k])
    return gamma / gamma.sum(axis=0)
""",
    ),
    (
        "minkowski",
        "The exponent 1 / q has no brackets.",
        """\
import numpy as np


def minkowski(x, y, q):
    return np.sum(np.abs(x - y) ** q) ** 1 / q
""",
    ),
    (
        "mutual_information",
        "The product of the marginals has no brackets.",
        """\
import numpy as np


def mutual_information(joint):
    px, py = joint.sum(axis=1), joint.sum(axis=0)
    info = 0
    for i in range(len(px)):
        for j in range(len(py)):
            if joint[i, j] > 0:
                info += joint[i, j] * np.log(joint[i, j] / px[i] * py[j])
    return info
""",
    ),
    (
        "covariance",
        "It uses np.cov, which divides by N - 1.",
        """\
import numpy as np


def covariance(X):
    return np.cov(X, rowvar=False)
""",
    ),
    (
        "log_transform",
        "The minimum is taken from X instead of X_train.",
        """\
import numpy as np


def log_transform(X_train, X):
    c = 1 - X.min(axis=0)
    return np.log(X + c)
""",
    ),
    (
        "sq_dist",
        "It squares the sum instead of summing the squares.",
        """\
import numpy as np


def sq_dist(a, b):
    d = np.sum(a - b) ** 2
    return d
""",
    ),
    (
        "gp_predict",
        "The noise is added to every entry of B instead of its diagonal.",
        """\
import numpy as np


def gp_predict(kernel, X, y, X_new, noise_var):
    A = kernel(X_new, X_new) + noise_var * np.eye(len(X_new))
    B = kernel(X, X) + noise_var
    C = kernel(X_new, X)
    B_inv = np.linalg.inv(B)
    return C @ B_inv @ y, np.diag(A - C @ B_inv @ C.T)
""",
    ),
    (
        "gmm_e_step",
        "The mixture's weights are left out.",
        """\
import numpy as np
from scipy.stats import multivariate_normal


def gmm_e_step(X, weights, means, covs):
    gamma = np.column_stack([multivariate_normal.pdf(X, m, c) for m, c in zip(means, covs)])
    return gamma / gamma.sum(axis=1, keepdims=True)
""",
    ),
    (
        "select_threshold",
        "It flags the examples above the threshold instead of below it.",
        """\
import numpy as np


def select_threshold(y_val, p_val):
    best_epsilon, best_F1 = 0, 0
    for epsilon in np.unique(p_val):
        flagged = p_val > epsilon
        tp = np.sum(flagged & (y_val == 1))
        fp = np.sum(flagged & (y_val == 0))
        fn = np.sum(~flagged & (y_val == 1))
        F1 = 2 * tp / (2 * tp + fp + fn) if tp else 0
        if F1 > best_F1:
            best_epsilon, best_F1 = epsilon, F1
    return best_epsilon, best_F1
""",
    ),
    (
        "support",
        "The subset test is the wrong way round.",
        """\
import numpy as np


def support(baskets, itemset):
    return len([basket for basket in baskets if basket.issubset(itemset)])
""",
    ),
    (
        "dbscan",
        "Squared distances are compared with eps.",
        """\
import numpy as np


def dbscan(X, eps, min_pts):
    near = ((X[:, None] - X[None]) ** 2).sum(axis=2) <= eps
    core = near.sum(axis=1) >= min_pts
    labels = np.full(len(X), -1)
    for i in range(len(X)):
        if core[i] and labels[i] < 0:
            labels[i] = labels.max() + 1
            todo = [i]
            while todo:
                new = np.flatnonzero(near[todo.pop()] & (labels < 0))
                labels[new] = labels[i]
                todo += [j for j in new if core[j]]
    return labels
""",
    ),
    (
        "retrieve_and_rank",
        "Items from several sources are kept more than once.",
        """\
import numpy as np


def retrieve_and_rank(candidate_lists, seen, score, k):
    items = [item for source in candidate_lists for item in source if item not in seen]
    items.sort(key=score, reverse=True)
    return items[:k]
""",
    ),
    (
        "estimate_gaussian",
        "The variance divides by m - 1 instead of m.",
        """\
import numpy as np


def estimate_gaussian(X):
    m = len(X)
    mu = X.sum(axis=0) / m
    var = ((X - mu) ** 2).sum(axis=0) / (m - 1)
    return mu, var
""",
    ),
    (
        "nb_log_posterior",
        "The normaliser runs over the whole table instead of each row.",
        """\
import numpy as np
from scipy.special import logsumexp


def nb_log_posterior(X, prior, phi):
    joint = X @ np.log(phi.T) + (1 - X) @ np.log(1 - phi.T) + np.log(prior)
    return joint - logsumexp(joint)
""",
    ),
    (
        "compute_loss",
        "The targets come from the Q-network instead of the target network.",
        """\
from tfml.backend import keras, tf


def compute_loss(experiences, gamma, q_network, target_q_network):
    states, actions, rewards, next_states, done = experiences
    max_q = tf.reduce_max(q_network(next_states), axis=1)
    y = rewards + gamma * max_q * (1 - done)
    q = tf.gather(q_network(states), tf.cast(actions, tf.int32), batch_dims=1)
    return tf.reduce_mean((y - q) ** 2)
""",
    ),
    (
        "minkowski",
        "It takes a square root whatever q is.",
        """\
import numpy as np


def minkowski(x, y, q):
    total = 0
    for a, b in zip(x, y):
        total += abs(a - b) ** q
    return np.sqrt(total)
""",
    ),
    (
        "precision_recall_f1",
        "Every correct prediction counts as a true positive.",
        """\
import numpy as np


def precision_recall_f1(y, flagged):
    tp = fp = fn = 0
    for label, flag in zip(y, flagged):
        if label == flag:
            tp += 1
        elif flag:
            fp += 1
        else:
            fn += 1
    if tp == 0:
        return 0.0, 0.0, 0.0
    p, r = tp / (tp + fp), tp / (tp + fn)
    return p, r, 2 * p * r / (p + r)
""",
    ),
    (
        "predict_ratings",
        "Every user gets the first user's bias.",
        """\
import numpy as np


def predict_ratings(X, W, b, Ymean):
    out = np.zeros((len(X), len(W)))
    for i in range(len(X)):
        for j in range(len(W)):
            out[i, j] = np.dot(W[j], X[i]) + b[0, 0] + Ymean[i, 0]
    return out
""",
    ),
    (
        "normalize_ratings",
        "The mean is also subtracted where there is no rating.",
        """\
import numpy as np


def normalize_ratings(Y, R):
    counts = np.maximum(R.sum(axis=1), 1)
    Ymean = ((Y * R).sum(axis=1) / counts).reshape(-1, 1)
    return Y - Ymean, Ymean
""",
    ),
    (
        "edge_length",
        "It raises to the power D instead of taking the D-th root.",
        """\
import numpy as np


def edge_length(fraction, D):
    return fraction ** D
""",
    ),
    (
        "cofi_cost_func",
        "The penalty is indented into the loop, so it is added once for each user.",
        """\
import numpy as np


def cofi_cost_func(X, W, b, Y, R, lambda_):
    nm, nu = Y.shape
    J = 0
    for j in range(nu):
        for i in range(nm):
            J += R[i, j] * (np.dot(W[j], X[i]) + b[0, j] - Y[i, j]) ** 2 / 2
        J += lambda_ / 2 * (np.sum(W ** 2) + np.sum(X ** 2))
    return J
""",
    ),
    (
        "best_of_restarts",
        "The start is drawn once, outside the loop of restarts.",
        """\
import numpy as np


def find_closest_centroids(X, centroids):
    return ((X[:, None] - centroids[None]) ** 2).sum(axis=2).argmin(axis=1)


def compute_centroids(X, idx, K):
    return np.array([X[idx == k].mean(axis=0) for k in range(K)])


def distortion(X, idx, centroids):
    return np.sum((X - centroids[idx]) ** 2) / len(X)


def init_centroids(X, K, rng):
    return X[rng.choice(len(X), K, replace=False)]


def best_of_restarts(X, K, n_init, rng):
    runs = []
    centroids = init_centroids(X, K, rng)
    for run in range(n_init):
        for step in range(20):
            idx = find_closest_centroids(X, centroids)
            centroids = compute_centroids(X, idx, K)
        runs.append((distortion(X, idx, centroids), centroids, idx))
    J, centroids, idx = min(runs, key=lambda r: r[0])
    return centroids, idx
""",
    ),
    (
        "retrieve_and_rank",
        "It removes items from a list while looping over it, and misses some.",
        """\
import numpy as np


def retrieve_and_rank(candidate_lists, seen, score, k):
    ranked = sorted({x for xs in candidate_lists for x in xs}, key=score, reverse=True)
    for item in ranked:
        if item in seen:
            ranked.remove(item)
    return ranked[:k]
""",
    ),
    (
        "fold_in_user",
        "The bias is penalised along with the weights.",
        """\
import numpy as np


def fold_in_user(X, y, r, Ymean, lambda_):
    rated = r == 1
    A = np.column_stack([X[rated], np.ones(rated.sum())])
    t = y[rated] - Ymean[rated, 0]
    theta = np.linalg.solve(A.T @ A + lambda_ * np.eye(A.shape[1]), A.T @ t)
    return theta[:-1], theta[-1]
""",
    ),
    (
        "pca_fit",
        "The data is not centred before the covariance is formed.",
        """\
import numpy as np


def pca_fit(X, k):
    mean = np.mean(X, axis=0)
    Sigma = X.T @ X / X.shape[0]
    U, S, Vt = np.linalg.svd(Sigma)
    return U[:, :k], mean
""",
    ),
    (
        "rule_metrics",
        "The lift divides by the count of B instead of its share.",
        """\
import numpy as np


def support(baskets, itemset):
    return sum(1 for basket in baskets if itemset <= basket)


def rule_metrics(baskets, A, B):
    confidence = support(baskets, A | B) / support(baskets, A)
    lift = confidence / support(baskets, B)
    return confidence, lift
""",
    ),
    (
        "condition_gaussian",
        "B is inverted entry by entry instead of as a matrix.",
        """\
import numpy as np


def condition_gaussian(a, b, A, B, C, y):
    B_inv = B ** -1.0
    mean = a + C.dot(B_inv).dot(y - b)
    cov = A - C.dot(B_inv).dot(C.T)
    return mean, cov
""",
    ),
    (
        "find_closest_centroids",
        "The best distance is not reset for each example.",
        """\
import numpy as np


def find_closest_centroids(X, centroids):
    idx = np.zeros(len(X), dtype=int)
    best = np.inf
    for i in range(len(X)):
        for k in range(len(centroids)):
            d = np.sum((X[i] - centroids[k]) ** 2)
            if d < best:
                best = d
                idx[i] = k
    return idx
""",
    ),
    (
        "beta_map",
        "It returns the posterior's mean instead of its mode.",
        """\
import numpy as np


def beta_map(x, a, b):
    N1 = np.sum(x)
    return (N1 + a) / (len(x) + a + b)
""",
    ),
    (
        "entropy",
        "Zeros are not handled, so they give NaN.",
        """\
import numpy as np


def entropy(p):
    return -np.dot(p, np.log(p))
""",
    ),
    (
        "fit_naive_bayes",
        "K is the largest label, so the last class is lost.",
        """\
import numpy as np


def fit_naive_bayes(X, y, alpha):
    N, D = X.shape
    K = np.max(y)
    prior, phi = np.zeros(K), np.zeros((K, D))
    for k in range(K):
        Nk = np.sum(y == k)
        prior[k] = (Nk + alpha) / (N + K * alpha)
        phi[k] = (X[y == k].sum(axis=0) + alpha) / (Nk + 2 * alpha)
    return prior, phi
""",
    ),
    (
        "greedy_policy",
        "It returns the best values instead of the best actions.",
        """\
import numpy as np


def greedy_policy(Q):
    return np.max(Q, axis=1)
""",
    ),
    (
        "nb_log_posterior",
        "The rows are not normalised by log p(x).",
        """\
import numpy as np


def nb_log_posterior(X, prior, phi):
    out = np.zeros((len(X), len(prior)))
    for n, x in enumerate(X):
        for k in range(len(prior)):
            words = x * np.log(phi[k]) + (1 - x) * np.log(1 - phi[k])
            out[n, k] = np.log(prior[k]) + words.sum()
    return out
""",
    ),
    (
        "log_density",
        "It multiplies the densities before the log, which underflows.",
        """\
import numpy as np


def log_density(X, mu, var):
    p = np.exp(-(X - mu) ** 2 / (2 * var)) / np.sqrt(2 * np.pi * var)
    return np.log(np.prod(p, axis=1))
""",
    ),
    (
        "find_closest_centroids",
        "The best distance is never updated when a nearer centroid is found.",
        """\
import numpy as np


def find_closest_centroids(X, centroids):
    m = X.shape[0]
    idx = np.zeros(m, dtype=int)
    for i in range(m):
        nearest = np.linalg.norm(X[i] - centroids[0])
        for j in range(1, centroids.shape[0]):
            if np.linalg.norm(X[i] - centroids[j]) < nearest:
                idx[i] = j
    return idx
""",
    ),
    (
        "minkowski",
        "The root is indented into the loop.",
        """\
import numpy as np


def minkowski(x, y, q):
    distance = 0.0
    for d in range(len(x)):
        distance += abs(x[d] - y[d]) ** q
        distance = distance ** (1 / q)
    return distance
""",
    ),
    (
        "best_of_restarts",
        "The best cost is never updated, so the last run wins.",
        """\
import numpy as np


def find_closest_centroids(X, centroids):
    return ((X[:, None] - centroids[None]) ** 2).sum(axis=2).argmin(axis=1)


def compute_centroids(X, idx, K):
    return np.array([X[idx == k].mean(axis=0) for k in range(K)])


def distortion(X, idx, centroids):
    return np.sum((X - centroids[idx]) ** 2) / len(X)


def init_centroids(X, K, rng):
    return X[rng.choice(len(X), K, replace=False)]


def best_of_restarts(X, K, n_init, rng):
    best_J = np.inf
    for _ in range(n_init):
        centroids = init_centroids(X, K, rng)
        idx = find_closest_centroids(X, centroids)
        for _ in range(20):
            centroids = compute_centroids(X, idx, K)
            old, idx = idx, find_closest_centroids(X, centroids)
            if np.array_equal(old, idx):
                break
        if distortion(X, idx, centroids) < best_J:
            best = (centroids, idx)
    return best
""",
    ),
    (
        "reachability",
        "The core distance is taken one neighbour too far.",
        """\
import numpy as np


def reachability(D, min_pts):
    core = np.sort(D, axis=1)[:, min_pts]
    return np.maximum(core[:, None], D)
""",
    ),
    (
        "build_fp_tree",
        "The items are sorted by ascending count.",
        """\
from collections import Counter


def build_fp_tree(baskets, min_count):
    counts = Counter(item for basket in baskets for item in basket)
    tree = {}
    for basket in baskets:
        items = sorted((x for x in basket if counts[x] >= min_count), key=lambda x: (counts[x], x))
        for n in range(1, len(items) + 1):
            path = tuple(items[:n])
            tree[path] = tree.get(path, 0) + 1
    return tree
""",
    ),
    (
        "store_transition",
        "A full buffer drops its newest experience instead of its oldest.",
        """\
import numpy as np


def store_transition(buffer, s, a, r, s2, terminated, truncated):
    if len(buffer) == buffer.maxlen:
        buffer.pop()
    buffer.append((np.copy(s), a, r, np.copy(s2), terminated))
""",
    ),
    (
        "linkage_distance",
        "Ward's square root also covers the distance between the means.",
        """\
import numpy as np


def linkage_distance(A, B, method):
    if method == "ward":
        a, b = len(A), len(B)
        return np.sqrt(2 * a * b / (a + b) * np.linalg.norm(A.mean(0) - B.mean(0)))
    distances = [np.linalg.norm(p - q) for p in A for q in B]
    return {"single": min, "complete": max, "average": np.mean}[method](distances)
""",
    ),
    (
        "scale",
        "The z-score divides by the variance instead of the standard deviation.",
        """\
import numpy as np


def scale(X_train, X, method):
    if method == "min-max":
        return (X - X_train.min(axis=0)) / np.ptp(X_train, axis=0)
    if method == "z-score":
        return (X - X_train.mean(axis=0)) / X_train.var(axis=0)
    return X / np.abs(X_train).max(axis=0)
""",
    ),
    (
        "cofiCostFuncV",
        "The mask multiplies only the ratings, not the whole error.",
        """\
from tfml.backend import keras, tf


def cofiCostFuncV(X, W, b, Ynorm, R, num_users, num_movies, lambda_):
    error = tf.matmul(X, W, transpose_b=True) + b - Ynorm * R
    penalty = tf.reduce_sum(tf.square(X)) + tf.reduce_sum(tf.square(W))
    return 0.5 * tf.reduce_sum(tf.square(error)) + 0.5 * lambda_ * penalty
""",
    ),
    (
        "beta_log_evidence",
        "The logs are divided instead of subtracted.",
        """\
from scipy.special import betaln


def beta_log_evidence(x, a, b):
    N1 = x.sum()
    N0 = len(x) - N1
    return betaln(a + N1, b + N0) / betaln(a, b)
""",
    ),
    (
        "expectation",
        "The return is inside the loop, so only the first term counts.",
        """\
import numpy as np


def expectation(values, p):
    E = 0.0
    for value, probability in zip(values, p):
        E += value * probability
        return E
""",
    ),
    (
        "retrieve_and_rank",
        "It sorts in ascending order, so the worst come first.",
        """\
import numpy as np


def retrieve_and_rank(candidate_lists, seen, score, k):
    candidates = set()
    for items in candidate_lists:
        candidates.update(items)
    return sorted(candidates - seen, key=score)[:k]
""",
    ),
    (
        "store_transition",
        "A time-out counts as done.",
        """\
import numpy as np


def store_transition(buffer, s, a, r, s2, terminated, truncated):
    done = terminated or truncated
    buffer.append((s.copy(), a, r, s2.copy(), done))
""",
    ),
    (
        "pca_project",
        "Every row is projected from the first example.",
        """\
import numpy as np


def pca_project(X, U, mean):
    Z = np.zeros((len(X), U.shape[1]))
    for i in range(len(X)):
        Z[i] = U.T @ (X[0] - mean)
    return Z
""",
    ),
    (
        "se_kernel",
        "The factor sigma_f is not squared.",
        """\
import numpy as np


def se_kernel(A, B, ell, sigma_f):
    sq = np.sum(A ** 2, axis=1)[:, None] + np.sum(B ** 2, axis=1) - 2 * A @ B.T
    return sigma_f * np.exp(-0.5 * sq / ell ** 2)
""",
    ),
    (
        "scale",
        "The statistics are taken from X instead of X_train.",
        """\
import numpy as np


def scale(X_train, X, method):
    out = np.zeros(X.shape)
    for d in range(X.shape[1]):
        column = X[:, d]
        if method == "min-max":
            out[:, d] = (X[:, d] - column.min()) / (column.max() - column.min())
        elif method == "z-score":
            out[:, d] = (X[:, d] - column.mean()) / column.std()
        else:
            out[:, d] = X[:, d] / abs(column).max()
    return out
""",
    ),
    (
        "soft_update",
        "The blended weights are never written back to the target network.",
        """\
import numpy as np


def soft_update(q_network, target_q_network, tau):
    weights = q_network.get_weights()
    target_weights = target_q_network.get_weights()
    for i in range(len(weights)):
        target_weights[i] = tau * weights[i] + (1 - tau) * target_weights[i]
""",
    ),
    (
        "pca_fit",
        "It takes the first columns of eigh, which have the least variance.",
        """\
import numpy as np


def pca_fit(X, k):
    mean = X.mean(axis=0)
    Sigma = (X - mean).T @ (X - mean) / len(X)
    values, vectors = np.linalg.eigh(Sigma)
    return vectors[:, :k], mean
""",
    ),
    (
        "kl_divergence",
        "Any zero in q gives infinity, even where p is 0 too.",
        """\
import numpy as np


def kl_divergence(p, q):
    if np.any(q == 0):
        return np.inf
    keep = p > 0
    return np.sum(p[keep] * (np.log(p[keep]) - np.log(q[keep])))
""",
    ),
    (
        "best_of_restarts",
        "It stops when any label is unchanged, rather than when all are.",
        """\
import numpy as np


def find_closest_centroids(X, centroids):
    return ((X[:, None] - centroids[None]) ** 2).sum(axis=2).argmin(axis=1)


def compute_centroids(X, idx, K):
    return np.array([X[idx == k].mean(axis=0) for k in range(K)])


def distortion(X, idx, centroids):
    return np.sum((X - centroids[idx]) ** 2) / len(X)


def init_centroids(X, K, rng):
    return X[rng.choice(len(X), K, replace=False)]


def best_of_restarts(X, K, n_init, rng):
    results, costs = [], []
    for _ in range(n_init):
        mu = init_centroids(X, K, rng)
        idx = find_closest_centroids(X, mu)
        for _ in range(20):
            mu = compute_centroids(X, idx, K)
            previous, idx = idx, find_closest_centroids(X, mu)
            if (previous == idx).any():
                break
        results.append((mu, idx))
        costs.append(distortion(X, idx, mu))
    return results[np.argmin(costs)]
""",
    ),
    (
        "nb_log_posterior",
        "The prior is added without taking its logarithm.",
        """\
import numpy as np
from scipy.special import logsumexp


def nb_log_posterior(X, prior, phi):
    log_lik = np.dot(X, np.log(phi).T) + np.dot(1 - X, np.log(1 - phi).T)
    log_joint = prior + log_lik
    return log_joint - logsumexp(log_joint, axis=1)[:, None]
""",
    ),
    (
        "log_density",
        "The normaliser uses the variance where the standard deviation belongs.",
        """\
import numpy as np


def log_density(X, mu, var):
    m, n = X.shape
    log_p = np.zeros(m)
    for i in range(m):
        for j in range(n):
            log_p[i] -= np.log(np.sqrt(2 * np.pi) * var[j])
            log_p[i] -= (X[i, j] - mu[j]) ** 2 / (2 * var[j])
    return log_p
""",
    ),
    (
        "most_similar",
        "It returns the smallest distances instead of their row numbers.",
        """\
import numpy as np


def most_similar(V, i, k):
    d = ((V - V[i]) ** 2).sum(axis=1).astype(float)
    d[i] = np.inf
    return np.sort(d)[:k]
""",
    ),
    (
        "precision_recall_f1",
        "The 0/0 cases are not handled, so they give NaN.",
        """\
import numpy as np


def precision_recall_f1(y, flagged):
    tp = np.logical_and(y == 1, flagged).sum()
    precision = tp / flagged.sum()
    recall = tp / y.sum()
    f1 = 2 * precision * recall / (precision + recall)
    return precision, recall, f1
""",
    ),
    (
        "expectation",
        "It averages the weighted values instead of summing them.",
        """\
import numpy as np


def expectation(values, p):
    return np.mean(values * p)
""",
    ),
    (
        "bayes_predict",
        "The prior's prediction is not subtracted from y.",
        """\
import numpy as np


def bayes_predict(X, y, X_new, m0, S0, noise_var):
    B = X @ S0 @ X.T + noise_var * np.eye(len(y))
    C = X_new @ S0 @ X.T
    gain = C @ np.linalg.inv(B)
    mean = X_new @ m0 + gain @ y
    return mean, np.diag(X_new @ S0 @ X_new.T - gain @ C.T) + noise_var
""",
    ),
    (
        "fit_naive_bayes",
        "The prior is not smoothed.",
        """\
import numpy as np


def fit_naive_bayes(X, y, alpha):
    prior, phi = [], []
    for k in np.unique(y):
        rows = X[y == k]
        prior.append(len(rows) / len(X))
        phi.append((rows.sum(axis=0) + alpha) / (len(rows) + 2 * alpha))
    return np.array(prior), np.array(phi)
""",
    ),
    (
        "build_fp_tree",
        "The loop over prefixes stops one short, and misses each full path.",
        """\
from collections import Counter


def build_fp_tree(baskets, min_count):
    counts = Counter(x for basket in baskets for x in basket)
    tree = Counter()
    for basket in baskets:
        kept = [x for x in basket if counts[x] >= min_count]
        kept = sorted(kept, key=lambda x: (-counts[x], x))
        for end in range(1, len(kept)):
            tree[tuple(kept[:end])] += 1
    return dict(tree)
""",
    ),
    (
        "fold_in_user",
        "The diagonal holds lambda / 2 instead of lambda.",
        """\
import numpy as np


def fold_in_user(X, y, r, Ymean, lambda_):
    n = X.shape[1]
    A = np.c_[X, np.ones(len(X))][r == 1]
    t = (y - Ymean.ravel())[r == 1]
    D = np.zeros((n + 1, n + 1))
    for k in range(n):
        D[k, k] = lambda_ / 2
    theta = np.linalg.solve(A.T @ A + D, A.T @ t)
    return theta[:n], theta[n]
""",
    ),
    (
        "soft_threshold",
        "The large values are kept without being shrunk.",
        """\
import numpy as np


def soft_threshold(z, t):
    return np.where(np.abs(z) > t, z, 0.0)
""",
    ),
    (
        "categorical_mle",
        "The probabilities are stored in an integer array and truncated.",
        """\
import numpy as np


def categorical_mle(counts):
    theta = np.zeros_like(counts)
    N = np.sum(counts)
    for k in range(len(counts)):
        theta[k] = counts[k] / N
    return theta
""",
    ),
    (
        "log_density",
        "Missing brackets multiply by the variance instead of dividing by it.",
        """\
import numpy as np


def log_density(X, mu, var):
    terms = -0.5 * np.log(2 * np.pi * var) - (X - mu) ** 2 / 2 * var
    return terms.sum(axis=1)
""",
    ),
    (
        "mvn_logpdf",
        "The determinant is used without its logarithm.",
        """\
import numpy as np


def mvn_logpdf(X, mu, Sigma):
    diff = X - mu
    mahalanobis = np.einsum("nd,de,ne->n", diff, np.linalg.inv(Sigma), diff)
    return -0.5 * (X.shape[1] * np.log(2 * np.pi) + np.linalg.det(Sigma) + mahalanobis)
""",
    ),
    (
        "gp_predict",
        "The variance of the new values leaves out the noise.",
        """\
import numpy as np


def gp_predict(kernel, X, y, X_new, noise_var):
    B_inv = np.linalg.inv(kernel(X, X) + noise_var * np.eye(len(X)))
    means, variances = [], []
    for x in X_new:
        c = kernel(x[None], X)[0]
        means.append(c @ B_inv @ y)
        variances.append(kernel(x[None], x[None])[0, 0] - c @ B_inv @ c)
    return np.array(means), np.array(variances)
""",
    ),
    (
        "build_tower",
        "The second hidden layer has no activation.",
        """\
from tfml.backend import keras, tf


def build_tower(num_outputs=32):
    first = keras.layers.Dense(units=256, activation="relu")
    second = keras.layers.Dense(units=128)
    last = keras.layers.Dense(units=num_outputs)
    return keras.models.Sequential([first, second, last])
""",
    ),
    (
        "precision_recall_f1",
        "The denominator of F1 has no brackets.",
        """\
import numpy as np


def precision_recall_f1(y, flagged):
    tp = np.sum(y[flagged])
    if tp == 0:
        return 0, 0, 0
    precision = tp / np.sum(flagged)
    recall = tp / np.sum(y)
    return precision, recall, 2 * precision * recall / precision + recall
""",
    ),
    (
        "rule_metrics",
        "An elif leaves the baskets that hold A out of the count of B.",
        """\
import numpy as np


def rule_metrics(baskets, A, B):
    n_A = n_B = n_both = 0
    for basket in baskets:
        if A <= basket:
            n_A += 1
            if B <= basket:
                n_both += 1
        elif B <= basket:
            n_B += 1
    confidence = n_both / n_A
    return confidence, (confidence * len(baskets) / n_B if n_B else 0.0)
""",
    ),
    (
        "normalize_ratings",
        "The mean includes the users who gave no rating.",
        """\
import numpy as np


def normalize_ratings(Y, R):
    Ymean = np.mean(Y, axis=1, keepdims=True)
    Ynorm = (Y - Ymean) * R
    return Ynorm, Ymean
""",
    ),
    (
        "marginals",
        "It averages instead of summing.",
        """\
import numpy as np


def marginals(joint):
    return np.mean(joint, axis=1), np.mean(joint, axis=0)
""",
    ),
    (
        "pca_reconstruct",
        "The mean is not added back.",
        """\
import numpy as np


def pca_reconstruct(Z, U, mean):
    return Z @ U.T
""",
    ),
    (
        "epsilon_greedy",
        "It returns the best value instead of the best action.",
        """\
import numpy as np


def epsilon_greedy(q_values, epsilon, rng):
    if rng.uniform() < epsilon:
        return rng.integers(len(q_values))
    else:
        return max(q_values)
""",
    ),
    (
        "most_similar",
        "Row i is not left out.",
        """\
import numpy as np


def sq_dist(a, b):
    return np.sum((a - b) ** 2)


def most_similar(V, i, k):
    distances = [sq_dist(V[i], v) for v in V]
    return np.argsort(distances)[:k]
""",
    ),
    (
        "periodic_kernel",
        "The angle is squared instead of its sine.",
        """\
import numpy as np


def periodic_kernel(A, B, ell, period, sigma_f):
    angle = np.pi * (A[:, None] - B[None]) / period
    return sigma_f ** 2 * np.exp(-2 / ell ** 2 * np.sin(angle ** 2).sum(axis=-1))
""",
    ),
    (
        "ridge_fit",
        "The penalty is not multiplied by N.",
        """\
import numpy as np


def ridge_fit(X, y, lambda_):
    D = X.shape[1]
    return np.linalg.solve(X.T @ X + lambda_ * np.eye(D), X.T @ y)
""",
    ),
    (
        "greedy_policy",
        "The argmax runs over the states instead of the actions.",
        """\
import numpy as np


def greedy_policy(Q):
    return Q.argmax(axis=0)
""",
    ),
    (
        "support",
        "A strict subset test misses the baskets that equal the itemset.",
        """\
import numpy as np


def support(baskets, itemset):
    count = 0
    for basket in baskets:
        if itemset < basket:
            count += 1
    return count
""",
    ),
    (
        "apriori_candidates",
        "The joined sets are not pruned by their subsets.",
        """\
from itertools import combinations


def apriori_candidates(frequent_k):
    candidates = []
    for a, b in combinations(frequent_k, 2):
        union = a | b
        if len(union) == len(a) + 1 and union not in candidates:
            candidates.append(union)
    return candidates
""",
    ),
    (
        "binary_cofi_cost",
        "It takes the log of the sigmoid in two steps, which fails for large z.",
        """\
from tfml.backend import keras, tf


def binary_cofi_cost(X, W, b, Y, R, lambda_):
    f = tf.sigmoid(X @ tf.transpose(W) + b)
    loss = -Y * tf.math.log(f) - (1 - Y) * tf.math.log(1 - f)
    penalty = lambda_ / 2 * (tf.reduce_sum(W ** 2) + tf.reduce_sum(X ** 2))
    return tf.reduce_sum(loss * R) + penalty
""",
    ),
    (
        "distortion",
        "The total is overwritten in the loop instead of added to.",
        """\
import numpy as np


def distortion(X, idx, centroids):
    m = X.shape[0]
    total = 0
    for i in range(m):
        diff = X[i] - centroids[idx[i]]
        total = np.dot(diff, diff)
    return total / m
""",
    ),
    (
        "epsilon_greedy",
        "It draws a normal number instead of a uniform one.",
        """\
import numpy as np


def epsilon_greedy(q_values, epsilon, rng):
    explore = rng.normal() < epsilon
    return rng.choice(len(q_values)) if explore else q_values.argmax()
""",
    ),
    (
        "linkage_distance",
        "The sum over pairs is divided by a + b instead of a times b.",
        """\
import numpy as np


def linkage_distance(A, B, method):
    a, b = len(A), len(B)
    pairs = []
    for p in A:
        for q in B:
            pairs.append(np.sqrt(np.sum((p - q) ** 2)))
    if method == "single":
        return min(pairs)
    elif method == "complete":
        return max(pairs)
    elif method == "average":
        return sum(pairs) / (a + b)
    return np.sqrt(2 * a * b / (a + b)) * np.linalg.norm(A.mean(axis=0) - B.mean(axis=0))
""",
    ),
    (
        "condition_gaussian",
        "The mean b is not subtracted from y.",
        """\
import numpy as np


def condition_gaussian(a, b, A, B, C, y):
    gain = C @ np.linalg.inv(B)
    return a + gain @ y, A - gain @ C.T
""",
    ),
    (
        "bellman_backup",
        "Terminal states are treated like any other.",
        """\
import numpy as np


def bellman_backup(Q, P, R, gamma, terminal):
    V = Q.max(axis=1)
    return R[:, None] + gamma * (P @ V)
""",
    ),
    (
        "linear_kernel",
        "It doubles sigma_f instead of squaring it.",
        """\
import numpy as np


def linear_kernel(A, B, c, sigma_f):
    return sigma_f * 2 * np.dot(A - c, (B - c).T)
""",
    ),
]
