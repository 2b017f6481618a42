"""An edit, or an argument outside its range, can make a loop endless."""

import site
import sys
import sysconfig
import time
from types import FrameType
from typing import Any

from tfml.exercises.declaration import Function

_LIBRARIES = (
    sysconfig.get_path("stdlib"),
    *site.getsitepackages(),
    site.getusersitepackages(),
    "<frozen",
)


def limited(function: Function, seconds: float = 0.1) -> Function:
    """``function``, but a call raises ``TimeoutError`` after this much processor time."""

    def call(*arguments: Any) -> Any:
        deadline, previous = time.thread_time() + seconds, sys.gettrace()

        def on_line(frame: FrameType, event: str, _: Any) -> Any:
            if time.thread_time() > deadline:
                raise TimeoutError
            return on_line

        # Libraries are left to finish, since an error at an odd place could spoil their state.
        sys.settrace(lambda frame, *_: None if _is_library(frame) else on_line)
        try:
            return function(*arguments)
        finally:
            sys.settrace(previous)

    return call


def _is_library(frame: FrameType) -> bool:
    return frame.f_code.co_filename.startswith(_LIBRARIES)
