"""The two shortcuts of ``TwoTower``: a traced training step, and all nearest items at once."""

from collections.abc import Callable

import numpy as np
from scipy.spatial import KDTree

from tfml.backend import keras, tf


def traced(step: Callable[..., tf.Tensor], model: keras.Model) -> Callable[..., tf.Tensor]:
    """``step(x_u, x_m, y)`` as a graph. Its job is ``fit``; the arithmetic is the step's own."""
    # An epoch's last batch is shorter; open shapes keep it to one trace.
    shapes = [*(tf.TensorSpec(x.shape) for x in model.inputs), tf.TensorSpec([None])]
    return tf.function(step, autograph=False).get_concrete_function(*shapes)


def all_most_similar(V: np.ndarray, k: int) -> np.ndarray:
    """``most_similar`` for every row at once, (items, k), in memory linear in the items.

    Its job is ``update_vectors``, and the end of each fit. It is another algorithm, a k-d tree, and
    may order equally near items differently.
    """
    k = min(k, len(V) - 1)
    # Items with the same features share a vector, and a tree cannot tell copies apart quickly.
    distinct, which, copies = np.unique(V, axis=0, return_inverse=True, return_counts=True)
    # Learned vectors vary in few directions; along those axes the tree's cuts rule out the most.
    centred = distinct - distinct.mean(axis=0, dtype=float)
    points = centred @ np.linalg.eigh(centred.T @ centred)[1]
    near = KDTree(points).query(points, range(1, min(k + 1, len(points)) + 1), workers=-1)[1]

    # Spell each near vector out as its copies, until there are k + 1 items.
    members, first = np.argsort(which, kind="stable"), np.cumsum(copies) - copies
    taken = np.diff(np.minimum(np.cumsum(copies[near], axis=1), k + 1), prepend=0).ravel()
    within = np.arange(taken.sum()) - np.repeat(np.cumsum(taken) - taken, taken)
    found = members[np.repeat(first[near].ravel(), taken) + within].reshape(-1, k + 1)[which]
    dropped = found == np.arange(len(V))[:, None]
    dropped[~dropped.any(axis=1), -1] = True
    return found[~dropped].reshape(len(V), k).astype(np.int32)
