"""Seeded generators of small teaching data sets, with labels -1 and +1.

They draw from ``numpy.random.RandomState``, whose stream NumPy has frozen, so a
seed gives the same data in every version.
"""

from typing import Literal, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import check_random_state

from ..arrays import Floats
from ..checks import check_count, check_not_negative

Labels = NDArray[np.int64]
Seed = int | np.random.RandomState | None


@overload
def make_separable(
    n_samples: int = ...,
    n_features: int = ...,
    *,
    margin: float = ...,
    bounds: tuple[float, float] = ...,
    target: ArrayLike | None = ...,
    return_target: Literal[False] = ...,
    random_state: Seed = ...,
) -> tuple[Floats, Labels]: ...


@overload
def make_separable(
    n_samples: int = ...,
    n_features: int = ...,
    *,
    margin: float = ...,
    bounds: tuple[float, float] = ...,
    target: ArrayLike | None = ...,
    return_target: Literal[True],
    random_state: Seed = ...,
) -> tuple[Floats, Labels, Floats]: ...


def make_separable(
    n_samples: int = 100,
    n_features: int = 2,
    *,
    margin: float = 0.05,
    bounds: tuple[float, float] = (-1, 1),
    target: ArrayLike | None = None,
    return_target: bool = False,
    random_state: Seed = None,
) -> tuple[Floats, Labels] | tuple[Floats, Labels, Floats]:
    """Draw points uniformly in a cube and label them by their side of a plane.

    Parameters
    ----------
    n_samples, n_features : int
        The number of rows and of features.
    margin : float
        No point lies within this distance of the plane. The distance is measured
        among the features, without the constant x0 that `max_margin` includes.
    bounds : (float, float)
        The range of every feature.
    target : array-like of shape (n_features + 1,), optional
        The plane's weights, bias first. By default a random plane near the cube's
        centre is used, and both classes are sure to appear.
    return_target : bool
        Whether to return the plane's weights too.
    random_state : int, RandomState or None
        The seed.

    Returns
    -------
    X : ndarray of shape (n_samples, n_features)
    y : ndarray of shape (n_samples,)
    target : ndarray of shape (n_features + 1,)
        Only with ``return_target=True``.

    Examples
    --------
    >>> X, y, w = make_separable(50, return_target=True, random_state=0)
    >>> bool(np.all(y * (w[0] + X @ w[1:]) > 0.05))
    True
    """
    check_count("n_samples", n_samples, 2 if target is None else 1)
    check_count("n_features", n_features, 1)
    check_not_negative("margin", margin)
    if not -np.inf < bounds[0] < bounds[1] < np.inf:
        raise ValueError(f"bounds must be a finite (low, high), not {bounds}.")
    rng = check_random_state(random_state)

    if target is None:
        w = _central_plane(n_features, margin, bounds, rng)
    else:
        w = np.array(target, dtype=float)
        if w.shape != (n_features + 1,) or not (np.isfinite(w).all() and w[1:].any()):
            raise ValueError(
                f"target must be a bias and then {n_features} weights, all finite "
                f"and the weights not all zero, not {target}."
            )

    while True:
        X = _points_clear_of(w, n_samples, margin, bounds, rng)
        y = np.where(w[0] + X @ w[1:] > 0, 1, -1)
        # A central plane has room on both sides, so a redraw soon finds both.
        if target is not None or y.min() < y.max():
            return (X, y, w) if return_target else (X, y)


def _central_plane(
    n_features: int,
    margin: float,
    bounds: tuple[float, float],
    rng: np.random.RandomState,
) -> Floats:
    """Draw a plane that leaves room beyond the margin on both of its sides."""
    low, high = bounds
    room = (high - low) / 2 - margin
    if room <= 0:
        raise ValueError(
            f"margin={margin} is too wide for bounds={bounds}: "
            f"it must be less than {(high - low) / 2}."
        )
    normal = rng.standard_normal(n_features)
    normal /= np.linalg.norm(normal)
    bias = rng.uniform(-room / 3, room / 3) - normal.sum() * (low + high) / 2
    return np.concatenate([[bias], normal])


def _points_clear_of(
    w: Floats,
    n_samples: int,
    margin: float,
    bounds: tuple[float, float],
    rng: np.random.RandomState,
) -> Floats:
    """Draw uniform points, rejecting those within the margin of the plane."""
    X = np.empty((n_samples, len(w) - 1))
    least_score = margin * np.linalg.norm(w[1:])
    n_kept = n_drawn = 0
    while n_kept < n_samples:
        if n_drawn > 1000 * (n_kept + 100):
            raise ValueError(
                f"margin={margin} is too wide for bounds={bounds}: fewer than one "
                "point in 1,000 lies that far from the plane."
            )
        batch = rng.uniform(*bounds, size=(min(n_samples + 32, 8192), X.shape[1]))
        kept = batch[np.abs(w[0] + batch @ w[1:]) > least_score][: n_samples - n_kept]
        X[n_kept : n_kept + len(kept)] = kept
        n_kept += len(kept)
        n_drawn += len(batch)
    return X


