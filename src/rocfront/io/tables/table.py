"""What every format offers: names, a sample to guess from, and its columns whole or streamed."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse, islice
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from rocfront.io.tables.cells import Cells, as_categories, as_cells, as_numbers, as_text, unguarded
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

# The number of a line, from 1, and the cells of the row that starts there.
Record: TypeAlias = tuple[int, list[str]]

MAX_COLUMNS = 2 * MAX_FEATURES
_SAMPLE_CELLS = 100_000
_PART_CELLS = 200_000


class Part(NamedTuple):
    """Some rows: plain columns, each row's line, and the file's own Arrow table or JSON objects."""

    columns: Sequence[Cells]
    lines: Any = None
    stored: Any = None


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

    def frame(
        self, columns: Mapping[str, str], *, missing: bool = False, masked: bool = False
    ) -> pd.DataFrame:
        """Gather finite numbers by the keys of ``columns``; also NaN or -inf, where allowed."""
        values = {name: self.numbers(column) for name, column in columns.items()}
        faults = {
            columns[name]: ~(np.isfinite(v) | (missing and np.isnan(v)) | (masked and v < 0))
            for name, v in values.items()
            if not np.isfinite(v).all()
        }
        if (bad := np.logical_or.reduce([*faults.values(), np.zeros(self.count, bool)])).any():
            raise self.refusal(
                next(c for c in faults if faults[c][bad.argmax()]), bad, "a finite number"
            )
        return pd.DataFrame(values, index=pd.RangeIndex(self.count), copy=False)

    def refusal(
        self, column: str, bad: Bools, wanted: str, advice: str = "Correct or remove such rows."
    ) -> InputError:
        """Word the refusal of the rows marked ``bad``, the first of which is so in ``column``."""
        row = self.start + int(bad.argmax())
        cell = self.table.cell(row, column).strip()
        found = f"holds {cell[:40]!r}" if cell else "is empty"
        if is_ambiguous(cell) and "," in cell:
            advice = "That comma could mark decimals or thousands: write a decimal point, or none."
        least = "at least " if self.is_chunk else ""
        return InputError(
            f"{self.table.name}, {self.table.place(row)}: column {column!r} {found}, where "
            f"{wanted} is needed ({least}{counted(bad.sum(), 'bad row')} in all). {advice}"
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
    nominal, auxiliary, label
        The columns that the file itself declares to be categories, no features, and the label.
    """

    nominal: frozenset[str] = frozenset()
    auxiliary: frozenset[str] = frozenset()
    titles: Sequence[Sequence[str]] = ()
    # The file's own names for its lists and objects, which spread over several columns.
    fields: Sequence[str] = ()
    label: str | None = None
    # Whether the format fixes the decimal mark as a point.
    is_typed = True
    line_word = "line"

    def __init__(self, name: str, headings: Sequence[str], notes: Iterable[str] = ()) -> None:
        check_width(len(headings), name)
        self.name, self.notes = name, list(notes)
        self.headings = tuple(unguarded(as_cells(headings)))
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
    def parts(self, positions: Sequence[int]) -> Iterator[Part]:
        """Yield the columns at these positions, some rows at a time."""

    def _parts_to_convert(self, positions: Sequence[int], numbers: Sequence[int]) -> Iterator[Part]:
        """Yield parts in which the columns at ``numbers`` need not be as they were written."""
        return self.parts(positions)

    def _first_parts(self, rows: int) -> Iterator[Part]:
        """Yield parts of all columns, to a caller who will stop after so many rows."""
        return self.parts(range(len(self.columns)))

    @abstractmethod
    def expected_rows(self) -> int:
        """Tell roughly how many rows there are, without parsing them."""

    def place(self, row: int) -> str:
        """Say where the user finds a row, given its position from 0."""
        part, at = self._locate(row, 0)
        line = "" if part.lines is None else f" ({self.line_word} {part.lines[at]})"
        return f"data row {row + 1}{line}"

    def cell(self, row: int, column: str) -> str:
        """Look one cell up again, for a message."""
        part, at = self._locate(row, self._positions[column])
        return str(as_text(part.columns[0][at : at + 1])[0])

    def _locate(self, row: int, position: int) -> tuple[Part, int]:
        for part in self.parts([position]):
            if row < len(part.columns[0]):
                return part, row
            row -= len(part.columns[0])
        raise InputError(f"{self.name} changed while it was being read. Run the command again.")

    def note(self, message: str) -> None:
        """Record a guess, once."""
        if message not in self.notes:
            self.notes.append(message)

    @cached_property
    def sample(self) -> dict[str, list[str]]:
        """The first rows of each column, as text."""
        sample: dict[str, list[str]] = {column: [] for column in self.columns}
        lacking = size = min(2000, max(20, _SAMPLE_CELLS // max(1, len(self.columns))))
        for part in self._first_parts(size) if self.columns else ():
            for texts, cells in zip(sample.values(), part.columns, strict=True):
                texts += unguarded(as_text(cells[:lacking]))
            if (lacking := lacking - len(part.columns[0])) <= 0:
                break
        if lacking == size:
            raise InputError(f"{self.name} has no data rows. Check how it was saved.")
        return sample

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
        texts = list(dict.fromkeys(texts))
        numbers = list(dict.fromkeys(filterfalse(set(texts).__contains__, numbers)))
        wanted = [*numbers, *texts] or self.columns[:1]
        positions = [self._positions[column] for column in wanted]
        parts = self._parts_to_convert(positions, positions[: len(numbers)])
        chunks = [rows for _, rows in self._converted(parts, wanted, numbers, texts)]
        # Popping frees each column's pieces before the next is joined.
        parsed = {c: np.concatenate([rows.parsed.pop(c) for rows in chunks]) for c in numbers}
        join = pd.api.types.union_categoricals
        coded = {c: join([rows.texts.pop(c) for rows in chunks]) for c in texts}
        return Rows(self, 0, sum(rows.count for rows in chunks), parsed, coded)

    def stream(
        self, numbers: Sequence[str], texts: Sequence[str] = ()
    ) -> Iterator[tuple[Part, Rows]]:
        """Yield the rows a part at a time: every column as stored, and some as values."""
        return self._converted(self.parts(range(len(self.columns))), self.columns, numbers, texts)

    def _converted(
        self,
        parts: Iterator[Part],
        columns: Sequence[str],
        numbers: Sequence[str],
        texts: Sequence[str],
    ) -> Iterator[tuple[Part, Rows]]:
        start, marks = 0, self.marks
        for part in parts:
            cells, count = dict(zip(columns, part.columns, strict=True)), len(part.columns[0])
            parsed = {column: as_numbers(cells[column], marks[column]) for column in numbers}
            coded = {column: as_categories(cells[column]) for column in texts}
            is_chunk = count > len(self.sample[columns[0]])
            yield part, Rows(self, start, count, parsed, coded, is_chunk)
            start += count

    @property
    def _part_rows(self) -> int:
        return max(1000, _PART_CELLS // len(self.columns))

    def _in_parts(self, records: Iterator[Record], positions: Sequence[int]) -> Iterator[Part]:
        """Turn rows of text into columns."""
        while batch := list(islice(records, self._part_rows)):
            lines, rows = zip(*batch, strict=True)
            yield Part([as_cells([row[at] for row in rows]) for at in positions], lines)


class MemoryTable(Table):
    """Columns that are already in memory."""

    def __init__(
        self, name: str, headings: Sequence[str], arrays: Sequence[Any], notes: Iterable[str] = ()
    ) -> None:
        super().__init__(name, headings, notes)
        self._arrays = arrays

    def expected_rows(self) -> int:
        return max(map(len, self._arrays), default=0)

    def parts(self, positions: Sequence[int]) -> Iterator[Part]:
        for start in range(0, self.expected_rows(), self._part_rows):
            rows = slice(start, start + self._part_rows)
            yield Part([as_cells(self._arrays[at][rows]) for at in positions])


def check_width(columns: int, name: str) -> None:
    """Refuse a table so wide that it is over the limits, whatever its columns are for."""
    if columns > MAX_COLUMNS:
        raise InputError(
            f"{name} has {columns:,} columns, over the limit of {MAX_COLUMNS:,} columns. "
            "Keep only those needed."
        )


def joined_name(path: Iterable[object]) -> str:
    """Name a value within lists and objects, as ``output_0_score``."""
    return "_".join(str(step) for step in path if step is not None)


def _mostly_numbers(cells: Sequence[str]) -> bool:
    counts = Counter(cells)
    numbers = sum(count for cell, count in counts.items() if is_number(cell))
    missing = sum(count for cell, count in counts.items() if is_missing(cell))
    return numbers > 0 and 2 * numbers >= len(cells) - missing
