"""Reading feature columns as numbers or as categories."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rocfront.io.columns.labels import Labels, join_spellings, tidy_labels
from rocfront.io.tables import Rows
from rocfront.io.tables.numbers import Mark, is_missing, parse_numbers
from rocfront.problem.errors import listing

_STRAY_SHARE = 0.1
_FEW_VALUES = 20


def holds_measurements(text: Labels, mark: Mark) -> bool:
    """Tell numbers with a few bad cells from categories of which some are numbers (2, 4, more)."""
    values = parse_numbers(list(text.categories), mark)
    counts = np.bincount(text.codes, minlength=len(values))
    numbers, strays = np.isfinite(values), np.isinf(values)
    if not numbers.any():
        return all(map(is_missing, text.categories))
    if counts[strays].sum() <= max(1, _STRAY_SHARE * counts[numbers].sum()):
        return True
    is_continuous = numbers.sum() > _FEW_VALUES or bool((values[numbers] % 1).any())
    return is_continuous and strays.sum() <= _FEW_VALUES and counts[numbers].sum() > len(text) / 2


def feature_frame(
    rows: Rows, columns: Sequence[str], nominal: Collection[str]
) -> tuple[pd.DataFrame, list[str]]:
    """Gather features, NaN where missing, refusing any other cell that is no number; and warn."""
    rows.table.check_distinct(columns)
    numbers = rows.frame({c: c for c in columns if c not in nominal}, missing=True)
    values: dict[str, Any] = {}
    warnings = []
    for column in columns:
        if column in nominal:
            values[column] = _categories(rows, column)
            warnings += _spelling_warnings(column, values[column])
        else:
            values[column] = numbers[column]
    return pd.DataFrame(values, index=numbers.index, copy=False), warnings


def _categories(rows: Rows, column: str) -> Labels:
    text = tidy_labels(rows, column)
    return text.remove_categories([gap for gap in ("", "?") if gap in text.categories])


def _spelling_warnings(column: str, text: Labels) -> list[str]:
    present = text[text.codes >= 0]
    joined, _ = join_spellings(present)
    odd = text.categories.difference(joined.categories)
    if odd.empty:
        return []
    return [
        f"In column {column!r}, {listing(odd, 4)} and another value differ only in how they are "
        "typed, yet are kept as different categories. If they mean the same, spell them alike."
    ]
