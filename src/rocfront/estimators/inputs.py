"""Checking features as scikit-learn expects, without giving up text columns or gaps."""

from typing import Any

import numpy as np
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    assert_all_finite,
    check_consistent_length,
    column_or_1d,
    validate_data,
)

from rocfront.problem.errors import InputError
from rocfront.problem.frames import as_pandas
from rocfront.problem.types import Data, Ints


def checked_table(estimator: Any, X: Data, *, reset: bool) -> Data:
    """Record or check the columns. A frame stays one, so that each column keeps its type."""
    X = as_pandas(X)
    if hasattr(X, "columns"):
        return validate_data(estimator, X, reset=reset, skip_check_array=True)
    return validate_data(estimator, X, reset=reset, ensure_all_finite="allow-nan")


def checked_labels(estimator: Any, X: Data, y: Data) -> tuple[Data, Ints]:
    """Return the sorted classes, and the position of each row's."""
    if y is None:
        raise InputError(
            f"{type(estimator).__name__} requires y to be passed, but the target y is None."
        )
    labels = column_or_1d(as_pandas(y), warn=True)
    check_consistent_length(X, labels)
    assert_all_finite(labels, input_name="y")
    check_classification_targets(labels)
    classes, positions = np.unique(labels, return_inverse=True)
    if len(classes) < 2:
        raise InputError("The labels hold only one class. Give rows of two classes or more.")
    return classes, positions.astype(np.int64)
