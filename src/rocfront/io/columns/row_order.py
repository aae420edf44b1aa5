"""Refusing a pairing of two files' rows that another reading of the files contradicts."""

import re

import numpy as np

from rocfront.io.columns.column_roles import says_row_number
from rocfront.io.columns.labels import ROWS_TO_JUDGE, could_be_classes
from rocfront.io.tables import Table
from rocfront.io.tables.numbers import is_number
from rocfront.problem.errors import InputError
from rocfront.problem.types import Ints

_FOLDER_OR_EXTENSION = re.compile(r"\A.*[/\\]|\.[A-Za-z]\w{1,4}\Z")
_MOST_KEYS = 4


def check_same_order(first: Table, second: Table) -> None:
    """Refuse to pair by position where two columns list the same cases in different orders."""
    candidates = _keys(second)
    for ours, names in _keys(first).items() if candidates else ():
        for theirs, others in candidates.items():
            # Unrelated numbers, such as row numbers and ids, overlap by chance.
            least = len(names) if is_number(names[0]) else len(names) / 2
            if names != others and len({*names} & {*others}) >= least:
                raise InputError(
                    f"{ours!r} in {first.name} and {theirs!r} in {second.name} seem to name the "
                    "same cases, in different orders. Give the two columns one name and the same "
                    "ids, or pair rows in order with --id none."
                )


def check_row_numbers(first: Table, second: Table, column: str, order: Ints) -> None:
    """Refuse to join shuffled row numbers to 0, 1, 2, which may have been numbered afresh."""
    if not (column in first.unnamed or says_row_number(column)):
        return
    if (order == np.arange(len(order))).all():
        return
    for table in (first, second):
        cells = table.sample[table.column(column, "--id")]
        if any(cells == [str(start + at) for at in range(len(cells))] for start in (0, 1)):
            name = column.removeprefix("column ")
            raise InputError(
                f"The row numbers in {column!r} count up in {table.name} but are shuffled in the "
                "other file, so the rows could be paired by number or by position. Join on the "
                f"numbers with --id {name if ' ' not in name else repr(name)}, or pair rows in "
                "order with --id none."
            )


def _keys(table: Table) -> dict[str, list[str]]:
    """Read the first columns that may tell rows apart. In a few rows, so may the classes."""
    keys = [
        column
        for column, cells in table.sample.items()
        if len(set(cells)) == len(cells) >= ROWS_TO_JUDGE and could_be_classes(cells)
    ][:_MOST_KEYS]
    texts = table.read([], keys).texts if keys else {}
    return {c: [_FOLDER_OR_EXTENSION.sub("", cell) for cell in texts[c].tolist()] for c in keys}
