"""The same work in plalearn and in its peers, checked to agree and then timed."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import mlpack
import numpy as np
import pandas as pd
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.datasets import load_digits, make_blobs
from sklearn.linear_model import Perceptron, SGDClassifier

from plalearn import (
    PLAClassifier,
    flip_labels,
    make_separable,
    perceptron_trick,
    read_dataset,
)

from .timing import Row, alternate, duration, versus

PASSES = 10
SHAPES = [
    (400, 4),
    (5_000, 10),
    (2_000, 300),
    (100_000, 2),
    (100_000, 50),
    (1_000_000, 20),
    (20_000, 784),
]
SPARSE_SHAPES = [
    (200, 47_205, 80),
    (2_400, 4_500, 12),
    (20_000, 50_000, 80),
    (200_000, 100_000, 20),
]


def noisy(n: int, d: int) -> tuple[Any, Any]:
    """Return a separable problem with 5% of its labels flipped."""
    X, y = make_separable(n, d, margin=0, random_state=0)
    return X, flip_labels(y, 0.05, random_state=0)


def scikit_learn(passes: int, **params: Any) -> Any:
    """Return scikit-learn's perceptron, set to make whole passes in file order."""
    return Perceptron(max_iter=passes, tol=None, **({"shuffle": False} | params))


def time_fits(ours: Any, theirs: Any, X: Any, y: Any, *others: Any) -> list[float]:
    """Time two fits, after checking that they find the same weights."""
    assert_allclose(ours.fit(X, y).coef_, theirs.fit(X, y).coef_, atol=1e-6)
    assert_allclose(ours.intercept_, theirs.intercept_, atol=1e-6)
    return alternate(lambda: ours.fit(X, y), lambda: theirs.fit(X, y), *others)


def descent(loss: str, **params: Any) -> Any:
    """Return scikit-learn's stochastic gradient descent, set to match PLA's steps."""
    model = SGDClassifier(loss, penalty=None, learning_rate="constant", eta0=1)
    return model.set_params(max_iter=PASSES, tol=None, shuffle=False, **params)


def by_shape(ours: Any, theirs: Any, cases: Iterable[Any]) -> Iterator[Row]:
    """Time ten passes over each data set, beside ten bare matrix-vector products."""
    ratios = []
    for name, X, y in cases:
        w = np.ones(X.shape[1])
        *times, floor = time_fits(
            ours, theirs, X, y, lambda X=X, w=w: [X @ w for _ in range(PASSES)]
        )
        ratios.append(times[1] / times[0])
        yield [name, *versus(*times), duration(floor)]
    yield ["Geometric mean", "", "", f"{geometric_mean(ratios):.2f}×", ""]


def fits() -> Iterator[Row]:
    """Time ten passes over dense rows."""
    cases = ((f"{n:,} × {d}", *noisy(n, d)) for n, d in SHAPES)
    return by_shape(PLAClassifier(max_iter=PASSES), scikit_learn(PASSES), cases)


def other_fits(sonar: Path) -> Iterator[Row]:
    """Time the other ways to train, each beside scikit-learn's."""
    pla, peer = PLAClassifier(max_iter=PASSES), scikit_learn(PASSES)
    digits = load_digits(return_X_y=True)
    yield ["Ten-class digits", *versus(*time_fits(pla, peer, *digits))]

    averaged = PLAClassifier(max_iter=PASSES, average=True)
    sgd = descent("perceptron", average=True)
    yield ["Averaging, digits", *versus(*time_fits(averaged, sgd, *digits))]
    blobs = make_blobs(20_000, 40, centers=7, cluster_std=20, random_state=0)
    ours, theirs = (m.fit(*blobs).predict(blobs[0]) for m in (pla, peer))
    assert_array_equal(ours, theirs)
    times = alternate(*(partial(m.predict, blobs[0]) for m in (pla, peer)))
    yield ["`predict`, 20,000 × 40, 7 classes", *versus(*times)]
    shuffled = PLAClassifier(max_iter=PASSES, order="reshuffled", random_state=0)
    for n, d in [(5_000, 10), (600_000, 12), (20_000, 784)]:
        data, models = noisy(n, d), (shuffled, scikit_learn(PASSES, shuffle=True))
        times = alternate(*(partial(m.fit, *data) for m in models))
        yield [f"Reshuffled, {n:,} × {d}", *versus(*times)]

    for n, d in [(400, 4), (100_000, 50)]:
        size = f"{n:,} × {d}"
        X, y = noisy(n, d)
        yield [f"Averaging, {size}", *versus(*time_fits(averaged, sgd, X, y))]
        frame = pd.DataFrame(X).add_prefix("x"), pd.Series(y)
        yield [f"From a DataFrame, {size}", *versus(*time_fits(pla, peer, *frame))]
        dummies = frame[0].assign(x0=X[:, 0] > 0), y
        yield [
            f"With a Boolean column, {size}",
            *versus(*time_fits(pla, peer, *dummies)),
        ]
        for name, times in small_interfaces(X, y).items():
            yield [f"{name}, {size}", *versus(*times)]

    if sonar.is_file():
        X, y = (part.to_numpy() for part in read_dataset(sonar))
        pla = PLAClassifier(max_iter=300_000)
        peer = scikit_learn(pla.fit(X, y).n_iter_)
        yield ["Sonar to convergence", *versus(*time_fits(pla, peer, X, y))]
    else:
        yield [f"Sonar: not timed, since {sonar} is absent", "", "", ""]


