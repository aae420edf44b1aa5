"""Writing CSV that is safe to open in a spreadsheet."""

import csv
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import BinaryIO

from rocfront.files.atomic import replacing

_OPENERS = frozenset("=+-@\uff1d\uff0b\uff0d\uff20 \t\r\n")
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@\uff1d\uff0b\uff0d\uff20](?!\s*\Z)")
_NUMBER = re.compile(r"\s*[+-]([0-9.,]+([eE][+-]?[0-9]+)?%?|inf)\s*")


def neutralised(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula.

    >>> [neutralised(cell) for cell in ("=1+1", "@home", "-1", "-2e-05", "ill")]
    ["'=1+1", "'@home", '-1', '-2e-05', 'ill']
    """
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def write_rows(stream: BinaryIO, rows: Iterable[Sequence[object]], separator: str = ",") -> None:
    """Append rows as UTF-8. Floats keep every digit, and None is an empty cell."""
    lines: list[str] = []
    # Before Python 3.13, a cell with a lone CR is quoted only if lines end in CR LF.
    writer = csv.writer(SimpleNamespace(write=lines.append), delimiter=separator)
    writer.writerows(
        [neutralised(c) if isinstance(c, str) and c[:1] in _OPENERS else c for c in row]
        for row in rows
    )
    stream.write("".join([line[:-2] + "\n" for line in lines]).encode(errors="replace"))


def separator_for(path: str | os.PathLike[str]) -> str:
    """Give the separator that a file of this name should have."""
    return "\t" if Path(path).suffix.lower() == ".tsv" else ","


def write_csv(
    path: str | os.PathLike[str], header: Sequence[str], rows: Iterable[Sequence[object]]
) -> None:
    """Write a table whole or not at all."""
    with replacing(path) as stream:
        write_rows(stream, [header], separator_for(path))
        write_rows(stream, rows, separator_for(path))
