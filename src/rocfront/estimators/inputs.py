"""Checking features as scikit-learn expects, without giving up text columns or gaps."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    assert_all_finite,
    check_consistent_length,
    column_or_1d,
    validate_data,
)

from rocfront.problem.classes import Classes
from rocfront.problem.errors import InputError, listing
from rocfront.problem.frames import as_pandas, is_pandas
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
    y = as_pandas(y)
    if hasattr(getattr(y, "dtype", None), "numpy_dtype") and not np.any(y.isna()):
        y = y.to_numpy(y.dtype.numpy_dtype)  # scikit-learn would make nullable labels floats.
    labels = column_or_1d(y, warn=True)
    check_consistent_length(X, labels)
    assert_all_finite(labels, input_name="y")
    check_classification_targets(labels)
    classes, positions = np.unique(labels, return_inverse=True)
    if len(classes) < 2:
        raise InputError("The labels hold only one class. Give rows of two classes or more.")
    return classes, positions.astype(np.int64)


def require_names(y: Data, **tables: Any) -> None:
    """Refuse a table by class that has no names, where the labels' categories are not sorted."""
    for name, table in tables.items():
        is_bare = not (table is None or isinstance(table, Mapping) or is_pandas(table))
        if is_bare and (known := Classes.of(y)).order is not None:
            raise InputError(
                f"{name} has no class names, and its order could be the sorted one, "
                f"{listing(known.names)}, or that of the labels' categories, "
                f"{listing(known.order)}. Give a mapping, or a labelled frame."
            )