def small_interfaces(X: Any, y: Any) -> dict[str, list[float]]:
    """Time the trick, a reshuffled fit, one online batch, and predicting."""
    ours, theirs = PLAClassifier(max_iter=PASSES), scikit_learn(PASSES)
    assert_array_equal(ours.fit(X, y).predict(X), theirs.fit(X, y).predict(X))
    assert_allclose(perceptron_trick(X, y, 1, PASSES)[0], theirs.coef_[0])
    shuffled = PLAClassifier(max_iter=PASSES, order="reshuffled", random_state=0)
    return {
        "`predict`": alternate(lambda: ours.predict(X), lambda: theirs.predict(X)),
        "`score`": alternate(lambda: ours.score(X, y), lambda: theirs.score(X, y)),
        "`perceptron_trick`": alternate(
            lambda: perceptron_trick(X, y, 1, PASSES), lambda: theirs.fit(X, y)
        ),
        "`partial_fit`": alternate(
            lambda: ours.partial_fit(X, y), lambda: theirs.partial_fit(X, y)
        ),
        # Each library shuffles in its own way, so these weights differ.
        "Reshuffled": alternate(
            lambda: shuffled.fit(X, y),
            lambda: scikit_learn(PASSES, shuffle=True).fit(X, y),
        ),
    }


def words(n: int, d: int, per_row: int) -> tuple[Any, Any]:
    """Return noisy sparse rows in which, as in text, some columns are far commoner."""
    rng = np.random.default_rng(0)
    columns = (d ** rng.random(n * per_row)).astype(np.int32) - 1  # Zipf's law
    rows = np.arange(n, dtype=np.int32).repeat(per_row)
    X = sparse.csr_array((rng.random(len(rows)), (rows, columns)), shape=(n, d))
    scores = X @ rng.normal(size=d)
    y = np.where(scores > np.median(scores), 1, -1)
    return X, flip_labels(y, 0.05, random_state=0)


def sparse_fits() -> Iterator[Row]:
    """Time ten passes over sparse rows. scikit-learn damps their bias, so none."""
    ours = PLAClassifier(max_iter=PASSES, fit_intercept=False)
    theirs = scikit_learn(PASSES, fit_intercept=False)
    cases = (
        (f"{n:,} × {d:,}, up to {k} a row", *words(n, d, k))
        for n, d, k in SPARSE_SHAPES
    )
    return by_shape(ours, theirs, cases)


def variants() -> Iterator[Row]:
    """Time the margin beside scikit-learn, and joint multiclass beside mlpack."""
    margin = PLAClassifier(max_iter=PASSES, margin=1)
    for n, d in [(400, 4), (100_000, 50)]:
        times = time_fits(margin, descent("hinge"), *noisy(n, d))
        yield [f"Margin, {n:,} × {d}", "`SGDClassifier`", *versus(*times)]

    joint = PLAClassifier(max_iter=PASSES, multiclass="joint")
    for n, d, k in [(150, 4, 3), (1_800, 64, 10), (50_000, 30, 5)]:
        X, y = make_blobs(n, d, centers=k, cluster_std=3 * d**0.5, random_state=0)
        y = pd.factorize(y)[0]  # mlpack gives a tie to the class that came first
        peer = partial(mlpack.perceptron, training=X, labels=y, max_iterations=PASSES)
        assert_array_equal(peer(test=X)["predictions"], joint.fit(X, y).predict(X))
        times = alternate(partial(joint.fit, X, y), peer)
        yield [f"Joint, {n:,} × {d}, {k} classes", "mlpack", *versus(*times)]
