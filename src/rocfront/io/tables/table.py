"""What every format offers: names, a sample to guess from, and its columns whole or streamed."""

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocfront.io.tables.numbers import (
    Mark,
    decimal_marks,
    is_ambiguous,
    is_missing,
    is_number,
    parse_numbers,
)
from rocfront.problem.capacity import MAX_FEATURES, check_cells
from rocfront.problem.errors import InputError, counted, listing
from rocfront.problem.matching import class_name, name_finder
from rocfront.problem.types import Bools, Floats

# A stretch of one column: text, or numbers where the format stores them as such.
Cells: TypeAlias = list[str] | NDArray[Any]

_SAMPLE_CELLS = 100_000
_CHUNK_CELLS = 200_000


def as_text(cells: Cells) -> list[str]:
    """Write stored numbers as the shortest text that reads back to the same value."""
    if isinstance(cells, list):
        return cells
    return ["" if value != value else str(value) for value in cells.tolist()]


def encodable(text: str) -> str:
    """Replace any half of a surrogate pair, which pandas, files and terminals all refuse."""
    return text if text.isascii() else text.encode(errors="replace").decode()


@dataclass(frozen=True)
class Rows:
    """Some columns of a table, from the row ``start`` on."""

    table: "Table"
    start: int
    count: int
    parsed: dict[str, Floats]
    texts: dict[str, "pd.Categorical[str]"]
    is_chunk: bool = False

    def numbers(self, column: str) -> Floats:
        """Give a column as numbers: NaN where missing, infinite where it holds no number."""
        if column in self.parsed:
            return self.parsed[column]
        text = self.texts[column]
        return parse_numbers(list(text.categories), self.table.marks[column]).take(text.codes)

    def frame(self, columns: Mapping[str, str], *, missing: bool = False) -> pd.DataFrame:
        """Gather columns of numbers under the keys of ``columns``, refusing any bad cell."""
        values = {name: self.numbers(column) for name, column in columns.items()}
        bad = np.zeros(self.count, dtype=bool)
        for numbers in values.values():
            bad |= np.isinf(numbers) if missing else ~np.isfinite(numbers)
        if bad.any():
            first = {columns[name]: numbers[bad.argmax()] for name, numbers in values.items()}
            column = next(
                name
                for name, value in first.items()
                if math.isinf(value) or (math.isnan(value) and not missing)
            )
            raise self.refusal(column, bad, "a finite number")
        return pd.DataFrame(values, index=pd.RangeIndex(self.count), copy=False)

    def refusal(
        self, column: str, bad: Bools, wanted: str, mend: str = "Correct or remove such rows."
    ) -> InputError:
        """Word the refusal of the rows marked ``bad``, the first of which is so in ``column``."""
        row = self.start + int(bad.argmax())
        cell = self.table.cell(row, column).strip()
        found = f"holds {cell[:40]!r}" if cell else "is empty"
        if is_ambiguous(cell) and "," in cell:
            mend = "That comma could mark decimals or thousands: write a decimal point, or none."
        least = "at least " if self.is_chunk else ""
        return InputError(
            f"{self.table.name}, {self.table.place(row)}: column {column!r} {found}, where "
            f"{wanted} is needed ({least}{counted(bad.sum(), 'bad row')} in all). {mend}"
        )


