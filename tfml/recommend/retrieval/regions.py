"""What each region watches, believed only as far as its ratings bear it out."""

import numpy as np

# Imaginary ratings that follow the whole world's taste. Each region takes the amount that suits it.
SHRINKAGES = 3.0 ** np.arange(2, 19)[:, None]


def local_shares(counts: np.ndarray, votes: np.ndarray, m: int) -> tuple[np.ndarray, float]:
    """``(own, rest)``: an item's share of a region's ratings is own + rest · its share of all m.

    The items have ``counts`` ratings in the region and ``votes`` in all. The shrinkage is the one
    that best predicts each rating from the others, so a region like any other gets rest = 1.
    """
    total, elsewhere = counts.sum(), (votes - 0.5) / m
    chances = (counts - 1 + SHRINKAGES * elsewhere) / (total - 1 + SHRINKAGES)
    [shrinkage] = SHRINKAGES[np.argmax(np.log(chances) @ counts)]
    return (counts / (total + shrinkage)).astype(np.float32), shrinkage / (total + shrinkage)
