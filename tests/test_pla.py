"""PLA against a textbook loop and scikit-learn, and the invariants of a run."""

import warnings
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import chisquare
from sklearn.datasets import load_digits, load_iris
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Perceptron, SGDClassifier

from plalearn import (
    KernelPerceptron,
    PLAClassifier,
    PocketClassifier,
    flip_labels,
    make_separable,
    make_xor,
    perceptron_trick,
    training,
)

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

ORDERS = ["cyclic", "random_cycle", "reshuffled", "random_mistake"]
orders, tie_rules = st.sampled_from(ORDERS), st.sampled_from([0, -1, 1])
X, y = make_separable(80, 3, margin=0.1, random_state=0)
noisy = flip_labels(y, 0.1, random_state=0)


@st.composite
def small_data(draw):
    """Whole numbers, so that arithmetic is exact and zero scores are common."""
    n, d = draw(st.integers(2, 10)), draw(st.sampled_from([1, 2, 3, 9]))
    X = draw(arrays(float, (n, d), elements=st.integers(-3, 3), fill=st.nothing()))
    rest = draw(st.lists(st.sampled_from([-1, 1]), min_size=n - 2, max_size=n - 2))
    return X, np.array(draw(st.permutations([-1, 1, *rest])))


def weights(model):
    return np.r_[model.intercept_, model.coef_[0]]


def textbook(X, y, sign_of_zero, restart, max_updates):
    X = np.c_[np.ones(len(X)), X]
    w, rows, n, clean = np.zeros(X.shape[1]), [], 0, 0
    while clean < len(X) and len(rows) < max_updates:
        if (np.sign(w @ X[n]) or sign_of_zero) == y[n]:
            n, clean = (n + 1) % len(X), clean + 1
        else:
            w = w + y[n] * X[n]
            rows.append(n)
            n, clean = 0 if restart else (n + 1) % len(X), 0
    return w, rows


@given(small_data(), tie_rules, st.booleans())
def test_it_is_the_textbook_loop(data, sign_of_zero, restart):
    params = {"sign_of_zero": sign_of_zero, "restart": restart, "max_updates": 40}
    model = PLAClassifier(**params, store_trace=True).fit(*data)
    w, rows = textbook(*data, **params)
    assert model.trace_.rows.tolist() == rows
    np.testing.assert_array_equal(weights(model), w)


@given(small_data(), orders, tie_rules, st.booleans(), st.booleans())
def test_invariants_of_a_run(data, order, sign_of_zero, restart, fit_intercept):
    X, y = data[0] / 10, data[1]  # tenths, so that rounding decides the ties
    model = PLAClassifier(
        eta0=0.1,
        order=order,
        restart=restart,
        sign_of_zero=sign_of_zero,
        fit_intercept=fit_intercept,
        max_iter=30,
        store_trace=True,
        random_state=0,
    )
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        trace = model.fit(X, y).trace_
    assert len(caught) == (not model.converged_)
    assert len(trace) == model.n_updates_ <= 30 * len(y)
    assert trace.passes.max(initial=1) <= model.n_iter_ <= 30
    np.testing.assert_array_equal(trace.weights[-1], weights(model))
    assert fit_intercept or model.intercept_ == 0
    before = np.sum(trace.weights[:-1] * np.c_[np.ones(len(y)), X][trace.rows], axis=1)
    assert (y[trace.rows] * before < 1e-12).all()  # only mistakes are corrected
    signs = np.sign(model.decision_function(X))
    assert model.converged_ == (np.where(signs == 0, sign_of_zero, signs) == y).all()
    assert not model.converged_ or model.score(X, y) == 1
    assert trace.error_rates(X, y)[-1] == pytest.approx(1 - model.score(X, y))


@given(small_data(), orders, tie_rules)
def test_the_pocket_holds_the_first_best_weights_of_the_same_run(data, order, zero):
    params = {"order": order, "sign_of_zero": zero}
    params |= {"store_trace": True, "random_state": 1}
    pocket = PocketClassifier(max_updates=25, **params).fit(*data)
    trace = PLAClassifier(max_updates=25, **params).fit(*data).trace_
    np.testing.assert_array_equal(pocket.trace_.weights, trace.weights)
    errors = trace.error_rates(*data)
    best = [np.argmin(errors[: t + 1]) for t in range(len(errors))]
    assert pocket.trace_.pocket.tolist() == best
    np.testing.assert_array_equal(weights(pocket), trace.weights[best[-1]])


