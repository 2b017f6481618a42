"""The replay buffer: the most recent experiences, kept to learn from again."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tfml._base.encoding import Storable
from tfml._base.validation import check_integer
from tfml.rl.dqn.lecture import Experience


class ReplayBuffer(Storable):
    """The most recent experiences. They are kept in arrays, so that sampling is one look-up.

    Parameters
    ----------
    capacity : int
        How many to keep. The notes keep 10,000.

    Examples
    --------
    >>> from tfml.rl import Experience
    >>> buffer = ReplayBuffer(2)
    >>> for reward in 1, 2, 3:
    ...     buffer.append(Experience([0], 0, reward, [0], False))
    >>> [float(experience.reward) for experience in buffer]
    [2.0, 3.0]
    """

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
        """Add one experience. In a full buffer it takes the place of the oldest.

        Parameters
        ----------
        experience : Experience
            Its fields must have the shapes of those that are already stored.
        """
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
        """A random mini-batch, drawn with replacement.

        Parameters
        ----------
        size : int or tuple
            The number m of experiences. A pair such as (48, m) gives 48 mini-batches.
        rng : numpy.random.Generator
            The source of chance.

        Returns
        -------
        experiences : Experience
            Each field is a float32 array, with a row for each experience.
        """
        return self.sample_n_steps(size, rng, n_steps=1, gamma=1)[0]

    def sample_n_steps(
        self, size: int | tuple[int, ...], rng: np.random.Generator, n_steps: int, gamma: float
    ) -> tuple[Experience, np.ndarray]:
        """Like ``sample``, with each experience joined to those that followed it.

        Joining k steps gives the reward R₁ + γ R₂ + ... + γᵏ⁻¹ Rₖ and the state after the last.

        Parameters
        ----------
        size : int or tuple
            The number m of experiences. A pair such as (48, m) gives 48 mini-batches.
        rng : numpy.random.Generator
            The source of chance.
        n_steps : int
            The most steps to join.
        gamma : float
            The discount factor γ.

        Returns
        -------
        experiences : Experience
            The joined experiences.
        k : array of int
            The steps in each: ``n_steps``, unless the episode or the buffer stops sooner.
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
