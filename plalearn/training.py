"""Training a perceptron: which rows to visit, in what order, and when to stop."""

import itertools
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from time import monotonic
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.random import RandomState

from .arrays import Floats, Indices, Matrix
from .checks import check_choice, check_count, check_flags
from .decimals import ONE
from .features import as_rows, check_finite
from .passes import Record, Rule, joint_pass, perceptron_pass
from .progress import Progress

ORDERS = ("cyclic", "random_cycle", "reshuffled", "random_mistake")
NO_LIMIT = sys.maxsize
# Shuffled rows are gathered a BLOCK of bytes at a time, unless they all fit in the
# processor's CACHE, or are so WIDE that finding one costs little beside reading it.
BLOCK, CACHE, WIDE = 2**20, 2**24, 500


class Schedule(NamedTuple):
    """A visiting order, and the limits that end a run."""

    order: str = "cyclic"
    restart: bool = False
    max_iter: int = 1
    max_updates: int = NO_LIMIT
    stop_after_correct: int = NO_LIMIT

    @classmethod
    def checked(
        cls, order: Any, restart: Any, max_iter: Any, **limits: Any
    ) -> "Schedule":
        """Make a schedule from an estimator's parameters. A limit may be None."""
        check_choice("order", order, ORDERS)
        check_flags(restart=restart)
        if order == "random_mistake" or (restart and order == "reshuffled"):
            # The first mistake in a fresh shuffle is a uniformly random mistake.
            order, restart = "random_mistake", False
        given = {
            name: min(check_count(name, limit), NO_LIMIT)
            for name, limit in limits.items()
            if limit is not None
        }
        return cls(order, bool(restart), check_count("max_iter", max_iter), **given)

    @property
    def whole_passes(self) -> bool:
        """Say whether the rows are visited in true passes, each row once."""
        return not (self.restart or self.order == "random_mistake")


class Updates(NamedTuple):
    """A stretch of a run's record: update t added ``steps[t]`` times a row."""

    rows: Indices
    steps: Floats
    visits: Indices  # how many visits to rows the run had made before each update


class Reader(Protocol):
    """Something that follows a run through its record, without knowing the rule."""

    def read(self, updates: Updates) -> None:
        """Take in the latest updates. Their arrays are about to be reused."""

    def finish(self, run: "Run") -> None:
        """Amend the outcome, for instance to keep other weights than the last."""


class Task:
    """One problem, checked and ready to be trained on any number of times.

    ``start``, and the rule's rate and margin, count in ``unit``s. ``batch`` is the
    most updates in one call, since compiled code sees neither Ctrl-C nor the clock.
    """

    def __init__(
        self,
        X: Matrix,
        y: Any,
        start: Floats,
        rule: Rule,
        schedule: Schedule,
        readers: Sequence[Callable[["Task"], Reader]] = (),
        unit: Fraction = ONE,
        make_pass: Callable[..., int] = perceptron_pass,
        batch: int = 4096,
    ) -> None:
        self.X, self.rows, self.y = X, as_rows(X), y
        self.start, self.rule, self.unit = start, rule, unit
        self.schedule, self.readers, self.make_pass = schedule, readers, make_pass
        self.every_row = np.arange(len(y), dtype=np.uintp)
        # Restarts and random mistakes have no true passes. They get as many updates
        # as max_iter passes could make: N updates count as one pass.
        self.whole_passes = schedule.whole_passes
        self.budget = min(schedule.max_updates, schedule.max_iter * len(y))
        self.max_visits = schedule.max_iter * len(y) if self.whole_passes else NO_LIMIT
        self.batch = 1 if schedule.restart else batch
        steps = np.empty((self.batch, *start.shape[:-1]))
        self.record: Record = np.empty(self.batch, np.uintp), steps
        self.visit, self.block = make_pass, NO_LIMIT  # the most rows in one call
        is_large = isinstance(X, np.ndarray) and X.nbytes > CACHE and X.shape[1] < WIDE
        is_scattered = schedule.order != "cyclic" and not schedule.restart
        if is_large and is_scattered and make_pass in (perceptron_pass, joint_pass):
            self.visit = partial(pass_over_a_copy, make_pass)
            self.block = BLOCK // X[0].nbytes

    def is_solved_by(self, w: Floats, rule: Rule) -> bool:
        """Say whether a pass over all the rows would leave these weights alone."""
        X, y = self.rows, self.y
        return not self.make_pass(w.copy(), X, y, self.every_row, rule, 1, self.record)


