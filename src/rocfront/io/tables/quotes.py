"""Telling the quotes around a cell from those that are its text.

A CSV parser takes any quote that starts a cell for an opening one, so in a file written without
quoting, two stray quotes would swallow all the rows between them.
"""

import re
from collections.abc import Iterator
from itertools import islice

from rocfront.io.tables.numbers import is_missing, is_number
from rocfront.io.tables.text import MAX_LINE_MB, count_lines
from rocfront.problem.errors import InputError

_UNCLOSED = re.compile(r'"[^"]*+(?:""[^"]*+)*\Z')
_LINE_END = re.compile(r"[\r\n]|\Z")


def requoted(
    pieces: Iterator[str], separator: str, name: str, line: int, width: int
) -> Iterator[tuple[range, str]]:
    """Yield pieces of whole rows in which every quote is as RFC 4180 has it, with their lines.

    ``width`` is the number of cells in a row, or a lower bound.
    """
    inner = rf"[^{re.escape(separator)}\r\n]"
    plain = re.compile(rf'[^"]*(?:(?<!{inner})"[^"\r\n]*(?:""[^"\r\n]*)*"(?!{inner})[^"]*){{,999}}')
    exact = re.compile(rf'("[^"]*+(?:""[^"]*+)*") *(?!{inner})')
    # Tabs seldom come with quoting. Elsewhere, Spark writes a quote within quotes as \".
    loose = re.compile(("" if separator == "\t" else r'"(?:[^"\\\r\n]|\\.)*"') + f"{inner}*")
    for piece in pieces:
        done, at = [], 0
        while (
            '"' in piece and (run := plain.match(piece, at)) and (quote := run.end()) < len(piece)
        ):
            before = run[0].rstrip(" ")
            if at + len(before) and piece[at + len(before) - 1] not in f"{separator}\r\n":
                done.append(piece[at : (at := quote + 1)])
                continue
            while not (cell := exact.match(piece, quote)) and _UNCLOSED.match(piece, quote):
                if len(piece) - quote > MAX_LINE_MB * 10**6 or not (more := next(pieces, "")):
                    break
                piece += more + "".join(islice(pieces, len(piece) // len(more) // 2))
            if cell and (
                cell[0].count(separator) < width - 1 or not _swallows_rows(cell, separator)
            ):
                done += before, cell[1]
            elif stray := loose.match(piece, quote):
                cell = stray
                done += before, '"' + cell[0].replace('"', '""') + '"'
            else:
                first = line + count_lines(piece[:quote])
                where = f"within the limit of {MAX_LINE_MB} MB"
                if cell:
                    where = f"before line {first + count_lines(cell[0])}, so it would swallow rows"
                raise InputError(
                    f"{name}, line {first}: a quote is opened and not properly closed {where}. "
                    'Quote whole cells, and write a quote within a quoted cell as "".'
                )
            at = cell.end()
        piece = "".join([*done, piece[at:]])
        yield range(line, line := line + count_lines(piece)), piece


def _swallows_rows(cell: re.Match[str], separator: str) -> bool:
    """Tell whether the lines that a quoted cell spans look like rows of their own."""
    if "\n" not in cell[0] and "\r" not in cell[0]:
        return False
    text, (start, end) = cell.string, cell.span()
    start = text.rfind("\n" if "\n" in cell[0] else "\r", 0, start) + 1
    end = next(_LINE_END.finditer(text, end)).start()
    first, *others = (line.split(separator) for line in re.split("[\r\n]+", text[start:end]))
    return any(len(row) == len(first) > 1 and _alike(first, row, separator) for row in others)


def _alike(first: list[str], second: list[str], separator: str) -> bool:
    pairs = [pair for pair in zip(first, second, strict=True) if not any(map(is_missing, pair))]
    numbers = {is_number(one) + is_number(other) for one, other in pairs}
    return 1 not in numbers and (2 in numbers or (separator == "\t" and len(pairs) == len(first)))
