"""Clustering: k-means, and the other families of the data-mining review."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
