"""The trained agent that ships with tfml."""

from importlib.resources import as_file, files

from tfml._base.saving import load
from tfml.rl.dqn.estimator import DQN


def load_lander() -> DQN:
    """An agent that flies ``LunarLander-v3``. data/lander.md has the command that trained it.

    Returns
    -------
    agent : DQN
        It has the default settings, and an empty replay buffer.

    Examples
    --------
    >>> load_lander().stopped_by_
    'solved'
    """
    with as_file(files("tfml_data") / "lander.npz") as path:
        return load(path)
