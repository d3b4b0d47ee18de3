"""Logistic regression by gradient descent, as a scikit-learn estimator."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, log1p, log_expit, softmax

from ..arrays import Floats
from .descent import DescentClassifier


def logistic_loss(margins: Floats) -> tuple[float, Floats]:
    """Return the mean loss, and its slopes: each row's chance of the wrong label."""
    lesser = expit(-abs(margins))  # the chance of the less likely label
    losses = np.maximum(-margins, 0) - log1p(-lesser)
    return losses.sum() / len(margins), abs((margins < 0) - lesser)


class GDLogisticRegression(DescentClassifier):
    """Logistic regression without a penalty, by gradient descent from zero weights.

    Each step adds the mean over all rows of ``eta * sigmoid(-y * s) * y * x``,
    where s is the row's score: the perceptron's update, softened. With more than
    two classes, each is trained against the rest.

    Parameters
    ----------
    eta0 : float or "auto", default="auto"
        The learning rate. A number gives plain gradient descent. ``"auto"`` works
        whatever the features' units: it steps as if they were centred and scaled,
        chooses a rate for each step, and never lets the loss rise.
    max_iter : int, default=10000
        The most steps.
    tol : float or None, default=1e-6
        Stop when no part of the gradient exceeds this, with each feature centred
        and scaled to a range of 2. None takes exactly ``max_iter`` steps, without
        a warning.
    fit_intercept : bool, default=True
        Learn a bias.

    Attributes
    ----------
    coef_, intercept_, classes_
        As in `PLAClassifier`.
    eta0_ : float
        The learning rate; under ``"auto"`` the last one, for the scaled features.
    loss_curve_ : ndarray, or a list of one per class
        The mean loss at the start and after each step.
    n_iter_, n_updates_ : int
        The number of steps: the most of any class, and the total.
    converged_ : bool
        Whether the gradient fell to ``tol``; False when ``tol`` is None. On
        separable data the loss has no minimum, and a smaller ``tol`` only gives
        larger weights.

    Examples
    --------
    Where three rows in four are positive, the probability is three quarters:

    >>> X = [[0], [0], [0], [0], [1], [1], [1], [1]]
    >>> model = GDLogisticRegression().fit(X, [0, 0, 0, 1, 0, 1, 1, 1])
    >>> model.predict_proba([[1]]).round(2).tolist()
    [[0.25, 0.75]]
    """

    _loss = staticmethod(logistic_loss)

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Return each row's probability of each class, in the order of ``classes_``."""
        scores = self.decision_function(X)
        if scores.ndim == 1:
            return np.column_stack([expit(-scores), expit(scores)])
        # Each class's sigmoid over their sum, by logarithms: all may be tiny.
        probabilities: Floats = softmax(log_expit(scores), axis=1)
        return probabilities

    def _advice(self) -> str:
        rate = "" if self.eta0 == "auto" else 'Try eta0="auto", or scale the features. '
        return (
            f"{rate}Raise max_iter if the loss is still falling. On separable data it "
            "has no minimum and the weights grow without end; tol=None then takes a "
            "fixed number of steps."
        )
