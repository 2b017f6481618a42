"""An environment and policies whose scores a test can choose."""

from itertools import cycle

import gymnasium as gym


class Payout(gym.Env):
    """One step, which pays the action: a policy scores what it likes."""

    def reset(self, *, seed=None, options=None):
        return 0, {}

    def step(self, action):
        return 0, action, True, False, {}


def scoring(*scores):
    upcoming = cycle(scores)
    return lambda _: next(upcoming)
