"""A table of features in memory: numeric and nominal columns, with gaps."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from rocfront.problem.capacity import MAX_FEATURES, check_cells
from rocfront.problem.classes import label_text
from rocfront.problem.errors import InputError, counted, listing
from rocfront.problem.frames import as_pandas
from rocfront.problem.matching import class_name, words
from rocfront.problem.types import Bools, Data, Floats, Ints

_MISSING_TEXT = frozenset({"", "?"})
# In a column of numbers these can only be gaps; in a nominal one they may be real values.
MISSING_NUMBER = _MISSING_TEXT.union(
    ("na", "n/a", "#n/a", "<na>", "nan", "null", "none", "missing", "\\n", "-", "\u2013", ".")
)
_LARGEST = 1e100

_IDENTIFIER_WORDS = frozenset({"id", "identifier", "uuid", "guid", "rowid", "rownames"})
_IDENTIFIER_NAME = re.compile(
    r"(?i)|index|idx|key|row[ _.]?(names?|number|no)?|unnamed: \d+|__index_level_\d+__|level_0"
)
_NEARLY_ALL = 0.9
_ROWS_TO_JUDGE = 20
_FEW_VALUES = 20
_LIST_THEM = "To choose the columns yourself, list them in --features (features=)."


@dataclass(frozen=True, eq=False)
class FeatureTable:
    """Features as numbers.

    Attributes
    ----------
    names : tuple of str
        The columns' names. Those of a plain array are ``x0``, ``x1`` and so on.
    values : ndarray of shape (rows, columns)
        NaN is a gap. A nominal column holds positions in its levels.
    levels : tuple
        For each column, its values as text if it is nominal, else None.
    named : bool
        Whether the user gave the names.
    """

    names: tuple[str, ...]
    values: Floats
    levels: tuple[tuple[str, ...] | None, ...]
    named: bool

    @classmethod
    def of(cls, X: Data, chosen: Collection[str] | None = None) -> Self:
        """Check an array or a frame. A column of text or of categories is nominal.

        If some columns are ``chosen``, the others are taken as text, whatever they hold.
        """
        names, columns, named = split_columns(X)
        if len(names) > MAX_FEATURES:
            raise InputError(
                f"There are {len(names):,} features, over the limit of {MAX_FEATURES:,}. "
                "Reduce them first, for example by PCA."
            )
        check_cells(len(columns[0]), len(columns), "The table")
        nominal = [
            (chosen is not None and name not in chosen) or _is_nominal(column)
            for name, column in zip(names, columns, strict=True)
        ]
        return cls.from_columns(names, columns, nominal, named)

    @classmethod
    def from_columns(
        cls, names: Sequence[str], columns: Sequence[Any], nominal: Sequence[bool], named: bool
    ) -> Self:
        """Read pandas columns whose kinds are known."""
        values, levels = np.empty((len(columns[0]), len(columns))), []
        for index, (name, column) in enumerate(zip(names, columns, strict=True)):
            values[:, index], found = _coded(column) if nominal[index] else _numbers(column, name)
            levels.append(found)
        return cls(tuple(names), values, tuple(levels), named)

    def __len__(self) -> int:
        return len(self.values)

    @property
    def nominal(self) -> Bools:
        """Which columns are nominal."""
        return np.array([levels is not None for levels in self.levels])

    def take(self, rows: Ints | Bools) -> Self:
        """Return some of the rows."""
        return replace(self, values=self.values[rows])

    def only(self, columns: Sequence[int]) -> Self:
        """Return some of the columns."""
        names = tuple(self.names[c] for c in columns)
        levels = tuple(self.levels[c] for c in columns)
        return replace(self, names=names, values=self.values[:, columns], levels=levels)


def split_columns(X: Data) -> tuple[list[str], list[Any], bool]:
    """Return the names and pandas columns of an array or frame, and whether it had names."""
    import pandas as pd

    X = as_pandas(X)
    if not isinstance(X, pd.DataFrame):
        cells = X.toarray() if hasattr(X, "toarray") else X
        cells = np.asarray(cells, dtype=None if hasattr(cells, "dtype") else object)
        if cells.ndim != 2:
            raise InputError(
                f"The features have shape {cells.shape}. Give a table with a row for each case "
                "and a column for each feature."
            )
        X = pd.DataFrame(cells).infer_objects()
    if X.shape[1] == 0:
        raise InputError("There are no features. Give at least one column besides the label.")
    named = set(X.columns) != set(range(X.shape[1]))
    if not named:
        X = X.sort_index(axis=1)
    names = [str(name) if named else f"x{name}" for name in X.columns]
    if len(set(names)) < len(names):
        repeated = sorted({name for name in names if names.count(name) > 1})
        raise InputError(f"Several columns are named {listing(repeated)}. Name each one once.")
    return names, [column for _, column in X.items()], named


def usable_columns(
    table: FeatureTable, chosen: Collection[str] | None = None, advice: str = _LIST_THEM
) -> tuple[list[int], list[str]]:
    """Return the positions of the ``chosen`` columns, or of all but identifiers, and warnings."""
    if chosen is not None:
        unknown = [name for name in chosen if name not in table.names]
        if unknown or not chosen:
            raise InputError(
                f"There is no feature {listing(unknown or [''])}. "
                f"Choose among {listing(table.names)}."
            )
        return [index for index, name in enumerate(table.names) if name in chosen], []
    positions, warnings = [], []
    for index, name in enumerate(table.names):
        reason, certain = _identifier_evidence(table, index)
        if reason and certain:
            warnings.append(f"Left out the column {name!r} as an identifier: {reason}. {advice}")
            continue
        if reason:
            warnings.append(f"The feature {name!r} may be an identifier: {reason}. {advice}")
        positions.append(index)
    if not positions:
        raise InputError(f"Every column looks like an identifier: {listing(table.names)}. {advice}")
    return positions, warnings


def _identifier_evidence(table: FeatureTable, index: int) -> tuple[str, bool]:
    """Say why a column looks like an identifier, if it does, and whether that is certain."""
    name, column = table.names[index], table.values[:, index]
    column = column[~np.isnan(column)]
    if not column.size or (column % 1).any():
        return "", False
    distinct = len(np.unique(column)) / len(column)
    parts = words(name)
    if _IDENTIFIER_NAME.fullmatch(name) or _IDENTIFIER_WORDS.intersection(parts[:1] + parts[-1:]):
        # A few values, as in a store_id, may be a real nominal feature.
        many = distinct > 0.5 or distinct * len(column) > _FEW_VALUES
        return "it is named like one", many or len(parts) < 2
    if len(column) < _ROWS_TO_JUDGE or distinct < _NEARLY_ALL:
        return "", False
    if table.levels[index] is not None:
        return "nearly every row has its own text", True
    if (np.diff(np.sort(column)) == 1).all():
        return "it numbers the rows", table.named or len(table.names) > 1
    leads = table.named and index == 0 and len(table.names) > 1 and np.median(column) >= 1e5
    return "nearly every row has its own whole number", bool(leads and not name.isalpha())


def _is_nominal(column: Any) -> bool:
    if column.dtype.kind in "biufc":
        return False
    if column.dtype.kind in "mM":
        raise InputError(
            f"The column {str(column.name)!r} holds dates or times. Turn them into numbers, "
            "such as days since a start, or leave the column out."
        )
    if column.dtype.name == "category":
        return True
    # Measurements with a stray word are refused later, and not learnt as categories.
    values, bad = _unreadable(column)
    numbers = np.unique(values[~np.isnan(values)])
    is_measured = len(numbers) > _FEW_VALUES and bad.mean() < 1 - _NEARLY_ALL
    return bool(bad.any() and not is_measured)


def _unreadable(column: Any) -> tuple[Floats, Bools]:
    """Read a column as numbers, and mark the cells that are neither numbers nor gaps."""
    import pandas as pd

    if column.dtype.kind in "biuf":
        return column.to_numpy(np.float64, na_value=np.nan), np.zeros(len(column), np.bool_)
    codes, distinct = pd.factorize(column.astype(object))
    numbers, bad = np.full(len(distinct) + 1, np.nan), np.zeros(len(distinct) + 1, np.bool_)
    for index, cell in enumerate(distinct):
        text = str(cell).strip().lower()
        try:
            numbers[index] = {"true": 1.0, "false": 0.0}[text] if text.isalpha() else float(text)
        except (KeyError, ValueError):
            bad[index] = text not in MISSING_NUMBER
    return numbers[codes], bad[codes]


def _numbers(column: Any, name: str) -> tuple[Floats, None]:
    values, bad = _unreadable(column)
    rows = np.flatnonzero(bad | (np.abs(values) > _LARGEST))
    if rows.size:
        raise InputError(
            f"The feature {name!r} is not a finite number in {counted(rows.size, 'row')}, first "
            f"{str(column.iloc[rows[0]])!r} at position {rows[0]}. Fix or empty those cells."
        )
    return values, None


def _coded(column: Any) -> tuple[Floats, tuple[str, ...]]:
    import pandas as pd

    codes, distinct = pd.factorize(column)
    texts = [class_name(label_text(cell)) for cell in distinct]
    levels = sorted(set(texts) - _MISSING_TEXT)
    places = {level: float(index) for index, level in enumerate(levels)}
    return np.array([*(places.get(text, np.nan) for text in texts), np.nan])[codes], tuple(levels)
