"""Keeping the classes' names inside scikit-learn's ensembles, which recode the labels."""

import inspect
from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.preprocessing import LabelEncoder

from rocfront.problem.errors import InputError, listing
from rocfront.problem.types import Label


class NamesClasses(BaseEstimator):  # type: ignore[misc]
    """An estimator whose parameters name classes.

    Voting, stacking and bagging fit their members on the codes 0 to Q - 1, so a cost for the
    class 2 would go to another class. Scikit-learn tells a member nothing of this. But an ensemble
    knows its classes when it clones a member, so the clone takes them from its callers.
    """

    _outer_classes: NDArray[Any] | None = None

    def __sklearn_clone__(self) -> Self:
        clone: Self = super().__sklearn_clone__()
        found = [*_classes_of_callers(), self._outer_classes]
        # Of nested ensembles, only the outermost sees the user's labels.
        known = sorted((classes for classes in found if classes is not None), key=_are_codes)
        if known:
            clone._outer_classes = known[0]
        return clone

    def _class_names(
        self, labels: NDArray[Any], *conditions: Any
    ) -> dict[Label, Label] | list[Label]:
        """Return the sorted labels that `fit` was given; if they are codes, with their names."""
        outer = self._outer_classes
        if outer is not None and _are_codes(labels) and not np.array_equal(outer, labels):
            if len(outer) == len(labels):
                return dict(zip(labels.tolist(), outer.tolist(), strict=True))
            if any(condition is not None for condition in conditions):
                raise InputError(
                    f"The conditions are for the classes {listing(outer)}, but an outer estimator "
                    f"recoded them as {listing(labels)}. Put TunedDecisionClassifier around that "
                    "estimator instead."
                )
        return list(labels.tolist())


def _are_codes(labels: NDArray[Any]) -> bool:
    return labels.dtype.kind in "iu" and np.array_equal(labels, np.arange(len(labels)))


def _classes_of_callers() -> Iterator[NDArray[Any]]:
    frame = inspect.currentframe()
    while frame is not None:
        if frame.f_globals.get("__name__", "").startswith("sklearn."):
            for name, value in frame.f_locals.items():
                is_fitting = name == "self" and frame.f_code.co_name != "__sklearn_clone__"
                if is_fitting or isinstance(value, LabelEncoder):
                    classes = getattr(value, "__dict__", {}).get("classes_")
                    if isinstance(classes, np.ndarray) and classes.ndim == 1:
                        yield classes
        frame = frame.f_back
