"""What the estimators share: checking data, keeping weights, and predicting.

No learning happens here. A perceptron's ``fit`` hands its tasks to
``training.train``, which calls a pass in ``passes.py``.
"""

import warnings
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.random import RandomState
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags, check_consistent_length, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from ..arrays import Floats, Matrix, Signs
from ..checks import check_choice, check_flags, check_not_negative, check_positive
from ..decimals import decimal, from_units, to_units
from ..features import as_matrix, as_rows, check_finite
from ..labels import (
    as_labels,
    check_known,
    find_classes,
    positive_classes,
    predicted_classes,
    signs_of,
)
from ..passes import OVERFLOW, Rule, linear_scores
from ..trace import Trace
from ..training import Run

Weights = tuple[Floats, Fraction]  # whole numbers where possible, and their unit


class Classifier(ClassifierMixin, BaseEstimator):
    """A classifier that predicts from scores: by default, from linear ones."""

    # For the estimators that have no such parameter.
    sign_of_zero = 0
    order = "cyclic"
    random_state: int | RandomState | None
    fit_intercept: bool

    def __sklearn_tags__(self) -> Tags:
        """Say that sparse features are welcome."""
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        """Count as fitted only once training has finished."""
        return hasattr(self, "converged_")

    def decision_function(self, X: ArrayLike) -> Floats:
        """Return each row's score: positive on the side of ``classes_[1]``.

        With more than two classes there is a column of scores for each class.
        """
        scores = self._checked_scores(X)
        if scores.shape[1] == 2:  # two classes, each with weights of its own
            return scores[:, 1] - scores[:, 0]
        return scores[:, 0] if scores.shape[1] == 1 else scores

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Return each row's predicted label, as the labels were given to ``fit``."""
        chosen = predicted_classes(self._checked_scores(X), self.sign_of_zero)
        return self.classes_.take(chosen)

    def score(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> float:
        """Return the accuracy: the share of rows that are predicted rightly."""
        # scikit-learn's accuracy_score would refuse two labels such as 0.5 and 1.5.
        predictions = self.predict(X)
        labels = as_labels(y, len(predictions))
        if len(self.classes_) == 2 or not np.isin(self.classes_, labels).any():
            # Among many classes, a fold of the data may well miss a rare one.
            check_known(labels, self.classes_, "y")
        if sample_weight is None:
            return float(np.count_nonzero(predictions == labels) / len(labels))
        check_consistent_length(labels, sample_weight)
        weights = np.asarray(sample_weight)
        return float(np.average(predictions == labels, weights=weights))

    def _training_data(
        self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None
    ) -> tuple[Matrix, NDArray[Any]]:
        """Check the data, and find the classes."""
        # Forget any earlier fit, so that no part of it outlives a failed one.
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)
        features = self._features(X, reset=True)
        labels = as_labels(y, features.shape[0])
        self.classes_ = find_classes(labels, classes)
        return features, labels

    def _features(self, X: ArrayLike, reset: bool = False) -> Matrix:
        """Check that rows have the form of the training data, or note that form."""
        features = as_matrix(X)
        if reset:
            self.n_features_in_: int = features.shape[1]
        is_plain = type(X) in (np.ndarray, list) or sparse.issparse(X)
        named = not is_plain or hasattr(self, "feature_names_in_")
        if named or features.shape[1] != self.n_features_in_:
            validate_data(self, X, reset=reset, skip_check_array=True)
        return features

    def _problems(self, y: NDArray[Any]) -> list[Signs]:
        """Label the rows for each two-class problem."""
        return [signs_of(y, positive) for positive in positive_classes(self.classes_)]

    def _rule(
        self, start: Floats, eta0: Any, margin: Any = 0, unit: Fraction | None = None
    ) -> tuple[Floats, Rule, Fraction]:
        """Check the rule, and count it and the start in one unit: see decimals.py.

        ``unit`` is for a start that is counted in one already.
        """
        check_choice("sign_of_zero", self.sign_of_zero, (0, -1, 1))
        check_flags(fit_intercept=self.fit_intercept)
        check_positive("eta0", eta0)
        check_not_negative("margin", margin)
        zero, intercept = int(self.sign_of_zero), bool(self.fit_intercept)
        eta, margin = decimal(eta0), decimal(margin)
        if unit is None and not margin and not start.any():  # the rate is the unit
            return start, (1.0, zero, 0.0, intercept), eta
        if unit is not None and (eta % unit or margin % unit):
            start, unit = from_units(start, unit), None
        if unit is None:
            start, unit = to_units(start, eta, margin)
        return start, (float(eta / unit), zero, float(margin / unit), intercept), unit

    def _rng(self) -> RandomState:
        """Return the generator for the visiting order."""
        # Making one takes longer than a small fit, and file order draws nothing.
        seed = None if self.order == "cyclic" else self.random_state
        rng: RandomState = check_random_state(seed)
        return rng

    def _keep(self, runs: Sequence[Run]) -> None:
        """Store the weights and the counts of each problem's run."""
        W = np.array([from_units(run.w, run.unit) for run in runs])
        W = W.reshape(-1, W.shape[-1])  # a joint run has a row for each class
        if not np.isfinite(W).all():
            raise ValueError(OVERFLOW)
        self.intercept_, self.coef_ = W[:, 0].copy(), W[:, 1:].copy()
        self._kept_ = W, [(run.w, run.unit) for run in runs]
        self._count(runs)

    def _count(self, runs: Sequence[Run]) -> None:
        self.n_updates_: int = sum(run.n_updates for run in runs)
        self.n_iter_: int = max(run.n_iter for run in runs)
        self.converged_ = all(run.converged for run in runs)

    def _traces(self, runs: Sequence[Run]) -> list[Trace]:
        """Make each run's trace, from the `Log` that is its first reader."""
        names = getattr(self, "feature_names_in_", None)
        return [
            run.readers[0].trace(
                label if run.w.ndim == 1 else None, self.classes_, names
            )
            for run, label in zip(runs, positive_classes(self.classes_), strict=False)
        ]

    def _warn_if_out_of_budget(self, runs: Sequence[Run]) -> None:
        if any(run.out_of_budget for run in runs):
            warnings.warn(
                f"{type(self).__name__} ran out of budget after "
                f"{self.n_updates_:,} updates. {self._advice()}",
                ConvergenceWarning,
                stacklevel=3,
            )

    def _weights(self) -> list[Weights]:
        """Return each problem's weights as training counted them, so ties agree."""
        W, counted = self._kept_
        if np.array_equal(W[:, 1:], self.coef_) and (W[:, 0] == self.intercept_).all():
            return counted
        # Someone has set them by hand.
        edited = np.column_stack([self.intercept_, self.coef_]).astype(np.float64)
        if edited.shape != W.shape or not np.isfinite(edited).all():
            raise ValueError(f"coef_ must be finite, of shape {W[:, 1:].shape}.")
        return [to_units(w) for w in edited.reshape(-1, *counted[0][0].shape)]

    def _scores(self, X: Matrix) -> Floats:
        """Score checked rows, with a column for each weight vector."""
        rows = as_rows(X)
        columns = [
            from_units(linear_scores(np.atleast_2d(w), rows, X.shape[0]), unit)
            for w, unit in self._weights()
        ]
        return columns[0] if len(columns) == 1 else np.hstack(columns)

    def _checked_scores(self, X: ArrayLike) -> Floats:
        if not self.__sklearn_is_fitted__():
            check_is_fitted(self)
        features = self._features(X)
        try:
            return self._scores(features)
        except ValueError:
            check_finite(features)  # name the cause, if it lies in X
            raise


def one_or_all(per_problem: list[Any]) -> Any:
    """Return the only item of one problem, and the list of several."""
    return per_problem[0] if len(per_problem) == 1 else per_problem
