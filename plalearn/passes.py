"""The compiled loops: every model in the package runs on these.

Throughout, ``X`` has one row per example and no constant column, and ``w[0]`` is
the bias. ``W`` holds several weight vectors, one to a row.

They share one file because numba's cache does not notice a change to a helper
in another file. numba checks no bounds: callers validate shapes first.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np
from numba import njit, types
from numba.extending import overload

from .arrays import Floats, Indices, Rows, Signs

OVERFLOW = "A score overflowed. Scale the features down, or lower the learning rate."

Rule = tuple[float, int, float, bool]  # eta, sign_of_zero, margin, fit_intercept
Record = tuple[Indices, Floats]  # each update's position in the pass, and its step

# Helpers are pasted into their callers: a call would cost more than a short row.
inlined = njit(inline="always")


def compiled(function: Callable[..., Any]) -> Any:
    """Compile on first use, and keep the machine code for later processes."""
    try:
        return njit(function, cache=True, nogil=True)
    except RuntimeError:  # no folder is writable, not even the user's own
        return njit(function, nogil=True)


def or_if_sparse(sparse: Callable[..., Any]) -> Callable[..., Any]:
    """Give a helper a second form, for when ``X`` is a sparse matrix's arrays."""

    def decorate(dense: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(dense)
        def either(w: Any, X: Any, *rest: Any) -> Any:
            return (sparse if isinstance(X, tuple) else dense)(w, X, *rest)

        @wraps(dense)
        def choose(w: Any, X: Any, *rest: Any) -> Any:  # the same, while compiling
            return dense if isinstance(X, types.Array) else sparse

        overload(either, strict=False, inline="always")(choose)
        return either

    return decorate


def sparse_dot(w: Floats, X: Any, n: int) -> float:
    """Add the same products into the same four sums as `dot`, to round as it does."""
    starts, columns, values, sums = X
    sums[0] = sums[1] = sums[2] = sums[3] = 0.0
    few = (len(w) - 1) % 8
    for i in range(starts[n], starts[n + 1]):
        j: Any = np.intp(columns[i])
        sums[max(j - few, 0) & 3] += w[np.uintp(j + 1)] * values[i]
    return (sums[0] + sums[1]) + (sums[2] + sums[3])


@or_if_sparse(sparse_dot)
def dot(w: Floats, X: Any, n: int) -> float:
    """Return the dot product of row n with the features' weights."""
    a = b = c = d = 0.0
    few = X.shape[1] % 8
    for j in range(few):
        a += w[j + 1] * X[n, j]
    if few == X.shape[1]:
        return a
    # The rest of a long row goes into four sums, which a processor can work on all
    # at once. Their order is written out, so that every processor rounds alike.
    for block in range(X.shape[1] // 8 * 2):
        j = few + 4 * block
        a += w[j + 1] * X[n, j]
        b += w[j + 2] * X[n, j + 1]
        c += w[j + 3] * X[n, j + 2]
        d += w[j + 4] * X[n, j + 3]
    return (a + b) + (c + d)


@inlined
def finite(s: float) -> float:
    """Refuse an infinite score, and NaN, which would otherwise never be a mistake."""
    if not abs(s) < np.inf:
        raise ValueError(OVERFLOW)
    return s


@inlined
def score(w: Floats, X: Rows, n: int) -> float:
    """Return the score of row n: w . x, with x0 = 1."""
    return finite(dot(w, X, n) + w[0])


@inlined
def is_mistake(s: float, label: int, sign_of_zero: int, margin: float) -> bool:
    """Say whether a score has the wrong sign, or too little of the right one."""
    if s == 0 and margin == 0:
        return label != sign_of_zero
    return label * s <= margin


def sparse_update(w: Floats, X: Any, n: int, step: float, fit_intercept: bool) -> None:
    """Make `update` at the cost of the row's stored values alone."""
    starts, columns, values, _ = X
    if fit_intercept:
        w[0] += step
    for i in range(starts[n], starts[n + 1]):
        w[np.uintp(columns[i] + 1)] += step * values[i]


@or_if_sparse(sparse_update)
def update(w: Floats, X: Any, n: int, step: float, fit_intercept: bool) -> None:
    """Add ``step`` times row n to the weights: w += step * x, with x0 = 1."""
    if fit_intercept:
        w[0] += step
    for j in range(X.shape[1]):
        w[j + 1] += step * X[n, j]


@compiled
def perceptron_pass(
    w: Floats, X: Rows, y: Signs, rows: Indices, rule: Rule, limit: int, record: Record
) -> int:
    """Visit the rows in turn, and correct ``w`` in place at each mistake.

    This is the loop that the estimators run. It is public so that you can read
    it; it checks none of its arguments, so train with `PLAClassifier`.

    Parameters
    ----------
    w : ndarray of shape (d + 1,)
        The weights, with the bias first.
    X : ndarray of shape (N, d)
        The features.
    y : ndarray of shape (N,)
        The labels, -1 or +1.
    rows : ndarray of int
        The row numbers to visit, in order. One cycle may be repeated, to make
        several passes in a call; they end when N rows in a row are right.
    rule : tuple
        ``(eta, sign_of_zero, margin, fit_intercept)``, as in `PLAClassifier`.
    limit : int
        The pass ends early after this many updates.
    record : (ndarray of int, ndarray of float), each with room for every update
        Filled from the front with each mistake's position in ``rows``, and the
        multiple of the row that was added.

    Returns
    -------
    int
        The number of updates.
    """
    eta, sign_of_zero, margin, fit_intercept = rule
    positions, steps = record
    n_updates = streak = 0
    for position in range(len(rows)):
        n = rows[position]
        streak += 1
        if is_mistake(score(w, X, n), y[n], sign_of_zero, margin):
            update(w, X, n, eta * y[n], fit_intercept)
            positions[n_updates], steps[n_updates] = position, eta * y[n]
            n_updates, streak = n_updates + 1, 0
            if n_updates == limit:
                break
        elif streak == len(y):  # every row is right
            break
    return n_updates


@compiled
def joint_pass(
    W: Floats,
    X: Rows,
    y: Indices,
    rows: Indices,
    rule: Rule,
    limit: int,
    record: Record,
) -> int:
    """Make a pass of the multiclass perceptron, where ``y`` holds rows of ``W``."""
    eta, _, margin, fit_intercept = rule
    positions, steps = record
    n_updates, scores = 0, np.empty(len(W))
    for position in range(len(rows)):
        n = rows[position]
        for k in range(len(W)):  # `score(W[k], ...)` is slower
            scores[k] = finite(dot(W[k], X, n) + W[k, 0])
        true, rival, best = np.intp(y[n]), 0, -np.inf
        own, scores[true] = scores[true], best
        for k in range(len(W)):
            rival, best = k if scores[k] > best else rival, max(best, scores[k])
        tie = 1 if true < rival else -1  # it goes to the earlier class
        if is_mistake(own - best, 1, tie, margin):
            update(W[true], X, n, eta, fit_intercept)
            update(W[rival], X, n, -eta, fit_intercept)
            positions[n_updates] = position
            for k in range(len(W)):
                steps[n_updates, k] = eta * ((k == true) - (k == rival))
            n_updates += 1
            if n_updates == limit:
                break
    return n_updates


@compiled
def dual_pass(
    w: Floats,
    gram: tuple[Floats, Indices],
    y: Signs,
    rows: Indices,
    rule: Rule,
    limit: int,
    position: int,
    n_updates: int,
    record: Record,
) -> tuple[int, int]:
    """Go on with a pass in the dual form, where row n scores ``w[n + 1] + w[0]``.

    The kernel's values for row n are ``K[slots[n]]``. At a mistake whose slot is
    -1, this returns its position, so that the caller can fetch them and go on.
    """
    eta, sign_of_zero, margin, fit_intercept = rule
    (K, slots), (positions, steps) = gram, record
    while position < len(rows) and n_updates < limit:
        n = np.intp(rows[position])
        if is_mistake(w[n + 1] + w[0], y[n], sign_of_zero, margin):
            if slots[n] < 0:
                return position, n_updates
            update(w, K, slots[n], eta * y[n], fit_intercept)
            positions[n_updates], steps[n_updates] = position, eta * y[n]
            n_updates += 1
        position += 1
    return len(rows), n_updates


@compiled
def linear_scores(W: Floats, X: Rows, n_rows: int) -> Floats:
    """Score every row under each row of ``W``, rounding exactly as training does."""
    scores = np.empty((n_rows, len(W)))
    for k in range(len(W)):
        w = W[k]
        for n in range(n_rows):
            scores[n, k] = score(w, X, n)
    return scores


@compiled
def add_rows(
    w: Floats, X: Rows, rows: Indices, steps: Floats, fit_intercept: bool
) -> None:
    """Add the given rows to ``w``, each times its step, without copying them."""
    for t in range(len(rows)):
        if steps[t]:
            update(w, X, rows[t], steps[t], fit_intercept)


@compiled
def count_errors(w: Floats, X: Rows, y: Signs, sign_of_zero: int, enough: int) -> int:
    """Count the rows that ``w`` gets wrong, and stop counting at ``enough``."""
    count = 0
    for n in range(len(y)):
        count += is_mistake(score(w, X, n), y[n], sign_of_zero, 0.0)
        if count >= enough:
            break
    return count


@compiled
def refill_pocket(
    pocket: Floats,
    fewest: int,
    w: Floats,
    X: Rows,
    y: Signs,
    rows: Indices,
    steps: Floats,
    sign_of_zero: int,
    fit_intercept: bool,
) -> tuple[int, Any]:
    """Retrace updates on ``w``, and pocket any weights with fewer errors.

    Returns the pocket's errors, and whether each update refilled it.
    """
    refilled = np.empty(len(rows), np.bool_)
    for t in range(len(rows)):
        update(w, X, rows[t], steps[t], fit_intercept)
        # Weights that have made as many errors as the pocket's cannot beat it.
        errors = count_errors(w, X, y, sign_of_zero, fewest)
        refilled[t] = errors < fewest
        if refilled[t]:
            fewest = errors
            for j in range(len(w)):
                pocket[j] = w[j]
    return fewest, refilled


@compiled
def count_votes(dots: Floats, rows: Indices, steps: Floats, votes: Floats) -> Floats:
    """Add up the votes of the weights after each update, for every column of dots.

    ``dots[rows[t]]`` is the dot products with the row that update t added, so the
    scores follow one from another without any weights.
    """
    scores, totals = np.zeros(dots.shape[1]), np.zeros(dots.shape[1])
    for t in range(len(rows)):
        row, step, vote = dots[rows[t]], steps[t], votes[t]
        for n in range(len(scores)):
            s = scores[n] = scores[n] + step * row[n]
            totals[n] += (vote if s > 0 else 0.0) - (vote if s < 0 else 0.0)
    return totals
