"""The perceptron learning algorithm as a scikit-learn estimator."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.random import RandomState
from numpy.typing import ArrayLike, NDArray

from ..arrays import Floats, Matrix
from ..checks import check_choice, check_flags
from ..features import check_finite
from ..labels import as_labels, check_known
from ..passes import joint_pass, perceptron_pass
from ..trace import Log, join
from ..training import Run, Schedule, Task, train
from .averaging import Average, Past
from .base import Classifier, one_or_all


class PLAClassifier(Classifier):
    """The perceptron learning algorithm (PLA).

    Visit the rows in turn. At each mistake, add the row times its label (as -1
    or +1) times the learning rate to the weights. Halt when no mistake is left.
    The features may be sparse, and give the same model as if they were dense.

    Parameters
    ----------
    eta0 : float, default=1.0
        The learning rate. From zero weights it only scales them. On whole-number
        features, a decimal rate and start give the updates of exact arithmetic.
    order : str, default="cyclic"
        ``"cyclic"`` is file order, ``"random_cycle"`` shuffles once,
        ``"reshuffled"`` shuffles before each pass, and ``"random_mistake"`` picks
        uniformly among the misclassified rows.
    restart : bool, default=False
        Go back to the order's first row after every update. A reshuffled order
        is then drawn anew each time, which makes it ``"random_mistake"``.
    sign_of_zero : {0, -1, 1}, default=0
        What a score of exactly zero predicts. With 0 it is a mistake for either
        class in training, and ``predict`` gives ``classes_[0]``.
    margin : float, default=0.0
        If positive, update whenever the label times the score is this or less.
    multiclass : {"ovr", "joint"}, default="ovr"
        ``"ovr"`` trains each of three or more classes against the rest. ``"joint"``
        is the multiclass perceptron: each class has weights, the highest score wins,
        and a tie goes to the first class. A mistake adds the row to the true class's
        weights, and subtracts it from those of the best other class.
    average : bool, default=False
        Keep the mean of the weights after every visit to a row, over all
        ``max_iter`` passes, in place of the last weights.
    fit_intercept : bool, default=True
        Learn a bias, as the weight of a constant feature x0 = 1. Otherwise the bias
        stays at 0, or at ``intercept_init``: a fixed threshold.
    max_iter : int, default=1000
        The most passes. Under ``restart`` and ``"random_mistake"``, N updates
        count as a pass over N rows, so that every order may make as many updates.
    max_updates : int, optional
        The most updates, for each class. The limit that comes first stops training.
    stop_after_correct : int, optional
        Stop, with no warning, after this many right visits in a row, although
        mistakes may be left. ``"random_mistake"`` visits rows drawn with replacement.
    store_trace : bool, default=False
        Record every update in ``trace_``.
    random_state : int or RandomState, optional
        The seed for a random order.

    Attributes
    ----------
    coef_ : ndarray of shape (1, d); or (k, d) for k > 2 classes, or ``"joint"``
        The features' weights.
    intercept_ : ndarray of shape (1,) or (k,)
        The bias.
    classes_ : ndarray
        The labels, sorted. Of two, ``classes_[1]`` plays +1.
    n_updates_ : int
        The number of updates, summed over the classes.
    n_iter_ : int
        The number of passes, with the clean one at the end; the most of any class.
    converged_ : bool
        Whether the kept weights call for no further update on the training rows.
        Under ``"ovr"`` that must hold for every class against the rest, so it can be
        False although ``predict`` gets every row right. A run that uses up its
        budget first gives a ``ConvergenceWarning``.
    trace_ : Trace; or a list of one per class, for k > 2 under ``"ovr"``
        The record of the run; None unless ``store_trace`` is set.

    References
    ----------
    F. Rosenblatt (1958). The perceptron: a probabilistic model for information
    storage and organization in the brain. Psychological Review 65(6).

    Examples
    --------
    >>> X, y = [[1], [2], [3], [4]], ["no", "no", "no", "yes"]
    >>> model = PLAClassifier().fit(X, y)
    >>> model.n_updates_, model.converged_
    (34, True)
    >>> model.predict([[0], [5]]).tolist()
    ['no', 'yes']
    """

    def __init__(
        self,
        *,
        eta0: float = 1.0,
        order: str = "cyclic",
        restart: bool = False,
        sign_of_zero: int = 0,
        margin: float = 0.0,
        multiclass: str = "ovr",
        average: bool = False,
        fit_intercept: bool = True,
        max_iter: int = 1000,
        max_updates: int | None = None,
        stop_after_correct: int | None = None,
        store_trace: bool = False,
        random_state: int | RandomState | None = None,
    ) -> None:
        self.eta0 = eta0
        self.order = order
        self.restart = restart
        self.sign_of_zero = sign_of_zero
        self.margin = margin
        self.multiclass = multiclass
        self.average = average
        self.fit_intercept = fit_intercept
        self.max_iter = max_iter
        self.max_updates = max_updates
        self.stop_after_correct = stop_after_correct
        self.store_trace = store_trace
        self.random_state = random_state

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        coef_init: ArrayLike | None = None,
        intercept_init: ArrayLike | None = None,
        classes: ArrayLike | None = None,
    ) -> Self:
        """Train afresh, from zero weights or from the ones given.

        ``coef_init`` and ``intercept_init`` have the shapes of ``coef_`` and
        ``intercept_``; for two classes, a flat list and a number also serve.
        ``classes`` names all the labels, in case ``y`` lacks some.
        """
        X, y = self._training_data(X, y, classes)
        starts = self._starts(coef_init, intercept_init)
        runs = train(self._tasks(X, y, starts), self._rng())
        self._keep(runs)
        self.trace_ = one_or_all(self._traces(runs)) if self.store_trace else None
        self._warn_if_out_of_budget(runs)
        return self

    def partial_fit(
        self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None
    ) -> Self:
        """Learn online: visit these rows once, as given, from the current weights.

        The order and the limits belong to ``fit`` and play no part. The counts
        and the trace add up over the calls, each of which is a pass with its own
        row numbers; ``converged_`` speaks of the last batch alone. Give
        ``classes`` on the first call if its batch lacks some of the labels.
        """
        starts, pasts, earlier, n_updates, n_iter = None, None, None, 0, 0
        if self.__sklearn_is_fitted__():
            X = self._features(X)
            y = as_labels(y, np.shape(X)[0])
            check_known(y, self.classes_, "y")
            if classes is not None:
                check_known(np.asarray(classes), self.classes_, "classes")
            starts, pasts = self._resume()
            earlier, n_updates, n_iter = self.trace_, self.n_updates_, self.n_iter_
        else:
            X, y = self._training_data(X, y, classes)

        # Training works on copies, so a batch that fails leaves the model as it was.
        runs = train(self._tasks(X, y, starts, Schedule(), pasts), self._rng())
        self._keep(runs)
        self.n_updates_ += n_updates
        self.n_iter_ += n_iter
        self.trace_ = None
        if self.store_trace:
            traces = self._traces(runs)
            if earlier is not None:
                traces = list(
                    map(join, earlier if len(runs) > 1 else [earlier], traces)
                )
            self.trace_ = one_or_all(traces)
        return self

    def _tasks(
        self,
        X: Matrix,
        y: NDArray[Any],
        starts: Sequence[tuple[Floats, Any]] | None = None,
        schedule: Schedule | None = None,
        pasts: Sequence[Past] | None = None,
    ) -> list[Task]:
        """Check the parameters, and set out each problem: by default, from zero."""
        check_flags(average=self.average, store_trace=self.store_trace)
        check_choice("multiclass", self.multiclass, ("ovr", "joint"))
        own = Schedule.checked(
            self.order,
            self.restart,
            self.max_iter,
            max_updates=self.max_updates,
            stop_after_correct=self.stop_after_correct,
        )
        schedule = schedule or own
        if self.max_updates or self.stop_after_correct or not schedule.whole_passes:
            check_finite(X)  # the run may end without having scored every row

        problems: list[Any]
        if self.multiclass == "ovr":
            make_pass, problems = perceptron_pass, self._problems(y)
        elif self.sign_of_zero == 1:
            raise ValueError(
                'With multiclass="joint" a tie goes to the first class, so '
                "sign_of_zero cannot be 1."
            )
        else:
            make_pass, problems = joint_pass, [np.searchsorted(self.classes_, y)]

        tasks = []
        for k, (w, unit) in enumerate(starts or self._starts()):
            w, rule, unit = self._rule(w, self.eta0, self.margin, unit)
            readers: list[Any] = [Log] if self.store_trace else []
            if self.average:
                readers.append(partial(Average, past=pasts[k] if pasts else None))
            task = Task(X, problems[k], w, rule, schedule, readers, unit, make_pass)
            tasks.append(task)
        return tasks

    def _starts(
        self, coef: ArrayLike | None = None, intercept: ArrayLike | None = None
    ) -> list[tuple[Floats, None]]:
        """Copy each problem's starting weights, the bias first, as yet in no unit."""
        joint, k = self.multiclass == "joint", len(self.classes_)
        W = np.zeros((k if joint or k > 2 else 1, self.n_features_in_ + 1))
        for name, given, place in [
            ("coef_init", coef, W[:, 1:]),
            ("intercept_init", intercept, W[:, 0]),
        ]:
            if given is None:
                continue
            values = np.array(given, dtype=np.float64, ndmin=place.ndim)
            if values.shape != place.shape:
                raise ValueError(
                    f"{name} must have shape {place.shape}; got {np.shape(given)}."
                )
            if not np.isfinite(values).all():
                raise ValueError(f"{name} contains NaN or infinity.")
            place[:] = values
        return [(w, None) for w in ([W] if joint else W)]

    def _resume(self) -> tuple[list[Any], list[Past] | None]:
        """Return the weights that the next batch starts from, and any averages."""
        starts = self._weights()
        if (starts[0][0].ndim == 2) != (self.multiclass == "joint"):
            raise ValueError("multiclass cannot change in mid-training; use fit.")
        if not self.average:
            return starts, None
        if not self._pasts_:
            raise ValueError("Averaging cannot begin in mid-training; use fit.")
        # coef_ holds only the average.
        return [(past.w, past.unit) for past in self._pasts_], self._pasts_

    def _keep(self, runs: Sequence[Run]) -> None:
        super()._keep(runs)
        self._pasts_ = [run.readers[-1].past for run in runs if self.average]

    def _advice(self) -> str:
        limits = "max_iter" if self.max_updates is None else "max_iter and max_updates"
        if self.average:
            return (
                "The averaged weights still make training mistakes, which is normal "
                f"on noisy data. On separable data, raise {limits}."
            )
        advice = f"It may only be slow: scale the features or raise {limits}. "
        if not self.fit_intercept:
            return advice + "It may also need a bias: try fit_intercept=True."
        if self.multiclass == "joint":
            return advice + "If the classes overlap it never halts: try average=True."
        labels = "y" if len(self.classes_) == 2 else "y == label"
        return (
            f"{advice}On dense X, is_separable(X, {labels}) tells whether it can ever "
            "halt; if it cannot, try PocketClassifier or average=True."
        )
