"""TensorFlow and Keras, loaded when they are first used.

A ``lecture.py`` that also holds NumPy formulas imports them from here. Those formulas, and a saved
recommender's predictions, are then spared the seconds that TensorFlow takes to load.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__all__ = ["keras", "tf"]


class _Deferred:
    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, member: str) -> Any:
        if member.startswith("_"):  # Such as doctest's or pickle's questions, which are no use.
            raise AttributeError(member)
        return getattr(getattr(import_module("tfml.backend"), self._name), member)


if TYPE_CHECKING:
    from tfml.backend import keras, tf
else:
    keras, tf = _Deferred("keras"), _Deferred("tf")
