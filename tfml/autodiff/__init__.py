"""Gradient descent with ``tf.GradientTape``: one weight, the Adam loop, and mini-batches."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
