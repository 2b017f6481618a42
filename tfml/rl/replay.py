"""The replay buffer: the most recent experiences, kept to learn from again."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from tfml._base.encoding import Storable
from tfml._base.validation import check_integer


class Experience(NamedTuple):
    """(s, a, R(s), s', done). In a mini-batch, each field is an array with a row for each."""

    state: Any
    action: Any
    reward: Any
    next_state: Any
    done: Any


def store_transition(
    buffer: Any, s: Any, a: int, r: float, s2: Any, terminated: bool, truncated: bool
) -> None:
    """Append (s, a, r, s2, done) to ``buffer``: a ``ReplayBuffer`` or a ``deque(maxlen=...)``.

    Only ``terminated`` makes it done. A time-out (``truncated``) stops the episode, but s2 still
    had a future, and the target must count it. The states are copied, since an environment may
    write the next one into the same array.
    """
    buffer.append(Experience(np.array(s), a, r, np.array(s2), bool(terminated)))


class ReplayBuffer(Storable):
    """The ``capacity`` most recent experiences, in arrays, so that sampling is one look-up."""

    def __init__(self, capacity: int) -> None:
        self.capacity = check_integer("capacity", capacity)
        self.clear()

    def clear(self) -> None:
        """Forget every experience."""
        self._columns: list[np.ndarray] = []
        self._appended = 0

    def __len__(self) -> int:
        return min(self._appended, self.capacity)

    def __getitem__(self, index: int) -> Experience:
        """Experiences count from the oldest, as in a list."""
        row = range(self._appended - len(self), self._appended)[index] % self.capacity
        return Experience(*(column[row].copy() for column in self._columns))

    def __iter__(self) -> Iterator[Experience]:
        return (self[index] for index in range(len(self)))

    def append(self, experience: Experience) -> None:
        """Add one experience. In a full buffer it takes the place of the oldest."""
        # All that can fail comes first, so that no row is left half written.
        fields = [np.asarray(field, np.float32) for field in experience]
        shapes = [field.shape for field in fields]
        if not self._columns:
            self._allocate(shapes)
        elif shapes != self._shapes:
            fields = list(map(_reshaped, fields, self._shapes, Experience._fields))
        row = self._appended % self.capacity
        for column, field in zip(self._columns, fields, strict=True):
            column[row] = field
        self._appended += 1

    def sample(self, size: int | tuple[int, ...], rng: np.random.Generator) -> Experience:
        """A random mini-batch, drawn with replacement, as float32 arrays.

        A ``size`` of (k, m) gives k mini-batches of m.
        """
        return self.sample_n_steps(size, rng, n_steps=1, gamma=1)[0]

    def sample_n_steps(
        self, size: int | tuple[int, ...], rng: np.random.Generator, n_steps: int, gamma: float
    ) -> tuple[Experience, np.ndarray]:
        """Like ``sample``, with each experience joined to those that followed it.

        Joining k steps gives the reward R₁ + γ R₂ + ... + γᵏ⁻¹ Rₖ and the state after the last.
        k, the second result, is ``n_steps`` unless the episode or the buffer stops sooner.
        """
        if not len(self):
            raise ValueError("The replay buffer is empty: store an experience before sampling.")
        states, actions, rewards, next_states, done = self._columns
        newest = (self._appended - 1) % self.capacity
        first = last = rng.integers(len(self), size=size)
        total, k = rewards[first], np.ones_like(first)
        for step in range(1, n_steps):
            following = (last + 1) % self.capacity
            # After a time-out the next row starts somewhere else, in a new episode.
            same = next_states.take(last, axis=0) == states.take(following, axis=0)
            joins = same.reshape(*k.shape, -1).all(axis=-1) & (done[last] == 0) & (last != newest)
            total += gamma**step * rewards[following] * joins
            last, k = np.where(joins, following, last), k + joins
        start, end = states.take(first, axis=0), next_states.take(last, axis=0)
        return Experience(start, actions[first], total, end, done[last]), k

    def _allocate(self, shapes: list[tuple[int, ...]]) -> None:
        self._shapes = shapes
        self._columns = [np.zeros((self.capacity, *shape), dtype=np.float32) for shape in shapes]

    def _state(self) -> dict[str, Any]:
        return {"columns": [c[: len(self)] for c in self._columns], "appended": self._appended}

    def _restore(self, state: dict[str, Any]) -> None:
        self._appended = state["appended"]
        self._allocate([saved.shape[1:] for saved in state["columns"]])
        for column, saved in zip(self._columns, state["columns"], strict=True):
            column[: len(saved)] = saved


def _reshaped(field: np.ndarray, shape: tuple[int, ...], name: str) -> np.ndarray:
    if field.squeeze().shape != tuple(n for n in shape if n != 1):
        raise ValueError(
            f"This experience's {name} has shape {field.shape}, but those in the buffer have "
            f"{shape}. The order is {', '.join(Experience._fields)}."
        )
    return field.reshape(shape)
