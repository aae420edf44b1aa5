"""Writing CSV that is safe to open in a spreadsheet."""

import csv
import io
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import BinaryIO

from rocfront.files.atomic import replacing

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
    text = io.TextIOWrapper(stream, "utf-8", errors="replace", newline="")
    try:
        csv.writer(text, delimiter=separator, lineterminator="\n").writerows(
            [neutralised(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
        )
    finally:
        text.detach()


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
