"""Tables that are stored row by row as cells of text."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TypeAlias

from rocfront.io.columns.column_roles import says_identifier
from rocfront.io.tables.header import Hints, find_header
from rocfront.io.tables.table import Cells, Table, check_width
from rocfront.problem.errors import InputError, counted

# The number of a line, from 1, and the cells of the row that starts there.
Record: TypeAlias = tuple[int, list[str]]

_HEAD_ROWS = 100


class RecordTable(Table):
    """A table whose rows can each be traced to a line of the file."""

    line_word = "line"

    @abstractmethod
    def records(self) -> Iterator[Record]:
        """Yield the data rows, each with one cell for every column."""

    def _blocks(self, positions: Sequence[int], size: int) -> Iterator[list[Cells]]:
        records, width = self.records(), len(self.columns)
        while True:
            # One flat list, since a list for each row would keep the garbage collector busy.
            flat: list[str] = []
            for _, cells in islice(records, size):
                flat += cells
            if not flat:
                return
            yield [flat[at::width] for at in positions]

    def place(self, row: int) -> str:
        line, _ = next(islice(self.records(), row, None))
        return f"data row {row + 1} ({self.line_word} {line})"


class GridTable(RecordTable):
    """A grid in which titles, names and empty rows must be told from the data."""

    def __init__(self, name: str, notes: Sequence[str], hints: Hints) -> None:
        head = []
        for record in islice((r for r in self._grid() if "".join(r[1]).strip()), _HEAD_ROWS):
            check_width(len(record[1]), name)
            head.append(record)
        if not head:
            raise InputError(f"{name} is empty. Check how it was saved.")
        header = find_header([cells for _, cells in head], hints)
        body = [cells for _, cells in head[header.data_at :]]
        self.first_line = head[header.data_at][0] if body else head[-1][0] + 1
        self._names_row = None if header.names_at is None else head[header.names_at][1]
        super().__init__(name, self._headings(body, header.width), notes)
        top = header.data_at if header.names_at is None else header.names_at
        self.titles = [cells for _, cells in head[:top]]
        if self.titles:
            self.note(f"Skipped {counted(top, self.line_word)} of titles above the table.")
        if self._names_row is None:
            self.note("No column names were found, so the columns are numbered from 1.")
        elif header.data_at > (header.names_at or 0) + 1:
            self.note(f"Skipped the {self.line_word} of units under the column names.")

    @abstractmethod
    def _grid(self) -> Iterator[Record]:
        """Yield every row of the grid, however wide."""

    def _headings(self, body: list[list[str]], width: int) -> list[str]:
        if self._names_row is None:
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

    def records(self) -> Iterator[Record]:
        width, names_row, first_line = len(self.columns), self._names_row, self.first_line
        # Names that are numbers could equal a row of data.
        if names_row and not any(cell.strip()[:1].isalpha() for cell in names_row):
            names_row = None
        gaps: list[int] = []
        for record in self._grid():
            line, cells = record
            if line < first_line:
                continue
            if not (cells and cells[0].strip()) and not "".join(cells).strip():
                if len(cells) >= width:
                    gaps.append(line)
                continue
            if gaps:
                yield from self._gaps(gaps)
                gaps.clear()
            if cells == names_row:
                self.note("Skipped the column names where they are repeated among the rows.")
            elif len(cells) == width:
                yield record
            elif len(cells) > width and not "".join(cells[width:]).strip():
                yield line, cells[:width]
            elif cells[0].startswith("#") and len(cells) < width:
                self.note("Skipped the comments, which start with #.")
            else:
                raise self._ragged(line, cells)

    def _gaps(self, lines: list[int]) -> Iterator[Record]:
        """Pass over empty rows amid the data, unless they are the empty cells of a lone column."""
        if len(self.columns) == 1:
            yield from ((line, [""]) for line in lines)
        else:
            self.note("Skipped the rows whose cells are all empty.")

    def _ragged(self, line: int, cells: list[str]) -> InputError:
        return InputError(
            f"{self.name}, {self.line_word} {line}: the row that starts {cells[0][:30]!r} has "
            f"{counted(len(cells), 'cell')}, but the table has "
            f"{counted(len(self.columns), 'column')}. Give each row one cell for every column, "
            "quote any cell that holds the separator, and remove rows that are not data."
        )


def _cell(row: list[str], at: int) -> str:
    return row[at].strip() if at < len(row) else ""
