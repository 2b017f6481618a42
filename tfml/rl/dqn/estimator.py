"""The tuned agent. It takes the steps of ``deep_q_learning``, with the config's additions.

``training`` repeats ``_play_episode``, which acts and stores. Every few steps, ``_learn`` samples
mini-batches for ``Learner.update``: the loss, Adam and the soft update.
"""

import math
import warnings
from collections.abc import Generator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import gymnasium as gym
import numpy as np

from tfml._base.progress import progress_bar
from tfml._base.saving import Saveable
from tfml._base.steps import warns_if_unused
from tfml._base.validation import Seed, check_integer, generator
from tfml.rl.dqn.config import LATER_ADDITIONS_OFF, DQNConfig
from tfml.rl.dqn.early_stopping import EarlyStopping, Validation
from tfml.rl.dqn.exploration import Explorer
from tfml.rl.dqn.interrupts import interrupt_afterwards
from tfml.rl.dqn.lecture import decay_epsilon, store_transition
from tfml.rl.dqn.policy import GreedyPolicy
from tfml.rl.dqn.replay_buffer import ReplayBuffer
from tfml.rl.dqn.spaces import Spaces
from tfml.rl.environments import Environment, draw_seed, opened

if TYPE_CHECKING:
    import pandas as pd

    from tfml.rl.dqn.learner import Learner, Loss

# The network's unit of Q, as a share of the root mean square of the rewards in its targets.
UNIT = 0.2


class Episode(NamedTuple):
    """A training episode, which ended when ``step`` steps had been taken in all."""

    step: int
    score: float
    length: int
    epsilon: float
    loss: float


