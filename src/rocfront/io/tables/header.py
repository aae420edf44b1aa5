"""Finding the column names among the first rows of a grid of cells."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from rocfront.io.columns.column_roles import label_rank
from rocfront.io.tables.numbers import is_fraction, is_missing, is_number
from rocfront.problem.matching import SCORE_WORDS, words

_UNITS_OR_RULE = re.compile(r"\(.*\)|\[.*\]|:?[-=+]{2,}:?|")
_ORANGE_TYPE = re.compile(r"continuous|discrete|string|time|[cdst]|.+ .+")
_ORANGE_ROLE = re.compile(r"(class|meta|ignore|weight|[cmiw]|) ?(\S+=.*)?")


@dataclass(frozen=True)
class Header:
    """Where the names and the data are among the rows that are not empty."""

    names_at: int | None
    data_at: int
    width: int
    # What Orange writes under the names: each column's type, and perhaps its role.
    types: Sequence[str] = ()
    roles: Sequence[str] = ()


@dataclass(frozen=True)
class Hints:
    """What the caller knows: that the columns have names, or which names to expect."""

    named: bool = False
    expected: Collection[str] = ()


def find_header(rows: Sequence[Sequence[str]], hints: Hints) -> Header:
    """Tell titles, names and units from data."""
    grid = _Grid([[cell.strip() for cell in row] for row in rows])
    types, roles = [*grid.rows, [], []][1:3]
    if all(map(_ORANGE_TYPE.fullmatch, types)) and any(
        cell == "continuous" or (cell == "c" and "d" in types and at in grid.numeric)
        for at, cell in enumerate(types)
    ):
        roles = roles if all(map(_ORANGE_ROLE.fullmatch, roles)) else []
        return Header(0, 2 + bool(roles), grid.width, types, roles)
    start = grid.data_start()
    # Names that are numbers look like data, so the first such row may still be the header.
    full = [at for at in range(start + 1) if not grid.is_title(at)]
    names_at = max(filter(grid.may_be_names, full), key=grid.merit, default=None)
    if names_at is None:
        names_at = min(full, default=start)
        if not hints.named and not grid.names_scores(names_at, hints.expected):
            return Header(None, names_at, grid.width)
    has_units = any(map(_is_units, grid.rows[names_at + 1 : names_at + 2]))
    return Header(names_at, names_at + 1 + has_units, grid.width)


class _Grid:
    """The first rows of a table. Titles come first, so the later ones show what data is like."""

    def __init__(self, rows: list[list[str]]) -> None:
        self.rows = rows
        later = rows[len(rows) // 2 :]
        self.width = Counter(map(len, reversed(later))).most_common(1)[0][0]
        columns = list(zip(*(row for row in later if len(row) == self.width), strict=True))
        self.numeric = {at for at, cells in enumerate(columns) if _holds_numbers(cells)}
        self.used = [at for at, cells in enumerate(columns) if any(cells)]

    def data_start(self) -> int:
        """Find the first of two rows of data in a row."""
        last = len(self.rows) - 1
        pairs = (at for at in range(last) if self._is_data(at) and self._is_data(at + 1))
        return next(pairs, last)

    def _is_data(self, at: int) -> bool:
        row = self.rows[at]
        if len(row) != self.width or _is_remark(row) or self.is_title(at):
            return False
        cells = [row[column] for column in self.numeric]
        return _holds_numbers(cells) or all(map(is_missing, cells))

    def is_title(self, at: int) -> bool:
        """Tell whether a row is too short for names, a banner, or one padded cell of text."""
        row = self.rows[at]
        filled = [cell for cell in row if cell]
        if len(row) < max(len(self.used) - 1, min(2, len(self.used))) or row[0][:3] == "===":
            return True
        return len(filled) == 1 < len(self.used) and bool(row[0]) and not is_number(row[0])

    def _aligned(self, at: int) -> dict[int, str]:
        """Give a row's filled cells by column. R's header leaves out that of the row names."""
        row = self.rows[at]
        shift = int(len(row) == self.width - 1 and self.width - 1 in self.used)
        return {n: cell for n, cell in enumerate(row, shift) if cell and n < self.width}

    def _is_worded(self, at: int) -> bool:
        """Tell whether a row has mostly words where the data has numbers."""
        cells = [cell for column, cell in self._aligned(at).items() if column in self.numeric]
        return 2 * sum(map(_is_word, cells)) > len(cells)

    def may_be_names(self, at: int) -> bool:
        """Tell whether a row differs from the data as a header would."""
        if _is_units(self.rows[at]):
            return False
        if self._is_worded(at):
            return True
        cells = self._aligned(at)
        below = [row for row in self.rows[at + 1 :] if len(row) == self.width]
        texts = {column: cell for column, cell in cells.items() if column not in self.numeric}
        if any(row[column] == cell for column, cell in texts.items() for row in below):
            return False
        numbers = {column: cell for column, cell in cells.items() if column in self.numeric}
        return (
            not self.numeric
            or any(map(_is_word, numbers.values()))
            or any(label_rank(cell) > 1 and cell.lower() != "true" for cell in texts.values())
            or _numbers_are_names(numbers, below)
        )

    def names_scores(self, at: int, names: Collection[str]) -> bool:
        """Tell whether a row holds all of these names, each above a column of fractions."""
        below = [row for row in self.rows[at + 1 :] if len(row) == self.width]
        return bool(names) and set(names) <= {
            cell
            for column, cell in self._aligned(at).items()
            if any(is_fraction(row[column]) for row in below)
        }

    def merit(self, at: int) -> tuple[int, bool, int, bool]:
        """Rate a row of names: group names above a header repeat, and leave gaps."""
        cells = self._aligned(at)
        # The first column may hold row names, which need no heading.
        needed = self.numeric.difference(self.used[:1]) or self.used[1:]
        is_known = any(label_rank(c) or SCORE_WORDS.intersection(words(c)) for c in cells.values())
        return (
            len({cells[column] for column in needed if column in cells}),
            self._is_worded(at),
            len(set(cells.values())) - _is_remark(self.rows[at]),
            is_known,
        )


def _is_word(cell: str) -> bool:
    return not is_number(cell) and not is_missing(cell)


def _is_remark(row: Sequence[str]) -> bool:
    return row[0].startswith("# ") or row[0].endswith(":")


def _is_units(row: Sequence[str]) -> bool:
    if len(row) > 1 and set(row) <= {"", "-"}:
        return True
    return all(map(_UNITS_OR_RULE.fullmatch, row)) and not any(map(_is_bracketed_data, row))


def _is_bracketed_data(cell: str) -> bool:
    return any(map(str.isdecimal, cell)) and not any(map(str.isalpha, cell))


def _holds_numbers(cells: Sequence[str]) -> bool:
    present = [cell for cell in cells if not is_missing(cell)]
    return 2 * sum(map(is_number, present)) > len(present)


def _numbers_are_names(cells: dict[int, str], below: list[list[str]]) -> bool:
    """Tell whether numbers name their columns: as positions, or as classes above scores."""
    names = list(cells.values())
    if not below or not 1 < len(names) == len(set(names)):
        return False
    if not all(name.lstrip("-").isdecimal() for name in names):
        return False
    over_fractions = sum(any(is_fraction(row[at]) for row in below) for at in cells)
    if names == [str(position) for position in range(len(names))]:
        return len(names) > 3 or over_fractions > 1
    columns = ({row[at] for row in below} for at in range(len(below[0])) if at not in cells)
    return over_fractions == len(names) and any(set(names) <= column for column in columns)
