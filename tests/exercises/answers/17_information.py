import math

from scipy import stats


def entropy(p):
    return sum(chance * math.log(1 / chance) for chance in p if chance)


def kl_divergence(p, q):
    total = 0.0
    for true, believed in zip(p, q, strict=True):
        if true:
            total += true * (math.log(true) - math.log(believed)) if believed else math.inf
    return total


def mutual_information(joint):
    return stats.entropy(joint.sum(0)) + stats.entropy(joint.sum(1)) - stats.entropy(joint.ravel())


WRONG = {
    "entropy": [
        ("sign", {"1 / chance": "chance"}),
        ("base", {"math.log": "math.log2"}),
        ("0 log 0", {" if chance": ""}),
    ],
    "kl_divergence": [
        ("reversed", {"zip(p, q": "zip(q, p"}),
        ("cross-entropy", {"math.log(true) ": ""}),
        ("infinity avoided", {"math.inf": "0"}),
    ],
    "mutual_information": [
        ("joint entropy", {"stats.entropy(joint.sum(0)) + stats.entropy(joint.sum(1)) - ": ""}),
        (None, {"sum(1)": "sum(0)"}),
    ],
}
SURVIVORS = {
    "entropy": {
        **dict.fromkeys(
            ["return -np.sum(p * np.log(p)) * np.log(base)", "return -np.sum(p * np.log(p))"],
            "the exercise is in nats, and log(e) is 1",
        ),
    },
    "kl_divergence": {
        **dict.fromkeys(
            ["return np.sum(p * log_ratio) * np.log(base)", "return np.sum(p * log_ratio)"],
            "the exercise is in nats, and log(e) is 1",
        ),
        "with np.errstate():": "the same result, with a warning",
    },
    "mutual_information": {
        "return kl_divergence(joint, independent)": "the exercise is in nats, and log(e) is 1",
    },
}