class DQN(Saveable):
    """An agent that learns Q(s, a) from its own experience of an environment.

    Parameters
    ----------
    config : DQNConfig, optional
        Its settings. The default is tuned, and ``DQNConfig.notes()`` is the lecture's.
    random_state : int, Generator or None
        The same number gives the same run, on one kind of processor.

    Attributes
    ----------
    policy_ : GreedyPolicy
        The best policy that training has found, which ``act`` follows.
    q_network, target_q_network : keras.Model
        The two networks, with their latest weights.
    history_, validations_ : DataFrame
        A row for each training episode, and a row for each trial of the greedy policy.
    steps_ : int
        The steps of training so far.
    epsilon_ : float
        The chance of a random action in the next training episode.
    buffer_ : ReplayBuffer
        The most recent experiences.
    stopped_by_ : {"solved", "max_steps", "interrupt"} or None
        Why training last stopped.

    Examples
    --------
    >>> from tfml.rl import MarsRover
    >>> agent = DQN(random_state=0).train(MarsRover(), max_steps=20)
    >>> agent.steps_, len(agent.buffer_), agent.stopped_by_
    (20, 20, 'max_steps')
    """

    policy_: GreedyPolicy
    _latest: GreedyPolicy  # The Q-network as of the last round. It gathers the experience.
    _average: GreedyPolicy  # The running mean of its weights. It is the one that is validated.

    def __init__(self, config: DQNConfig | None = None, random_state: Seed = None) -> None:
        if not isinstance(config, DQNConfig | None):
            raise TypeError(
                f"config must be a DQNConfig; got {config!r:.80}. The environment goes to train, "
                "as in DQN(random_state=0).train('CartPole-v1')."
            )
        self._config, self.random_state = config or DQNConfig(), random_state
        # Validation has a generator of its own, so that it never alters the course of learning.
        self._seed, *seeds = generator(random_state).integers(2**63, size=3).tolist()
        self._rng, self._validation_rng = map(generator, seeds)
        self.steps_, self._rounds, self._loss = 0, 0, math.nan
        self._mean_square = 0.0
        self.epsilon_ = self.config.epsilon_start
        self.buffer_ = ReplayBuffer(self.config.buffer_size)
        self.stopped_by_: str | None = None
        self._episodes: list[Episode] = []
        self._validations: list[Validation] = []
        self._learner: Learner | None = None
        self._saved_variables: list[np.ndarray] = []

    def __repr__(self) -> str:
        return f"DQN({self.steps_:,} steps, {len(self._episodes):,} episodes)"

    def __getstate__(self) -> dict[str, Any]:
        """For pickle and copies. A compiled graph cannot be copied, so the copy builds its own."""
        return vars(self) | {"_learner": None, "_saved_variables": self._state()["variables"]}

    @property
    def config(self) -> DQNConfig:
        return self._config

    @property
    def history_(self) -> "pd.DataFrame":
        """A row for each training episode: step, score, length, epsilon and loss."""
        return _table(self._episodes, Episode._fields)

    @property
    def validations_(self) -> "pd.DataFrame":
        """A row for each trial: step, score, lower_bound, episodes and solved."""
        return _table(self._validations, Validation._fields)

    @property
    def q_network(self) -> Any:
        """The Keras model that is being trained. ``policy_`` may hold older, better weights."""
        return self._resting_networks().q_network

    @property
    def target_q_network(self) -> Any:
        return self._resting_networks().target_q_network

    def act(self, state: Any) -> int:
        """The action a that maximises Q(s, a).

        Parameters
        ----------
        state : array or int
            One state, as the environment gives it.

        Returns
        -------
        action : int
            It can go straight to the environment's ``step``.
        """
        self._check_started()
        return self.policy_.act(state)

    def q_values(self, states: Any) -> np.ndarray:
        """Q(s, a) for every action.

        Parameters
        ----------
        states : array, DataFrame or int
            One state, or m of them.

        Returns
        -------
        Q : array of shape (actions,) or (m, actions)
            The return that is expected from each action.
        """
        self._check_started()
        return self.policy_.q_values(states)

    def train(
        self, env: Environment, max_steps: int | None = None, *, compute_loss: "Loss | None" = None
    ) -> Self:
        """Learn until the task is solved or the steps run out. A later call goes on from there.

        Ctrl-C stops training, and keeps the agent.

        Parameters
        ----------
        env : str, gymnasium.Env or function
            A Gymnasium id, an environment, or a function that makes one.
        max_steps : int, optional
            The most steps to take in this call. By default it is the config's.
        compute_loss : function, optional
            Your own version of ``compute_loss``, to learn by.

        Returns
        -------
        self : DQN
            The trained agent.
        """
        start = self.steps_
        scores: list[float] = []
        try:
            with progress_bar(description="Training") as bar:
                for episode in self.training(env, max_steps, compute_loss=compute_loss):
                    scores = [*scores[-19:], episode.score]
                    running = f"score {sum(scores) / len(scores):.0f}, ε {episode.epsilon:.2f}"
                    bar.set_postfix_str(running, refresh=False)
                    bar.update(episode.length)
        except KeyboardInterrupt:
            self.stopped_by_ = "interrupt"
            warnings.warn(
                f"Training was interrupted after {self.steps_ - start:,} steps. The agent keeps "
                "its best policy so far; call train again to go on.",
                stacklevel=2,
            )
        return self

    @warns_if_unused
    def training(
        self, env: Environment, max_steps: int | None = None, *, compute_loss: "Loss | None" = None
    ) -> Generator[Episode, None, None]:
        """``train``, an episode at a time, for a loop that draws or stops as it likes.

        Parameters
        ----------
        env : str, gymnasium.Env or function
            A Gymnasium id, an environment, or a function that makes one.
        max_steps : int, optional
            The most steps to take in this call. By default it is the config's.
        compute_loss : function, optional
            Your own version of ``compute_loss``, to learn by.

        Yields
        ------
        episode : named tuple
            Its last ``step``, and its ``score``, ``length``, ``epsilon`` and ``loss``.
        """
        config = self.config
        budget = config.max_steps if max_steps is None else check_integer("max_steps", max_steps)
        if compute_loss is not None and not callable(compute_loss):
            raise TypeError(f"compute_loss must be a function; got {compute_loss!r:.80}.")
        with opened(env) as game:
            with interrupt_afterwards():
                self._meet(Spaces.of(game))
                champion = self.policy_ if self._validations else None
                stopping = EarlyStopping(game, config, self._validation_rng, champion)
                actions = self.policy_.spaces.num_actions
                explorer = Explorer(self.buffer_, actions, self._rng, config.explore_thoroughly)
            stop, self.stopped_by_ = self.steps_ + budget, None
            while not self.stopped_by_:
                with interrupt_afterwards():
                    trials = self.steps_ // config.validate_every
                    episode = self._play_episode(game, explorer, stop, compute_loss)
                    if self.steps_ // config.validate_every > trials or self.steps_ == stop:
                        self._validate(stopping, last=self.steps_ == stop)
                if episode:
                    yield episode
            self._resting_networks()

    def _play_episode(
        self, env: gym.Env, explorer: Explorer, stop: int, loss: "Loss | None"
    ) -> Episode | None:
        """One ε-greedy episode, with a round of learning every few steps. None if cut short."""
        config, spaces, rng, buffer = self.config, self._latest.spaces, self._rng, self.buffer_
        enough = min(config.learning_starts, config.buffer_size)
        state = spaces.checked(env.reset(seed=draw_seed(rng))[0])
        score, start, terminated, truncated = 0.0, self.steps_, False, False
        explorer.start_episode()
        while not (terminated or truncated):
            if self.steps_ == stop:
                return None
            # Act, and store what happened.
            q_values = self._latest.forward(state)
            action = explorer.choose(state, q_values, self.epsilon_)
            observation, reward, terminated, truncated, _ = env.step(spaces.first_action + action)
            next_state, reward = spaces.checked(observation), float(reward)
            if not math.isfinite(reward):
                raise ValueError(f"The environment paid a reward of {reward} in state {state}.")
            store_transition(buffer, state, action, reward, next_state, terminated, truncated)
            if config.cut_returns and (action != q_values.argmax() or explorer.has_met(state)):
                buffer.cut()
            explorer.observe(state, action, reward)
            state, score, self.steps_ = next_state, score + reward, self.steps_ + 1

            if self.steps_ % config.steps_per_round == 0 and len(buffer) >= enough:
                self._learn(loss)

        episode = Episode(self.steps_, score, self.steps_ - start, self.epsilon_, self._loss)
        self._episodes.append(episode)
        # While every episode scores the same, there is nothing to exploit yet.
        clueless = self.epsilon_ == config.epsilon_start and score == self._episodes[0].score
        if not (config.explore_thoroughly and clueless):
            self.epsilon_ = decay_epsilon(self.epsilon_, config.epsilon_decay, config.epsilon_end)
        return episode

    def _learn(self, loss: "Loss | None") -> None:
        """Sample a round of mini-batches, and update the networks on each."""
        config, spaces = self.config, self._latest.spaces
        if not self._rounds and config.standardize and spaces.first_state is None:
            mean, scale = _mean_and_scale(self.buffer_[:].state)
            self._networks().units.standardize(mean, scale)
            self._latest = replace(self._latest, mean=mean, scale=scale)
        size = config.updates_per_round, config.batch_size
        batches, k = self.buffer_.sample_n_steps(
            size, self._rng, config.n_steps, config.gamma, config.trace_decay, config.recency
        )
        square = float(np.square(batches.reward, dtype=float).mean())
        self._mean_square += (square - self._mean_square) / (self._rounds + 1)
        scaled = config.scale_rewards and self._mean_square > 0
        unit = UNIT * math.sqrt(self._mean_square) if scaled else 1.0
        learner = self._networks()
        earlier = learner.outcome() if config.overlap else None
        learner.learn(batches, k, unit, loss)
        self._adopt(*(earlier or learner.outcome()))

    def _adopt(self, loss: float, weights: list[np.ndarray], unit: float) -> None:
        """Act on these weights from now on, and take them into the running mean."""
        self._loss = loss
        if not (math.isfinite(loss) and np.isfinite(weights[-1]).all()):
            raise FloatingPointError(
                f"Learning diverged at step {self.steps_:,}: the loss is {loss}. Start a new "
                "agent with a lower learning_rate or smaller rewards, or check your compute_loss."
            )
        self._rounds += 1
        rate = 1 / min(self.config.average_over, self._rounds)
        mean = [m + rate * (w - m) for m, w in zip(self._average.weights, weights, strict=True)]
        self._latest = replace(self._latest, weights=weights, unit=unit)
        self._average = replace(self._latest, weights=mean if rate < 1 else weights)
        if not self._validations:
            self.policy_ = self._average

    def _validate(self, stopping: EarlyStopping, last: bool) -> None:
        """Try the current policy, keep the best, and decide whether to stop."""
        validation = stopping.validate(self._average, self.steps_)
        self._validations.append(validation)
        self.policy_ = stopping.winner() if last else stopping.best
        if validation.solved and self.config.stop_when_solved:
            self.stopped_by_ = "solved"
        elif last:
            self.stopped_by_ = "max_steps"

    def _meet(self, spaces: Spaces) -> None:
        """Size the networks for a first environment, and check that a later one matches."""
        if not hasattr(self, "policy_"):
            self._start(spaces)
        elif spaces != self.policy_.spaces:
            raise ValueError(
                f"This agent has learned with {self.policy_.spaces}, but the environment has "
                f"{spaces}. Make a new DQN for it."
            )

    def _start(self, spaces: Spaces) -> None:
        """Initialise the network at random, as a first guess of Q."""
        from tfml.rl.dqn.learner import Learner

        config, zeros = self.config, np.zeros(spaces.state_size, dtype=np.float32)
        self._learner = Learner(config, spaces, self._seed)
        dueling = config.dueling and config.architecture == "all_actions"
        _, weights, unit = self._learner.outcome()
        guess = GreedyPolicy(spaces, weights, zeros, zeros + 1, unit, config.layer_norm, dueling)
        self._latest = self._average = self.policy_ = guess

    def _networks(self) -> "Learner":
        """A loaded agent builds them when first asked, so that it can play without TensorFlow."""
        self._check_started()
        if self._learner is None:
            from tfml.rl.dqn.learner import Learner

            learner = Learner(self.config, self._latest.spaces, self._seed)
            learner.units.standardize(self._latest.mean, self._latest.scale)
            learner.restore(self._saved_variables)
            self._learner, self._saved_variables = learner, []
        return self._learner

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "policy_")

    def _resting_networks(self) -> "Learner":
        """The networks, once the round that is under way has ended."""
        learner = self._networks()
        learner.outcome()
        return learner

    def _check_started(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise ValueError("This DQN has not met an environment yet: call train first.")

    def _state(self) -> dict[str, Any]:
        state = {name.strip("_"): getattr(self, name) for name in _SAVED if hasattr(self, name)}
        return state | {
            "variables": self._learner.state() if self._learner else self._saved_variables,
            "episodes": np.rec.fromrecords(self._episodes) if self._episodes else [],
            "validations": [tuple(each) for each in self._validations],
        }

    def _restore(self, state: dict[str, Any]) -> None:
        vars(self).update({n: state[n.strip("_")] for n in _SAVED if n.strip("_") in state})
        self._saved_variables = state["variables"]
        if "mean_square" not in state:
            self._config = replace(self.config, **LATER_ADDITIONS_OFF)
            self._saved_variables = [*state["variables"], np.ones(())]  # Its Q has the unit 1.
        self._episodes = [Episode(*row.item()) for row in state["episodes"]]
        self._validations = [Validation(*row) for row in state["validations"]]


_SAVED = (
    *("steps_", "epsilon_", "buffer_", "stopped_by_", "policy_", "_latest", "_average"),
    *("_seed", "_rng", "_validation_rng", "_rounds", "_loss", "_mean_square"),
)


def _mean_and_scale(states: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each feature's mean and deviation. One that has not varied yet keeps its own scale."""
    values = np.array(states, dtype=float)
    scale = np.where(values.std(axis=0) > 0, values.std(axis=0), 1)
    return values.mean(axis=0).astype(np.float32), scale.astype(np.float32)


def _table(rows: list[Any], columns: tuple[str, ...]) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(rows, columns=list(columns))
