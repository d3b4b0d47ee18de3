"""Run a student's code, counting its lines so that an endless loop can be stopped.

This protects a notebook from accidents. It is no defence against hostile code.
"""

import dis
import sys
import textwrap
import time
import traceback
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any

_STANDARD_LIBRARY = str(Path(textwrap.__file__).parent)
_PACKAGE = str(Path(__file__).parents[1] / "_")[:-1]  # with the closing slash


@cache
def is_students(filename: str) -> bool:
    """Tell the student's own code from the libraries that it calls."""
    installed = "site-packages" in filename or "dist-packages" in filename
    return not installed and not filename.startswith(
        (_STANDARD_LIBRARY, _PACKAGE, "<frozen")
    )


def in_students_code(frame: FrameType) -> bool:
    """Do the same for a frame. Code made by ``exec`` belongs to whoever calls it."""
    if frame.f_code.co_filename == "<string>" and (caller := frame.f_back):
        ours = caller.f_globals.get("__package__") == __package__
        return ours or in_students_code(caller)
    return is_students(frame.f_code.co_filename)


class Stopped(BaseException):
    """Raised inside the student's code when it has used up its allowance."""


class _Reminder:
    """Travels with ``Stopped``, to resume counting if a bare ``except`` drops it."""

    def __init__(self, meter: "Meter") -> None:
        self.meter = meter

    def __del__(self) -> None:
        if self.meter.running:  # Python removes a trace function that has raised
            sys.settrace(self.meter.enter)
            for frame, _ in traceback.walk_stack(sys._getframe(1)):
                if in_students_code(frame):
                    frame.f_trace = self.meter.count


class Meter:
    """Allows so many lines of the student's code, and so many processor seconds.

    Neither depends on how busy the computer is. The seconds are for a loop whose
    every line is a long call to a library.
    """

    def __init__(self, limit: int, seconds: float) -> None:
        self.limit = limit
        self.deadline = time.process_time() + seconds
        self.lines = 0
        self.running = self.timed_out = False

    def run(self, call: Callable[[], Any]) -> tuple[Any, BaseException | None]:
        """Return the call's result, or else the exception that ended it."""
        previous, self.running = sys.gettrace(), True
        sys.settrace(self.enter)
        try:
            return call(), None
        except (Exception, SystemExit, Stopped) as error:
            return None, error
        finally:
            self.running = False
            sys.settrace(previous)

    def enter(self, frame: FrameType, event: str, value: Any) -> Any:
        """Follow a call only if it is to the student's code."""
        return self.count if in_students_code(frame) else None

    def count(self, frame: FrameType, event: str, value: Any) -> Any:
        """Count one line."""
        self.lines += 1
        if self.lines % 32 == 0 and time.process_time() > self.deadline:
            self.timed_out, self.limit = True, 0
        if self.lines > self.limit and event == "line":
            raise Stopped(_Reminder(self))
        return self.count


def is_deliberate(error: BaseException) -> bool:
    """Tell a `raise` in the student's code, as at a budget's end, from an accident."""
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    last = dis.opname[frame.f_code.co_code[frame.f_lasti]]
    return is_students(frame.f_code.co_filename) and last == "RAISE_VARARGS"


def describe(error: BaseException) -> str:
    """Write a traceback that has only the student's own lines."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if is_students(frame.filename)]
    places = [f"line {f.lineno}, in {f.name}: {f.line}".rstrip(": ") for f in own]
    lines = list(dict.fromkeys(places))  # a recursion repeats its lines
    if not isinstance(error, Stopped):
        name = type(error).__name__.lstrip("_")
        lines.append(f"{name}: {str(error)[:400]}".removesuffix(": "))
    return "\n".join(lines)
