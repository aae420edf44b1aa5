"""Turning a stretch of one column, as Arrow holds it, into text, numbers or categories."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rocfront.io.tables.numbers import MISSING, Mark, parse_numbers
from rocfront.problem.types import Floats

# An Arrow array, of any type.
Cells: TypeAlias = Any

# How a cell starts that a spreadsheet would run. Such cells are written after an apostrophe.
FORMULA = "(?:[\t\r]|[\\s\u00a0\u3000]*[=+\\-@\uff1d\uff0b\uff0d\uff20]\\s*\\S)"


def stores_numbers(cells: Cells) -> bool:
    return bool(pa.types.is_floating(cells.type) or pa.types.is_integer(cells.type))


def as_cells(values: Sequence[Any] | np.ndarray[Any, Any]) -> Cells:
    """Hand values to Arrow: an array of numbers as it is, and anything else as text."""
    if isinstance(values, np.ndarray) and values.dtype.kind in "iuf":
        return pa.array(values.astype(np.float64) if values.itemsize > 8 else values)
    with suppress(pa.ArrowException, UnicodeError):
        return pa.array(list(values), pa.string())
    # Half a surrogate pair is refused by Arrow, files and terminals alike.
    return pa.array([_text(value).encode(errors="replace").decode() for value in values])


def as_text(cells: Cells) -> Cells:
    """Write cells as text, with gaps empty, and numbers so that they read back the same."""
    if pa.types.is_floating(cells.type):
        cells = pc.cast(cells, pa.float64())
        cells = pc.if_else(pc.is_nan(cells), None, cells)
    elif pa.types.is_boolean(cells.type):
        cells = pc.if_else(cells, "True", "False")
    elif pa.types.is_duration(cells.type):  # Arrow would give a count with no unit.
        cells = as_cells(cells.to_pylist())
    try:
        cells = pc.cast(cells, pa.string())
    except pa.ArrowException:
        cells = as_cells(list(map(_text, cells.to_pylist())))
    return cells.fill_null("") if cells.null_count else cells


def as_numbers(cells: Cells, mark: Mark) -> Floats:
    """Read cells as `parse_numbers` does, which takes over where they are not all plain."""
    if stores_numbers(cells):
        return _floats(cells)
    text = plain = as_text(cells)
    if mark == ",":
        plain = pc.replace_substring(pc.replace_substring(text, ".", "x"), ",", ".")
    with suppress(pa.ArrowInvalid):
        return _floats(plain)
    with suppress(pa.ArrowInvalid):
        plain = pc.ascii_trim_whitespace(plain)
        return _floats(pc.if_else(pc.is_in(plain, pa.array(MISSING)), None, plain))
    coded = text.dictionary_encode()
    return parse_numbers(coded.dictionary.to_pylist(), mark).take(np.asarray(coded.indices))


def as_categories(cells: Cells) -> "pd.Categorical[str]":
    """Code cells by their distinct texts."""
    coded = as_text(cells).dictionary_encode()
    codes, names = pd.factorize(np.array(unguarded(coded.dictionary), dtype=object))
    return pd.Categorical.from_codes(codes[coded.indices.to_numpy()], pd.Index(names, dtype=object))


def unguarded(text: Cells) -> list[str]:
    """List texts without the apostrophe that keeps a spreadsheet from running them."""
    if pc.any(pc.starts_with(text, "'")).as_py():
        bare = pc.replace_substring_regex(text, f"^'({FORMULA})", r"\1")
        text = pc.if_else(pc.ends_with(text, "'"), text, bare)  # As in '-1', which is quoted.
    return list(text.to_pylist())


def _floats(cells: Cells) -> Floats:
    return np.asarray(pc.cast(cells, pa.float64(), safe=False))


def _text(value: Any) -> str:
    if isinstance(value, list | dict):
        return json.dumps(value, default=str, ensure_ascii=False)
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return "" if value is None else str(value)
