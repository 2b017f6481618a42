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
SURVIVORS = {
    "medoid": {"totals = [np.mean(D[members, j]) for j in members]": "the least is still least"},
    "dbscan": {
        "core = near.sum(axis=0) >= min_pts": "nearness is symmetric",
        "if core[start]:": "a point that has a label keeps it, and brings in nobody",
        "label, waiting = (labels.max() + 2, [start])": "clusters may have any numbers",
    },
    "reachability": {"core = np.sort(D)[:, min_pts - 1]": "the last axis is the default"},
    "gmm_e_step": {"joint = np.ones((len(X), len(weights)))": "every entry is overwritten"},
}
