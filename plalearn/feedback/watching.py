"""Run a program on a data set, and note every change in its small variables."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from operator import ne
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from .forms import attributes, numbers, outputs, train
from .muting import mute_globals, muted
from .probes import LARGE, Probe
from .running import Meter, Stopped, is_students

CHANGES = 70  # of each weight: more than PLA makes on any probe


class Change(NamedTuple):
    """A variable's new value, how many lines had run, and which line set it."""

    value: list[float]
    time: int
    line: int


@dataclass
class Run:
    """One call of a program. A variable's name ends with its size: "pla.w/3"."""

    probe: Probe
    negative: int  # the label that it was given for -1
    result: Any
    error: BaseException | None
    outputs: dict[str, list[float]]
    watch: "Watch"
    changed_input: bool

    @property
    def stopped(self) -> bool:
        """Whether it was still going when we had seen enough."""
        return isinstance(self.error, Stopped)

    @property
    def cut_short(self) -> bool:
        """Whether it might have made more updates, had we let it go on."""
        busy = self.watch.limit == 0
        return self.stopped and (busy or self.probe in LARGE)


@cache
def _is_model(kind: Any) -> bool:
    """Whether values of this type may hold weights, as the student's classes do."""
    methods = [m.__code__ for m in vars(kind).values() if hasattr(m, "__code__")]
    return kind is dict or any(is_students(code.co_filename) for code in methods)


class Watch(Meter):
    """Records the variables named, or all, and stops once they have long been still.

    With ``nudge``, the variables named are moved off zero as soon as they exist.
    """

    def __init__(
        self,
        probe: Probe,
        names: set[str] | None,
        seconds: float,
        lines: int = 0,
        nudge: bool = False,
    ) -> None:
        n_rows, n_features = probe.X.shape
        self.sizes = 1, n_features, n_features + 1
        self.patience = 1000 + 8 * n_rows * n_features  # lines: a pass or more
        super().__init__(lines or self.patience, seconds)
        self.names = None if names is None else [n.split("/")[0] for n in names]
        self.nudge = nudge
        self.history: dict[str, list[Change]] = defaultdict(list)
        self.integers: set[str] = set()  # arrays that cannot hold fractions
        self.raw: dict[str, object] = {}  # to see cheaply that nothing has changed
        self.changes = 0
        self.line = 0
        self.frame: FrameType | None = None  # the last to run: the one that returned
        self.stack = ExitStack()
        self.muted: set[int] = set()

    def enter(self, frame: FrameType, event: str, value: Any) -> Any:
        """Mute each of the student's files on first entering it."""
        tracer = super().enter(frame, event, value)
        if tracer and id(frame.f_globals) not in self.muted:
            self.muted.add(id(frame.f_globals))
            mute_globals(self.stack, frame.f_globals)
        return tracer

    def count(self, frame: FrameType, event: str, value: Any) -> Any:
        """Look at the variables, which the line before may have changed."""
        self.frame = frame
        if self.names != [] and frame.f_code.co_name[0] != "<":
            local = frame.f_locals
            for name in self.names or _names(frame, local):
                if (variable := _look_up(name, frame, local)) is not None:
                    self.note(name, variable)
            self.line = frame.f_lineno
        return Meter.count(self, frame, event, value)

    def note(self, name: str, variable: Any) -> None:
        """Record a variable's value if it is new."""
        if type(variable) is list and variable and getattr(variable[-1], "size", 0) > 1:
            variable = variable[-1]  # a history of weights
        if type(variable) is np.ndarray and variable.size <= self.sizes[-1]:
            raw: object = variable.tobytes()
        else:
            raw = variable if isinstance(variable, float | int) else object()
        if self.raw.get(name) == raw:
            return
        self.raw[name] = raw
        value = numbers(variable, self.sizes[-1])
        if value is None or len(value) not in self.sizes:
            return
        name = f"{name}/{len(value)}"
        history = self.history[name]
        if not history:
            if isinstance(variable, np.ndarray) and variable.dtype.kind == "i":
                self.integers.add(name)
            if self.nudge and len(value) > 1:
                value = _nudge(variable) or value
        if history and (value == history[-1].value or np.isnan(value).any()):
            return
        if self.names and history and len(value) > 1:
            self.changes += sum(map(ne, value, history[-1].value))
            busy = self.changes > CHANGES * len(value)
            self.limit = 0 if busy else self.lines + self.patience
        history.append(Change(value, self.lines, self.line))


def _names(frame: FrameType, local: Mapping[str, Any]) -> list[str]:
    """Name a function's locals ("pla.w"), globals ("w"), attributes (".w")."""
    names = [f"{frame.f_code.co_name}.{name}" for name in local]
    names += [name for name in frame.f_code.co_names if name in frame.f_globals]
    for holder in local.values():
        if _is_model(holder.__class__):
            names += [f".{name}" for name in attributes(holder)]
    return names


def _look_up(name: str, frame: FrameType, local: Mapping[str, Any]) -> Any:
    """Return the variable of such a name, or None if this function cannot see it."""
    function, dot, name = name.rpartition(".")
    if not dot:
        return frame.f_globals.get(name)
    if function:
        return local.get(name) if function == frame.f_code.co_name else None
    for holder in local.values():
        if _is_model(holder.__class__):
            held = getattr(holder, "__dict__", {})
            if name in held or name in (held := attributes(holder)):
                return held[name]
    return None


def _nudge(weights: Any) -> list[float] | None:
    """Overwrite weights, in place, with some that get rows of both labels wrong."""
    values = [1.0, -2.0, 1.0]
    if isinstance(weights, np.ndarray):
        np.put(weights, range(weights.size), values)
    elif isinstance(weights, list):
        weights[:] = values[: len(weights)]
    return numbers(weights, len(values))


def observe(program: Any, probe: Probe, negative: int, watch: Watch) -> Run:
    """Train on copies of the data, with ``negative`` in place of the label -1."""
    y = np.where(probe.y > 0, 1, negative)
    its_X, its_y = probe.X.copy(), y.copy()
    with muted() as watch.stack:
        trained, error = watch.run(lambda: train(program, its_X, its_y))
    result, model = trained or (None, None)
    same = np.array_equal(its_X, probe.X) and np.array_equal(its_y, y)
    found = outputs(result, model, watch.sizes[-1])
    return Run(probe, negative, result, error, found, watch, not same)
