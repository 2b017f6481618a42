"""From Bayes' rule to naive Bayes and the multivariate Gaussian. See docs/probability.md."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
