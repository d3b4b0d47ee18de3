"""Adaline, the adaptive linear neuron, as a scikit-learn estimator."""

from ..arrays import Floats
from .descent import DescentClassifier


def squared_loss(margins: Floats) -> tuple[float, Floats]:
    """Return the mean of (y - s)**2 / 2, or (1 - y * s)**2 / 2, and its slopes."""
    gaps = 1 - margins
    return (gaps * gaps).sum() / (2 * len(gaps)), gaps


class Adaline(DescentClassifier):
    """Least squares on labels of -1 and +1, by gradient descent from zero weights.

    Each step adds the mean over all rows of ``eta * (y - s) * x``, where s is the
    row's score before any threshold: the delta rule. It lowers the mean of
    ``(y - s)**2 / 2``. With more than two classes, each is trained against the rest.

    Parameters
    ----------
    eta0 : float or "auto", default="auto"
        The learning rate, as in `GDLogisticRegression`. With too large a number
        the loss grows without end, and at last overflows with an error.
    max_iter, tol, fit_intercept
        As in `GDLogisticRegression`.

    Attributes
    ----------
    coef_, intercept_, classes_, eta0_, loss_curve_, n_iter_, n_updates_, converged_
        As in `GDLogisticRegression`.

    References
    ----------
    B. Widrow and M. E. Hoff (1960). Adaptive switching circuits. IRE WESCON
    Convention Record, part 4.

    Examples
    --------
    >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [-1, -1, -1, 1]
    >>> model = Adaline().fit(X, y)
    >>> model.coef_.round(2).tolist(), model.intercept_.round(2).tolist()
    ([[1.0, 1.0]], [-1.5])
    """

    _loss = staticmethod(squared_loss)

    def _advice(self) -> str:
        if self.eta0 == "auto":
            return "Raise max_iter, or leave out features that nearly repeat others."
        return (
            'Try eta0="auto". If loss_curve_ rises, the rate is too large; if it still '
            "falls, scale the features or raise max_iter."
        )