@dataclass(slots=True)
class Run:
    """The outcome of training on one problem."""

    task: Any  # None for a gradient descent
    w: Floats  # counted in `unit`s
    unit: Fraction
    readers: Sequence[Any] = ()
    n_updates: int = 0
    n_visits: int = 0
    streak: int = 0  # the right visits since the last update
    converged: bool = False
    n_iter: int = 0
    out_of_budget: bool = False
    n_errors: int | None = None  # on the training rows, if training has shown it

    def finish(self) -> "Run":
        """Work out the rest from the counts, and let the readers amend it."""
        task, n_rows = self.task, len(self.task.y)
        _, _, max_iter, _, enough = task.schedule
        # Where a limit ended the run, its last update may still have done the job.
        self.converged = self.converged or task.is_solved_by(self.w, task.rule)
        self.out_of_budget = not self.converged and self.streak < enough
        self.n_errors = 0 if self.converged else None
        if not task.whole_passes:
            self.n_iter = min(self.n_updates // n_rows + 1, max_iter)
            left = (max_iter - self.n_iter) * n_rows
        else:  # the passes up to the last update, and at most one clean one
            counted = self.n_visits - max(self.streak - n_rows, 0)
            self.n_iter = (counted - 1) // n_rows + 1
            left = task.max_visits - self.n_visits
        if self.converged:  # the visits that are left would change nothing, but count
            self.n_visits += min(left, enough - self.streak)
        for reader in self.readers:
            reader.finish(self)
        return self


def pass_over_a_copy(
    make_pass: Callable[..., int], w: Floats, X: Any, y: Any, rows: Any, *rest: Any
) -> int:
    """Gather scattered rows, and visit them in turn.

    A pass would wait for memory at each row, where a copy fetches many at once.
    """
    rows, in_turn = rows.view(np.intp), np.arange(len(rows), dtype=np.uintp)
    return make_pass(w, X.take(rows, axis=0), y.take(rows), in_turn, *rest)


def updates_at_a_time(X: Matrix) -> int:
    """Return a task's ``batch``, for when each update reads all the data."""
    return min(4096, 1 + 100_000_000 // (X.size + X.shape[0]))


def visiting_orders(task: Task, rng: RandomState) -> Iterator[Indices]:
    """Return the rows for each scan of the data, without end."""
    order, rows = task.schedule.order, task.every_row.copy()
    if order in ("reshuffled", "random_mistake"):
        return changing_orders(order, rows, rng)
    if order == "random_cycle":
        rng.shuffle(rows)
    if task.whole_passes and len(rows) < 2000:
        # A call costs as much as a short pass, so make several passes in each.
        rows = rows[np.newaxis].repeat(5, 0).ravel()
    return itertools.repeat(rows)


def changing_orders(order: str, rows: Indices, rng: RandomState) -> Iterator[Indices]:
    """Yield the rows for each scan, drawn anew."""
    while order == "random_mistake":
        # Draw rows at random and skip those that are right: each update then
        # falls uniformly among the misclassified rows, without listing them.
        yield (rng.random_sample(len(rows)) * len(rows)).astype(np.uintp)
    while True:
        rng.shuffle(rows)
        yield rows


def train(tasks: Sequence[Task], rng: RandomState) -> list[Run]:
    """For each task, scan the data until no mistake is left or a limit is reached."""
    runs: list[Run] = []
    progress = Progress()
    try:
        for task in tasks:
            X, y, rule, record = task.rows, task.y, task.rule, task.record
            order, restart, _, _, enough = task.schedule
            w, scans = task.start.copy(), visiting_orders(task, rng)
            readers = [make(task) for make in task.readers]
            rows, n_updates, n_visits, streak, halted = next(scans), 0, 0, 0, False
            while True:
                # Visit what is left of this scan, but stay within the limits.
                room = min(enough - streak, task.max_visits - n_visits, task.block)
                ahead = rows if len(rows) <= room else rows[:room]
                limit = min(task.batch, task.budget - n_updates)
                found = task.visit(w, X, y, ahead, rule, limit, record)

                last = record[0].item(found - 1) + 1 if found else 0
                visited = last if found == limit else len(ahead)
                if found and readers:
                    at = record[0][:found]
                    updates = Updates(
                        rows[at.view(np.intp)], record[1][:found], at + n_visits
                    )
                    for reader in readers:
                        reader.read(updates)
                n_updates, n_visits = n_updates + found, n_visits + visited
                streak = visited - last if found else streak + visited

                if streak >= len(y) and visited == len(rows):
                    # A clean scan proves nothing if it was a sample, which misses rows.
                    halted = order != "random_mistake" or task.is_solved_by(w, rule)
                if halted or streak == enough:
                    break
                if n_updates == task.budget or n_visits == task.max_visits:
                    break
                if visited == len(rows) or (restart and found):
                    rows = next(scans)
                else:
                    rows = rows[visited:]
                if monotonic() > progress.due:
                    spent = max(n_updates / task.budget, n_visits / task.max_visits)
                    progress.show((len(runs) + spent) / len(tasks))
            run = Run(task, w, task.unit, readers, n_updates, n_visits, streak, halted)
            runs.append(run.finish())
    except ValueError:
        check_finite(task.X)  # name the cause, if it lies in X
        raise
    finally:
        progress.close()
    return runs
