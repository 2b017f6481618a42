"""The threshold without labels: from held-out scores, the one that few new examples fall below."""

import math

import numpy as np

_TAIL = 64  # Scores that are kept beyond the threshold, to measure depth from.
_SPACES = 8  # Between the lowest scores. They show how quickly still lower ones become rare.


def lowest_scores(m: int, rate: float, *scores: np.ndarray) -> np.ndarray:
    """As many of the lowest as ``threshold`` needs, if there are m in all."""
    both, needed = np.concatenate(scores), math.ceil(rate * (m + 1)) + _TAIL
    return np.partition(both, needed)[:needed].copy() if len(both) > 2 * needed else both


def threshold(log_p: np.ndarray, m: int, rate: float) -> float:
    """The log ε that a share ``rate`` of new examples fall below, from the lowest of m scores.

    A new score is equally likely to land in any of the m + 1 spaces between held-out scores, so it
    falls below the k-th lowest with probability k / (m + 1), whatever the data are like.
    """
    log_p, k = np.sort(log_p), rate * (m + 1)
    if k >= 2 or m < 3:
        log_epsilon = np.interp(k, np.arange(1, len(log_p) + 1), log_p)
    else:
        log_epsilon = _beyond_the_second_lowest(log_p[1:_TAIL], k / 2)
    return float(log_epsilon - 1e-9 - 1e-12 * abs(log_epsilon))  # Rounding must not flag its ties.


def _beyond_the_second_lowest(log_p: np.ndarray, share: float) -> float:
    """Too few examples reach no score as rare as the one wanted, so their tail is continued.

    Of new scores below the second lowest, ``share`` fall below the result. That is exact if depth,
    the distance from the likeliest rows, has an exponential tail: heavier than a Gaussian's, to be
    safe. The very lowest is not used, since it may be an anomaly among the training examples.
    """
    depth, k = np.sqrt(1 + log_p[-1] - log_p), min(_SPACES, len(log_p) - 1)
    # In such a tail, the space next to the i-th lowest score is 1 / i of the tail's length.
    i = np.arange(2, k + 2)
    length = np.mean(i * (depth[:k] - depth[1 : k + 1]))
    # This tends to length · log(1 / share), and goes further because the length is only estimated.
    deeper = depth[0] + length * np.sum(1 + 1 / i) * (max(share, 1e-30) ** (-1 / k) - 1)
    return log_p[-1] + 1 - deeper**2
