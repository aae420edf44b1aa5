"""Turning a table with a row for each case and class into one with a row for each case."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rocfront.io.columns.column_roles import label_rank, says_identifier, says_predicted
from rocfront.io.columns.labels import ROWS_TO_JUDGE, class_columns, measurements
from rocfront.io.columns.layouts import Columns, as_labels, as_numbers, memory_table, whole_columns
from rocfront.io.tables import Table
from rocfront.problem.errors import InputError, counted
from rocfront.problem.matching import best_families, words
from rocfront.problem.types import Ints

_KEY_WORDS = {"class", "label", "variable", "name", "level", "key", "category", "candidate"}


def one_row_a_case(table: Table) -> Table:
    """Spread a long table's scores over columns such as ``prob[cat]``. Leave any other alone."""
    candidates = class_columns(table)
    for key in (c for c in candidates if _may_list_classes(table, c)):
        for truth in candidates:
            is_likely = truth != key and _ignores_truth(table, key, truth)
            if is_likely and (wide := _widened(table, whole_columns(table), key, truth)):
                return wide
    return table


def _may_list_classes(table: Table, column: str) -> bool:
    counts = pd.Series(table.sample[column]).value_counts()
    is_even = len(counts) > 1 and counts.max() - counts.min() <= 1
    return is_even or bool(_KEY_WORDS.intersection(words(column)))


def _ignores_truth(table: Table, key: str, truth: str) -> bool:
    """Tell whether a column runs through the classes, in turn or in blocks, whatever the truth."""
    keys, labels = (as_labels(table.sample[column]) for column in (key, truth))
    if says_predicted(truth) or label_rank(truth) < label_rank(key) == 3:
        return False
    spelt = best_families(list(keys.categories), list(labels.categories))
    if not spelt or 2 * len(spelt[0].columns) < len(keys.categories):
        return False
    if np.count_nonzero(np.diff(keys.codes)) < len(keys.categories):
        return True
    counts = pd.crosstab(labels.codes, keys.codes).to_numpy()
    is_whole = len(keys) == table.expected_rows()
    slack = 1 + 0.02 * counts.max(axis=1) + (0 if is_whole else 2 * counts.max(axis=1) ** 0.5)
    return bool((np.ptp(counts, axis=1) <= slack).all())


def _widened(table: Table, columns: Columns, key: str, truth: str) -> Table | None:
    keys, labels = as_labels(columns[key]), as_labels(columns[truth])
    size, numbers = len(keys.categories), measurements(table, table.columns)
    ids = [c for c in table.columns if c not in (key, truth, *numbers)]
    groupings = [[c] for c in sorted(ids, key=says_identifier, reverse=True)] + [ids] * bool(ids)
    # Without an id, the nth row of each class belongs to the nth case.
    in_turn = pd.Series(keys.codes).groupby(keys.codes).cumcount().to_numpy()
    for cases in (*(_cases(columns, grouping) for grouping in groupings), in_turn):
        count = int(cases.max()) + 1
        if size < 2 or len(cases) < 0.75 * count * size:
            continue
        places = np.full((count, size), -1)
        places[cases, keys.codes] = np.arange(len(cases))
        first = places.max(axis=1)
        if (places >= 0).sum() < len(cases) or (labels.codes != labels.codes[first][cases]).any():
            continue
        values = {c: as_numbers(columns[c]) for c in numbers}
        scores = [c for c, v in values.items() if not np.array_equal(v, v[first][cases], True)]
        add_up = any(np.allclose(np.bincount(cases, values[c]), 1, atol=0.02) for c in scores)
        # Predicted classes can fall so by chance, in a few rows or in sorted ones.
        is_plain = cases is not in_turn and len(cases) >= ROWS_TO_JUDGE
        if not scores or not (add_up or is_plain or (count > 50 and not says_predicted(key))):
            continue
        if (short := (places < 0).any(axis=1)).any():
            raise InputError(
                f"{table.name} has a row for each case and each class in {key!r}, but "
                f"{counted(short.sum(), 'case')} lack a class, such as that in "
                f"{table.place(int(first[short].min()))}. Give each case a row for every class."
            )
        table.note(f"The rows for each class in {key!r} are joined into {counted(count, 'case')}.")
        wide = {c: columns[c][first] for c in table.columns if c not in (key, *scores)}
        for column in scores:
            names = (f"{column}[{name}]" for name in keys.categories)
            wide |= dict(zip(names, values[column][places].T, strict=True))
        return memory_table(table, wide)
    return None


def _cases(columns: Columns, ids: Sequence[str]) -> Ints:
    codes = pd.DataFrame({column: columns[column].codes for column in ids})
    return np.asarray(codes.groupby(list(ids), sort=False).ngroup(), dtype=np.int64)
