"""Fitting a classifier so that some rows get scores from a model that never saw them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import check_cv
from sklearn.utils import _safe_indexing, get_tags
from sklearn.utils.validation import check_is_fitted

from rocfront.estimators.responses import fit_arguments, scores_of
from rocfront.evidence.independence import repeated_cases, with_repeats_grouped
from rocfront.problem.classes import Classes
from rocfront.problem.errors import InfeasibleError, InputError, listing, warn_all
from rocfront.problem.frames import as_pandas, is_pandas
from rocfront.problem.rows import Rows
from rocfront.problem.splits import checked_holdout, folds, held_out_rows
from rocfront.problem.types import Data, Floats, Ints, Json
from rocfront.search.evolution.repeats import repeats_in

FOLDS = 5
# Whole weights count as repeats up to this mean; larger ones are hardly meant so.
_MOST_REPEATS = 10
_MOST_CELLS_TO_COPY = 10_000_000


class Training:
    """An estimator and its rows. Each way of fitting gives a model, rows, and their scores."""

    def __init__(
        self,
        estimator: Any,
        X: Data,
        y: Data,
        sample_weight: Data,
        groups: Data,
        subgroup: Data,
        amount: Data,
        *,
        equal_groups: bool,
        others: Mapping[str, Data] | None,
    ) -> None:
        """``others`` may show repeated cases. With None, the user vouches that there are none."""
        self._estimator, self._X, self._y, self._others = estimator, X, y, others
        self._sides = {"groups": groups, "subgroup": subgroup, "amount": amount}
        # The inputs are the rows' positions, since rows of weight 0 are left out.
        self._rows = Rows.checked(
            Classes.of(y),
            y,
            np.arange(len(y)),
            sample_weight,
            *self._sides.values(),
            equal_groups=equal_groups,
        )
        weights = as_pandas(sample_weight)
        self._weights = None if weights is None else np.asarray(weights, dtype=float)

    @property
    def _groups(self) -> Ints | None:
        groups = self._sides["groups"]
        return None if groups is None else np.asarray(as_pandas(groups)).reshape(-1)

    def as_fitted(self) -> tuple[Any, Ints, Floats]:
        """Score every row with the estimator as it stands."""
        check_is_fitted(self._estimator)
        return (
            self._estimator,
            self._rows.inputs,
            scores_of(self._estimator, self._X)[self._rows.inputs],
        )

    def once(self, holdout: float, cv: Any, rng: np.random.Generator) -> tuple[Any, Ints, Floats]:
        """Fit on some rows, and score the rest."""
        if checked_holdout(holdout) == 0:
            raise InputError(
                "A certificate needs rows that the estimator never saw. Raise holdout."
            )
        self._warn_if_fitted()
        if _is_count(cv):
            held = held_out_rows(self._rows, holdout, rng)
            training, rows = self._rows.inputs[~held], self._rows.inputs[held]
        else:
            training, rows = self._last_folds(self._splits(cv, rng), holdout)
        model = self._fit(training)
        self._require_classes(model)
        return model, rows, scores_of(model, self._part(rows, training))

    def out_of_fold(self, cv: Any, rng: np.random.Generator) -> tuple[Any, Ints, Floats]:
        """Fit on all rows, and score each with a model that was fitted without its fold."""
        self._warn_if_fitted()
        model = self._fit(None)
        if _is_count(cv) and self._groups is None and self._others is not None:
            self._group_repeats(model)
        rows, scores = [], []
        for training, testing in self._splits(cv, rng):
            own = self._fit(training)
            self._require_classes(own)
            rows.append(testing)
            scores.append(scores_of(own, self._part(testing, training)))
        return model, np.concatenate(rows), np.concatenate(scores)

    @property
    def has_counts(self) -> bool:
        """Whether the weights are whole, and so stand for repeats, as in scikit-learn."""
        weights = self._weights
        return weights is not None and not (weights % 1).any() and weights.mean() <= _MOST_REPEATS

    def evidence(self, rows: Ints, scores: Floats, *, separate_counts: bool = False) -> Json:
        """Return the arguments of `pick` that describe some scored rows.

        The scores that a row gets from repeated folds form a group, so they narrow no interval.
        So do the copies that its count stands for, unless they are to be separate.
        """
        weights = None if self._weights is None else self._weights[rows]
        is_repeated = len(np.unique(rows)) < len(rows)
        if weights is not None and self.has_counts:
            is_repeated |= weights.max() > 1 and not separate_counts
            taken = np.repeat(np.arange(len(rows)), weights.astype(np.int64))
            rows, scores, weights = rows[taken], scores[taken], None
        sides = {name: _some(column, rows) for name, column in self._sides.items()}
        if sides["groups"] is None and is_repeated:
            sides["groups"] = rows
        return {"y_true": self._y[rows], "y_score": scores, "sample_weight": weights, **sides}

    def require_independence(self, rows: Ints, scores: Floats) -> None:
        """Refuse to certify where a feature or an index shows that the rows repeat cases."""
        if self._others is not None and (found := repeated_cases(self._scored(rows, scores))):
            raise InfeasibleError(f"The limits cannot be certified. {found.message}")

    def _group_repeats(self, model: Any) -> None:
        """Keep each repeated case in one fold, or its scores would not be out-of-fold."""
        kept, features = self._rows.inputs, _numbers(self._X)
        rows = self._scored(kept, scores_of(model, self._X)[kept])
        found = repeated_cases(rows)
        if found is None and features is not None and rows.support.all():
            # A model that learns its rows by heart hides their copies.
            found = repeats_in(rows, features[kept])
        if found is not None:
            self._rows, warnings = with_repeats_grouped(self._rows, found)
            self._sides["groups"] = np.full(len(self._y), -1)
            self._sides["groups"][kept] = found.units
            warn_all(warnings)

    def _scored(self, rows: Ints, scores: Floats) -> Rows:
        others = (self._others or {}).items()
        columns = {name: column[rows] for name, column in others}
        return Rows.checked(
            self._rows.classes,
            self._y[rows],
            scores.reshape(len(rows), -1),
            groups=_some(self._groups, rows),
            others=lambda: columns,
        )

    def _splits(self, cv: Any, rng: np.random.Generator) -> list[tuple[Ints, Ints]]:
        if not _is_count(cv):
            splitter = check_cv(cv, self._y, classifier=True)
            positions = np.arange(len(self._y))  # A list of folds may hold masks.
            splits = splitter.split(self._X, self._y, self._groups)
            return [(positions[training], positions[testing]) for training, testing in splits]
        # scikit-learn would take None for five folds that part the groups.
        count = FOLDS if cv is None else int(cv)
        if count < 2:
            raise InputError(f"cv is {cv}. Give 2 folds or more, or a splitter.")
        fold, rows = folds(self._rows, count, rng), self._rows.inputs
        return [(rows[fold != number], rows[fold == number]) for number in np.unique(fold)]

    def _last_folds(self, splits: list[tuple[Ints, Ints]], holdout: float) -> tuple[Ints, Ints]:
        """Join the last test folds up to about ``holdout``, and train on what all of them allow."""
        training, held = splits.pop()
        wanted = holdout * len(self._y)
        for allowed, testing in reversed(splits):
            fewer, more = np.intersect1d(training, allowed), np.union1d(held, testing)
            if not len(fewer) or len(more) - wanted > wanted - len(held):
                break
            training, held = fewer, more
        if np.isin(held, training).any():
            raise InputError("cv tests on rows that it trains on. Give folds that keep them apart.")
        if self._groups is not None and np.isin(self._groups[held], self._groups[training]).any():
            raise InputError(
                "cv puts rows of one group on both sides of a split, so they cannot certify. "
                "Give a number of folds, or a splitter that keeps groups whole, such as GroupKFold."
            )
        return training, held

    def _require_classes(self, model: Any) -> None:
        present = np.array(self._rows.classes.names, dtype=object)[self._rows.support > 0]
        if missing := sorted(set(present) - set(model.classes_)):
            raise InputError(
                f"The class {listing(missing)} has too few rows, or groups, to be in every "
                "fold's training rows. Add rows of it, or leave it out."
            )

    def _part(self, rows: Ints, training: Ints) -> Data:
        part = _safe_indexing(self._X, rows)
        is_kernel = get_tags(self._estimator).input_tags.pairwise
        return _safe_indexing(part, training, axis=1) if is_kernel else part

    def _fit(self, rows: Ints | None) -> Any:
        X, which = (self._X, slice(None)) if rows is None else (self._part(rows, rows), rows)
        weights, groups = _some(self._weights, which), _some(self._groups, which)
        arguments = fit_arguments(self._estimator, weights, groups)
        return clone(self._estimator).fit(X, self._y[which], **arguments)

    def _warn_if_fitted(self) -> None:
        try:
            check_is_fitted(self._estimator)
        except NotFittedError:
            return
        warn_all(
            ["The estimator is fitted, but a copy is fitted afresh. To keep it, set prefit=True."]
        )


def _is_count(cv: Any) -> bool:
    return cv is None or isinstance(cv, int | np.integer)


def _numbers(X: Data) -> Floats | None:
    """Return the numeric features of a dense table of modest size."""
    table = as_pandas(X)
    if is_pandas(table) and table.ndim == 2:
        table = table.select_dtypes(["number", "bool"])
    elif not isinstance(table, np.ndarray) or table.ndim != 2 or table.dtype.kind not in "biuf":
        return None
    if not 0 < table.size <= _MOST_CELLS_TO_COPY:
        return None
    values = table.to_numpy(float, na_value=np.nan) if is_pandas(table) else table.astype(float)
    return np.where(np.isfinite(values), values, np.nan)


def _some(column: Data, rows: Ints | slice) -> Data:
    """Return some rows of a side column, or of several, under the same names."""
    if isinstance(column, Mapping):
        return {name: _some(values, rows) for name, values in column.items()}
    column = as_pandas(column)
    if is_pandas(column):
        return column.iloc[rows].reset_index(drop=True)
    return None if column is None else np.asarray(column)[rows]
