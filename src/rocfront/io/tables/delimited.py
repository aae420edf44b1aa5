"""CSV, TSV and their kin, parsed by Arrow.

The ``csv`` module only looks: at the first rows, for the layout, and at rows that Arrow refuses.
"""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from rocfront.io.tables.cells import Cells, stores_numbers
from rocfront.io.tables.grid import GridTable, is_fence
from rocfront.io.tables.header import Hints
from rocfront.io.tables.quotes import requoted
from rocfront.io.tables.separators import DECLARED, NONE, SPACES, find_separator, space_splitter
from rocfront.io.tables.table import Part, Record
from rocfront.io.tables.text import Text
from rocfront.problem.errors import InputError

_FEWEST_SNIFFED_LINES, _MOST_SNIFFED_LINES = 10, 200
_SNIFFED_CHARACTERS = 1_000_000
# Arrow parses a piece's blocks on its threads, at a fixed cost for each column of each block.
_PIECE, _LARGEST_PIECE, _BLOCK, _BLOCK_PER_COLUMN = 1 << 22, 1 << 26, 1 << 20, 1 << 14
_USUAL_CELL = 24


class DelimitedTable(GridTable):
    """Text with one row to a line."""

    is_typed = False

    def __init__(self, text: Text, hints: Hints) -> None:
        self._text, lines = text, list(islice(text.lines(), _MOST_SNIFFED_LINES))
        within = sum(size < _SNIFFED_CHARACTERS for size in accumulate(map(len, lines)))
        lines = lines[: max(within, _FEWEST_SNIFFED_LINES)]
        separator = find_separator(lines)
        self._split = space_splitter(lines) if separator == SPACES else None
        self._separator = "\t" if separator == SPACES else separator
        pieces = self._pieces(_PIECE >> 6, 2 if lines and DECLARED.fullmatch(lines[0]) else 1)
        top = (row for numbers, piece in pieces for row in self._rows(numbers, _lines(piece)))
        super().__init__(text.name, text.notes, hints, (r for r in top if not is_fence(r[1])))

    def expected_rows(self) -> int:
        return self._text.line_count - self.first_line + 1

    def _pieces(self, size: int, first_line: int, width: int = 2) -> Iterator[tuple[range, str]]:
        pieces = self._text.pieces(size, first_line)
        if split := self._split:
            pieces = ("".join("\t".join(split(s)) + "\n" for s in _lines(p)) for p in pieces)
        elif self._separator == NONE:  # So pandas writes a lone column's gap.
            pieces = (re.sub(r'(?m)^""(?=\r?$)', "NaN", piece) for piece in pieces)
        return requoted(pieces, self._separator, self._text.name, first_line, width)

    def _rows(self, numbers: range, lines: list[str]) -> Iterator[Record]:
        reader, at = csv.reader(lines, delimiter=self._separator), 0
        for cells in reader:
            yield numbers.start + at, cells or [""]
            at = reader.line_num

    def parts(self, positions: Sequence[int]) -> Iterator[Part]:
        return self._parts_to_convert(positions, ())

    def _parts_to_convert(self, positions: Sequence[int], numbers: Sequence[int]) -> Iterator[Part]:
        plain = [at for at in numbers if self.marks[self.columns[at]] != ","]
        size = min(max(_PIECE, 2 * _BLOCK_PER_COLUMN * len(self.columns)), _LARGEST_PIECE)
        return self._data_rows(self._body(plain, size), positions)

    def _first_parts(self, rows: int) -> Iterator[Part]:
        width = len(self.columns)
        return self._data_rows(self._body((), _USUAL_CELL * rows * width), range(width))

    def _body(self, floats: Sequence[int], size: int) -> Iterator[Part]:
        block = max(_BLOCK, _BLOCK_PER_COLUMN * len(self.columns))
        for numbers, piece in self._pieces(size, self.first_line, len(self.columns)):
            columns = self._parse(piece, floats, block) if floats else []
            if not columns:  # From the first cell that is no plain number on, all is text.
                floats, columns = (), self._parse(piece, (), block)
            columns = columns or self._parse(self._evened(numbers, piece))
            lines = np.arange(len(columns[0])) + numbers.start
            if len(lines) < len(numbers):  # Some cells hold line ends.
                held = sum(
                    np.asarray(pc.count_substring_regex(c, "\r\n?|\n"))
                    for c in columns
                    if not stores_numbers(c)
                )
                lines += np.cumsum(held) - held
            yield Part(columns, lines)

    def _parse(self, piece: str, floats: Sequence[int] = (), block_size: int = 0) -> list[Cells]:
        """Split rows into columns. Given a block size, use threads, and give nothing on failure."""
        names = list(map(str, range(len(self.columns))))
        # A buffer of Arrow's own, which its threads can free without Python.
        content = pa.scalar(piece, pa.large_string()).as_buffer()
        types = dict.fromkeys(names, pa.string()) | {names[at]: pa.float64() for at in floats}
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(content),
                pyarrow.csv.ReadOptions(column_names=names, block_size=block_size or content.size),
                pyarrow.csv.ParseOptions(
                    delimiter=self._separator,
                    newlines_in_values='"' in piece,
                    ignore_empty_lines=False,
                ),
                pyarrow.csv.ConvertOptions(check_utf8=False, column_types=types, null_values=[]),
            )
        except pa.ArrowInvalid as error:
            if block_size:
                return []
            raise InputError(f"{self.name} cannot be read as a table ({error}).") from error
        return [column.combine_chunks() for column in table.columns]

    def _evened(self, numbers: range, piece: str) -> str:
        """Empty the lines that hold no data, drop separators at the end, and refuse the rest."""
        lines = _lines(piece)
        rows = [(n, self._fitted(n, cells)) for n, cells in self._rows(numbers, lines)]
        for (number, excess), (following, _) in pairwise([*rows, (numbers.stop, 0)]):
            first, last = number - numbers.start, following - numbers.start - 1
            if excess < 0:
                lines[first : last + 1] = ["\r\n"] * (following - number)
            elif excess:
                lines[last] = lines[last].rsplit(self._separator, excess)[0] + "\r\n"
        return "".join(lines)


def _lines(piece: str) -> list[str]:
    return io.StringIO(piece, newline="").readlines()
