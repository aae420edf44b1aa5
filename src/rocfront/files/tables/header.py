"""Finding the column names among the first rows of a grid of cells."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from rocfront.data.matching import SCORE_WORDS, words
from rocfront.files.column_roles import label_rank, says_identifier
from rocfront.files.tables.numbers import is_missing, is_number, parse_number

_MOST_TITLE_ROWS = 60
_ROWS_TO_COMPARE = 40
_UNITS_OR_RULE = re.compile(r"\(.*\)|\[.*\]|:?[-=+]{2,}:?|")


@dataclass(frozen=True)
class Header:
    """Where the names and the data are among the rows that are not empty."""

    names_at: int | None
    data_at: int
    width: int


def find_header(rows: Sequence[Sequence[str]], *, required: bool = False) -> Header:
    """Tell titles, names and units from data; with ``required``, take it that there are names."""
    grid = [[cell.strip() for cell in row] for row in rows[: _MOST_TITLE_ROWS + _ROWS_TO_COMPARE]]
    # Titles come first, so the later rows show what data looks like.
    later = grid[len(grid) // 2 :]
    width = Counter(map(len, reversed(later))).most_common(1)[0][0]
    body = [row for row in later if len(row) == width]
    numeric = [at for at in range(width) if _holds_numbers([row[at] for row in body])]
    used = sum(any(row[at] for row in body) for at in range(width))

    def is_data(row: list[str]) -> bool:
        cells = [row[at] for at in numeric if at < len(row)]
        return len(row) == width and (not numeric or _holds_numbers(cells))

    def is_title(row: list[str]) -> bool:
        return _filled(row) < used - 1 or (_filled(row) == 1 < used and not _fits(row, width))

    run = next(
        (at for at in range(len(grid)) if all(map(is_data, grid[at : at + 2]))), len(grid) - 1
    )
    # Names that are numbers look like data, so the run's first rows may still be the header.
    while not numeric and run < len(grid) - 1 and _filled(grid[run]) == 1 < used:
        run += 1
    last = min(run + _MOST_TITLE_ROWS if _is_metadata(grid[run]) else run, _MOST_TITLE_ROWS)
    candidates = [
        at
        for at, row in enumerate(grid[: last + 1])
        if not is_title(row) or (at < run and len(row) == width and _has_known_name(row))
        if _is_names(row, grid[at + 1 :], numeric, width)
    ]
    if candidates:
        names_at = max(candidates, key=lambda at: _merit(grid[at], width))
    elif required:
        names_at = next((at for at, row in enumerate(grid) if not is_title(row)), 0)
    else:
        start = next((at for at in range(run) if _filled(grid[at]) > 1 or is_data(grid[at])), run)
        return Header(None, start, width)
    below = grid[names_at + 1 : names_at + 2]
    has_units = any(all(map(_UNITS_OR_RULE.fullmatch, row)) for row in below)
    return Header(names_at, names_at + 1 + has_units, width)


def _filled(row: Sequence[str]) -> int:
    return sum(map(bool, row))


def _fits(row: Sequence[str], width: int) -> bool:
    """Tell whether a row with one name is the header of a row-name column and one other."""
    return len(row) == width and bool(row[-1])


def _is_metadata(row: Sequence[str]) -> bool:
    return row[0].startswith("#") or row[0].endswith(":")


def _holds_numbers(cells: Sequence[str]) -> bool:
    present = [cell for cell in cells if not is_missing(cell)]
    return 2 * sum(map(is_number, present)) > len(present)


def _has_known_name(row: Sequence[str]) -> bool:
    return any(label_rank(cell) or not SCORE_WORDS.isdisjoint(words(cell)) for cell in row)


def _merit(row: Sequence[str], width: int) -> tuple[bool, int, bool]:
    """Rate a row of names: group names above a header repeat, and leave gaps."""
    return width - 1 <= len(row), len(set(row) - {""}) - _is_metadata(row), _has_known_name(row)


def _is_names(row: list[str], rest: list[list[str]], numeric: list[int], width: int) -> bool:
    below = [other for other in rest if len(other) == width]
    if len(row) == width - 1:
        row = ["", *row]
    cells = dict(enumerate(row[:width]))
    over_numbers = {at: cell for at, cell in cells.items() if at in numeric and cell}
    over_text = {at: cell for at, cell in cells.items() if at not in numeric and cell}
    text = [cell for cell in over_numbers.values() if not is_number(cell) and not is_missing(cell)]
    recurs = any(other[at] == cell for at, cell in over_text.items() for other in below)
    if not below or 2 * len(text) > len(over_numbers):
        return not all(map(is_number, filter(None, row))) or not below
    if recurs:
        return False
    named = [*text, *over_text.values()]
    if text or not numeric or any(map(label_rank, named)) or "id" in map(str.lower, named):
        return True
    return _numbers_are_names(over_numbers, below) and not any(
        says_identifier(cell) and cell[-1].isdigit() for cell in named
    )


def _numbers_are_names(cells: dict[int, str], below: list[list[str]]) -> bool:
    """Tell whether numbers name their columns: as positions, or as classes above scores."""
    names = list(cells.values())
    if len(set(names)) < len(names) or not all(name.lstrip("-").isdecimal() for name in names):
        return False
    over_fractions = sum(
        any(parse_number(row[at], ",") % 1 > 0 or "." in row[at] for row in below) for at in cells
    )
    if names == [str(position) for position in range(len(names))]:
        return len(names) > 3 or (len(names) > 1 and over_fractions > 0)
    columns = ({row[at] for row in below} for at in range(len(below[0])) if at not in cells)
    return over_fractions == len(names) > 1 and any(set(names) <= column for column in columns)
