"""Taking checked values out of JSON that came from a file."""

from collections.abc import Collection
from typing import Any, TypeVar

import numpy as np

from rocfront.problem.errors import InputError, listing
from rocfront.problem.types import Floats, Json

_Value = TypeVar("_Value")


def entry(record: Any, key: str, kind: type[_Value]) -> _Value:
    """Return ``record[key]``, which must be of exactly the given type."""
    value = optional_entry(record, key, kind)
    if value is None:
        raise InputError(f"the entry {key!r} is missing")
    return value


def optional_entry(record: Any, key: str, kind: type[_Value]) -> _Value | None:
    """Return ``record[key]``, or None where it is null or absent."""
    if not isinstance(record, dict):
        raise InputError(f"an object with the entry {key!r} was expected")
    value = record.get(key)
    if value is not None and type(value) is not kind:
        raise InputError(f"the entry {key!r} must be of type {kind.__name__}")
    return value


def one_of(record: Json, key: str, options: Collection[str]) -> str:
    """Return a text entry that has only a few possible values."""
    value = entry(record, key, str)
    if value not in options:
        raise InputError(f"the entry {key!r} is {value!r}, not one of {listing(options)}")
    return value


def numbers(
    record: Json, key: str, shape: tuple[int | None, ...], least: float = -np.inf
) -> Floats:
    """Return an entry as finite numbers of the given shape; None stands for any length."""
    wanted = " x ".join("n" if size is None else str(size) for size in shape) or "one"
    problem = InputError(f"the entry {key!r} must hold {wanted} finite numbers")
    try:
        cells = np.array(record[key], dtype=object)
        if not {type(cell) for cell in cells.flat} <= {int, float}:
            raise problem
        values = cells.astype(np.float64)
    except (KeyError, TypeError, ValueError, OverflowError):
        raise problem from None
    fits = values.ndim == len(shape) and all(
        size in (None, found) for size, found in zip(shape, values.shape, strict=True)
    )
    if not fits or not np.isfinite(values).all():
        raise problem
    if (values < least).any():
        raise InputError(f"the entry {key!r} must not be below {least:g}")
    return values


def number(record: Json, key: str, least: float = -np.inf) -> float:
    """Return an entry that is one finite number."""
    return float(numbers(record, key, (), least))


def positions(record: Json, key: str, size: int) -> tuple[int, ...]:
    """Return an entry that lists positions in a sequence of the given size."""
    values = numbers(record, key, (None,), least=0)
    if (values >= size).any() or (values % 1).any():
        raise InputError(f"the entry {key!r} must hold whole numbers below {size}")
    return tuple(int(value) for value in values)


def texts(record: Json, key: str) -> tuple[str, ...]:
    """Return an entry that lists strings."""
    values = entry(record, key, list)
    if not all(isinstance(value, str) for value in values):
        raise InputError(f"the entry {key!r} must hold text")
    return tuple(values)


def shares(record: Json, key: str, size: int | None) -> Floats:
    """Return an entry that lists shares of a whole."""
    values = numbers(record, key, (size,), least=0)
    if (values > 1).any() or abs(values.sum() - 1) > 1e-6:
        raise InputError(f"the entry {key!r} must add up to 1")
    return values


def optional_shares(record: Json, key: str, size: int) -> Floats | None:
    """Return the same, or None where the entry is null or absent."""
    return None if record.get(key) is None else shares(record, key, size)
