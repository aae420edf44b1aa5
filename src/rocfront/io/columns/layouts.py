"""Turning lists in cells, ranked lists and numbered classes into plain columns."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from rocfront.io.columns.column_roles import label_rank, says_predicted, says_score, says_truth
from rocfront.io.columns.labels import ROWS_TO_JUDGE, Labels, measurements, read_all, renamed
from rocfront.io.columns.printed_lists import cell_items
from rocfront.io.tables import MemoryTable, Table
from rocfront.io.tables.numbers import is_fraction, is_number, parse_numbers
from rocfront.problem.capacity import MAX_CLASSES
from rocfront.problem.errors import listing
from rocfront.problem.matching import SCORE_WORDS, class_name, words
from rocfront.problem.types import Floats

# Columns by name: floats, or categories of text.
Columns: TypeAlias = Mapping[str, Any]

_INDEXED = re.compile(r"(.*?)([0-9]+)([^0-9]*)")
_NUMBERED_CLASS = re.compile(r"\s*([0-9]+):(.+)")
_KEY_WORDS = {"class", "classes", "label", "labels", "name", "names", "category", "categories"}
_KEY_WORDS |= {"id", "ids", "idx", "index", "indices", "top", "topk", "pred", "preds", "tag"}


@dataclass(frozen=True)
class _Step:
    """Some columns, and the way to those that take their place."""

    sources: list[str]
    make: Callable[[Columns], Columns]

    def __call__(self, columns: Columns) -> Columns:
        if self.sources[0] not in columns:
            return columns
        result: dict[str, Any] = {}
        for name, values in columns.items():
            if name == self.sources[0]:
                result |= self.make(columns)
            elif name not in self.sources:
                result[name] = values
        return result


class Layout:
    """The steps that make a table plain, planned from its first rows.

    Attributes
    ----------
    preview : Table
        The first rows after those steps.
    origins : dict
        For each new column, the table's columns that it is made from.
    """

    def __init__(self, table: Table, expected: Collection[str] = ()) -> None:
        self.table = self.preview = table
        self.origins: dict[str, Sequence[str]] = {}
        self._steps: list[_Step] = []
        for plan in (_printed_lists, _numbered_classes, partial(_ranked_lists, expected=expected)):
            for step in list(plan(self.preview)):
                sample = {c: pd.Categorical(cells) for c, cells in self.preview.sample.items()}
                origins = [c for name in step.sources for c in self.origins.get(name, [name])]
                self.origins |= dict.fromkeys(step.make(sample), (*origins,))
                self._steps.append(step)
                self.preview = memory_table(table, step(sample))

    def derive(self, columns: Columns) -> Columns:
        """Take the steps whose sources are among these columns of the table."""
        for step in self._steps:
            columns = step(columns)
        return columns

    def whole(self) -> Table:
        """Give the whole table in plain columns."""
        if not self._steps:
            return self.table
        return memory_table(self.table, self.derive(whole_columns(self.table)))


def whole_columns(table: Table) -> Columns:
    """Read every column."""
    table.check_distinct(measurements(table, table.columns))
    rows = read_all(table, table.columns)
    return {
        column: (rows.parsed if column in rows.parsed else rows.texts)[column]
        for column in table.columns
    }


def memory_table(like: Table, columns: Columns) -> Table:
    """Make a table that stands in for another."""
    headings = ["" if name in like.unnamed else name for name in columns]
    table = MemoryTable(like.name, headings, list(columns.values()))
    table.notes, table.label = like.notes, like.label if like.label in columns else None
    return table


def as_numbers(values: Any) -> Floats:
    """Give a column as numbers."""
    if isinstance(values, np.ndarray):
        return values
    return np.asarray(parse_numbers(list(values.categories))[values.codes])


def as_labels(values: Any) -> Labels:
    """Give a column as classes."""
    return renamed(pd.Categorical(values), lambda value: class_name(str(value)))


def _printed_lists(table: Table) -> Iterator[_Step]:
    """Spread the lists that may be scores or classes, as Parquet's and JSON's lists are."""
    for column, cells in table.sample.items():
        first = {} if column in table.numeric else cell_items(next(filter(None, cells), ""))
        is_named = says_score(column) or says_predicted(column)
        are_fractions = any(map(is_fraction, first.values()))
        if not first or len(first) > 2 * MAX_CLASSES or (label_rank(column) and are_fractions):
            continue
        if not (is_named or are_fractions or label_rank(column) or _KEY_WORDS & {*words(column)}):
            continue
        is_new = not any(table.find(column + ending) for ending in first if ending)
        if is_new and all(cell_items(c).keys() == first.keys() for c in cells[:50] if c):
            yield _Step([column], partial(_spread, column, first))


def _spread(column: str, first: dict[str, str], columns: Columns) -> Columns:
    text = columns[column]
    # A cell of another shape gives missing values, which are refused only if they are used.
    items = [
        found if found.keys() == first.keys() else {} for found in map(cell_items, text.categories)
    ]
    spread = {}
    for ending, example in first.items():
        cells = [found.get(ending, "") for found in items]
        values = parse_numbers(cells) if is_fraction(example) else pd.Categorical(cells)
        spread[column + ending] = values[text.codes]
    return spread


def _numbered_classes(table: Table) -> Iterator[_Step]:
    """Read classes written as ``2:yes``, whose numbers are their places in a list of scores."""
    sample = table.sample
    named = [c for c in table.columns if label_rank(c) or says_predicted(c)]
    coded = [c for c in named if all(map(_NUMBERED_CLASS.fullmatch, sample[c]))]
    fits = (_NUMBERED_CLASS.fullmatch(cell) for c in coded for cell in set(sample[c]))
    pairs = {(int(fit[1]), class_name(fit[2])) for fit in fits if fit and fit[2] != "?"}
    names = dict(pairs)
    if not any(map(says_predicted, coded)) or not len(pairs) == len(names) == len(
        {*names.values()}
    ):
        return
    for column in coded:
        yield _Step([column], partial(_without_numbers, column))
    for at, first in enumerate(table.columns):
        stem = first.removesuffix("_0")
        later = takewhile(lambda c: c in table.unnamed or c.startswith(stem), table.columns[at:])  # noqa: B023
        if says_score(first) and len(run := list(later)) > 1:
            new = {f"{stem}[{names.get(n, n)}]": column for n, column in enumerate(run, 1)}
            yield _Step(run, partial(_renamed_numbers, new))
            return


def _without_numbers(column: str, columns: Columns) -> Columns:
    return {column: renamed(columns[column], lambda cell: cell.partition(":")[2])}


def _renamed_numbers(old_names: dict[str, str], columns: Columns) -> Columns:
    return {new: as_numbers(columns[old]) for new, old in old_names.items()}


def _ranked_lists(table: Table, expected: Collection[str]) -> Iterator[_Step]:
    """Pair a list of classes with the lists of their scores, such as ``labels`` with ``scores``."""
    found: defaultdict[tuple[str, str], dict[int, str]] = defaultdict(dict)
    for column in table.columns:
        if column not in table.unnamed and (fit := _INDEXED.fullmatch(column)):
            found[fit[1], fit[3]][int(fit[2])] = column
    lists = {stem: dict(sorted(parts.items())) for stem, parts in found.items() if len(parts) > 1}
    keys = {stem: names for stem in lists if (names := _listed_classes(table, stem, lists[stem]))}
    taken: set[str] = set()
    # Where classes are listed both by name and by number, the names are used.
    for key_stem in sorted(keys, key=lambda stem: is_number(keys[stem][0])):
        scores = {}
        for stem, parts in lists.items():
            columns = list(parts.values())
            if stem in keys or parts.keys() != lists[key_stem].keys() or taken & {*columns}:
                continue
            name = f"{stem[0].rstrip('_#[ .')}{stem[1].lstrip(']')}".strip() or "score"
            is_wanted = any(f"{name}[{key}]" in expected for key in keys[key_stem])
            key_columns = list(lists[key_stem].values())
            if is_wanted or _belong(table, key_columns, columns, stem[0] == key_stem[0], expected):
                scores[name] = columns
                taken.update(columns)
        if scores:
            sources = [*(c for columns in scores.values() for c in columns), *key_columns]
            table.note(
                f"The scores {listing(scores)} are listed by class in {key_columns[0]!r} on."
            )
            yield _Step(sources, partial(_by_class, keys[key_stem], key_columns, scores))


def _listed_classes(table: Table, stem: tuple[str, str], parts: dict[int, str]) -> list[str]:
    """Give the classes, if every row lists all of them once."""
    name = " ".join(stem)
    if says_score(stem[1] or name) or says_truth(name) or not _KEY_WORDS & {*words(name)}:
        return []
    if {"hot", "onehot"} & {*words(name)} or measurements(table, list(parts.values())):
        return []
    rows = {frozenset(row) for row in zip(*(table.sample[c] for c in parts.values()), strict=True)}
    names = {class_name(cell) for row in rows for cell in row}
    is_whole = all(len(row) == len(parts) for row in rows) and len(names) == len(parts)
    return sorted(names) if is_whole else []


def _belong(
    table: Table, keys: list[str], columns: list[str], are_pairs: bool, expected: Collection[str]
) -> bool:
    """Tell whether a list of numbers is in the order of a list of classes."""
    is_named = not SCORE_WORDS.isdisjoint(words(columns[0]))
    if not table.numeric.issuperset(columns) or not (is_named or are_pairs):
        return False
    if are_pairs:
        return True
    values = np.array([parse_numbers(table.sample[c], table.marks[c]) for c in columns])
    is_ranked = bool((values[:-1] >= values[1:]).all())
    is_fixed = all(len(set(table.sample[key])) == 1 for key in keys)
    if not table.numeric.issuperset(keys):
        return is_ranked or is_fixed
    if values.shape[1] < ROWS_TO_JUDGE and set(columns) <= set(expected):
        return False
    # For two classes, one-hot labels also hold 0 and 1 in every row.
    has_truth = bool(expected) or any(map(label_rank, table.columns))
    return (is_ranked or is_fixed) and (len(keys) > 2 or has_truth or "es_" in keys[0])


def _by_class(
    names: list[str], keys: list[str], scores: dict[str, list[str]], columns: Columns
) -> Columns:
    places = np.column_stack([as_labels(columns[key]).set_categories(names).codes for key in keys])
    order = places.argsort(axis=1)
    is_whole = (np.sort(places, axis=1) == np.arange(len(names))).all(axis=1, keepdims=True)
    result: dict[str, Floats] = {}
    for stem, parts in scores.items():
        values = np.column_stack([as_numbers(columns[part]) for part in parts])
        values = np.where(is_whole, np.take_along_axis(values, order, axis=1), np.nan)
        result |= {f"{stem}[{name}]": part for name, part in zip(names, values.T, strict=True)}
    return result