@given(small_data(), orders, tie_rules)
def test_the_pockets_training_error_never_rises(data, order, zero):
    model = PocketClassifier(order=order, sign_of_zero=zero, random_state=0)
    scores = [
        model.set_params(max_updates=t).fit(*data).score(*data) for t in (1, 2, 5, 20)
    ]
    assert scores == sorted(scores)


@given(small_data(), orders, tie_rules, st.booleans())
def test_the_linear_kernel_makes_the_same_mistakes(data, order, zero, fit_intercept):
    X, y = data
    params = {"order": order, "sign_of_zero": zero, "fit_intercept": fit_intercept}
    params |= {"max_iter": 10, "random_state": 0}
    primal = PLAClassifier(store_trace=True, **params).fit(X, y)
    dual = KernelPerceptron(kernel="linear", **params).fit(X, y)
    alpha = dict(zip(dual.support_, abs(dual.dual_coef_[0]), strict=True))
    assert alpha == Counter(primal.trace_.rows)
    assert (dual.n_iter_, dual.converged_) == (primal.n_iter_, primal.converged_)
    np.testing.assert_array_equal(
        dual.decision_function(X), primal.decision_function(X)
    )


@pytest.mark.parametrize("binary", [True, False])
@pytest.mark.parametrize("fit_intercept", [True, False])
def test_digits_give_scikit_learns_weights(binary, fit_intercept):
    X, y = load_digits(return_X_y=True)
    y = y == 8 if binary else y
    params = {"max_iter": 12, "fit_intercept": fit_intercept}
    ours = PLAClassifier(**params).fit(X, y)
    theirs = Perceptron(shuffle=False, tol=None, **params).fit(X, y)
    np.testing.assert_array_equal(ours.coef_, theirs.coef_)
    np.testing.assert_array_equal(ours.intercept_, theirs.intercept_)
    np.testing.assert_array_equal(ours.predict(X), theirs.predict(X))


@pytest.mark.parametrize("data", [(X, y), (X, noisy), load_digits(return_X_y=True)])
def test_averaging_is_scikit_learns(data):
    params = {"max_iter": 15, "eta0": 0.5, "average": True}
    ours = PLAClassifier(**params).fit(*data)
    theirs = SGDClassifier(
        "perceptron", penalty=None, learning_rate="constant", shuffle=False, tol=None
    )
    theirs.set_params(**params).fit(*data)
    np.testing.assert_allclose(ours.coef_, theirs.coef_, atol=1e-8)
    np.testing.assert_allclose(ours.intercept_, theirs.intercept_, atol=1e-8)
    assert ours.n_iter_ == 15


def test_an_average_with_errors_has_not_converged():
    X, y = [[1], [2], [3], [4]], [-1, -1, -1, 1]
    n_passes = PLAClassifier().fit(X, y).n_iter_
    model = PLAClassifier(average=True, max_iter=n_passes).fit(X, y)
    assert model.score(X, y) < 1
    assert not model.converged_


@pytest.mark.parametrize("kinds", [(bool, int, "float32"), ("boolean", "Int64", float)])
def test_columns_of_mixed_types_and_lists_count_as_floats(kinds):
    table = pd.DataFrame(np.c_[X[:, 0] > 0, (X[:, 1:] * 9).round()])
    mixed = table.astype(dict(enumerate(kinds)))
    expected = weights(PLAClassifier(max_iter=5).fit(table.to_numpy(), y))
    for features in (mixed, mixed.to_numpy().tolist()):
        model = PLAClassifier(max_iter=5).fit(features, y)
        np.testing.assert_array_equal(weights(model), expected)


def test_a_random_cycle_is_numpys_permutation():
    order = np.random.RandomState(5).permutation(len(y))
    shuffled = PLAClassifier(order="random_cycle", random_state=5).fit(X, y)
    by_hand = PLAClassifier().fit(X[order], y[order])
    np.testing.assert_array_equal(weights(shuffled), weights(by_hand))


