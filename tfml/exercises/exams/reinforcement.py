"""Questions on reinforcement learning. The lecture functions give each answer."""

from itertools import product
from types import SimpleNamespace
from typing import Any

import numpy as np

from tfml import rl
from tfml.exercises.exams.question import Part, Question, added, whole


def returns(rng: np.random.Generator) -> Question:
    rewards, gamma = [*whole(rng, -3, 5, 3), 10 * whole(rng, 1, 9, 1)[0]], _discount(rng)

    def return_from(step: int, from_earlier: tuple[str, ...]) -> Part:
        ahead = rewards[step - 1 :]
        total = rl.discounted_return(ahead, gamma)
        return Part(
            f"the return from step {step} onwards",
            total,
            "the first of those rewards + gamma * the next + gamma**2 * the next, and so on",
            added([ahead[0], *(f"{gamma}**{t} * ({r})" for t, r in enumerate(ahead) if t)]),
            {
                "You discounted the first reward too; it counts in full.": gamma * total,
                "You did not discount.": sum(ahead),
                "You used gamma once for all the later rewards; its power grows at each step.": (
                    ahead[0] + gamma * sum(ahead[1:])
                ),
            },
            from_earlier,
        )

    text = f"An episode's four steps pay the rewards {rewards}. The discount gamma is {gamma}."
    parts = return_from(2, ()), return_from(1, (f"{rewards[0]} + {gamma} * a",))
    return Question("Returns", text, parts)


def q_values(rng: np.random.Generator) -> Question:
    while True:  # Until going left is best in states 2 and 3, and going right in state 4.
        (left, right), gamma = (10 * n for n in whole(rng, 2, 12, 2)), _discount(rng)
        if right < left < right / gamma**2:
            break
    [step], misstep = whole(rng, 1, 2, 1), whole(rng, 1, 3, 1)[0] / 10
    rewards = [left, -step, -step, -step, right]
    Q = rl.value_iteration(rl.MarsRover(rewards), gamma)
    slippery, best = rl.MarsRover(rewards, misstep), Q.max(axis=1)
    slipping = rl.bellman_backup(Q, slippery.P, slippery.R, gamma, slippery.terminal)
    no_reward = "You left out R(s), the reward of the state that the rover is in."
    near = Part(
        "Q(2, left)",
        Q[1, 0],
        "R(2) + gamma R(1), as state 1 ends the episode",
        f"-{step} + {gamma} * {left}",
        {no_reward: gamma * left, "You did not discount.": left - step},
    )
    middle = Part(
        "Q(3, left)",
        Q[2, 0],
        "R(3) + gamma max Q(2, a), where the best action in state 2 is left",
        f"-{step} + {gamma} * {best[1]:.6g}",
        {no_reward: Q[2, 0] + step},
        (f"-{step} + {gamma} * a",),
    )
    onwards = rl.discounted_return(rewards[1:], gamma)
    away = Part(
        "Q(2, right)",
        Q[1, 1],
        "R(2) + gamma max Q(3, a), where the best action in state 3 is left",
        f"-{step} + {gamma} * {best[2]:.6g}",
        {
            no_reward: Q[1, 1] + step,
            "You kept going right. After the first action, the rover does what is best.": onwards,
        },
        (f"-{step} + {gamma} * b",),
    )
    expected = Part(
        f"Q(2, left) if that one move slips to the right with probability {misstep}, "
        "and later moves never slip",
        slipping[1, 0],
        "R(2) + gamma (the average of max Q(s', a) over where the rover lands)",
        f"-{step} + {gamma} * ({1 - misstep:g} * {left} + {misstep} * {best[2]:.6g})",
        {"You left out what a slip is worth.": gamma * (1 - misstep) * left - step},
        (
            f"-{step} + {gamma} * ({1 - misstep:g} * {left} + {misstep} * b)",
            f"{1 - misstep:g} * a + {misstep} * c",
        ),
    )
    text = (
        f"A rover moves left or right along the states 1 to 5, whose rewards are {rewards}.\n"
        f"States 1 and 5 end the episode. The discount gamma is {gamma}."
    )
    return Question("Q-values", text, (near, middle, away, expected))


