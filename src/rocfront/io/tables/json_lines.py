"""JSON Lines: one object a row. An array of such objects, or one of columns, is read too."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

from rocfront.io.tables.grid import Record, RecordTable
from rocfront.io.tables.list_columns import ragged_notes, spread_names
from rocfront.io.tables.table import encodable
from rocfront.io.tables.text import Text
from rocfront.problem.capacity import check_cells
from rocfront.problem.errors import InputError

_OPENING = re.compile(r'(\[\s*)?\{\s*"')
_BETWEEN_OBJECTS = re.compile(r"[\s,]*")
_COMMENT_OR_BLANK = re.compile(r"\s*(//|#|```|\Z)")
_WORDS = {None: "", True: "true", False: "false"}
# Numbers stay text, so that they are parsed, and copied by `apply`, like any other cell.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str)


def is_json(lines: Sequence[str]) -> bool:
    """Tell whether these first lines open a JSON object, or an array of them."""
    return _OPENING.match("".join(list(filter(_has_content, lines))[:3])) is not None


def _has_content(line: str) -> bool:
    return not _COMMENT_OR_BLANK.match(line)


class JsonTable(RecordTable):
    """A list spreads over the columns ``name_0``, ``name_1``; an object over ``name_key``."""

    def __init__(self, text: Text) -> None:
        self._text = text
        lengths: dict[str, set[int]] = {}
        self._count = 0
        for _, fields in self._objects():
            self._count += 1
            for name, value in fields.items():
                sizes = lengths.setdefault(name, set())
                if value is not None:
                    sizes.add(len(value) if isinstance(value, list) else 0)
            check_cells(self._count, len(lengths), text.source.name)
        self._widths = {name: max(s) if len(s) == 1 else 0 for name, s in lengths.items()}
        names = [column for name, n in self._widths.items() for column in spread_names(name, n)]
        ragged = [name for name, sizes in lengths.items() if len(sizes) > 1]
        super().__init__(text.source.name, names, [*text.notes, *ragged_notes(ragged)])

    def expected_rows(self) -> int:
        return self._count

    def records(self) -> Iterator[Record]:
        for number, fields in self._objects():
            cells: list[str] = []
            for name, width in self._widths.items():
                value = fields.get(name)
                cells += map(_text, (value or [None] * width) if width else [value])
            yield number, cells

    def _objects(self) -> Iterator[tuple[int, dict[str, Any]]]:
        first = next(line.strip() for line in self._text.lines() if _has_content(line))
        is_lines = first.startswith("{") and first.endswith("}")
        number = 1
        try:
            values = self._by_line() if is_lines else self._in_one_text()
            head = list(islice(values, 2))
            if len(head) == 1 and first.startswith("{"):
                head = [(head[0][0], row) for row in _rows_within(head[0][1])]
            for number, value in chain(head, values):
                yield number, dict(_flattened(value, ""))
        except (RecursionError, AttributeError) as error:
            raise self._refusal(number, "a row is not a plain JSON object") from error

    def _by_line(self) -> Iterator[tuple[int, Any]]:
        for number, line in enumerate(self._text.lines(), 1):
            try:
                if _has_content(line):
                    yield number, _DECODER.decode(line)
            except json.JSONDecodeError as error:
                raise self._refusal(number, error.msg) from error

    def _in_one_text(self) -> Iterator[tuple[int, Any]]:
        text = "".join(s if _has_content(s) else "\n" for s in self._text.lines()).rstrip()
        at = len(text) - len(text.lstrip())
        if text.startswith("[", at) and text.endswith("]"):
            text, at = text[:-1], at + 1
        number, counted_to = 1, 0
        while (gap := _BETWEEN_OBJECTS.match(text, at)) and gap.end() < len(text):
            number += text.count("\n", counted_to, gap.end())
            counted_to = gap.end()
            try:
                value, at = _DECODER.raw_decode(text, gap.end())
            except json.JSONDecodeError as error:
                raise self._refusal(error.lineno, error.msg) from error
            yield number, value

    def _refusal(self, line: int, cause: str) -> InputError:
        return InputError(
            f"{self._text.source.name}, line {line}: {cause}. Write one JSON object for each row."
        )


def _rows_within(only: dict[str, Any]) -> list[dict[str, Any]]:
    """Give the rows of a file's one object: itself, unless it holds columns of one length."""
    columns = list(only.values())
    # As pandas writes a frame: each column maps the same row numbers to its values.
    if all(isinstance(c, dict) and c.keys() == columns[0].keys() for c in columns):
        keys = [key for column in columns[:1] for key in column]
        if all(map(str.isdecimal, keys)):
            columns = [[column[key] for key in keys] for column in columns]
    lengths = {len(column) if isinstance(column, list) else 0 for column in columns}
    if len(columns) < 2 or len(lengths) > 1 or lengths == {0}:
        return [only]
    return [dict(zip(only, row, strict=True)) for row in zip(*columns, strict=True)]


def _flattened(fields: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in fields.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}_")
        else:
            yield prefix + key, value


def _text(value: Any) -> str:
    if isinstance(value, str):
        return encodable(value)
    if isinstance(value, list):
        return f"[{', '.join(map(_text, value))}]"
    return json.dumps(value) if isinstance(value, dict) else _WORDS[value]
