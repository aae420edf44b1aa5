"""Reading numbers as people write them, each to the nearest float64.

A missing value becomes NaN and any other cell that is no number becomes infinity, so that a
reader can refuse it where it matters and pass over it in a column that nobody uses.
"""

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, TypeAlias

import numpy as np

from rocfront.problem.types import Floats

# The decimal mark of a column, which settles 1,234 and 1.234. None: nothing settles them.
Mark: TypeAlias = Literal[".", ","] | None

MISSING = ("", "?", "NA", "N/A", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "None", "-", ".")
_MISSING_KEYS = frozenset(word.casefold() for word in (*MISSING, "\\N", "missing", "\u2013"))

_ORNAMENTS = str.maketrans({"\u2212": "-", "\u2019": "'", "\u200b": None, "\ufeff": None})
# Weka stars the highest probability.
_DRESSED = re.compile(
    r"\*?(?P<sign>[+-]?)(?:[$€£¥] ?)?(?P<digits>[0-9.,][0-9.,' ]*?)"
    r"(?:[eE](?P<power>[+-]?[0-9]{1,4}))? ?(?P<unit>[%€£$]?)"
)
# Accounts write a negative number as (5) or 5-.
_DEBIT = re.compile(r"\(([^()]+)\)|([^()]+)-")
_READINGS = {
    ".": re.compile(r"([0-9]*|[1-9][0-9]{0,2}(?:[,' ][0-9]{3})+)(?:\.([0-9]*))?"),
    ",": re.compile(r"([0-9]*|[1-9][0-9]{0,2}(?:[.' ][0-9]{3})+)(?:,([0-9]+))?"),
}


def is_missing(cell: str) -> bool:
    """Tell whether a cell of a numeric column stands for no value."""
    return cell.strip().casefold() in _MISSING_KEYS


def is_number(cell: str) -> bool:
    """Tell whether a cell is a finite number under either decimal mark."""
    return math.isfinite(_plain(cell)) or bool(_readings(cell))


def is_fraction(cell: str) -> bool:
    """Tell whether a cell is a number that is not whole."""
    return parse_number(cell, "," if "," in cell else ".") % 1 > 0


def is_ambiguous(cell: str) -> bool:
    """Tell whether the value of a cell depends on the decimal mark."""
    return len(set(_readings(cell).values())) > 1


def parse_number(cell: str, mark: Mark = None) -> float:
    """Read one cell.

    >>> [parse_number(cell) for cell in ("0,5", "1,234.5", "67%", "NA", "1,234", "five")]
    [0.5, 1234.5, 0.67, nan, inf, inf]
    >>> parse_number("1,234", ","), parse_number("1,234", ".")
    (1.234, 1234.0)
    """
    if mark != "," and math.isfinite(value := _plain(cell)):
        return value
    if is_missing(cell):
        return math.nan
    if _plain(cell) == -math.inf:  # The logit of a masked class.
        return -math.inf
    readings = _readings(cell)
    if len(set(readings.values())) == 1:
        return next(iter(readings.values()))
    if mark is None and "," in cell:
        return math.inf
    return readings.get(mark or ".", math.inf)


def parse_numbers(cells: Sequence[str], mark: Mark = None) -> Floats:
    """Read a column of cells."""
    joined = "".join(cells)
    if "_" not in joined and not (mark == "," and "." in joined):
        plain = [cell.replace(",", ".") for cell in cells] if mark == "," else cells
        try:
            return np.fromiter(map(float, plain), np.float64, len(cells))
        except ValueError:
            pass
    return np.fromiter((parse_number(cell, mark) for cell in cells), np.float64, len(cells))


def decimal_marks(columns: Mapping[str, Sequence[str]]) -> dict[str, Mark]:
    """Find each column's decimal mark from its own cells or, failing that, from all the others."""
    if not any("," in "".join(cells) for cells in columns.values()):
        return {name: "." if "." in "".join(cells) else None for name, cells in columns.items()}
    shown = {name: _marks_shown(cells) for name, cells in columns.items()}
    everywhere = set().union(*shown.values())
    return {name: _sole(marks or everywhere) for name, marks in shown.items()}


def _sole(marks: set[str]) -> Mark:
    return "." if marks == {"."} else "," if marks == {","} else None


def _marks_shown(cells: Iterable[str]) -> set[str]:
    readings = (_readings(cell) for cell in set(cells))
    return {mark for reading in readings if len(reading) == 1 for mark in reading}


def _plain(cell: str) -> float:
    try:
        return math.nan if "_" in cell else float(cell)
    except ValueError:
        return math.nan


def _readings(cell: str) -> dict[str, float]:
    """Give the value of a cell under each decimal mark that it fits."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).translate(_ORNAMENTS)
    if debit := _DEBIT.fullmatch(cell.strip()):
        cell = f"-{debit[1] or debit[2]}"
    dressed = _DRESSED.fullmatch(cell.strip())
    if dressed is None:
        return {}
    # Shifting the exponent rounds once, where dividing by 100 would round twice.
    power = int(dressed["power"] or 0) - (2 if dressed["unit"] == "%" else 0)
    readings = {}
    for mark, pattern in _READINGS.items():
        if (parts := pattern.fullmatch(dressed["digits"])) and (parts[1] or parts[2]):
            whole = re.sub("[.,' ]", "", parts[1])
            readings[mark] = float(f"{dressed['sign']}{whole}.{parts[2] or 0}e{power}")
    return readings
