"""TensorFlow and Keras, loaded without their start-up messages.

``from tfml.backend import keras, tf`` gives the ordinary modules. To see TensorFlow's logs, set
``TF_CPP_MIN_LOG_LEVEL=0`` in the environment.
"""

import os
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

if find_spec("tensorflow") is None:
    raise ModuleNotFoundError(
        "This part of tfml needs TensorFlow, which is not installed. TensorFlow has no package "
        "for Intel Macs, for Windows on Arm or for the newest Python, so there tfml installs "
        "without it. Open this notebook in Google Colab, or use Python 3.13 on Linux (WSL will "
        "do), on an Apple silicon Mac or on x64 Windows, and run `pip install tensorflow`. Only "
        "GradientTape, the recommenders' training and deep Q-learning need it.",
        name="tensorflow",
    )

# Both libraries read these once, as they load.
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
# Newer processors turn oneDNN on. It rounds differently, and says so whatever the log level.
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
os.environ.setdefault("KERAS_BACKEND", "tensorflow")

import keras
import tensorflow as tf

__all__ = ["compiled", "keras", "tf"]

if keras.backend.backend() != "tensorflow":
    raise ImportError(
        f"Keras is running on {keras.backend.backend()}, and GradientTape needs TensorFlow. "
        "Set KERAS_BACKEND=tensorflow before Keras is imported."
    )


def compiled(function: Callable[..., Any], **options: Any) -> Any:
    """``tf.function``, fused by XLA where this TensorFlow was built with it.

    AutoGraph is off because it adds to every first call: write loops with ``tf.while_loop``.

    Parameters
    ----------
    function : function of tensors
        It is traced into a graph on its first call.
    **options : keyword arguments
        They go to ``tf.function``.

    Returns
    -------
    function
        It takes the same arguments.

    Examples
    --------
    >>> from tfml.backend import tf
    >>> float(compiled(lambda x: x * x + 1)(tf.constant(3.0)))
    10.0
    """
    defaults = {"jit_compile": tf.test.is_built_with_xla(), "autograph": False}
    return tf.function(function, **(defaults | options))
