"""LIBSVM's sparse rows: a label, then ``index:value`` for each feature that is not zero."""

import re
from collections.abc import Collection, Iterator, Sequence

from rocfront.io.tables.table import Part, Record, Table
from rocfront.io.tables.text import Text
from rocfront.problem.capacity import MAX_FEATURES
from rocfront.problem.errors import InputError

_ROW = re.compile(r"(?:[+-]?[0-9][0-9.,eE+-]*\s+)?(?:qid:\S+\s+)?[0-9]+:[0-9.eE+-]+(?:\s|\Z)")
_PAIR = re.compile(r"([0-9]{1,18}):([^:]+)")
_FEATURE = re.compile(r"(feature_|x)([0-9]{1,5})")


def is_libsvm(lines: Sequence[str]) -> bool:
    """Tell whether these first lines, comments aside, are LIBSVM rows."""
    rows = [line for line in lines if len(line.split()) > 1]
    return bool(rows) and all(_ROW.match(row) and ":" in row.split()[1] for row in rows)


class LibsvmTable(Table):
    """The columns ``feature_N`` and ``label``."""

    label = "label"

    def __init__(self, text: Text, expected: Collection[str] = ()) -> None:
        self._text = text
        indices: set[int] = set()
        for number, _, values in self._rows():
            indices.update(values)
            if max(values, default=0) > MAX_FEATURES:
                raise InputError(
                    f"{text.name}, line {number}: feature {max(values):,} is over the "
                    f"limit of {MAX_FEATURES:,} features. Reduce them first, for example by PCA."
                )
        self._indices = _numbering(indices, expected, text.name)
        names = [f"feature_{index}" for index in self._indices]
        super().__init__(text.name, [*names, "label"], text.notes)

    def expected_rows(self) -> int:
        return self._text.line_count

    def parts(self, positions: Sequence[int]) -> Iterator[Part]:
        return self._in_parts(self._records(), positions)

    def _records(self) -> Iterator[Record]:
        for number, label, values in self._rows():
            yield number, [*(values.get(index, "0") for index in self._indices), label]

    def _rows(self) -> Iterator[tuple[int, str, dict[int, str]]]:
        for number, line in enumerate(self._text.lines(), 1):
            parts = [part for part in line.partition("#")[0].split() if part[:4] != "qid:"]
            if not parts:
                continue
            label = "" if ":" in parts[0] else parts.pop(0)
            values = {int(pair[1]): pair[2] for pair in map(_PAIR.fullmatch, parts) if pair}
            if len(values) < len(parts) or "," in label:
                raise InputError(
                    f"{self._text.name}, line {number}: a LIBSVM row needs one label, then "
                    "index:value for each feature, once. Multi-label input is not supported."
                )
            yield number, label, values


def _numbering(found: set[int], expected: Collection[str], file: str) -> range:
    """Number the features as training did, though one that is always zero is never listed."""
    names = [name for name in map(_FEATURE.fullmatch, expected) if name]
    needed, last = {int(name[2]) for name in names}, max(found, default=0)
    if names and names[0][1] == "x":  # Learnt from an array, whose columns go by position.
        is_unclear = 0 not in found and last <= max(needed)
        needed = needed if 0 in found else set()
    else:
        shift = (0 in needed) - (0 in found)
        is_unclear = bool(needed and shift) and last == max(needed) + shift
    if is_unclear:
        raise InputError(
            f"{file} may count its features from 0 where the training rows did from 1, or the "
            "reverse. Count alike, and list the first and the last feature in some row, even as 0."
        )
    return range(min(1, 1, *found, *needed), max([last, *needed]) + 1)