@pytest.mark.parametrize("order", ORDERS[1:])
@pytest.mark.parametrize("labels", [y, noisy], ids=["separable", "noisy"])
@pytest.mark.parametrize(
    "params",
    [
        {},
        {"average": True},
        {"multiclass": "joint"},
        {"max_updates": 9},
        {"stop_after_correct": 20},
    ],
    ids=str,
)
def test_gathering_shuffled_rows_changes_nothing(monkeypatch, order, labels, params):
    def run():
        model = PLAClassifier(order=order, max_iter=12, store_trace=True, **params)
        trace = model.set_params(random_state=0).fit(X, labels).trace_
        lists = [part.tolist() for part in (model.coef_, trace.rows, trace.visits)]
        return *lists, model.n_iter_, model.converged_

    direct, sizes, gather = run(), [], training.pass_over_a_copy

    def spy(make_pass, w, X, y, rows, *rest):
        sizes.append(len(rows))
        return gather(make_pass, w, X, y, rows, *rest)

    monkeypatch.setattr(training, "pass_over_a_copy", spy)
    monkeypatch.setattr(training, "CACHE", 0)
    monkeypatch.setattr(training, "BLOCK", X[:7].nbytes)
    assert run() == direct
    assert max(sizes) == 7


def test_reshuffling_changes_the_order_each_pass():
    model = PLAClassifier(order="reshuffled", max_iter=3, random_state=5).fit(X, noisy)
    rng, order, by_hand = np.random.RandomState(5), np.arange(len(y)), PLAClassifier()
    for _ in range(3):
        rng.shuffle(order)
        by_hand.partial_fit(X[order], noisy[order])
    np.testing.assert_array_equal(weights(model), weights(by_hand))


@pytest.mark.parametrize(
    "params", [{"order": "random_mistake"}, {"order": "reshuffled", "restart": True}]
)
def test_random_mistakes_are_uniform(params):
    X, y = np.arange(1.0, 9).reshape(-1, 1), [1, 1, 1, 1, -1, -1, 1, -1]
    model = PLAClassifier(max_updates=1, store_trace=True, **params)
    model.set_params(random_state=np.random.RandomState(0))
    first = Counter(model.fit(X, y, [1.0]).trace_.rows[0] for _ in range(600))
    assert set(first) == {4, 5, 7}
    assert chisquare(list(first.values())).pvalue > 0.01


@pytest.mark.parametrize("params", [{"restart": True}, {"order": "random_mistake"}])
def test_scanning_orders_may_make_as_many_updates_as_passes_could(params):
    assert PLAClassifier(**params).fit(*make_xor()).n_updates_ == 4 * 1000


def test_a_budget_that_is_just_enough_converges():
    full = PLAClassifier().fit(X, y)
    assert PLAClassifier(max_updates=full.n_updates_).fit(X, y).converged_
    assert PLAClassifier(max_iter=full.n_iter_ - 1).fit(X, y).converged_
    assert not PLAClassifier(max_updates=full.n_updates_ - 1).fit(X, y).converged_


def test_a_slow_case_is_out_of_budget_not_inseparable():
    with pytest.warns(ConvergenceWarning, match="out of budget.*raise max_iter") as w:
        model = PLAClassifier().fit([[100], [101]], [-1, 1])
    assert (model.converged_, model.n_iter_) == (False, 1000)
    assert w[0].filename == __file__


@pytest.mark.parametrize(("sign_of_zero", "label"), [(0, "a"), (-1, "a"), (1, "b")])
def test_predict_follows_the_tie_rule(sign_of_zero, label):
    model = PLAClassifier(sign_of_zero=sign_of_zero, fit_intercept=False)
    assert model.fit([[-1], [1]], ["a", "b"]).predict([[0]]) == [label]


def test_starting_weights_are_used_and_left_alone():
    coef, intercept = np.array([[0.3, -2.0, 1.0]]), np.array([0.5])
    ours = PLAClassifier().fit(X, y, coef, intercept)
    assert (coef.tolist(), intercept.tolist()) == ([[0.3, -2.0, 1.0]], [0.5])
    assert not np.shares_memory(ours.coef_, coef)
    np.testing.assert_array_equal(
        weights(PLAClassifier().fit(X, y, coef[0], 0.5)), weights(ours)
    )
    theirs = Perceptron(shuffle=False, tol=None).fit(X, y, coef, intercept)
    np.testing.assert_allclose(weights(ours), weights(theirs))