def exploration(rng: np.random.Generator) -> Question:
    [n], [twentieths], [episodes] = whole(rng, 3, 5, 1), whole(rng, 4, 16, 1), whole(rng, 2, 4, 1)
    q, epsilon, decay = (
        rng.choice(np.arange(-5, 10), n, replace=False),
        twentieths / 20,
        _discount(rng),
    )
    chances, best, worst = _action_chances(q, epsilon), q.argmax(), q.argmin()
    greedy = Part(
        f"the probability that it takes action {best + 1}",
        chances[best],
        "That action has the largest Q, so 1 - epsilon + epsilon / the number of actions",
        f"1 - {epsilon} + {epsilon} / {n}",
        {"You forgot that a random choice can pick the best action too.": 1 - epsilon},
    )
    other = Part(
        f"the probability that it takes action {worst + 1}",
        chances[worst],
        "Only a random choice picks it, so epsilon / the number of actions",
        f"{epsilon} / {n}",
        {
            "You gave the chance of exploring; all the actions share it.": epsilon,
            "You left the best action out of the random choice.": epsilon / (n - 1),
        },
        (f"(1 - a) / {n - 1}", f"a - 1 + {epsilon}"),
    )
    epsilons = [epsilon]
    for _ in range(episodes):
        epsilons.append(rl.decay_epsilon(epsilons[-1], decay, 0.01))
    decayed = Part(
        f"epsilon after {episodes} episodes, if each one multiplies it by {decay}",
        epsilons[-1],
        "epsilon * decay**episodes",
        f"{epsilon} * {decay}**{episodes}",
        {"You applied the decay once too few.": epsilons[-2]},
    )
    text = (
        f"In some state, the actions 1 to {n} have the Q-values {q.tolist()}.\n"
        f"The agent is epsilon-greedy, with epsilon = {epsilon}."
    )
    return Question("Epsilon-greedy", text, (greedy, other, decayed))


class _Weight(np.ndarray):
    """What ``soft_update`` needs of a ``tf.Variable``, so that the exam runs without TensorFlow."""

    def assign(self, value: np.ndarray) -> None:
        self[...] = value


def soft_updates(rng: np.random.Generator) -> Question:
    (old, new), tau = whole(rng, -9, 9, 2), float(rng.choice([0.01, 0.05, 0.1, 0.2, 0.25]))
    network: Any = SimpleNamespace(weights=[new])
    target: Any = SimpleNamespace(weights=[np.array(old, dtype=float).view(_Weight)])
    rl.soft_update(network, target, tau)
    once = float(target.weights[0])
    rl.soft_update(network, target, tau)
    first = Part(
        "the target network's weight after one soft update",
        once,
        "tau * the Q-network's weight + (1 - tau) * the target's weight",
        f"{tau} * ({new}) + {1 - tau:g} * ({old})",
        {
            "You swapped the two shares; tau goes with the new weight.": tau * old
            + (1 - tau) * new,
            "You did not shrink the old weight by 1 - tau.": old + tau * new,
        },
    )
    second = Part(
        "its weight after a second soft update, if the Q-network has not changed",
        float(target.weights[0]),
        "the same rule, applied to the updated weight",
        f"{tau} * ({new}) + {1 - tau:g} * ({once:g})",
        {"You took the same step twice; the second is smaller, as the gap is.": 2 * once - old},
        (f"{tau} * {new} + {1 - tau:g} * a",),
    )
    text = (
        f"A weight is {new} in the Q-network and {old} in the target network.\n"
        f"The soft update has tau = {tau}."
    )
    return Question("The soft update", text, (first, second))


def _discount(rng: np.random.Generator) -> float:
    return whole(rng, 5, 9, 1)[0] / 10


def _action_chances(q: np.ndarray, epsilon: float) -> np.ndarray:
    """Run ``epsilon_greedy`` once on each equally likely draw. Epsilon is a multiple of 1/20."""
    actions = []
    for uniform, pick in product((np.arange(20) + 0.5) / 20, range(len(q))):
        draw: Any = SimpleNamespace(random=lambda u=uniform: u, integers=lambda _, a=pick: a)
        actions.append(rl.epsilon_greedy(q, epsilon, draw))
    return np.bincount(actions) / len(actions)
