"""Writing CSV that is safe to open in a spreadsheet."""

import os
import re
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from rocfront.io.writing.atomic import replacing

_OPENERS = r"=+\-@\uff1d\uff0b\uff0d\uff20"
_FORMULA = re.compile(rf"[\t\r]|\s*[{_OPENERS}](?!\s*\Z)")
_NUMBER = re.compile(r"\s*[+-]([0-9.,]+([eE][+-]?[0-9]+)?%?|inf)\s*")
# Finds, among cells that each follow a line feed, one that needs a closer look.
_SUSPECT = re.compile(rf"\n(?!-[0-9.]+(?:e-[0-9]+)?\n)[\s{_OPENERS}]")
_ROWS_AT_ONCE = 10_000


def neutralised(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula.

    >>> [neutralised(cell) for cell in ("=1+1", "@home", "-1", "-2e-05", "ill")]
    ["'=1+1", "'@home", '-1', '-2e-05', 'ill']
    """
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def write_columns(stream: BinaryIO, columns: Sequence[Sequence[str]], separator: str) -> None:
    """Append the rows that these columns make, as UTF-8."""
    rows = zip(*(_escaped(cells, separator) for cells in columns), strict=True)
    stream.write(("\n".join(map(separator.join, rows)) + "\n").encode(errors="replace"))


def _escaped(cells: Sequence[str], separator: str) -> Sequence[str]:
    """Neutralise and quote cells. Most columns need neither, which one search of each shows."""
    if _SUSPECT.search("\n" + "\n".join(cells) + "\n"):
        cells = list(map(neutralised, cells))
    # Other separators are quoted too, or a spreadsheet that splits on them would find new cells.
    special = re.compile(f'["\r\n\t;{separator}]')
    if special.search("".join(cells)):
        cells = ['"' + c.replace('"', '""') + '"' if special.search(c) else c for c in cells]
    return cells


def separator_for(path: str | os.PathLike[str]) -> str:
    """Give the separator that a file of this name should have."""
    return "\t" if Path(path).suffix.lower() == ".tsv" else ","


def write_csv(
    path: str | os.PathLike[str], header: Sequence[str], rows: Iterable[Sequence[object]]
) -> None:
    """Write a table whole or not at all. Floats keep every digit, and None is an empty cell."""
    remaining = iter(rows)
    batch: Sequence[Sequence[object]] = [header]
    with replacing(path) as stream:
        while batch:
            columns = zip(*batch, strict=True)
            texts = [["" if cell is None else str(cell) for cell in cells] for cells in columns]
            write_columns(stream, texts, separator_for(path))
            batch = list(islice(remaining, _ROWS_AT_ONCE))
