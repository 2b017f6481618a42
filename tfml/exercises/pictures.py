"""Holding back what an answer draws or displays, which would appear once for every trial."""

import contextlib
import sys
from collections.abc import Iterator
from unittest import mock


@contextlib.contextmanager
def nothing_shown() -> Iterator[None]:
    """Drop all that is displayed. A library that is not loaded has nothing to hold back."""
    with contextlib.ExitStack() as stack:
        if "IPython" in sys.modules:
            from IPython.utils.capture import capture_output

            stack.enter_context(capture_output(stdout=False, stderr=False))
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            # Showing takes long, can wait for a window to close, and closes the user's figures.
            stack.enter_context(mock.patch.object(pyplot, "show"))
        yield


@contextlib.contextmanager
def new_figures_closed() -> Iterator[None]:
    """A notebook shows every figure that is open at the end of a cell."""
    before = _open_figures()
    try:
        yield
    finally:
        for number in _open_figures() - before:
            sys.modules["matplotlib.pyplot"].close(number)


def _open_figures() -> set[int]:
    pyplot = sys.modules.get("matplotlib.pyplot")
    return set(pyplot.get_fignums()) if pyplot else set()
