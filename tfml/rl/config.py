"""The settings of a deep Q-network, and the presets of the notes and of the course's lab."""

import math
from dataclasses import dataclass
from typing import Any, Self

from tfml._base.encoding import Storable
from tfml._base.validation import check_integer, check_number, check_option

_COUNTS = (
    "n_steps",
    "buffer_size",
    "batch_size",
    "steps_per_round",
    "updates_per_round",
    "learning_starts",
    "max_steps",
    "validate_every",
    "validation_episodes",
    "average_over",
)
_FRACTIONS = ("gamma", "epsilon_start", "epsilon_end", "epsilon_decay")
_SWITCHES = ("double_q", "standardize", "overlap", "stop_when_solved")

# The algorithm as it is taught, with none of the default's additions.
_AS_TAUGHT: dict[str, Any] = {
    "hidden": (64, 64),
    "learning_rate": 1e-3,
    "n_steps": 1,
    "double_q": False,
    "standardize": False,
    "max_gradient_norm": None,
    "average_over": 1,
    "overlap": False,
    "epsilon_start": 1.0,
    "epsilon_decay": 0.995,
    "max_steps": 400_000,
}


@dataclass(frozen=True, kw_only=True)
class DQNConfig(Storable):
    """Every setting of a ``DQN``. ``DQNConfig()`` is the tuned default."""

    hidden: tuple[int, ...] = (128, 128)
    """The widths of the hidden layers."""
    architecture: str = "all_actions"
    """``"all_actions"``: s in, every Q out. ``"state_action"``: (s, a) in, one Q out."""
    gamma: float = 0.995
    """The discount factor."""
    learning_rate: float = 1.5e-3
    """Adam's step size."""
    tau: float = 0.01
    """The soft update's rate. At 1 the target network is a copy of the Q-network."""

    buffer_size: int = 100_000
    """How many of the most recent experiences are kept."""
    batch_size: int = 64
    """The experiences in a mini-batch."""
    learning_starts: int = 1_000
    """How many experiences are gathered before the first update (at most a full buffer)."""
    steps_per_round: int = 128
    """The agent takes this many steps in the environment..."""
    updates_per_round: int = 48
    """...and then learns from this many mini-batches."""

    epsilon_start: float = 1.0
    """The chance of a random action in the first episode."""
    epsilon_decay: float = 0.98
    """ε is multiplied by this after each episode..."""
    epsilon_end: float = 0.1
    """...until it is down to this."""

    n_steps: int = 5
    """How many real rewards a target adds up before it trusts Q̂. The notes use 1."""
    double_q: bool = True
    """Whether the Q-network picks the next action that the target network values."""
    standardize: bool = True
    """Whether a vector state is rescaled by the mean and deviation of the first experiences."""
    max_gradient_norm: float | None = 10.0
    """A longer gradient is shortened to this, so that one crash cannot undo much learning."""
    average_over: int = 30
    """The policy that is validated is a running mean of the weights of about this many rounds."""
    overlap: bool = True
    """Whether a round's updates run on a second core while the next round's steps are taken."""

    max_steps: int = 450_000
    """The most steps that one call of ``train`` takes, validation aside."""
    validate_every: int = 5_000
    """The steps between two trials of the greedy policy."""
    validation_episodes: int = 200
    """The episodes in a full trial. One that is clearly short of the target stops early."""
    target_score: float | None = None
    """The mean score that counts as solved. None takes the environment's own (see the docs)."""
    stop_when_solved: bool = True
    """Whether training ends as soon as a trial clears the target."""

    def __post_init__(self) -> None:
        if not hasattr(self.hidden, "__iter__"):
            raise ValueError(f"hidden must list widths, such as (64, 64); got {self.hidden!r}.")
        widths = tuple(check_integer("Each width in hidden", width) for width in self.hidden)
        checked: dict[str, Any] = {"hidden": widths}
        for name in _COUNTS:
            checked[name] = check_integer(name, getattr(self, name))
        for name in _FRACTIONS:
            checked[name] = check_number(name, getattr(self, name), high=1)
        checked["tau"] = check_number("tau", self.tau, high=1, above_low=True)
        checked["learning_rate"] = check_number("learning_rate", self.learning_rate, above_low=True)
        for name in _SWITCHES:
            check_option(name, getattr(self, name), (True, False))
        check_option("architecture", self.architecture, ("all_actions", "state_action"))
        if self.max_gradient_norm is not None:
            check_number("max_gradient_norm", self.max_gradient_norm, above_low=True)
        if self.target_score is not None:
            check_number("target_score", self.target_score, low=-math.inf)
        # Plain Python numbers: a NumPy float64 would clash with the networks' float32.
        vars(self).update(checked)

    @classmethod
    def notes(cls, **changes: Any) -> Self:
        """The lecture's numbers. Where it gives none, the lab's, with half as many updates."""
        settings: dict[str, Any] = {
            "gamma": 0.985,
            "buffer_size": 10_000,
            "batch_size": 1_000,
            "learning_starts": 1_000,
            "tau": 0.01,
            "epsilon_end": 0.05,
            "steps_per_round": 64,
            "updates_per_round": 8,
        }
        return cls(**(_AS_TAUGHT | settings | changes))

    @classmethod
    def course_lab(cls, **changes: Any) -> Self:
        """The settings of the course's lunar lander lab."""
        settings: dict[str, Any] = {
            "gamma": 0.995,
            "buffer_size": 100_000,
            "batch_size": 64,
            "learning_starts": 64,
            "tau": 0.001,
            "epsilon_end": 0.01,
            "steps_per_round": 4,
            "updates_per_round": 1,
        }
        return cls(**(_AS_TAUGHT | settings | changes))
