"""Similarity: distances, the scalings that make them fair, and the curse of dimensionality."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