def random_target(random_state: Seed = None) -> Floats:
    """Draw the line through two uniform points of the square [-1, 1] x [-1, 1].

    Parameters
    ----------
    random_state : int, RandomState or None
        The seed.

    Returns
    -------
    ndarray of shape (3,)
        The bias, then two weights of joint length 1.

    Examples
    --------
    >>> random_target(0).round(2)
    array([ 0.22, -0.95, -0.3 ])
    """
    p, q = check_random_state(random_state).uniform(-1, 1, size=(2, 2))
    normal = np.array([q[1] - p[1], p[0] - q[0]]) / np.linalg.norm(q - p)
    return np.concatenate([[-normal @ p], normal])


def flip_labels(y: ArrayLike, fraction: float, *, random_state: Seed = None) -> Labels:
    """Return a copy of the labels with a random few of them negated.

    Parameters
    ----------
    y : array-like of shape (n_samples,)
        Labels, each -1 or +1.
    fraction : float
        Exactly ``round(fraction * n_samples)`` labels are flipped.
    random_state : int, RandomState or None
        The seed.

    Returns
    -------
    ndarray of shape (n_samples,)

    Examples
    --------
    >>> flip_labels([1, 1, 1, 1, 1], 0.4, random_state=0)
    array([-1, -1,  1,  1,  1])
    """
    labels = np.asarray(y)
    if labels.ndim != 1 or not np.all((labels == 1) | (labels == -1)):
        raise ValueError("y must be a one-dimensional array of -1 and +1.")
    if not 0 <= fraction <= 1:
        raise ValueError(f"fraction must be between 0 and 1, not {fraction}.")
    noisy = labels.astype(np.int64)
    if isinstance(random_state, int | np.integer):
        # The plain seed would repeat the shuffle that train_test_split makes from
        # it, and so put every flipped row in the test set.
        random_state = np.random.RandomState([random_state, 1])
    rows = check_random_state(random_state).permutation(len(noisy))
    noisy[rows[: round(fraction * len(noisy))]] *= -1
    return noisy


def make_xor(
    n_samples: int = 4, *, spread: float = 0.0, random_state: Seed = None
) -> tuple[Floats, Labels]:
    """Make XOR: the corners of a square, labelled +1 where the two signs differ.

    Parameters
    ----------
    n_samples : int
        The number of rows. They visit the four corners in turn.
    spread : float
        The standard deviation of the Gaussian scatter around each corner.
    random_state : int, RandomState or None
        The seed.

    Returns
    -------
    X : ndarray of shape (n_samples, 2)
    y : ndarray of shape (n_samples,)

    Examples
    --------
    >>> X, y = make_xor()
    >>> X.tolist(), y.tolist()
    ([[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]], [-1, 1, 1, -1])
    """
    check_count("n_samples", n_samples, 4)
    check_not_negative("spread", spread)
    corners = np.resize([[-1, -1], [-1, 1], [1, -1], [1, 1]], (n_samples, 2))
    scatter = check_random_state(random_state).standard_normal((n_samples, 2))
    return corners + spread * scatter, -corners[:, 0] * corners[:, 1]


def make_overlapping(
    n_samples: int = 200, *, distance: float = 2.0, random_state: Seed = None
) -> tuple[Floats, Labels]:
    """Draw two equally large classes from Gaussians of unit variance.

    Parameters
    ----------
    n_samples : int
        The number of rows. The classes come in a random order.
    distance : float
        The distance between the two centres. They lie on the diagonal, either side
        of the origin, so the best boundary is x1 + x2 = 0, with +1 above it.
    random_state : int, RandomState or None
        The seed.

    Returns
    -------
    X : ndarray of shape (n_samples, 2)
    y : ndarray of shape (n_samples,)

    Examples
    --------
    >>> X, y = make_overlapping(random_state=0)
    >>> X.shape, int(np.sum(y == 1))
    ((200, 2), 100)
    """
    check_count("n_samples", n_samples, 2)
    check_not_negative("distance", distance)
    rng = check_random_state(random_state)
    y = rng.permutation(np.resize([1, -1], n_samples))
    centres = y[:, np.newaxis] * distance / (2 * np.sqrt(2))
    return centres + rng.standard_normal((n_samples, 2)), y
