"""Reading a table of what each mistake costs."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from rocfront.io.columns.column_roles import label_rank, says_predicted
from rocfront.io.columns.labels import read_labels
from rocfront.io.tables import FileName, Rows, Table, read_table
from rocfront.io.tables.numbers import is_number
from rocfront.problem.decisions import REFER
from rocfront.problem.errors import InputError, listing
from rocfront.problem.matching import class_name, name_finder, spelling_key, words
from rocfront.problem.types import Bools

_LAYOUT = (
    "A cost table has the true classes down its first column and the called classes along its "
    "first row, or else the three columns true, called and cost."
)
_ROLE_AND_NAME = re.compile(r"([A-Za-z]+)[ _:.=]+(.+)")

_Entry = tuple[str, str, float]


def read_costs(
    source: FileName, actions: Sequence[str] | None = None
) -> dict[tuple[str, str], float]:
    """Read costs, keyed by (true class, decision). The decisions are classes, or ``actions``."""
    table = read_table(source, named=True)
    columns = table.filled
    table.check_distinct(columns)
    rows = table.read([], columns)
    roles = _list_roles(columns)
    costs: dict[tuple[str, str], float] = {}
    for true, called, cost in (
        _list_entries(rows, *roles) if roles else _matrix(rows, columns, actions)
    ):
        if (true, called) in costs:
            raise InputError(
                f"{table.name} gives two costs for true {true!r} called {called!r}. Remove one."
            )
        costs[true, called] = cost
    return costs


def _says_true(name: str) -> bool:
    return any(label_rank(word) == 3 for word in words(name))


def _list_roles(columns: Sequence[str]) -> tuple[str, str, str] | None:
    """Find the columns of a table that lists one mistake a row."""
    called = [c for c in columns if says_predicted(c) or "action" in words(c)]
    true = [c for c in columns if label_rank(c) > 1]
    cost = [c for c in columns if {"cost", "costs", "loss", "penalty"}.intersection(words(c))]
    found = (*true, *called, *cost)
    return (
        (true[0], called[0], cost[0]) if true and called and cost and len(set(found)) == 3 else None
    )


def _list_entries(rows: Rows, true: str, called: str, cost: str) -> Iterator[_Entry]:
    costs = _costs(rows, cost, np.zeros(rows.count, dtype=bool))
    return zip(read_labels(rows, true), read_labels(rows, called), costs, strict=True)


def _matrix(rows: Rows, columns: Sequence[str], actions: Sequence[str] | None) -> Iterator[_Entry]:
    table = rows.table
    edge = max(columns, key=lambda column: _names_columns(table, column))
    body = [c for c in columns if c != edge and (c in table.numeric or not _is_remarks(table, c))]
    if is_number(edge) or not body or table.unnamed.intersection(body):
        raise InputError(
            f"{table.name} lacks class names in its header and its first column. {_LAYOUT}"
        )
    down_role, down = _strip_role(list(read_labels(rows, edge)))
    across_role, across = _strip_role(body)
    if actions is not None and set(down) != set(across):
        yield from _action_entries(rows, dict(zip(body, across, strict=True)), down, actions)
        return
    find = name_finder(down)
    across = [find(name) or name for name in across]
    if set(down) != set(across) - {REFER} and set(down) != set(across):
        raise InputError(
            f"{table.name} needs the same class names in its header and its first column, but its "
            f"rows are {listing(down)} and its columns {listing(across)}. {_LAYOUT}"
        )
    flipped = _is_transposed(table, edge, down_role, across_role)
    for column, name in zip(body, across, strict=True):
        diagonal = np.array([spelling_key(other) == spelling_key(name) for other in down])
        for other, cost in zip(down, _costs(rows, column, diagonal), strict=True):
            yield (name, other, cost) if flipped else (other, name, cost)


def _action_entries(
    rows: Rows, across: dict[str, str], down: list[str], actions: Sequence[str]
) -> Iterator[_Entry]:
    """Read classes by actions, either way round. An empty cell names no cost."""
    find = name_finder(actions)
    flipped = all(map(find, down)) and not all(map(find, across.values()))
    for column, name in across.items():
        is_empty = np.isnan(rows.numbers(column))
        for other, cost, skip in zip(down, _costs(rows, column, is_empty), is_empty, strict=True):
            true, action = (name, other) if flipped else (other, name)
            if not skip:
                yield true, find(action) or action, cost


def _names_columns(table: Table, column: str) -> bool:
    """Tell whether a column of words lists the names of the others, as the first usually does."""
    return column not in table.numeric and all(map(table.find, table.sample[column]))


def _is_remarks(table: Table, column: str) -> bool:
    """Tell whether a column that holds no numbers is named after no class either."""
    words_only = (cells for c, cells in table.sample.items() if c not in table.numeric)
    return not any(name_finder(cells)(column) for cells in words_only) and column != REFER


def _costs(rows: Rows, column: str, diagonal: Bools) -> list[float]:
    """Read a column of costs, in which only a right call may be left blank."""
    values = rows.numbers(column)
    values = np.where(diagonal & np.isnan(values), 0.0, values)
    bad = ~np.isfinite(values)
    if bad.any():
        raise rows.refusal(column, bad, "a cost")
    return [float(value) for value in values]


def _strip_role(names: Sequence[str]) -> tuple[str, list[str]]:
    """Split names such as ``true a``, ``true b`` into their common role and the classes."""
    parts = [_ROLE_AND_NAME.fullmatch(name) for name in names]
    roles = {part[1].lower() if part else "" for part in parts}
    role = roles.pop() if len(roles) == 1 else ""
    if _says_true(role) or says_predicted(role):
        return role, [class_name(part[2]) for part in parts if part]
    return "", list(names)


def _is_transposed(table: Table, corner: str, down_role: str, across_role: str) -> bool:
    """Tell whether the table says that its rows are the called classes."""
    above = [cell for row in table.titles[-1:] for cell in row[1:]]
    across = [across_role, *above]
    if _says_true(down_role) or any(map(says_predicted, across)):
        return False
    if says_predicted(down_role) or any(label_rank(cell) == 3 for cell in across):
        return True
    roles = [word for word in words(corner) if _says_true(word) or says_predicted(word)]
    if roles and says_predicted(roles[0]):
        raise InputError(
            f"{table.name}: the corner cell, {corner!r}, leaves it open whether the rows are the "
            f"true classes. {_LAYOUT} Lay it out so, with 'true' or nothing in the corner."
        )
    return False
