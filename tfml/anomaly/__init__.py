"""Anomaly detection: fit a Gaussian to normal examples, and flag those with p(x) < ε."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
