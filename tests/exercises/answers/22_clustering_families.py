import math
from collections import deque

import numpy as np


def medoid(D, members):
    return min(reversed(members), key=lambda j: sum(D[j][i] for i in members))


def linkage_distance(A, B, method):
    def error(points):
        return ((points - points.mean(axis=0)) ** 2).sum()

    if method == "ward":
        return math.sqrt(2 * max(error(np.vstack([A, B])) - error(A) - error(B), 0))
    pairs = [math.dist(a, b) for a in A for b in B]
    return {"single": min, "complete": max, "average": np.mean}[method](pairs)


def dbscan(X, eps, min_pts):
    def neighbours(p):
        return [o for o in range(len(X)) if math.dist(X[p], X[o]) <= eps]

    labels, cluster = [None] * len(X), 0
    for p in reversed(range(len(X))):  # So shared borders go the other way than in the library.
        if labels[p] is not None:
            continue
        if len(neighbours(p)) < min_pts:
            labels[p] = -1
            continue
        cluster += 1
        queue = deque([p])
        while queue:
            o = queue.popleft()
            if labels[o] in (None, -1):
                labels[o] = cluster
                if len(neighbours(o)) >= min_pts:
                    queue.extend(neighbours(o))
    return labels


def reachability(D, min_pts):
    return [[max(sorted(row)[min_pts - 1], distance) for distance in row] for row in D]


def gmm_e_step(X, weights, means, covs):
    d = X[:, None] - means
    squared = np.einsum("ika,kab,ikb->ik", d, np.linalg.inv(covs), d)
    scores = np.exp(np.log(weights) - (squared + np.linalg.slogdet(covs)[1]) / 2)
    return scores / scores.sum(1)[:, None]


WRONG = {
    "medoid": [
        ("local index", {"reversed(members)": "range(len(members))", "D[j]": "D[members[j]]"}),
        ("squared distances", {"D[j][i]": "D[j][i] ** 2"}),
        ("all points considered", {"for i in members": "for i in range(len(D))"}),
        (None, {"sum(": "max("}),
    ],
    "linkage_distance": [
        ("single and complete swapped", {": min,": ": np.max,", ": max,": ": np.min,"}),
        ("centroid for average", {"np.mean}": "lambda _: math.dist(A.mean(0), B.mean(0))}"}),
        ("Ward's factor", {"2 * max": "max"}),
        (None, {"np.mean}": "np.median}"}),
    ],
    "dbscan": [
        ("self not counted", {"if math.dist": "if o != p and math.dist"}),
        ("grows through borders", {"len(neighbours(o)) >= min_pts": "True"}),
        ("noise never reclaimed", {"in (None, -1)": "is None", "reversed(": "("}),
        ("< for <=", {"<= eps": "< eps"}),
        (None, {"cluster += 1": "cluster = 1"}),
    ],
    "reachability": [
        ("min for max", {"max(": "min("}),
        ("k off by one", {"min_pts - 1": "min_pts"}),
    ],
    "gmm_e_step": [
        ("weights ignored", {"np.log(weights)": "0"}),
        ("wrong axis", {"scores.sum(1)[:, None]": "scores.sum(0)"}),
        ("hard labels", {"scores / scores.sum(1)[:, None]": "1.0 * (scores.T == scores.max(1)).T"}),
        (None, {") / 2": ")"}),
    ],
}
NUMPY, CANCELS = "it is the same number", "any shift of a row cancels in the division"
TINY, UNASKED = "the sheet has no point that far out", "the sheet never asks for log p(x)"
LOG_DENSITIES = [
    "peak + np.log(total)",
    "np.ravel(peak - np.log(total))",
    "np.ravel(peak * np.log(total))",
    "np.ravel(peak)",
    "np.ravel(np.log(total))",
    "np.ravel(peak + total)",
    "np.ravel(peak + np.exp(total))",
]
SURVIVORS = {
    "medoid": {
        "totals = [D[members, j].mean() for j in members]": "the least is still least",
        "return members[np.argmin(totals)]": NUMPY,
    },
    "linkage_distance": {
        "return np.sqrt(squared_ward_distance(squared_gap, len(A), len(B)))": NUMPY,
        **{f"return D.{each}()": NUMPY for each in ("min", "max", "mean")},
    },
    "dbscan": {
        "label, newest = (labels.max() + 1, [start])": "a list indexes as an array does",
        "label, newest = (labels.max() + 2, np.array([start]))": "clusters may have any numbers",
    },
    "gmm_e_step": {
        "peak = log_joint.max(keepdims=True)": CANCELS,
        "peak = log_joint.min(axis=1, keepdims=True)": CANCELS,
        "joint = np.exp(np.maximum(log_joint + peak, -300))": CANCELS,
        "joint = np.exp(np.maximum(log_joint, -300))": CANCELS,
        "joint = np.exp(log_joint - peak)": TINY,
        "joint = np.exp(np.maximum(log_joint - peak, -301))": TINY,
        "joint = np.exp(np.maximum(log_joint - peak, -299))": TINY,
        "return gamma": UNASKED,
        **{f"return (gamma, {p}) if with_log_density else gamma": UNASKED for p in LOG_DENSITIES},
    },
}
