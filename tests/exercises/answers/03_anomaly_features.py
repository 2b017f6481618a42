import math
from collections import Counter


def precision_recall_f1(y, flagged):
    pairs = Counter(zip(y.tolist(), flagged.tolist(), strict=True))
    hits, alarms, misses = pairs[1, True], pairs[0, True], pairs[1, False]
    P = hits / max(hits + alarms, 1)
    R = hits / max(hits + misses, 1)
    return [P, R, 2 * hits / (2 * hits + alarms + misses)]


def log_transform(X_train, X):
    lowest = [min(column) for column in X_train.T]
    return [[math.log1p(x - low) for x, low in zip(row, lowest, strict=True)] for row in X]


WRONG = {
    "precision_recall_f1": [
        ("fp and fn swapped", {"hits, alarms, misses =": "hits, misses, alarms ="}),
        ("arithmetic mean", {"2 * hits / (2 * hits + alarms + misses)": "P / 2 + R / 2"}),
        ("0/0", {"max(hits + alarms, 1)": "(hits + alarms)"}),
        (None, {"pairs[1, False]": "pairs[0, False]"}),
    ]
}
