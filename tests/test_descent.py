"""Gradient descent against scikit-learn's solver, and at the extremes."""

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import log_loss

from plalearn import Adaline, GDLogisticRegression, make_overlapping, make_separable

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
X, y = make_overlapping(200, random_state=0)


@pytest.mark.parametrize("fit_intercept", [True, False])
def test_it_reaches_scikit_learns_minimum(fit_intercept):
    ours = GDLogisticRegression(tol=1e-8, fit_intercept=fit_intercept).fit(X + 1, y)
    theirs = LogisticRegression(alpha=1e-12, tol=1e-10, fit_intercept=fit_intercept)
    expected = theirs.fit(X + 1, y).predict_proba(X + 1)
    assert ours.converged_
    np.testing.assert_allclose(ours.predict_proba(X + 1), expected, atol=1e-5)
    assert ours.loss_curve_[-1] == pytest.approx(log_loss(y, expected))


@pytest.mark.parametrize(
    "data",
    [
        (X, y),
        (1e6 * X, y),
        (1e100 * X, y),
        (X + 1e4, y),
        make_separable(10, 40, random_state=0),
        load_breast_cancer(return_X_y=True),
    ],
)
def test_the_automatic_step_always_lowers_the_loss(data):
    model = GDLogisticRegression(max_iter=200, tol=None).fit(*data)
    assert (model.n_iter_, len(model.loss_curve_)) == (200, 201)
    assert model.loss_curve_[0] == pytest.approx(np.log(2))
    assert (np.diff(model.loss_curve_) < 1e-15).all()


@pytest.mark.parametrize("features", [1e-6 * X, 1e4 + X / 100])
def test_a_tiny_gradient_in_awkward_units_is_not_convergence(features):
    with pytest.warns(ConvergenceWarning, match="scale the features"):
        model = GDLogisticRegression(eta0=1e-8, max_iter=500).fit(features, y)
    assert not model.converged_


def test_a_constant_feature_does_not_prevent_convergence():
    assert GDLogisticRegression().fit(np.c_[X, np.full(len(X), 0.1)], y).converged_


@pytest.mark.parametrize("labels", [y, np.arange(len(y)) % 3])
def test_huge_scores_give_probabilities(labels):
    model = GDLogisticRegression(eta0=1e6, max_iter=5, tol=None).fit(1e3 * X, labels)
    np.testing.assert_allclose(model.predict_proba(1e9 * X).sum(axis=1), 1)
    assert np.isfinite(model.loss_curve_).all()


@pytest.mark.parametrize("fit_intercept", [True, False])
@pytest.mark.parametrize("units", [1e-200, [1e-6, 1e9, 1, 30], 1e200], ids=str)
def test_the_default_reaches_the_optimum_in_any_units(units, fit_intercept):
    X, y = (part[50:] for part in load_iris(return_X_y=True))
    best = LogisticRegression(alpha=1e-12, tol=1e-10, fit_intercept=fit_intercept).fit(
        X, y
    )
    moved = (X + 1e4 * fit_intercept) * units
    model = GDLogisticRegression(fit_intercept=fit_intercept).fit(moved, y)
    assert model.converged_
    expected = best.predict_proba(X)
    np.testing.assert_allclose(model.predict_proba(moved), expected, atol=2e-3)

    line = LinearRegression(fit_intercept=fit_intercept).fit(X, 2 * y - 3).predict(X)
    adaline = Adaline(fit_intercept=fit_intercept).fit(moved, y)
    np.testing.assert_allclose(adaline.decision_function(moved), line, atol=1e-3)


def test_a_rate_given_as_a_number_is_the_plain_delta_rule():
    X1, w, losses = np.c_[np.ones(len(X)), 3 + X], np.zeros(3), []
    for _ in range(30):
        losses.append(np.mean((y - X1 @ w) ** 2) / 2)
        w += 0.05 * (y - X1 @ w) @ X1 / len(y)
    model = Adaline(eta0=0.05, max_iter=30, tol=None).fit(3 + X, y)
    np.testing.assert_allclose([*model.intercept_, *model.coef_[0]], w)
    np.testing.assert_allclose(model.loss_curve_[:-1], losses)


def test_too_large_a_rate_diverges_and_says_so():
    with pytest.warns(ConvergenceWarning, match="too large"):
        assert (np.diff(Adaline(eta0=3, max_iter=9).fit(X, y).loss_curve_) > 0).all()
    with pytest.raises(ValueError, match="lower the learning rate"):
        Adaline(eta0=3).fit(X, y)
