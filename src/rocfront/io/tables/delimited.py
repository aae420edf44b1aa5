"""CSV, TSV and their kin.

The rows are split and converted in Python, which defines the result. pandas does the same work
many times faster, and its result is taken wherever the checks here find no way for it to differ.
One way goes unchecked: pandas reads in parts, and where a column of numbers holds nothing but
true and false for a whole part, it gives 1 and 0.
"""

from collections.abc import Iterator
from contextlib import nullcontext
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from rocfront.io.tables.grid import GridTable, Record
from rocfront.io.tables.header import Hints
from rocfront.io.tables.numbers import MISSING
from rocfront.io.tables.separators import NONE, SPACES, find_separator, split_lines
from rocfront.io.tables.table import Rows, as_categories
from rocfront.io.tables.text import Text, count_byte

_FEWEST_SNIFFED_LINES, _MOST_SNIFFED_LINES = 10, 200
_SNIFFED_CHARACTERS = 1_000_000
_FEWEST_BULK_LINES = 2000
# Before 3.1, pandas rounds correctly only on request; from then on, the request is deprecated.
_EXACT: dict[str, Any] = (
    {"float_precision": "round_trip"}
    if tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
    else {}
)


class DelimitedTable(GridTable):
    """Text with one row to a line."""

    is_typed = False

    def __init__(self, text: Text, hints: Hints) -> None:
        self._text = text
        self.separator = find_separator(_first_lines(text))
        super().__init__(text.source.name, text.notes, hints)

    def expected_rows(self) -> int:
        return self._text.line_count - self.first_line + 1

    def _grid(self) -> Iterator[Record]:
        return split_lines(self._text.lines(), self.separator, self._text.source.name)

    def _read(self, numbers: list[str], texts: list[str]) -> Rows:
        worthwhile = self._text.line_count >= _FEWEST_BULK_LINES
        rows = self.read_in_bulk(numbers, texts) if worthwhile else None
        return rows or super()._read(numbers, texts)

    def read_in_bulk(self, numbers: list[str], texts: list[str]) -> Rows | None:
        """Read with pandas, or give None if the file has anything that pandas may misread."""
        marks = {self.marks[column] or "." for column in numbers}
        above = list(islice(self._text.lines(), self.first_line - 1))
        if (
            not self._text.is_utf8
            or self._text.has_nul
            # After a line that ends in CR alone, pandas can drop a leading separator.
            or self._text.has_lone_return
            or self.separator == NONE
            or (self.separator == SPACES and not self._text.is_simple)
            or len(marks) > 1
            or not self.numeric.issuperset(numbers)
            or any(line.count('"') % 2 for line in above)
        ):
            return None
        frame = self._parse(numbers, texts, decimal=marks.pop() if marks else ".")
        if frame is None or not self._is_faithful(frame, above):
            return None
        parsed = {column: frame[column].to_numpy() for column in numbers}
        coded = {column: as_categories(frame[column].to_numpy()) for column in texts}
        return Rows(self, 0, len(frame), parsed, coded)

    def _parse(self, numbers: list[str], texts: list[str], decimal: str) -> pd.DataFrame | None:
        # One byte a cell is the cheapest way to pass over a column: with `usecols`, pandas
        # neither notices rows that are too wide nor reads on several threads.
        types: dict[Any, Any] = dict.fromkeys(self.columns, "S1")
        # Not "category", under which pandas 3.1 turns the label 001 into 1.
        types |= dict.fromkeys(numbers, np.float64) | dict.fromkeys(texts, object)
        source = self._text.source
        with nullcontext(source.path.resolve()) if source.is_plain else source.open() as file:
            try:
                frame: pd.DataFrame = pd.read_csv(
                    file,
                    sep=r"\s+" if self.separator == SPACES else self.separator,
                    header=None,
                    names=self.columns,
                    skiprows=self.first_line - 1,
                    dtype=types,
                    decimal=decimal,
                    na_values=dict.fromkeys(numbers, MISSING),
                    keep_default_na=False,
                    skipinitialspace=True,
                    compression=None,
                    **_EXACT,
                )
            except (ValueError, TypeError, IndexError):
                return None
        return frame

    def _is_faithful(self, frame: pd.DataFrame, above: list[str]) -> bool:
        """Check that pandas saw the true rows: it pads short ones, and can trim long ones."""
        if not isinstance(frame.index, pd.RangeIndex):
            return False
        if self.separator != SPACES and _is_filled(frame.iloc[:, -1]):
            # No row is short, so if the separators add up, no row is long either.
            blocks = self._text.source.blocks()
            found = sum(count_byte(block, self.separator) for block in blocks)
            found -= sum(line.count(self.separator) for line in above)
            if found == len(frame) * (len(self.columns) - 1):
                return True
        return sum(1 for _ in self.records()) == len(frame)


def _first_lines(text: Text) -> list[str]:
    """Take enough lines to tell the separator: fewer, if they are very long."""
    lines, size = [], 0
    for line in islice(text.lines(), _MOST_SNIFFED_LINES):
        lines.append(line)
        size += len(line)
        if size > _SNIFFED_CHARACTERS and len(lines) >= _FEWEST_SNIFFED_LINES:
            break
    return lines


def _is_filled(column: "pd.Series[Any]") -> bool:
    values = column.to_numpy()
    if values.dtype == object:
        return all(cell.strip() for cell in pd.unique(values))
    return not (np.isnan(values) if values.dtype.kind == "f" else values == b"").any()
