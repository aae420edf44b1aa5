"""Turning a table with a row for each case and class into one with a row for each case."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

import numpy as np
import pandas as pd

from rocfront.io.columns.column_roles import (
    label_rank,
    says_bookkeeping,
    says_identifier,
    says_predicted,
    says_truth,
)
from rocfront.io.columns.labels import (
    ROWS_TO_JUDGE,
    Labels,
    class_columns,
    join_spellings,
    measurements,
)
from rocfront.io.columns.layouts import Columns, as_labels, as_numbers, memory_table, whole_columns
from rocfront.io.tables import Table
from rocfront.problem.errors import InputError, counted
from rocfront.problem.matching import best_families, words
from rocfront.problem.types import Data, Ints

_KEY_WORDS = {"class", "label", "variable", "name", "level", "key", "category", "candidate"}
_MOST_TRIED = 4


def one_row_a_case(table: Table, label: str | None) -> Table:
    """Spread a long table's scores over columns such as ``prob[cat]``. Leave any other alone.

    A key column runs through the classes. The truth is the same in a case's rows, or marks one.
    """
    candidates = [c for c in class_columns(table) if not says_bookkeeping(c)]
    keys = [c for c in candidates if c != label and not says_truth(c) and _may_be_key(table, c)]
    keys = sorted(keys, key=_is_named, reverse=True)[:_MOST_TRIED]
    # A truth without a telling name usually comes after the features.
    truths = [c for c in reversed(candidates) if not says_predicted(c) and label in (None, c)]
    truths = sorted(truths, key=label_rank, reverse=True)[:_MOST_TRIED]
    first_rows = cache(lambda column: _classes(table.sample[column]))
    tried = cache(lambda: table.read([], [*keys, *truths]))
    everything = cache(lambda: whole_columns(table))
    for key in keys:
        for truth in (column for column in truths if column != key):
            runs, labels = first_rows(key), first_rows(truth)
            is_in_blocks = np.count_nonzero(np.diff(runs.codes)) < len(runs.categories)
            if not (is_in_blocks or _is_even(runs, labels, noise=2)):
                continue
            is_spelt = best_families(list(runs.categories), list(labels.categories))
            if not (is_spelt or (_is_mark(labels) and _is_named(key))):
                continue
            if not _is_even(_classes(tried().texts[key]), _classes(tried().texts[truth])):
                continue
            is_named = bool(label) or label_rank(truth) >= label_rank(key)
            if wide := _widened(table, everything(), key, truth, is_named):
                return wide
    return table


def _classes(values: Data) -> Labels:
    return join_spellings(as_labels(values))[0]


def _is_named(key: str) -> bool:
    return not _KEY_WORDS.isdisjoint(words(key))


def _may_be_key(table: Table, column: str) -> bool:
    counts = Counter(table.sample[column]).values()
    return _is_named(column) or (len(counts) > 1 and max(counts) - min(counts) <= 1)


def _is_mark(labels: Labels) -> bool:
    return [name.lower() for name in labels.categories] in (["0", "1"], ["false", "true"])


def _is_even(keys: Labels, labels: Labels, noise: float = 0) -> bool:
    """Tell whether each class meets every key about equally often, or one row a case is marked."""
    size = len(keys.categories)
    cells = labels.codes.astype(np.int64) * size + keys.codes
    counts = np.bincount(cells, minlength=size * len(labels.categories)).reshape(-1, size)
    if (
        _is_mark(labels)
        and np.ptp(counts.sum(axis=0)) <= 1
        and abs(counts[1].sum() - len(keys) / size) <= 1
    ):
        return True
    most = counts.max(axis=1)
    return bool((np.ptp(counts, axis=1) <= 1 + 0.1 * most + noise * np.sqrt(most)).all())


def _groupings(columns: Columns, ids: list[str], keys: Labels) -> Iterator[Ints]:
    """Number the cases by each likely column, by all of them, and by their order in each class."""
    codes = pd.DataFrame({column: columns[column].codes for column in ids})
    least = len(keys) // len(keys.categories)
    likely = [[c] for c in ids if least <= len(columns[c].categories) < len(keys)]
    for names in filter(
        None, (*likely[:_MOST_TRIED], list(filter(says_identifier, ids)), ids[:50])
    ):
        yield np.asarray(codes.groupby(names, sort=False).ngroup(), dtype=np.int64)
    yield np.asarray(pd.Series(keys.codes).groupby(keys.codes).cumcount(), dtype=np.int64)


def _widened(table: Table, columns: Columns, key: str, truth: str, is_named: bool) -> Table | None:
    keys, labels = _classes(columns[key]), _classes(columns[truth])
    size, numbers = len(keys.categories), measurements(table, table.columns)
    if min(size, len(labels.categories)) < 2:
        return None
    values = {column: as_numbers(columns[column]) for column in numbers}
    for cases in _groupings(columns, [c for c in columns if c not in (key, truth, *numbers)], keys):
        count = int(cases.max()) + 1
        if count < 3 or len(cases) < 0.75 * count * size:
            continue
        places = np.full((count, size), -1)
        places[cases, keys.codes] = np.arange(len(cases))
        first = places.max(axis=1)
        is_marked = _is_mark(labels) and (np.bincount(cases, labels.codes) == 1).all()
        if (places >= 0).sum() < len(cases) or not (
            is_marked or (labels.codes == labels.codes[first][cases]).all()
        ):
            continue
        scores = [c for c, v in values.items() if not np.array_equal(v, v[first][cases], True)]
        add_up = any(np.allclose(np.bincount(cases, values[c]), 1, atol=0.02) for c in scores)
        # Matched pairs of cases, and rows that alternate, can fall into this pattern too.
        if not add_up and (is_marked or not (scores and _is_named(key)) or count < ROWS_TO_JUDGE):
            continue
        subject = f"{table.name} seems to have a row for each case and each class in {key!r}"
        if not (add_up or is_named):
            raise InputError(
                f"{subject}. Name the true classes, {truth!r} or {key!r}, with --label."
            )
        if (short := (places < 0).any(axis=1)).any():
            raise InputError(
                f"{subject}, but some are missing for {counted(short.sum(), 'case')}, first that "
                f"of {table.place(int(first[short].min()))}. Give each case a row for every class."
            )
        table.note(f"The rows for each class in {key!r} are joined into {counted(count, 'case')}.")
        wide = {c: columns[c][first] for c in table.columns if c not in (key, *scores)}
        if is_marked:
            wide[truth] = keys[places[labels.codes[places] == 1]]
        for column in scores:
            names = (f"{column}[{name}]" for name in keys.categories)
            wide |= dict(zip(names, values[column][places].T, strict=True))
        return memory_table(table, wide)
    return None
