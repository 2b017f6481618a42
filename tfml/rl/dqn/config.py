"""The settings of a deep Q-network, and the presets of the notes and of the course's lab."""

import math
from dataclasses import dataclass
from typing import Any, Self

from tfml._base.encoding import Storable
from tfml._base.validation import check_integer, check_number, check_option
from tfml.autodiff.checks import widths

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
    """Every setting of a ``DQN``. ``DQNConfig()`` is the tuned default.

    Parameters
    ----------
    hidden : sequence of int
        The widths of the hidden layers.
    architecture : {"all_actions", "state_action"}
        The first takes s and gives every Q. The second takes (s, a) and gives one Q.
    gamma : float
        The discount factor.
    learning_rate : float
        Adam's step size.
    tau : float
        The soft update's rate. At 1 the target network is a copy of the Q-network.
    buffer_size : int
        How many of the most recent experiences are kept. On the lander, 40,000 learn sooner than
        the default but collapse in about one run in four, and 200,000 learn more slowly.
    batch_size : int
        The experiences in a mini-batch.
    learning_starts : int
        How many experiences are gathered before the first update (at most a full buffer).
    steps_per_round, updates_per_round : int
        The agent takes this many steps, and then learns from this many mini-batches.
    epsilon_start, epsilon_decay, epsilon_end : float
        ε is the chance of a random action. It is multiplied by the decay after each episode, from
        the start until it is down to the end.
    n_steps : int
        How many real rewards a target adds up before it trusts Q̂. The notes use 1.
    double_q : bool
        Whether the Q-network picks the next action that the target network values.
    standardize : bool
        Whether a vector state is rescaled by the mean and deviation of the first experiences.
    max_gradient_norm : float or None
        A longer gradient is shortened to this, so that one crash cannot undo much learning.
    average_over : int
        The policy that is validated is a running mean of the weights of about this many rounds.
    overlap : bool
        Whether the agent acts on weights that are one round old, as if each round's updates
        overlapped the next round's steps. The other defaults were tuned with this lag.
    max_steps : int
        The most steps that one call of ``train`` takes, validation aside.
    validate_every : int
        The steps between two trials of the greedy policy.
    validation_episodes : int
        The episodes in a full trial. One that is clearly short of the target stops early.
    target_score : float or None
        The mean score that counts as solved. None takes the environment's registered threshold,
        or 255 for the lander.
    stop_when_solved : bool
        Whether training ends as soon as a trial clears the target.

    Examples
    --------
    >>> DQNConfig().gamma, DQNConfig.notes().gamma, DQNConfig.notes(gamma=0.9).gamma
    (0.995, 0.985, 0.9)
    """

    hidden: tuple[int, ...] = (128, 128)
    architecture: str = "all_actions"
    gamma: float = 0.995
    learning_rate: float = 1.5e-3
    tau: float = 0.01

    buffer_size: int = 100_000
    batch_size: int = 64
    learning_starts: int = 1_000
    steps_per_round: int = 128
    updates_per_round: int = 48

    epsilon_start: float = 1.0
    epsilon_decay: float = 0.98
    epsilon_end: float = 0.1

    n_steps: int = 5
    double_q: bool = True
    standardize: bool = True
    max_gradient_norm: float | None = 10.0
    average_over: int = 30
    overlap: bool = True

    max_steps: int = 450_000
    validate_every: int = 5_000
    validation_episodes: int = 200
    target_score: float | None = None
    stop_when_solved: bool = True

    def __post_init__(self) -> None:
        checked: dict[str, Any] = {"hidden": widths(self.hidden, "hidden")}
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
        """The lecture's numbers. Where it gives none, the lab's, with half as many updates.

        Parameters
        ----------
        **changes : any
            Settings to use in place of the preset's.

        Returns
        -------
        DQNConfig
            The algorithm as it is taught, with none of the default's additions.
        """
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
        """The settings of the course's lunar lander lab.

        Parameters
        ----------
        **changes : any
            Settings to use in place of the preset's.

        Returns
        -------
        DQNConfig
            The algorithm as it is taught, with none of the default's additions.
        """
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
