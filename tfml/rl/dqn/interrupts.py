"""Ctrl-C at a safe moment."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def interrupt_afterwards() -> Iterator[None]:
    """Hold back a first Ctrl-C until the block ends. A second one acts at once.

    It could otherwise land in a half-written experience, or in a physics engine's callback.
    """
    ordinary = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if not ordinary or threading.current_thread() is not threading.main_thread():
        yield
        return
    signal.signal(
        signal.SIGINT, lambda *_: signal.signal(signal.SIGINT, signal.default_int_handler)
    )
    try:
        yield
    finally:
        pressed = signal.signal(signal.SIGINT, signal.default_int_handler)
    if pressed is signal.default_int_handler:
        raise KeyboardInterrupt
