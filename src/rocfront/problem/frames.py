"""Frames, series and tensors of any library, and the pairing of their rows."""

import sys
from collections.abc import Collection
from typing import Any

import numpy as np

from rocfront.problem.errors import InputError
from rocfront.problem.types import Data

_BY_POSITION = (
    "If the index pairs the rows, put all in one order with .loc[index]. If their position "
    "does, drop the indexes with .reset_index(drop=True)."
)


def is_pandas(data: Data) -> bool:
    """Tell whether this is a pandas frame or series, without importing pandas."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(data, pandas.DataFrame | pandas.Series)


def as_pandas(data: Data) -> Data:
    """Turn any library's frame or series into pandas's, and a tensor into an array.

    The hidden cells of a masked array become missing. Anything else is returned as it is.
    """
    if isinstance(data, np.ma.MaskedArray):
        return np.ma.filled(data.astype(object), np.nan)
    if isinstance(data, np.ndarray) and data.dtype.names:
        import pandas as pd

        return pd.DataFrame(data)
    if _is_tensor(data):
        tensor = data.detach().cpu()
        # NumPy has no bfloat16.
        return (tensor.double() if tensor.is_floating_point() else tensor).numpy()
    if isinstance(data, list | tuple) and data and _is_tensor(data[0]):
        return np.array([as_pandas(row) for row in data])
    eager = _eager(data)
    return data if eager is None else eager.to_pandas()


def aligned(**columns: Data) -> tuple[Data, ...]:
    """Return arguments that describe the same rows, with those rows in one order.

    Pandas indexes that hold the same names in different orders pair the rows by name. All else
    pairs by position. Where both readings are possible, the input is refused.

    >>> import pandas as pd
    >>> y, p = pd.Series({"ann": 0, "bob": 1}), pd.Series({"bob": 0.9, "ann": 0.2})
    >>> aligned(y_true=y, y_score=p)[1].tolist()
    [0.2, 0.9]
    """
    given = {name: _collected(data) for name, data in columns.items() if data is not None}
    indexes = {name: data.index for name, data in given.items() if is_pandas(data)}
    clashes = (
        (first, second)
        for first, ours in indexes.items()
        for second, theirs in indexes.items()
        if first < second and _is_reordering(ours, theirs)
    )
    if clash := next(clashes, None):
        order = next(iter(indexes.values()))
        for name in given:
            if reason := _obstacle(indexes.get(name), indexes[clash[0]]):
                raise InputError(
                    f"{clash[0]} and {clash[1]} have the same index in different orders, and "
                    f"{name} {reason}, so it is unclear which rows belong together. {_BY_POSITION}"
                )
        given = {name: data.iloc[data.index.get_indexer(order)] for name, data in given.items()}
    return tuple(given.get(name) for name in columns)


def side_columns(used: Collection[str], table: Data, *more: Data) -> dict[str, Data]:
    """Return what else is known of each row: a frame's other columns, and repeated indexes."""
    found: dict[str, Data] = {}
    frame = as_pandas(table)
    if is_pandas(frame) and frame.ndim == 2 and not has_default_names(frame):
        found = {str(name): column.array for name, column in frame.items() if str(name) not in used}
    for index in (data.index for data in (table, *more) if is_pandas(data)):
        for level in map(index.get_level_values, range(index.nlevels)):
            if not level.is_unique:
                found.setdefault("index" if level.name is None else str(level.name), level.array)
    return found


def side_columns_of_test(used: Collection[str], test: tuple[Data, ...]) -> dict[str, Data]:
    """Return the same for a pair of labels and rows that is not yet aligned."""
    labels, table = aligned(y_true=test[0], rows=test[1])
    return side_columns(used, table, labels)


def has_default_names(frame: Data) -> bool:
    """Tell whether a pandas frame's columns only bear the numbers that a library gave them."""
    names, numbers = list(frame.columns), range(frame.shape[1])
    is_numbered = frame.columns.dtype.kind != "b" and names == list(numbers)
    return is_numbered or names == [f"column_{number}" for number in numbers]


def _is_tensor(data: Data) -> bool:
    return hasattr(type(data), "detach")


def _eager(data: Data) -> Any:
    """Return a frame or series that is not pandas's as a narwhals one in memory, else None."""
    if isinstance(data, np.ndarray | list | tuple) or is_pandas(data):
        return None
    import narwhals.stable.v2 as nw

    wrapped = nw.from_native(data, pass_through=True, allow_series=True)
    if isinstance(wrapped, nw.LazyFrame):
        return wrapped.collect()
    if isinstance(wrapped, nw.DataFrame | nw.Series):
        return wrapped
    if hasattr(data, "__arrow_c_array__"):
        import pyarrow

        is_batch = hasattr(data, "schema")
        return _eager(pyarrow.table(data) if is_batch else pyarrow.chunked_array([data]))
    return None


def _collected(data: Data) -> Data:
    """Run a lazy frame once, since its rows may come in another order each time."""
    eager = _eager(data)
    return data if eager is None else eager.to_native()


def _is_reordering(ours: Any, theirs: Any) -> bool:
    if len(ours) != len(theirs) or ours.nlevels != theirs.nlevels or ours.equals(theirs):
        return False
    same_names = ours.isin(theirs).all() and theirs.isin(ours).all()
    # Indexes of different types are unequal even where every name agrees.
    return bool(same_names and (ours.to_numpy() != theirs.to_numpy()).any())


def _obstacle(index: Any, names: Any) -> str | None:
    """Say why an argument's rows cannot be found by these names."""
    if index is None or len(index) != len(names) or not index.isin(names).all():
        return "lacks that index"
    if not index.is_unique:
        return "repeats some of its values"
    if index.dtype.kind in "iu" and np.array_equal(index, np.arange(len(index))):
        return "is numbered 0, 1, 2 and so on, as any new frame is"
    return None
