"""Frequent itemsets and association rules: what goes into a basket together?"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
