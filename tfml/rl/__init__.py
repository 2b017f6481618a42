"""Reinforcement learning: from a table of Q-values to a deep Q-network.

Only building and training networks loads TensorFlow. Tables, and a trained agent's play, do not.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