class Table(ABC):
    """A user's table, in any format.

    Attributes
    ----------
    columns : tuple of str
        Tidy, distinct names. A column without one is ``column N`` and is in ``unnamed``.
    notes : list of str
        Each guess made so far.
    titles : sequence of rows
        What stood above the column names.
    nominal, label
        The columns that the file itself declares to be categories, and to be the label.
    """

    nominal: frozenset[str] = frozenset()
    auxiliary: frozenset[str] = frozenset()
    titles: Sequence[Sequence[str]] = ()
    label: str | None = None
    # Whether the format fixes the decimal mark as a point.
    is_typed = True

    def __init__(self, name: str, headings: Sequence[str], notes: Iterable[str] = ()) -> None:
        check_width(len(headings), name)
        self.name, self.headings, self.notes = name, tuple(map(encodable, headings)), list(notes)
        tidy = [class_name(heading) for heading in self.headings]
        self._doubled = {name for name, count in Counter(tidy).items() if name and count > 1}
        names: dict[str, None] = {}
        for number, name in enumerate(tidy, 1):
            distinct = name or f"column {number}"
            while distinct in names:
                distinct = f"{distinct} (column {number})"
            names[distinct] = None
        self.columns = tuple(names)
        self.unnamed = frozenset(c for c, name in zip(names, tidy, strict=True) if not name)
        self._positions = {column: at for at, column in enumerate(names)}

    @abstractmethod
    def _blocks(self, positions: Sequence[int], size: int) -> Iterator[list[Cells]]:
        """Yield these columns, at most ``size`` rows at a time."""

    @abstractmethod
    def expected_rows(self) -> int:
        """Tell roughly how many rows there are, without parsing them."""

    def place(self, row: int) -> str:
        """Say where the user finds a row, given its position from 0."""
        return f"data row {row + 1}"

    def note(self, message: str) -> None:
        """Record a guess, once."""
        if message not in self.notes:
            self.notes.append(message)

    @cached_property
    def sample(self) -> dict[str, list[str]]:
        """The first rows of each column, as text."""
        size = min(2000, max(20, _SAMPLE_CELLS // max(1, len(self.columns))))
        block = next(self._blocks(range(len(self.columns)), size), None) if self.columns else None
        if block is None:
            raise InputError(f"{self.name} has no data rows. Check how it was saved.")
        return {name: as_text(cells) for name, cells in zip(self.columns, block, strict=True)}

    @property
    def filled(self) -> list[str]:
        """The columns, but for those with neither a name nor values."""
        return [
            column
            for column, cells in self.sample.items()
            if column not in self.unnamed or any(map(str.strip, cells))
        ]

    @cached_property
    def numeric(self) -> frozenset[str]:
        """The columns whose sample is mostly numbers, missing values aside."""
        return frozenset(name for name, cells in self.sample.items() if _mostly_numbers(cells))

    @cached_property
    def marks(self) -> dict[str, Mark]:
        """The decimal mark of each column, settled once so that every chunk reads alike."""
        if self.is_typed:
            return dict.fromkeys(self.columns)
        marks = decimal_marks({c: cells for c, cells in self.sample.items() if c in self.numeric})
        commas = [c for c, mark in marks.items() if mark == "," and mark in "".join(self.sample[c])]
        if commas:
            self.note(f"A comma is read as the decimal mark in {listing(commas, 4)}.")
        return {column: marks.get(column) for column in self.columns}

    @cached_property
    def find(self) -> Callable[[str], str | None]:
        """The function that finds the column that a name spells, in any case and spacing."""
        return name_finder(self.columns)

    def column(self, name: str, option: str) -> str:
        """Find the column that an option names; where columns have no names, by its number."""
        found = self.find(name) or self.find(f"column {name}")
        if found is None:
            raise InputError(
                f"{self.name} has no column {name!r}, which {option} names. "
                f"Choose among {listing(self.columns, 20)}."
            )
        return found

    def check_distinct(self, columns: Iterable[str]) -> None:
        """Refuse to use a name that several columns share."""
        if doubled := [column for column in columns if column in self._doubled]:
            raise InputError(
                f"{self.name} has more than one column named {listing(doubled)}. "
                "Rename or remove the extra ones."
            )

    def read(self, numbers: Iterable[str], texts: Iterable[str] = ()) -> Rows:
        """Read whole columns. One that is asked for as text can still be had as numbers."""
        check_cells(self.expected_rows(), len(self.columns), self.name)
        as_texts = list(dict.fromkeys(texts))
        as_numbers = list(dict.fromkeys(filterfalse(set(as_texts).__contains__, numbers)))
        return self._read(as_numbers, as_texts)

    def _read(self, numbers: list[str], texts: list[str]) -> Rows:
        parsed: dict[str, list[Floats]] = {column: [] for column in numbers}
        coded: dict[str, list[pd.Categorical[str]]] = {column: [] for column in texts}
        count = 0
        for _, rows in self._chunks([*numbers, *texts] or self.columns[:1], numbers, texts):
            count += rows.count
            for column, values in rows.parsed.items():
                parsed[column].append(values)
            for column, text in rows.texts.items():
                coded[column].append(text)
        # Popping frees each column's pieces before the next is joined.
        whole = {column: np.concatenate(parsed.pop(column)) for column in numbers}
        joined = {column: pd.api.types.union_categoricals(coded.pop(column)) for column in texts}
        return Rows(self, 0, count, whole, joined)

    def stream(
        self, numbers: Sequence[str], texts: Sequence[str] = ()
    ) -> Iterator[tuple[list[list[str]], Rows]]:
        """Yield chunks of rows: every column as written, and those asked for as values."""
        for block, rows in self._chunks(self.columns, numbers, texts):
            yield [as_text(cells) for cells in block], rows

    @property
    def _chunk_rows(self) -> int:
        return max(200, _CHUNK_CELLS // len(self.columns))

    def _chunks(
        self, columns: Sequence[str], numbers: Sequence[str], texts: Sequence[str]
    ) -> Iterator[tuple[list[Cells], Rows]]:
        start, marks = 0, self.marks
        for block in self._blocks([self._positions[c] for c in columns], self._chunk_rows):
            cells = dict(zip(columns, block, strict=True))
            parsed = {column: _as_numbers(cells[column], marks[column]) for column in numbers}
            coded = {column: as_categories(cells[column]) for column in texts}
            count = len(block[0])
            yield block, Rows(self, start, count, parsed, coded, count == self._chunk_rows)
            start += count

    def cell(self, row: int, column: str) -> str:
        """Look one cell up again, for a message."""
        for (cells,) in self._blocks([self._positions[column]], self._chunk_rows):
            if row < len(cells):
                return as_text(cells[row : row + 1])[0]
            row -= len(cells)
        raise InputError(f"{self.name} changed while it was being read. Run the command again.")


class MemoryTable(Table):
    """Columns that are already in memory."""

    def __init__(
        self, name: str, headings: Sequence[str], arrays: Sequence[Any], notes: Iterable[str] = ()
    ) -> None:
        super().__init__(name, headings, notes)
        is_numeric = [isinstance(a, np.ndarray) and a.dtype.kind in "iuf" for a in arrays]
        self._arrays = [
            a if n else list(map(str, a)) for a, n in zip(arrays, is_numeric, strict=True)
        ]

    def expected_rows(self) -> int:
        return len(self._arrays[0])

    def _blocks(self, positions: Sequence[int], size: int) -> Iterator[list[Cells]]:
        for start in range(0, self.expected_rows(), size):
            yield [self._arrays[at][start : start + size] for at in positions]


def check_width(columns: int, name: str) -> None:
    """Refuse a table so wide that it is over the limits, whatever its columns are for."""
    if columns > 2 * MAX_FEATURES:
        raise InputError(
            f"{name} has {columns:,} columns, far over the limit of {MAX_FEATURES:,} features. "
            "Keep only those needed, or reduce them first, for example by PCA."
        )


def _mostly_numbers(cells: Sequence[str]) -> bool:
    counts = Counter(cells)
    numbers = sum(count for cell, count in counts.items() if is_number(cell))
    missing = sum(count for cell, count in counts.items() if is_missing(cell))
    return numbers > 0 and 2 * numbers >= len(cells) - missing


def _as_numbers(cells: Cells, mark: Mark) -> Floats:
    if isinstance(cells, list):
        return parse_numbers(cells, mark)
    with np.errstate(all="ignore"):
        return cells.astype(np.float64)


def as_categories(cells: Cells) -> "pd.Categorical[str]":
    """Code a column of text or of stored numbers by its distinct values, as text."""
    values = np.array(cells, dtype=object) if isinstance(cells, list) else cells
    codes, distinct = pd.factorize(values)
    names = as_text(distinct)
    if (codes < 0).any():
        codes, names = np.where(codes < 0, len(names), codes), [*names, ""]
    return pd.Categorical.from_codes(codes, pd.Index(names, dtype=object))
