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
_FRACTIONS = ("gamma", "epsilon_start", "epsilon_end", "epsilon_decay", "trace_decay")
_SWITCHES = (
    *("double_q", "standardize", "overlap", "stop_when_solved"),
    *("layer_norm", "dueling", "scale_rewards", "explore_thoroughly", "cut_returns"),
)

# A saved agent whose file does not name these settings learned without them.
LATER_ADDITIONS_OFF: dict[str, Any] = {
    "layer_norm": False,
    "dueling": False,
    "scale_rewards": False,
    "explore_thoroughly": False,
    "cut_returns": False,
    "trace_decay": 1.0,
    "recency": 0.0,
}

# The algorithm as it is taught, with none of the default's additions.
_AS_TAUGHT: dict[str, Any] = LATER_ADDITIONS_OFF | {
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
    layer_norm : bool
        Whether each hidden layer's values are standardised, which keeps Q's guesses from straying.
    dueling : bool
        Whether an "all_actions" network learns a state's value apart from each action's advantage.
    gamma : float
        The discount factor.
    learning_rate : float
        Adam's step size.
    tau : float
        The soft update's rate. At 1 the target network is a copy of the Q-network.
    buffer_size : int
        How many of the most recent experiences are kept.
    recency : float
        How much mini-batches favour new experiences. At 1, half come from the newest quarter.
    batch_size : int
        The experiences in a mini-batch.
    learning_starts : int
        How many experiences are gathered before the first update (at most a full buffer).
    steps_per_round, updates_per_round : int
        The agent takes this many steps, and then learns from this many mini-batches.
    epsilon_start, epsilon_decay, epsilon_end : float
        ε is the chance of a random action. It is multiplied by the decay after each episode, from
        the start until it is down to the end.
    explore_thoroughly : bool
        Whether a random action may be held while the reward stays the same, every action is tried
        in a state that keeps coming up, and ε starts to decay only once two scores have differed.
    n_steps, trace_decay : int, float
        A target adds up at most ``n_steps`` real rewards before it trusts Q̂, and takes in each
        further one with the chance ``trace_decay``. The notes use one reward.
    cut_returns : bool
        Whether that sum stops before an exploring action, which is not the policy's own, and at a
        state that has been met before, whose Q̂ says more than one more visit does.
    double_q : bool
        Whether the Q-network picks the next action that the target network values.
    standardize : bool
        Whether a vector state is rescaled by the mean and deviation of the first experiences.
    scale_rewards : bool
        Whether the network learns Q in units of a typical reward. ``q_values`` are in yours.
    max_gradient_norm : float or None
        A longer gradient is shortened to this, so that one crash cannot undo much learning.
    average_over : int
        The policy that is validated is a running mean of the weights of about this many rounds.
    overlap : bool
        Whether the agent takes its next steps, on weights that are one round old, while a second
        thread learns. The run does not depend on which thread is the quicker.
    max_steps : int
        The most steps that one call of ``train`` takes, validation aside.
    validate_every : int
        The steps between two trials of the greedy policy.
    validation_episodes : int
        The episodes in a full trial. One that is clearly short of the target stops early.
    target_score : float or None
        The mean score that counts as solved. None takes the environment's registered threshold,
        or 255 for the lander, unless arguments, a time limit or wrappers have changed the task.
    stop_when_solved : bool
        Whether training ends as soon as a trial clears the target.

    Examples
    --------
    >>> DQNConfig().gamma, DQNConfig.notes().gamma, DQNConfig.notes(gamma=0.9).gamma
    (0.995, 0.985, 0.9)
    """

    hidden: tuple[int, ...] = (64, 64)
    architecture: str = "all_actions"
    layer_norm: bool = True
    dueling: bool = True
    gamma: float = 0.995
    learning_rate: float = 1.5e-3
    tau: float = 0.06

    buffer_size: int = 100_000
    recency: float = 1.0
    batch_size: int = 64
    learning_starts: int = 1_000
    steps_per_round: int = 128
    updates_per_round: int = 64

    epsilon_start: float = 1.0
    epsilon_decay: float = 0.98
    epsilon_end: float = 0.05
    explore_thoroughly: bool = True

    n_steps: int = 40
    trace_decay: float = 0.95
    cut_returns: bool = True
    double_q: bool = True
    standardize: bool = True
    scale_rewards: bool = True
    max_gradient_norm: float | None = 10.0
    average_over: int = 30
    overlap: bool = True

    max_steps: int = 250_000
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
        checked["recency"] = check_number("recency", self.recency)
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
