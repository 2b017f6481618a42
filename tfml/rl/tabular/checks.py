"""Checks on the tables of a small problem, which have a row for each state."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tfml._base.labels import is_frame
from tfml._base.validation import as_matrix, as_vector, check_integer


def reward_sequence(rewards: Any, name: str) -> np.ndarray:
    return as_vector(rewards if hasattr(rewards, "shape") else list(rewards), name)


def q_table(Q: Any, name: str) -> np.ndarray:
    """Q as (states, actions). Minus infinity may stand for an action that is not allowed."""
    if is_frame(Q) and any(dtype.kind != "f" for dtype in Q.dtypes):
        return as_matrix(Q, name)  # Among a frame's whole numbers, a gap would become a number.
    table = np.asarray(Q)
    is_plain = table.ndim == 2 and table.size and table.dtype.kind in "biuf"
    return table if is_plain and not np.isnan(table.max()) else as_matrix(Q, name)


def matching_tables(Q: np.ndarray, P: Any, R: Any, terminal: Any) -> dict[str, Any]:
    P, R = np.asarray(P), checked_rewards(R)
    if len(R) != len(Q):
        raise ValueError(f"R has {len(R):,} values where {len(Q):,} are needed.")
    _check_shapes(P, R)
    return {"P": P, "R": expected_rewards(P, R), "terminal": checked_terminal(terminal, len(R))}


def checked_rewards(R: Any) -> np.ndarray:
    """R(s), R(s, a) or R(s, a, s'), as finite numbers."""
    shape = np.shape(R)
    if len(shape) < 2 or shape[1:] == (1,):
        return as_vector(R, "R")
    return as_matrix(R if len(shape) == 2 else np.reshape(R, (shape[0], -1)), "R").reshape(shape)


def expected_rewards(P: np.ndarray, R: np.ndarray) -> np.ndarray:
    """R(s, a, s') averaged over s'. R(s) and R(s, a) stay as they are."""
    return np.vecdot(P, R) if R.ndim == 3 else R


def checked_start(start: int, n: int) -> int:
    if check_integer("start", start, minimum=0) >= n:
        raise ValueError(f"States count from 0 to {n - 1}; got start={start}.")
    return int(start)


def checked_start_chances(start: ArrayLike, n: int) -> np.ndarray:
    chances = as_vector(start, "start", length=n)
    if chances.min() < 0 or not np.isclose(chances.sum(), 1):
        raise ValueError("start must be a state, or a chance for each state, adding up to 1.")
    return chances / chances.sum()


def checked_terminal(terminal: ArrayLike | None, n: int) -> np.ndarray:
    flags = np.zeros(n) if terminal is None else as_vector(terminal, "terminal")
    if len(flags) != n or (flags != flags.astype(bool)).any():
        raise ValueError(f"terminal must hold True or False for each of the {n} states.")
    return flags.astype(bool)


def checked_transitions(P: ArrayLike, R: np.ndarray, terminal: np.ndarray) -> np.ndarray:
    """A copy of P whose rows add up to 1, and in which a terminal state leads to itself."""
    table, n = np.array(P, dtype=float), len(terminal)
    _check_shapes(table, R)
    table[terminal] = np.eye(n)[terminal, None]
    totals = table.sum(axis=2, keepdims=True)
    wrong = (table < 0).any(axis=2) | ~np.isclose(totals[..., 0], 1)
    if wrong.any():
        s, a = np.argwhere(wrong)[0]
        raise ValueError(
            f"P[{s}, {a}] must be chances, none negative, that add up to 1; got {table[s, a]}."
        )
    return table / totals


def _check_shapes(P: np.ndarray, R: np.ndarray) -> None:
    n = len(R)
    if P.ndim != 3 or P.shape[::2] != (n, n) or not P.size:
        raise ValueError(
            f"P must be (states, actions, states), and R has {n} states; got {P.shape}."
        )
    if R.shape != P.shape[: R.ndim]:
        raise ValueError(
            f"R must be R(s), R(s, a) or R(s, a, s'), of shape {P.shape[:1]}, {P.shape[:2]} or "
            f"{P.shape}; got {R.shape}."
        )


def reachable(moves: np.ndarray, first: np.ndarray) -> np.ndarray:
    """The states that ``moves[s, s']`` can lead to from any of ``first``, and those themselves."""
    reached = frontier = first
    while frontier.any():
        frontier = moves[frontier].any(axis=0) & ~reached
        reached = reached | frontier
    return reached


def tables_in_one_order(Q: Any, R: Any, terminal: Any) -> None:
    """P has no labels, so if two pandas tables disagree, nothing says which order is its own."""
    tables = {"Q": Q, "R": R, "terminal": terminal}
    labelled = [(name, table.index) for name, table in tables.items() if hasattr(table, "axes")]
    for name, labels in labelled[1:]:
        first, wanted = labelled[0]
        if not labels.equals(wanted) and labels.symmetric_difference(wanted, sort=False).empty:
            raise ValueError(
                f"{first} and {name} list the states in different orders. Put both in the order "
                "of P, as with .sort_index()."
            )
