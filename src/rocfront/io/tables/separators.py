"""Splitting lines into cells, and finding the separator that does so best."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from rocfront.io.tables.grid import Record
from rocfront.io.tables.numbers import is_number
from rocfront.problem.errors import InputError

SPACES = " "
# A separator that no line holds, for a table of one column.
NONE = "\0"
# The rarer a character is within cells, the earlier it comes, and the earlier wins a tie.
_CANDIDATES = ("\t", ";", "|", ",", SPACES)
_DECLARED = re.compile(r'"?sep=([ -~\t])"?\s*', re.IGNORECASE)
_FENCE = re.compile(r"```\w*\s*")
_SPACED_CELL = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+)')
_DECIMAL_COMMA = re.compile(r"-?[0-9]+(,[0-9]+([eE][+-]?[0-9]+)?)?")

# Tables of predictions often carry the whole text that was classified.
csv.field_size_limit(max(csv.field_size_limit(), 1 << 26))


def split_lines(lines: Iterable[str], separator: str, name: str) -> Iterator[Record]:
    """Yield each row with the number of its first line."""
    numbered = enumerate(lines, 1)
    for number, line in numbered:
        if (line[:1] == "`" and _FENCE.fullmatch(line)) or (
            number == 1 and _DECLARED.fullmatch(line)
        ):
            continue
        if separator == NONE and line.strip() == '""':
            cells = ["NaN"]  # So pandas writes a lone column's gap, which is no empty line.
        elif '"' not in line or line.startswith("# "):
            cells = line.split() if separator == SPACES else line.rstrip("\n").split(separator)
        elif separator == SPACES:
            cells = [bare or held.replace('""', '"') for held, bare in _SPACED_CELL.findall(line)]
        else:
            try:
                cells = _split_quoted(line, numbered, separator)
            except csv.Error as error:
                raise InputError(
                    f"{name}, line {number}: a quote is opened and never properly closed. "
                    'Close it, and write a quote within a quoted cell as "".'
                ) from error
        yield number, cells or [""]


def _split_quoted(line: str, rest: Iterator[tuple[int, str]], separator: str) -> list[str]:
    taken = [line]

    def lines() -> Iterator[str]:
        yield line
        taken.append("")
        for _, following in rest:
            taken.append(following)
            yield following

    cells = next(csv.reader(lines(), delimiter=separator, skipinitialspace=True))
    if len(taken) > 1:
        # A stray quote would swallow the rows below it, so a cell that spans lines must be exact.
        next(csv.reader(taken, delimiter=separator, skipinitialspace=True, strict=True))
    return cells


def find_separator(lines: Sequence[str]) -> str:
    """Choose the separator that gives the most of these lines one same number of cells."""
    if lines and (declared := _DECLARED.fullmatch(lines[0])):
        return declared[1] if declared[1] != '"' else ","
    filled = [line.strip() for line in lines if line.strip()]
    if filled[1:] and "," not in filled[0] and all(map(_DECIMAL_COMMA.fullmatch, filled[1:])):
        return NONE
    merits = {separator: _regularity(lines, separator) for separator in _CANDIDATES}
    best = max(merits, key=merits.__getitem__)
    return best if merits[best] > 0 else NONE


def _regularity(lines: Sequence[str], separator: str) -> float:
    rows: list[list[str]] = []
    # The lines may end within a quoted cell; the rows before it still count.
    with suppress(InputError):
        rows.extend(cells for _, cells in split_lines(lines, separator, "") if any(cells))
    rows = [row for row in rows if len(row) > 1 or row[0].strip()]
    later = rows[len(rows) // 2 :]
    widths = Counter(len(row) for row in later if len(row) > 1)
    if 2 * widths.total() < len(later) or not widths:
        return 0
    width = widths.most_common(1)[0][0]
    share = sum(len(row) == width for row in rows) / len(rows)
    if separator != SPACES:
        return share
    # A wrong separator leaves the right one in its cells.
    leftovers = sum(any(map(_holds_separator, row)) for row in later) / len(later)
    return share * (1 - leftovers / 2)


def _holds_separator(cell: str) -> bool:
    return any(separator in cell for separator in ",;|") and not is_number(cell)
