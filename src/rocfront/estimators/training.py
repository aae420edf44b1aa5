"""Fitting a classifier so that some rows get scores from a model that never saw them."""

from typing import Any

import numpy as np
from sklearn import get_config
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import check_cv
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing, get_tags
from sklearn.utils.validation import check_is_fitted, has_fit_parameter

from rocfront.problem.classes import Classes
from rocfront.problem.errors import InputError, listing, warn_all
from rocfront.problem.rows import Rows
from rocfront.problem.splits import checked_holdout, folds, held_out_rows
from rocfront.problem.types import Data, Floats, Ints

FOLDS = 5
# Whole weights count as repeats up to this mean; larger ones are hardly meant so.
_MOST_REPEATS = 10


def scores_of(estimator: Any, X: Data) -> Floats:
    """Return a classifier's probabilities, or else its decision function."""
    if hasattr(estimator, "predict_proba"):
        return np.asarray(estimator.predict_proba(X), dtype=np.float64)
    if not hasattr(estimator, "decision_function"):
        raise InputError(
            f"{type(estimator).__name__} gives no scores. Use a classifier that has predict_proba "
            "or decision_function."
        )
    # Three classes make three pairs, so the shape of the scores would not give it away.
    if _scores_pairs(estimator) and len(estimator.classes_) > 2:
        raise InputError(
            "The estimator scores pairs of classes, not classes. Set decision_function_shape='ovr'."
        )
    return np.asarray(estimator.decision_function(X), dtype=np.float64)


def _scores_pairs(estimator: Any) -> bool:
    """Tell whether a support vector machine, however wrapped, is set to one against one."""
    if isinstance(estimator, FrozenEstimator):
        return _scores_pairs(estimator.estimator)
    if isinstance(estimator, Pipeline):
        return _scores_pairs(estimator[-1])
    for name in ("best_estimator_", "final_estimator_", "estimator_"):
        if hasattr(estimator, name):
            return _scores_pairs(getattr(estimator, name))
    return getattr(estimator, "decision_function_shape", None) == "ovo"


class Training:
    """An estimator and its rows. Each way of fitting gives a model, rows, and their scores."""

    def __init__(self, estimator: Any, X: Data, y: Data, sample_weight: Data, groups: Data) -> None:
        self._estimator, self._X, self._y = estimator, X, y
        # The sample's x is each row's position, since rows of weight 0 are left out of it.
        positions = np.arange(len(y))
        self._sample = Rows.checked(Classes.of(y), y, positions, sample_weight, groups)
        self._weights = None if sample_weight is None else np.asarray(sample_weight, dtype=float)
        self._groups = None if groups is None else np.asarray(groups)

    def as_fitted(self) -> tuple[Any, Ints, Floats]:
        """Score every row with the estimator as it stands."""
        check_is_fitted(self._estimator)
        return (
            self._estimator,
            self._sample.inputs,
            scores_of(self._estimator, self._X)[self._sample.inputs],
        )

    def once(self, holdout: float, rng: np.random.Generator) -> tuple[Any, Ints, Floats]:
        """Fit on some rows, and score the rest."""
        if checked_holdout(holdout) == 0:
            raise InputError(
                "A certificate needs rows that the estimator never saw. Raise holdout."
            )
        self._warn_if_fitted()
        held = held_out_rows(self._sample, holdout, rng)
        training, rows = self._sample.inputs[~held], self._sample.inputs[held]
        model = self._fit(training)
        return model, rows, scores_of(model, self._part(rows, training))

    def out_of_fold(self, cv: Any, rng: np.random.Generator) -> tuple[Any, Ints, Floats]:
        """Fit on all rows, and score each with a model that was fitted without its fold."""
        self._warn_if_fitted()
        model = self._fit(None)
        rows, scores = [], []
        for training, testing in self._splits(cv, rng):
            own = self._fit(training)
            if missing := sorted(set(model.classes_) - set(own.classes_)):
                raise InputError(
                    f"The class {listing(missing)} has too few rows, or groups, to be in every "
                    "fold's training rows. Add rows of it, or leave it out."
                )
            rows.append(testing)
            scores.append(scores_of(own, self._part(testing, training)))
        return model, np.concatenate(rows), np.concatenate(scores)

    def evidence(self, rows: Ints) -> tuple[Ints, dict[str, Any]]:
        """Return which of some scored rows to give to `pick`, and their weights and groups.

        In scikit-learn a whole weight stands for repeats. The copies of a row form a group, so
        they narrow no interval; so do the scores that a row gets from repeated folds.
        """
        taken, groups = np.arange(len(rows)), rows if self._groups is None else self._groups[rows]
        weights = None if self._weights is None else self._weights[rows]
        if weights is not None and not (weights % 1).any() and weights.mean() <= _MOST_REPEATS:
            taken, weights = np.repeat(taken, weights.astype(np.int64)), None
        return taken, {"sample_weight": weights, "groups": groups[taken]}

    def _splits(self, cv: Any, rng: np.random.Generator) -> list[tuple[Ints, Ints]]:
        # scikit-learn would take None for five folds that part the groups.
        cv = FOLDS if cv is None else cv
        if not isinstance(cv, int | np.integer):
            return list(
                check_cv(cv, self._y, classifier=True).split(self._X, self._y, self._groups)
            )
        if cv < 2:
            raise InputError(f"cv is {cv}. Give 2 folds or more, or a splitter.")
        fold, rows = folds(self._sample, int(cv), rng), self._sample.inputs
        return [(rows[fold != number], rows[fold == number]) for number in np.unique(fold)]

    def _part(self, rows: Ints, training: Ints) -> Data:
        part = _safe_indexing(self._X, rows)
        is_kernel = get_tags(self._estimator).input_tags.pairwise
        return _safe_indexing(part, training, axis=1) if is_kernel else part

    def _fit(self, rows: Ints | None) -> Any:
        X, which = (self._X, slice(None)) if rows is None else (self._part(rows, rows), rows)
        weights = (
            {} if self._weights is None else {_weight_name(self._estimator): self._weights[which]}
        )
        return clone(self._estimator).fit(X, self._y[which], **weights)

    def _warn_if_fitted(self) -> None:
        try:
            check_is_fitted(self._estimator)
        except NotFittedError:
            return
        warn_all(
            ["The estimator is fitted, but a copy is fitted afresh. To keep it, set prefit=True."]
        )


def _weight_name(estimator: Any) -> str:
    """Return the name under which an estimator, or a pipeline's last step, takes weights."""
    if isinstance(estimator, Pipeline):
        if get_config()["enable_metadata_routing"]:
            return "sample_weight"  # The steps' own requests say where it goes.
        name, last = estimator.steps[-1]
        return f"{name}__{_weight_name(last)}"
    if not has_fit_parameter(estimator, "sample_weight"):
        raise InputError(
            f"{type(estimator).__name__} takes no sample_weight. Fit it yourself, and then pass "
            "the weights with prefit=True."
        )
    return "sample_weight"
