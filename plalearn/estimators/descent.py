"""Gradient descent on a mean loss: the loop of logistic regression and Adaline."""

from collections.abc import Callable
from time import monotonic
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from ..arrays import Floats, Matrix, Signs
from ..checks import check_count, check_flags, check_positive
from ..decimals import ONE
from ..features import as_rows, check_finite
from ..passes import OVERFLOW, add_rows, linear_scores
from ..progress import Progress
from ..training import Run
from .base import Classifier, one_or_all

# From the rows' margins, y times the score: their mean loss, and how steeply each
# row's own loss falls as its margin grows.
Loss = Callable[[Floats], tuple[float, Floats]]


class DescentClassifier(Classifier):
    """An estimator that descends its ``_loss``, for each class against the rest."""

    _loss: Loss

    def __init__(
        self,
        *,
        eta0: float | str = "auto",
        max_iter: int = 10_000,
        tol: float | None = 1e-6,
        fit_intercept: bool = True,
    ) -> None:
        self.eta0 = eta0
        self.max_iter = max_iter
        self.tol = tol
        self.fit_intercept = fit_intercept

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Descend the mean loss from zero weights."""
        X, y = self._training_data(X, y)
        descent = Descent(self._loss, X, **self.get_params())
        runs = descent.runs(self._problems(y))
        self.eta0_, self.loss_curve_ = descent.eta, one_or_all(descent.loss_curves)
        self._keep(runs)
        self._warn_if_out_of_budget(runs)
        return self


class Descent:
    """Descends a loss from zero weights, at a given rate or at one that it chooses.

    No one rate suits features in different units. So ``eta0="auto"`` steps as if
    each feature were centred and scaled to a range of 2, and estimates each step's
    rate from how the last one changed the gradient (Barzilai and Borwein, 1988).
    """

    def __init__(
        self,
        loss: Loss,
        X: Matrix,
        eta0: Any,
        max_iter: Any,
        tol: Any,
        fit_intercept: Any,
    ) -> None:
        check_flags(fit_intercept=fit_intercept)
        self.loss, self.fit_intercept = loss, bool(fit_intercept)
        self.max_iter = check_count("max_iter", max_iter)
        self.tol = tol is not None and check_positive("tol, unless it is None,", tol)
        self.auto = eta0 == "auto"
        self.eta0 = 1.0 if self.auto else check_positive('eta0, unless "auto",', eta0)
        check_finite(X)
        self.X, self.every = as_rows(X), np.arange(X.shape[0], dtype=np.uintp)
        self.centre = np.zeros(X.shape[1] + 1)
        low, high = (
            a.toarray().ravel() if sparse.issparse(a) else a
            for a in (X.min(0), X.max(0))
        )
        if self.fit_intercept:
            self.centre[1:] = self.mean_row(np.ones(X.shape[0]))[1:]
        else:  # nothing can absorb a shift
            high = np.maximum(high, -low)
            low = -high
        self.radius = np.append(1, np.where(high > low, high / 2 - low / 2, np.inf))
        self.loss_curves: list[Floats] = []

    def mean_row(self, factors: Floats) -> Floats:
        """Return the mean of the rows, each times its factor, with x0 first."""
        mean = np.zeros(len(self.centre))
        add_rows(mean, self.X, self.every, factors / len(factors), self.fit_intercept)
        return mean

    def measure(self, w: Floats, y: Floats) -> tuple[float, Floats, Floats]:
        """Return the loss, minus its gradient, and the same for the scaled features."""
        loss, slopes = self.loss(y * linear_scores(w[None], self.X, len(y)).ravel())
        downhill = self.mean_row(slopes * y)
        return loss, downhill, (downhill - self.centre * downhill[0]) / self.radius

    def runs(self, problems: list[Signs]) -> list[Run]:
        """Descend on each two-class problem in turn."""
        progress = Progress()
        try:
            with np.errstate(over="ignore", invalid="ignore"):
                return [
                    self.run(y.astype(float), progress, len(problems)) for y in problems
                ]
        finally:
            progress.close()

    def run(self, y: Floats, progress: Progress, n_problems: int) -> Run:
        """Step until the gradient has all but vanished, or the budget runs out."""
        w, self.eta = np.zeros(len(self.centre)), self.eta0
        loss, downhill, scaled = self.measure(w, y)
        losses = [loss]
        while not (converged := bool(self.tol and abs(scaled).max() <= self.tol)):
            if len(losses) > self.max_iter:
                break
            if self.auto:
                w, loss, scaled = self.automatic_step(w, y, loss, scaled)
            else:
                w = w + self.eta * downhill
                loss, downhill, scaled = self.measure(w, y)
            if not loss < np.inf:
                raise ValueError(OVERFLOW)
            losses.append(loss)
            if monotonic() > progress.due:
                spent = len(self.loss_curves) + len(losses) / self.max_iter
                progress.show(spent / n_problems)
        self.loss_curves.append(np.array(losses))
        n_steps, unfinished = len(losses) - 1, bool(self.tol) and not converged
        run = Run(None, w, ONE, n_updates=n_steps, n_iter=n_steps)
        run.converged, run.out_of_budget = converged, unfinished
        return run

    def automatic_step(
        self, w: Floats, y: Floats, loss: float, scaled: Floats
    ) -> tuple[Floats, float, Floats]:
        """Take a step that does not raise the loss, and choose the next one's rate."""
        direction = scaled / self.radius  # back in the features' own units
        direction[0] -= (direction * self.centre).sum()
        while True:
            new = w + self.eta * direction
            new_loss, _, new_scaled = self.measure(new, y)
            if new_loss <= loss:
                break
            self.eta /= 2
        change = scaled - new_scaled
        along, size = (scaled * change).sum(), (change * change).sum()
        if along > 0 and size > 0:
            self.eta *= along / size
        return new, new_loss, new_scaled
