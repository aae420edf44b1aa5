"""Pairing the rows of two files: labels kept apart from the scores, and models to compare."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from rocfront.io.columns.column_roles import (
    label_rank,
    says_bookkeeping,
    says_identifier,
    says_predicted,
    says_row_number,
    says_weight,
)
from rocfront.io.columns.labelled import LabelledFile, RoleNames, check_sheet
from rocfront.io.columns.labels import (
    are_marks,
    could_be_classes,
    one_hot_columns,
    read_labels,
    read_one_hot,
)
from rocfront.io.columns.layouts import memory_table, whole_columns
from rocfront.io.columns.row_order import check_row_numbers, check_same_order
from rocfront.io.tables import FileName, Table, read_table
from rocfront.problem.errors import InputError, counted, listing
from rocfront.problem.rows import Sampling
from rocfront.problem.types import Ints

_OTHER_ID = (
    "Name the column that tells rows apart with --id COL, or pair rows in order with --id none."
)


def shared_ids(
    first: Table, second: Table, name: str | None, scores: Collection[str] = ()
) -> list[str]:
    """Find the columns that tell rows apart in both tables. ``none`` names no column."""
    if name == "none" and not first.find(name):
        return []
    if name is not None:
        second.column(name, "--id")
        return [first.column(name, "--id")]
    if any(table.unnamed.issuperset(table.columns) for table in (first, second)):
        return []
    shared = [
        column
        for column, cells in first.sample.items()
        if second.find(column) and column not in scores and len(set(cells)) > 1
        if could_be_classes(cells) and not (label_rank(column) or says_predicted(column))
    ]

    def tell_apart(*columns: str) -> bool:
        rows = list(zip(*map(first.sample.get, columns), strict=True))
        return len(set(rows)) == len(rows) > 0

    named = [c for c in shared if says_identifier(c) and not says_row_number(c)]
    # Row numbers often start afresh in each file, so they serve only where nothing else does.
    others = sorted(
        filter(tell_apart, shared), key=lambda c: says_row_number(c) or c in first.unnamed
    )
    is_enough = tell_apart(*named) or (named and others and says_row_number(others[0]))
    return named if is_enough else named + others[:1]


def _ids(table: Table, names: list[str]) -> "pd.Index[str]":
    columns = [table.column(name, "--id") for name in names]
    rows = table.read([], columns)
    first, *rest = (np.asarray(read_labels(rows, c, "an id"), dtype=object) for c in columns)
    ids: pd.Index[str] = pd.Index(sum((", " + part for part in rest), first), dtype=object)
    return ids


def _positions(first: Table, ours: "pd.Index[str]", second: Table, theirs: "pd.Index[str]") -> Ints:
    """Find each of our ids among theirs."""
    for table, ids in ((first, ours), (second, theirs)):
        if not ids.is_unique:
            at = int(ids.duplicated().argmax())
            raise InputError(
                f"{table.name}, {table.place(at)}: the id {ids[at]!r} is repeated, so the rows of "
                f"{first.name} and {second.name} cannot be paired. {_OTHER_ID}"
            )
    found = theirs.get_indexer(ours)
    if (found < 0).any():
        raise InputError(
            f"{second.name} is missing {counted((found < 0).sum(), 'id')} of {first.name}: "
            f"{listing(ours[found < 0], 3)}. Give both files the same rows. {_OTHER_ID}"
        )
    return found


def in_order_of(like: LabelledFile, file: LabelledFile, name: str | None) -> LabelledFile:
    """Put a file's rows in the order of another's, if the two share ids."""
    first, second = like.table, file.table
    columns = shared_ids(first, second, name, [*like.columns.values(), *like.label_columns])
    if not columns and name is None:
        check_same_order(first, second)
    if not columns or (ours := _ids(first, columns)).equals(theirs := _ids(second, columns)):
        return file
    _positions(second, theirs, first, ours)
    second.note(f"The rows of {second.name} are paired with {first.name} by {listing(columns)}.")
    return file.take(_positions(first, ours, second, theirs))


class LabelFile:
    """True classes for some files of scores. Each row must be used, and is used once.

    Parameters
    ----------
    id : str or None
        The column to join on; by default the ids that the files share, else the rows' order.
    n_files : int
        How many files of scores share the labels out between them.
    """

    def __init__(self, source: FileName, id: str | None = None, n_files: int = 1) -> None:
        self._table, self._id, self._files_left = read_table(source), id, n_files
        check_sheet(self._table)
        self._columns = whole_columns(self._table)
        self._unused = np.ones(len(next(iter(self._columns.values()))), dtype=bool)

    def join(self, scores: Table, names: RoleNames) -> tuple[Table, RoleNames]:
        """Add the labels to a table, with any weights and groups that it lacks; and name them."""
        if not self._unused.any():
            return scores, names
        table, columns = self._table, dict(whole_columns(scores))
        ids = shared_ids(table, scores, self._id)
        order = self._order(scores, ids, len(next(iter(columns.values()))))
        old = names.get("remembered", Sampling())
        asked = [
            names.get("weight") or old.weight,
            names.get("group") or old.group,
            names.get("amount") or old.amount,
            *(names.get("subgroup") or old.subgroups),
        ]
        sides = {table.find(name) for name in asked if name}
        sides |= {c for c in table.columns if says_weight(c) or says_identifier(c)}
        marks = self._label_columns(scores, names.get("label"), {*ids, *sides})
        rows = table.read([], marks.values())
        labels = read_one_hot(rows, marks) if len(marks) > 1 else read_labels(rows, *marks.values())
        sides -= {None, *marks.values()}
        columns |= {
            c: v[order] for c, v in self._columns.items() if c in sides and not scores.find(c)
        }
        label = f"the labels of {table.name}"
        joined = memory_table(scores, columns | {label: labels[order]})
        joined.note(
            f"The true classes are read from {listing(marks.values(), 4)} of {table.name}, "
            f"{f'joined on {listing(ids)}' if ids else 'in the order of the rows'}."
        )
        rest = {
            f"{c} ({table.name})" if c in joined.columns else c: self._columns[c][order]
            for c in table.filled
            if c not in (*ids, *marks.values()) and (c not in sides or scores.find(c))
        }
        return joined, names | {"label": joined.columns[-1], "beside_labels": rest}

    def _order(self, scores: Table, ids: list[str], count: int) -> Ints:
        table = self._table
        self._files_left -= 1
        if not ids:
            ours, theirs = (list(filter(says_identifier, t.columns)) for t in (scores, table))
            if self._id is None and ours and theirs and count > 1:
                raise InputError(
                    f"{scores.name} has the ids {listing(ours)}, but {table.name} has "
                    f"{listing(theirs)}. Give them one name, or pair rows in order with --id none."
                )
            if count != len(self._unused):
                raise InputError(
                    f"{scores.name} has {counted(count, 'row')}, but {table.name} has "
                    f"{len(self._unused):,}, and they share no id column. Give one label a row."
                )
            if self._id is None:
                check_same_order(scores, table)
            self._unused[:] = False
            return np.arange(count)
        known = _ids(table, ids)
        order = _positions(scores, _ids(scores, ids), table, known)
        if self._id is None and len(ids) == 1 and count == len(known):
            check_row_numbers(table, scores, ids[0], order)
        if (again := order[~self._unused[order]]).size:
            raise InputError(
                f"{scores.name} repeats the ids {listing(known[again], 3)} of the first file. "
                "Test rows must be other cases."
            )
        self._unused[order] = False
        if self._files_left == 0 and self._unused.any():
            raise InputError(
                f"{table.name} has {counted(self._unused.sum(), 'extra id')}, with no scores: "
                f"{listing(known[self._unused], 3)}. Score those rows too, or remove them."
            )
        return order

    def _label_columns(
        self, scores: Table, name: str | None, taken: set[str | None]
    ) -> dict[str, str]:
        """Find the labels' column, or the one-hot column of each class."""
        table = self._table
        if (given := table.label if name is None else table.column(name, "--label")) is not None:
            return {given: given}
        free = [c for c in table.filled if c not in taken or label_rank(c)]
        if len(table.unnamed) < len(table.columns):
            free = [c for c in free if not says_bookkeeping(c) and c not in table.unnamed]
        top = max(map(label_rank, free), default=0)
        # A submission's columns are often named after those of its solution.
        best = [c for c in free if label_rank(c) == top > 0] or list(filter(scores.find, free))
        best = best if best and not table.unnamed.issuperset(free) else free
        if not top and (one_hot := one_hot_columns(table, free)):
            return one_hot
        if table.unnamed.issuperset(best) and are_marks(table, best):
            return {str(at): column for at, column in enumerate(best)}
        if len(best) == 1 or (not top and are_marks(table, best)):
            return {column: column for column in best}
        raise InputError(
            f"{table.name}: no one column clearly holds the true classes. Name one of "
            f"{listing(table.columns, 20)} with --label."
        )
