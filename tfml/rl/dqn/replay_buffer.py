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
        # Whether each row's experience can be joined to the one before it.
        self._joins = np.zeros(self.capacity, dtype=bool)

    def __len__(self) -> int:
        return min(self._appended, self.capacity)

    def __getitem__(self, index: int | slice) -> Experience:
        """Experiences count from the oldest, as in a list. A slice gives a mini-batch."""
        row = np.asarray(range(self._appended - len(self), self._appended)[index]) % self.capacity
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
        *_, next_states, done = self._columns
        # After a time-out the next experience starts somewhere else, in a new episode.
        follows = next_states[row - 1].tobytes() == fields[0].tobytes()
        self._joins[row] = self._appended and follows and not done[row - 1]
        self._joins[(row + 1) % self.capacity] = False
        for column, field in zip(self._columns, fields, strict=True):
            column[row] = field
        self._appended += 1

    def cut(self) -> None:
        """Keep ``sample_n_steps`` from joining the newest experience to those before it."""
        self._joins[(self._appended - 1) % self.capacity] = False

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
        self,
        size: int | tuple[int, ...],
        rng: np.random.Generator,
        n_steps: int,
        gamma: float,
        trace_decay: float = 1.0,
        recency: float = 0.0,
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
        trace_decay : float
            The chance λ of joining each further step.
        recency : float
            At 0 every experience is as likely. At 1, half are drawn from the newest quarter.

        Returns
        -------
        experiences : Experience
            The joined experiences.
        k : array of int
            The steps in each: ``n_steps``, unless chance, the episode or a ``cut`` stops it.
        """
        if not len(self):
            raise ValueError("The replay buffer is empty: store an experience before sampling.")
        states, actions, rewards, next_states, done = self._columns
        ages = (len(self) * rng.random(size) ** (1 + recency)).astype(int)
        first = (self._appended - 1 - ages) % self.capacity
        stops = np.flatnonzero(~self._joins[: len(self) + 1])
        stops = np.append(stops, stops[0] + self.capacity)
        k = np.minimum(stops[stops.searchsorted(first, side="right")] - first, n_steps)
        if trace_decay < 1:
            k = np.minimum(k, rng.geometric(1 - trace_decay, size))
        # The steps of all the experiences lie end to end, and are summed experience by experience.
        starts = k.cumsum() - k.ravel()
        step = np.arange(k.sum()) - starts.repeat(k.ravel())
        paid = rewards.take(first.repeat(k.ravel()) + step, mode="wrap").ravel()
        total = np.add.reduceat((gamma ** np.arange(k.max()))[step] * paid, starts)
        total = total.astype(np.float32).reshape(k.shape + rewards.shape[1:])
        last = (first + k - 1) % self.capacity
        start, end = states.take(first, axis=0), next_states.take(last, axis=0)
        return Experience(start, actions[first], total, end, done[last]), k

    def _allocate(self, shapes: list[tuple[int, ...]]) -> None:
        self._shapes = shapes
        self._columns = [np.zeros((self.capacity, *shape), dtype=np.float32) for shape in shapes]

    def _state(self) -> dict[str, Any]:
        columns = [column[: len(self)] for column in self._columns]
        return {"columns": columns, "appended": self._appended, "joins": self._joins[: len(self)]}

    def _restore(self, state: dict[str, Any]) -> None:
        self._appended = state["appended"]
        self._allocate([saved.shape[1:] for saved in state["columns"]])
        for column, saved in zip(self._columns, state["columns"], strict=True):
            column[: len(saved)] = saved
        if len(self):
            self._joins[: len(self)] = state["joins"] if "joins" in state else self._uncut_joins()

    def _uncut_joins(self) -> np.ndarray:
        """For a file from before there were cuts."""
        states, _, _, next_states, done = (
            c[: len(self)].reshape(len(self), -1) for c in self._columns
        )
        joins = np.roll((next_states == np.roll(states, -1, axis=0)) & (done == 0), 1, axis=0).all(
            1
        )
        joins[self._appended % len(self)] = False  # The oldest does not follow the newest.
        return joins


def _reshaped(field: np.ndarray, shape: tuple[int, ...], name: str) -> np.ndarray:
    if field.squeeze().shape != tuple(n for n in shape if n != 1):
        raise ValueError(
            f"This experience's {name} has shape {field.shape}, but those in the buffer have "
            f"{shape}. The order is {', '.join(Experience._fields)}."
        )
    return field.reshape(shape)