@pytest.mark.parametrize(
    ("start", "message"),
    [
        ({"coef_init": [1, 2]}, r"coef_init must have shape \(1, 3\)"),
        ({"coef_init": [1, 2, np.nan]}, "coef_init contains NaN"),
        ({"intercept_init": [1, 2]}, "intercept_init must have shape"),
    ],
)
def test_bad_starting_weights(start, message):
    with pytest.raises(ValueError, match=message):
        PLAClassifier(fit_intercept=False).fit(X, y, **start)


@pytest.mark.parametrize("average", [False, True])
@pytest.mark.parametrize("data", [(X, noisy), load_iris(return_X_y=True)])
def test_two_batches_equal_one_pass(data, average):
    X, y = data
    whole = PLAClassifier(max_iter=1, average=average, store_trace=True).fit(X, y)
    parts = PLAClassifier(average=average, store_trace=True)
    parts.partial_fit(X[:30], y[:30], classes=np.unique(y)).partial_fit(X[30:], y[30:])
    np.testing.assert_array_equal(parts.coef_, whole.coef_)
    np.testing.assert_array_equal(parts.intercept_, whole.intercept_)
    assert parts.n_updates_ == whole.n_updates_
    last = [m.trace_[-1] if len(m.coef_) > 1 else m.trace_ for m in (parts, whole)]
    np.testing.assert_array_equal(last[0].weights, last[1].weights)


def test_partial_fit_refuses_a_new_label_and_keeps_its_weights():
    model = PLAClassifier().partial_fit(X, y)
    before = weights(model)
    with pytest.raises(ValueError, match="label 0"):
        model.partial_fit(X, 0 * y)
    np.testing.assert_array_equal(weights(model), before)


def test_the_trick_speaks_of_its_own_parameters():
    with pytest.warns(ConvergenceWarning, match="max_iterations") as caught:
        perceptron_trick(*make_xor())
    assert len(caught) == 1
    with pytest.raises(ValueError, match="learning_rate"):
        perceptron_trick(X, y, learning_rate=0)
    with pytest.raises(ValueError, match="two classes"):
        perceptron_trick(*load_iris(return_X_y=True))


@pytest.mark.parametrize("average", [False, True])
def test_a_failed_batch_leaves_no_mark(average):
    model, spared = (PLAClassifier(average=average).partial_fit(X, y) for _ in "ab")
    with pytest.raises(ValueError, match="overflowed"):
        model.partial_fit(1e200 * X, -y)
    model.partial_fit(X, noisy), spared.partial_fit(X, noisy)
    np.testing.assert_array_equal(weights(model), weights(spared))


def test_partial_fit_goes_on_from_edited_weights():
    model = PLAClassifier().fit(X, y)
    model.coef_[:], model.intercept_[:] = 0, 0
    np.testing.assert_array_equal(
        weights(model.partial_fit(X, noisy)),
        weights(PLAClassifier().partial_fit(X, noisy)),
    )


def test_a_trace_refuses_other_labels_and_columns():
    frame = pd.DataFrame(X, columns=["a", "b", "c"])
    trace = PLAClassifier(store_trace=True).fit(frame, y).trace_
    with pytest.raises(ValueError, match="label 0"):
        trace.error_rates(frame, (y + 1) // 2)
    with pytest.raises(ValueError, match="in that order"):
        trace.error_rates(frame[["b", "a", "c"]], y)


@pytest.mark.parametrize(
    ("params", "data", "advice"),
    [
        ({"fit_intercept": False}, ([[1], [2]], [-1, 1]), "fit_intercept=True"),
        ({}, load_iris(return_X_y=True), "y == label"),
    ],
)
def test_the_advice_fits_the_case(params, data, advice):
    with pytest.warns(ConvergenceWarning, match=advice):
        PLAClassifier(**params).fit(*data)


def test_an_average_counts_every_visit_though_the_budget_ends_with_the_last_update():
    full = PLAClassifier(average=True, max_iter=20).fit(X, y)
    just = PLAClassifier(average=True, max_iter=20, max_updates=full.n_updates_)
    np.testing.assert_array_equal(weights(just.fit(X, y)), weights(full))
