"""Tables of text cells, in which titles, names and empty rows must be told from the data."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np
import pyarrow.compute as pc

from rocfront.io.columns.column_roles import says_identifier
from rocfront.io.tables.cells import Cells, stores_numbers
from rocfront.io.tables.header import Hints, find_header
from rocfront.io.tables.numbers import parse_number
from rocfront.io.tables.table import Part, Record, Table, check_width
from rocfront.problem.errors import InputError, counted
from rocfront.problem.types import Bools

_HEAD_ROWS = 100


class GridTable(Table):
    """Delimited text, or a sheet."""

    def __init__(
        self, name: str, notes: Sequence[str], hints: Hints, top: Iterable[Record]
    ) -> None:
        head = []
        for record in islice((row for row in top if "".join(row[1]).strip()), _HEAD_ROWS):
            check_width(len(record[1]), name)
            head.append(record)
        if not head:
            raise InputError(f"{name} is empty. Check how it was saved.")
        header = find_header([cells for _, cells in head], hints)
        body = [cells for _, cells in head[header.data_at :]]
        if not body:
            raise InputError(f"{name} has no data rows. Check how it was saved.")
        self.first_line = head[header.data_at][0]
        self._names_row = [] if header.names_at is None else head[header.names_at][1]
        super().__init__(name, self._headings(body, header.width), notes)
        self.titles = [
            cells
            for _, cells in head[: header.data_at if header.names_at is None else header.names_at]
        ]
        if self.titles:
            self.note(
                f"Skipped {counted(len(self.titles), self.line_word)} of titles above the table."
            )
        if header.names_at is None:
            self.note("No column names were found, so the columns are numbered from 1.")
        elif header.data_at > header.names_at + 1:
            self.note("Skipped the units or types under the column names.")
        types, roles = (
            dict(zip(self.columns, row, strict=False)) for row in (header.types, header.roles)
        )
        self.nominal = frozenset(c for c, kind in types.items() if kind[0] == "d" or " " in kind)
        self.auxiliary = frozenset(c for c, role in roles.items() if role[:1] in ("m", "i", "w"))
        labels = [column for column, role in roles.items() if role in ("c", "class")]
        self.label = labels[0] if len(labels) == 1 else None

    def _headings(self, body: list[list[str]], width: int) -> list[str]:
        if not self._names_row:
            return [""] * width
        names = list(self._names_row)
        if names[0].startswith("# "):  # As numpy.savetxt writes a header.
            names[0] = names[0][2:]
        elif names[0] == "#" and len(names) == width + 1:
            del names[0]
        if len(names) == width - 1 and any(row[-1].strip() for row in body):
            # R gives its row names no heading.
            distinct = len({row[0] for row in body}) == len(body)
            return ["", *names] if distinct and not says_identifier(names[0]) else names
        while names and not names[-1].strip() and not any(_cell(r, len(names) - 1) for r in body):
            names.pop()
        return names

    def _data_rows(self, body: Iterator[Part], positions: Sequence[int]) -> Iterator[Part]:
        """Take some columns of the rows from ``first_line`` on, but for empty rows and names."""
        # Names that are numbers could equal a row of data.
        may_recur = any(cell.strip()[:1].isalpha() for cell in self._names_row)
        for columns, lines, _ in body:
            # Numbers, where the parser made any, are the quickest way to rule rows out.
            order = sorted(range(len(columns)), key=lambda at: not stores_numbers(columns[at]))
            skipped = _rows_of((columns[at], "") for at in order)
            trailing = np.logical_and.accumulate(skipped[::-1])[::-1]
            if len(columns) == 1:  # Amid the data of a lone column, an empty row is a gap.
                skipped = trailing
            elif (skipped != trailing).any():
                self.note("Skipped the rows whose cells are all empty.")
            names = ((columns[at], _cell(self._names_row, at)) for at in order)
            if may_recur and (repeats := _rows_of(names)).any():
                self.note("Skipped the column names where they are repeated among the rows.")
                skipped = skipped | repeats
            wanted = [columns[at] for at in positions]
            if not skipped.any():
                yield Part(wanted, lines)
            elif not skipped.all():
                yield Part([cells.filter(~skipped) for cells in wanted], np.array(lines)[~skipped])

    def _fitted(self, line: int, cells: list[str]) -> int:
        """Count the empty cells by which a row is too wide; or give -1, if it holds no data."""
        width = len(self.columns)
        if len(cells) >= width and not "".join(cells[width:]).strip():
            return len(cells) - width
        if cells == self._names_row or not "".join(cells).strip() or is_fence(cells):
            return -1
        if cells[0].startswith("#") and len(cells) < width:
            self.note("Skipped the comments, which start with #.")
            return -1
        raise InputError(
            f"{self.name}, {self.line_word} {line}: the row that starts {cells[0][:30]!r} has "
            f"{counted(len(cells), 'cell')}, but the table has {counted(width, 'column')}. Give "
            "each row one cell for every column, quote any cell that holds the separator, and "
            "remove rows that are not data."
        )


def is_fence(cells: Sequence[str]) -> bool:
    """Tell whether a row is Markdown's mark for the start or end of code."""
    return len(cells) == 1 and re.fullmatch(r"```\w*\s*", cells[0]) is not None


def _rows_of(pairs: Iterable[tuple[Cells, str]]) -> Bools:
    """Mark the rows in which each column holds just its text."""
    same = np.array(True)
    for cells, text in pairs:
        if stores_numbers(cells):
            same = same & (np.asarray(cells) == parse_number(text))
        else:
            same = same & np.asarray(pc.equal(pc.utf8_trim_whitespace(cells), text.strip()))
        if not same.any():
            break
    return same


def _cell(row: list[str], at: int) -> str:
    return row[at].strip() if at < len(row) else ""
