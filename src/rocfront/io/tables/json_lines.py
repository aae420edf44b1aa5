"""JSON Lines: one object a row. An array of such objects, or one of columns, is read too."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice
from typing import Any

import numpy as np

from rocfront.io.tables.cells import Cells, as_cells
from rocfront.io.tables.table import Part, Table, check_width, joined_name
from rocfront.io.tables.text import Text
from rocfront.problem.capacity import MAX_FEATURES
from rocfront.problem.errors import InputError

_OPENING = re.compile(r'(\[\s*)?\{\s*"')
_BETWEEN_OBJECTS = re.compile(r"[\s,]*")
_COMMENT_OR_BLANK = re.compile(r"\s*(//|#|```|\Z)")
# The shape of a value is one of these, or else the length of its list.
_PLAIN, _OBJECT = 0, -1
_DEEPEST, _ROWS_AT_ONCE = 16, 2000

# The keys and positions that lead to a value. None stands for the only item of a list.
_Path = tuple[Any, ...]


def is_json(lines: Sequence[str]) -> bool:
    """Tell whether these first lines open a JSON object, or an array of them."""
    return _OPENING.match("".join(list(filter(_has_content, lines))[:3])) is not None


def _has_content(line: str) -> bool:
    return not _COMMENT_OR_BLANK.match(line)


class JsonTable(Table):
    """Lists of one length spread over ``name_0``, ``name_1``; an object over ``name_key``."""

    def __init__(self, text: Text, expected: Collection[str]) -> None:
        self._text, self._expected, self._count = text, expected, 0
        self._shapes: defaultdict[_Path, set[int]] = defaultdict(set)
        for _, objects in self._batches():
            self._count += len(objects)
            self._survey((), objects)
        self._paths = [
            path
            for path in self._shapes
            if not self._spreads(path) and all(self._spreads(path[:at]) for at in range(len(path)))
        ]
        self.fields = [path[0] for path in self._paths]
        super().__init__(text.name, list(map(joined_name, self._paths)), text.notes)

    def expected_rows(self) -> int:
        return self._count

    def parts(self, positions: Sequence[int]) -> Iterator[Part]:
        for lines, objects in self._batches():
            yield Part([_column(objects, self._paths[at]) for at in positions], lines, objects)

    def _spreads(self, path: _Path) -> bool:
        shapes = self._shapes[path]
        return len(shapes) == 1 and _PLAIN != max(shapes) <= MAX_FEATURES

    def _survey(self, path: _Path, values: Sequence[Any]) -> None:
        """Record the shapes of the values, at every depth."""
        if len(path) > _DEEPEST:
            raise InputError(
                f"{self._text.name}: {path[0]!r} is nested over the limit of {_DEEPEST} levels."
            )
        self._shapes[path] |= {
            len(value) if type(value) is list else _OBJECT if type(value) is dict else _PLAIN
            for value in values
            if value is not None
        }
        if self._spreads(path):
            (shape,) = self._shapes[path]
            keys = list(dict.fromkeys(chain(*filter(None, values)))) if shape == _OBJECT else []
            check_width(len(keys), self._text.name)
            for step in [None] if shape == 1 else keys or range(shape):
                self._survey((*path, step), _step(values, step))

    def _batches(self) -> Iterator[tuple[Sequence[int], Sequence[dict[str, Any]]]]:
        first = next(line.strip() for line in self._text.lines() if _has_content(line))
        values = self._values(by_line=first.startswith("{") and first.endswith("}"))
        head = list(islice(values, 2))
        if len(head) == 1 and first.startswith("{"):
            head = [(head[0][0], row) for row in self._rows_within(head[0][1])]
        rows = chain(head, values)
        while batch := list(islice(rows, _ROWS_AT_ONCE)):
            yield [line for line, _ in batch], [value for _, value in batch]

    def _values(self, *, by_line: bool) -> Iterator[tuple[int, dict[str, Any]]]:
        lines = (line if _has_content(line) else "\n" for line in self._text.lines())
        decode, number = json.JSONDecoder().raw_decode, 0
        for text in lines if by_line else ["".join(lines).rstrip()]:
            number, counted_to, at = number + 1, 0, 0
            if not by_line and text.lstrip().startswith("[") and text.endswith("]"):
                text, at = text[:-1], text.index("[") + 1
            while (gap := _BETWEEN_OBJECTS.match(text, at)) and gap.end() < len(text):
                number += text.count("\n", counted_to, counted_to := gap.end())
                try:
                    value, at = decode(text, gap.end())
                except json.JSONDecodeError as error:
                    raise self._refusal(number if by_line else error.lineno, error.msg) from error
                except (RecursionError, ValueError) as error:
                    raise self._refusal(
                        number, "a value is too deeply nested or too long"
                    ) from error
                if not isinstance(value, dict):
                    raise self._refusal(number, "a row is not an object")
                yield number, value

    def _rows_within(self, only: dict[str, Any]) -> list[dict[str, Any]]:
        """Give the rows of a file's one object: itself, unless it holds columns of one length."""
        spread = tuple(f"{key}_" for key in only)
        if re.search(r"(?i)\.(jsonl|ndjson)(\.\w+)?\Z", self._text.name) or any(
            name.startswith(spread) and name not in only for name in self._expected
        ):
            return [only]
        if (rows := _pandas_rows(only)) is not None:
            return rows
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

    def _refusal(self, line: int, cause: str) -> InputError:
        return InputError(f"{self._text.name}, line {line}: {cause}. Write one JSON object a row.")


def _pandas_rows(only: dict[str, Any]) -> list[dict[str, Any]] | None:
    """Give the rows of a frame that was written with the orient split, table or index."""
    names, data = only.get("columns"), only.get("data")
    if isinstance(data, list) and "schema" in only and all(type(row) is dict for row in data):
        return data
    if isinstance(data, list) and isinstance(names, list) and all(type(r) is list for r in data):
        index = only.get("index")
        if isinstance(index, list) and len(index) == len(data) and index != [*range(len(data))]:
            names, data = ["", *names], [[at, *row] for at, row in zip(index, data, strict=True)]
        keys = dict.fromkeys(map(str, names))
        if all(len(row) == len(keys) for row in data):
            return [dict(zip(keys, row, strict=True)) for row in data]
    rows = list(only.values())
    if all(map(str.isdecimal, only)) and all(type(row) is dict for row in rows):
        return None if all(map(str.isdecimal, chain(*rows))) else rows
    return None


def _step(values: Sequence[Any], step: str | int | None) -> list[Any]:
    if isinstance(step, str):
        return [None if value is None else value.get(step) for value in values]
    return [None if value is None else value[step or 0] for value in values]


def _column(values: Sequence[Any], path: _Path) -> Cells:
    for step in path:
        values = _step(values, step)
    kinds = set(map(type, values))
    if kinds == {float}:
        return as_cells(np.array(values))
    return as_cells(
        [json.dumps(v) if type(v) is bool else v for v in values] if bool in kinds else values
    )
