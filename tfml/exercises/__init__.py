"""Practise the courses' functions, with a checker that names the mistake.

Learners use ``check``, ``hint``, ``solution``, ``progress`` and ``ready``. Teachers add exercises
with ``declare``. docs/exercises.md describes both.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
