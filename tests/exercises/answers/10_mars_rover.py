import numpy as np


def discounted_return(rewards, gamma):
    total = 0
    for reward in reversed(rewards):
        total = reward + gamma * total
    return total


def bellman_backup(Q, P, R, gamma, terminal):
    new = np.empty(Q.shape)
    for s, a in np.ndindex(Q.shape):
        new[s, a] = R[s]
        if not terminal[s]:
            new[s, a] += gamma * sum(p * max(Q[s2]) for s2, p in enumerate(P[s, a]))
    return new


def greedy_policy(Q):
    return [row.index(max(row)) for row in Q.tolist()]


WRONG = {
    "discounted_return": [
        ("first reward discounted", {"reward + gamma * total": "gamma * (reward + total)"}),
        ("reversed", {"reversed(rewards)": "rewards"}),
        ("constant discount", {"reward + gamma * total": "gamma * reward + total"}),
        (None, {"total = 0": "total = 1"}),
    ],
    "bellman_backup": [
        ("next state's reward", {"= R[s]": "= R[s] if terminal[s] else P[s, a] @ R"}),
        ("mean for max", {"max(Q[s2])": "Q[s2].mean()"}),
        ("continues past the end", {"not terminal[s]": "True"}),
        (
            "max outside expectation",
            {"sum(p * max(Q[s2])": "max(sum(p * Q[s2]", "P[s, a]))": "P[s, a])))"},
        ),
        (None, {"max(Q[s2])": "Q[s2, a]"}),
    ],
}
SURVIVORS = {
    "discounted_return": {"return np.sum(gamma ** t * rewards)": "a NumPy float"},
    "bellman_backup": {
        "reward = R.reshape(len(R), 1)": "the sheet's R is R(s)",
        "reward = R.reshape(len(P), -1)": "both have a row for each state",
        "reward = R.reshape(len(R), -2)": "NumPy reads any negative size as -1",
    },
}
