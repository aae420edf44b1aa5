"""Weka's ARFF, dense or sparse, and KEEL's dialect of it."""

import re
from collections.abc import Iterator, Sequence

from rocfront.io.tables.table import Part, Record, Table
from rocfront.io.tables.text import Text
from rocfront.problem.errors import InputError, counted

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_CELL = re.compile(rf"\s*((?:[0-9]+\s+)?(?:{_QUOTED})|[^,%]*)\s*(,|%|\Z)")
_FIRST_VALUE = re.compile(rf"\{{\s*({_QUOTED}|[^\s,}}]+)")
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|[^%])*")
_NUMERIC_TYPES = ("numeric", "real", "integer")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


def is_arff(lines: Sequence[str]) -> bool:
    """Tell whether these first lines, comments aside, open an ARFF file."""
    return bool(lines) and lines[0].lower().split()[0] in ("@relation", "@attribute")


class ArffTable(Table):
    """Declared attributes, then rows."""

    def __init__(self, text: Text) -> None:
        self._text = text
        # Each attribute's name and type.
        attributes: list[tuple[str, str]] = []
        outputs: list[str] = []
        for number, line in enumerate(text.lines(), 1):
            keyword, *rest = line.split(maxsplit=1) or [""]
            if keyword.lower() == "@data":
                self._data_line = number
                break
            if keyword.lower() in ("@output", "@outputs"):
                outputs = [_unquoted(cell) for cell in _split("".join(rest))]
            elif declared := _ATTRIBUTE.match(line.strip()):
                attributes.append((_unquoted(declared[1]), declared[2]))
        else:
            raise InputError(
                f"{text.name} starts as an ARFF file, but has no @data line. Is it cut short?"
            )
        super().__init__(text.name, [name for name, _ in attributes], text.notes)
        kinds = dict(zip(self.columns, (kind for _, kind in attributes), strict=True))
        self.nominal = frozenset(
            c for c in kinds if not kinds[c].lower().startswith(_NUMERIC_TYPES)
        )
        # A sparse row leaves out zeros, and the first value of a nominal attribute.
        firsts = (_FIRST_VALUE.match(kind) for kind in kinds.values())
        self._defaults = [first[1] if first else "0" for first in firsts]
        if len(outputs) == 1:
            self.label = self.column(outputs[0], "its @outputs line")

    def expected_rows(self) -> int:
        return self._text.line_count - self._data_line

    def parts(self, positions: Sequence[int]) -> Iterator[Part]:
        return self._in_parts(self._records(), positions)

    def _records(self) -> Iterator[Record]:
        for number, whole in enumerate(self._text.lines(), 1):
            line = whole.strip()
            if number <= self._data_line or not line or line.startswith("%"):
                continue
            cells = self._sparse(number, line) if line.startswith("{") else _split(line)
            if len(cells) == 1 < len(self.columns):
                cells = re.findall(rf"{_QUOTED}|\S+", _BEFORE_COMMENT.findall(line)[0])
            if len(cells) != len(self.columns):
                raise InputError(
                    f"{self.name}, line {number}: the row has {counted(len(cells), 'value')}, but "
                    f"there are {counted(len(self.columns), 'attribute')}. Give one value for "
                    "each, and put any row weights in an attribute of their own."
                )
            yield number, ["?" if cell == "<null>" else _unquoted(cell) for cell in cells]

    def _sparse(self, number: int, line: str) -> list[str]:
        cells, line = self._defaults.copy(), _BEFORE_COMMENT.findall(line)[0].strip()
        for entry in filter(None, _split(line[1:].removesuffix("}"))):
            pair = re.fullmatch(r"([0-9]{1,9})\s+(.+)", entry)
            if pair is None or int(pair[1]) >= len(cells) or not line.endswith("}"):
                raise InputError(
                    f"{self.name}, line {number}: {entry[:40]!r} is not an attribute's number and "
                    "its value. Write a sparse row as {0 1.5, 3 yes}."
                )
            cells[int(pair[1])] = pair[2]
        return cells


def _split(line: str) -> list[str]:
    if not any(special in line for special in "'\"%"):
        return [cell.strip() for cell in line.split(",")]
    cells = []
    for cell in _CELL.finditer(line):
        cells.append(cell[1].strip())
        if cell[2] != ",":
            break
    return cells


def _unquoted(cell: str) -> str:
    if len(cell) < 2 or cell[0] not in "'\"" or cell[-1] != cell[0]:
        return cell
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), cell[1:-1])
