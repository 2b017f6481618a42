"""K-medoids: each centre is an example, chosen for the least total distance from the rest."""

import numpy as np

from tfml._base.checked import Array, Indices, checked
from tfml.cluster.medoids.checks import member_rows, square_table, swap_arguments


@checked(D=square_table, then=member_rows)
def medoid(D: Array, members: Indices) -> int:
    """The member j of a cluster that minimises Σᵢ D[i, j], summed over the members i.

    Parameters
    ----------
    D : array of shape (m, m)
        The distances between all the examples.
    members : array of whole numbers
        The row numbers of one cluster.

    Returns
    -------
    j : int
        The medoid's row number in D.

    Examples
    --------
    The three totals are 6, 5 and 9.

    >>> medoid([[0, 1, 5], [1, 0, 4], [5, 4, 0]], members=[0, 1, 2])
    1
    """
    totals = [D[members, j].sum() for j in members]
    return int(members[np.argmin(totals)])


@checked(swap_arguments)
def swap_changes(candidates: Array, nearest: Array, second: Array, members: Array) -> Array:
    """How the total distance changes if a candidate replaces a medoid, for every such swap.

    Parameters
    ----------
    candidates : array of shape (c, m)
        Each row holds every example's distance from one candidate.
    nearest, second : arrays of shape (m,)
        Each example's distance from its own medoid, and from the next best.
    members : array of shape (m, K)
        It is 1 where example i belongs to medoid k, and 0 elsewhere.

    Returns
    -------
    changes : array of shape (c, K)
        A negative entry is a swap that helps.

    Examples
    --------
    The examples are 0, 1 and 5, with the medoids 0 and 1. Putting 5 in place of either saves 3.

    >>> swap_changes([[5, 4, 0]], [0, 0, 4], [1, 1, 5], members=[[1, 0], [0, 1], [0, 1]])
    array([[-3., -3.]])
    """
    # Adding the candidate wins over the examples that it is nearer to.
    with_candidate = np.minimum(candidates, nearest)  # (c, m)
    added = with_candidate.sum(axis=1, keepdims=True) - nearest.sum()
    # Removing a medoid then sends its members to the candidate or to their next best.
    extra = np.minimum(candidates, second)
    extra -= with_candidate
    return added + extra @ members
