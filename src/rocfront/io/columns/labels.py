"""Columns of classes."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd

from rocfront.io.columns.column_roles import (
    label_rank,
    says_bookkeeping,
    says_from_truth,
    says_identifier,
    says_predicted,
    says_score,
)
from rocfront.io.tables import Rows, Table
from rocfront.io.tables.numbers import is_fraction, is_number
from rocfront.problem.capacity import MAX_CLASSES
from rocfront.problem.classes import natural_order
from rocfront.problem.errors import InputError, counted, listing
from rocfront.problem.matching import class_name, spelling_key

Labels: TypeAlias = "pd.Categorical[str]"

# Fewer rows than this can show a pattern by chance.
ROWS_TO_JUDGE = 20
_FEW_VALUES = 20
_GAPS = ("na", "n/a", "nan", "null", "#n/a", "<na>")


def renamed(labels: Labels, rename: Callable[[str], str]) -> Labels:
    """Rename the categories, joining those that then agree."""
    names = [rename(name) for name in labels.categories]
    kept = pd.Index(natural_order(set(names)), dtype=object)
    positions = kept.get_indexer(pd.Index(names, dtype=object)).astype(np.int32)
    # The code of a missing value, -1, finds the -1 at the end.
    return pd.Categorical.from_codes(np.append(positions, np.int32(-1))[labels.codes], kept)


def tidy_labels(rows: Rows, column: str) -> Labels:
    """Give a column of text as classes, in which 1, 1.0 and (with decimal commas) 1,0 agree."""
    has_commas = rows.table.marks[column] == ","
    return renamed(
        rows.texts[column], lambda text: class_name(text.replace(",", ".") if has_commas else text)
    )


def read_labels(rows: Rows, column: str, wanted: str = "a class") -> Labels:
    """Read a column in which no cell may be missing."""
    rows.table.check_distinct([column])
    labels = tidy_labels(rows, column)
    gaps = labels.categories.isin(["", "?"])
    if gaps.any():
        raise rows.refusal(column, gaps[labels.codes], wanted)
    return labels


def join_spellings(labels: Labels, apart: Collection[str] = ()) -> tuple[Labels, list[str]]:
    """Join labels that differ only in case or spaces, unless all are ``apart``; and warn."""
    counts = np.bincount(labels.codes, minlength=len(labels.categories))
    rows_of = dict(zip(labels.categories, counts, strict=True))
    spellings = defaultdict(list)
    for name in sorted(rows_of, key=lambda name: -rows_of[name]):
        spellings[spelling_key(name)].append(name)
    usual: dict[str, str] = {}
    warnings = []
    for names in (names for names in spellings.values() if len(names) > 1):
        if all(name in apart for name in names):
            warnings.append(f"The labels {listing(names)} are kept as different classes.")
            continue
        usual |= dict.fromkeys(names, names[0])
        warnings.append(
            f"The labels {listing(names)} differ only in how they are typed, and are read as the "
            f"one class {names[0]!r}. If they are different classes, rename them."
        )
    return renamed(labels, lambda name: usual.get(name, name)) if usual else labels, warnings


def check_class_count(table: Table, column: str, classes: Collection[str]) -> None:
    """Refuse labels of more classes than rocfront takes."""
    if len(classes) > MAX_CLASSES:
        raise InputError(
            f"{table.name}: column {column!r} holds at least {len(classes):,} different labels, "
            f"over the limit of {MAX_CLASSES:,} classes. Name the true classes with --label, "
            "or merge the rare ones."
        )


def check_classes(
    rows: Rows, column: str, labels: Labels, scored: Collection[str] = ()
) -> list[str]:
    """Refuse too few classes or too many, or one such as NA that stands for a missing label."""
    table, classes = rows.table, list(labels.categories)
    check_class_count(table, column, classes)
    if len(classes) < 2:
        raise InputError(
            f"{table.name}: column {column!r} holds a single class, {listing(classes)}. Give "
            "rows of two classes or more, or name the true classes with --label."
        )
    gaps = [name for name in classes if name.casefold() in _GAPS and name not in scored]
    # Among codes such as EU or 001, NA is likely one too.
    if gaps and not any(_is_code(name) for name in classes if name not in gaps):
        fix = "It marks a missing label: remove such rows or, if it is a class, rename it."
        raise rows.refusal(column, np.asarray(labels.isin(gaps)), "a class", fix)
    return [
        f"{name!r} in column {column!r} is read as a class, of "
        f"{counted((labels == name).sum(), 'row')}. If it marks missing labels, remove those rows."
        for name in gaps
    ]


def _is_code(name: str) -> bool:
    if is_number(name):
        return len(name) > 1 and name.isdecimal() and name.startswith("0")
    return name.isupper() and len(name) == 2 and name != "NO"


def could_be_classes(cells: Sequence[str]) -> bool:
    """Tell whether a sample holds names or whole numbers, as opposed to measurements."""
    return not any(map(is_fraction, set(cells)))


def measurements(table: Table, columns: Sequence[str]) -> list[str]:
    """List the columns of numbers that are not all whole."""
    return [c for c in columns if c in table.numeric and not could_be_classes(table.sample[c])]


def read_all(table: Table, columns: Sequence[str]) -> Rows:
    """Read columns of any kind. Whole numbers stay text, since a long id would lose digits."""
    numbers = set(measurements(table, columns))
    return table.read(numbers, [column for column in columns if column not in numbers])


def class_columns(table: Table, reserved: Collection[str | None] = ()) -> list[str]:
    """List the columns that may hold classes, true or predicted."""

    def repeats(cells: Sequence[str]) -> bool:
        most = max(_FEW_VALUES, min(MAX_CLASSES, len(cells) // 2))
        return len(set(cells)) <= most and any(map(str.strip, cells))

    return [
        column
        for column, cells in table.sample.items()
        if column not in reserved
        and (
            label_rank(column)
            or (repeats(cells) and (says_predicted(column) or not says_identifier(column)))
        )
        and could_be_classes(cells)
    ]


def possible_features(table: Table, taken: Collection[str | None]) -> list[str]:
    """List the columns that may be a model's inputs, being no output, record or name of a row."""
    tests = (says_bookkeeping, says_predicted, says_score, says_from_truth, label_rank)
    return [
        column
        for column, cells in table.sample.items()
        if column not in taken
        and not any(test(column) for test in tests)
        and not (column in table.unnamed and column == table.columns[0])
        and (1 < len(set(cells)) < len(cells) or column in table.numeric or len(cells) == 1)
    ]


def one_hot_columns(table: Table, columns: Sequence[str]) -> dict[str, str]:
    """Find labels spread over columns of 0 and 1, such as ``y_cat`` or ``cat_true``, by class."""
    families: defaultdict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for column in columns:
        cuts = [
            at for at, letter in enumerate(column) if letter in "_.= " and not label_rank(column)
        ]
        plain = column.lower().replace("onehot", "y" + "_" * 5).replace("one_hot", "y" + "_" * 6)
        if heads := [at for at in cuts if label_rank(plain[:at]) > 1]:
            families[column[: heads[-1]], ""][column[heads[-1] + 1 :]] = column
        elif tails := [
            at for at in cuts if label_rank(column[at:]) > 1 and column[at + 1 :] != "True"
        ]:
            families["", column[tails[0] :]][column[: tails[0]]] = column
    found = [family for family in families.values() if are_marks(table, family.values())]
    return max(found, key=lambda family: label_rank(_stem(family)), default={})


def _stem(family: dict[str, str]) -> str:
    name, column = next(iter(family.items()))
    return column.replace(name, "", 1)


def are_marks(table: Table, columns: Collection[str]) -> bool:
    """Tell whether these are several columns of nothing but 0 and 1."""
    cells = {spelling_key(cell) for column in columns for cell in set(table.sample[column])}
    return len(columns) > 1 and (cells <= {"0", "1"} or cells <= {"false", "true"})


def read_one_hot(rows: Rows, columns: dict[str, str]) -> Labels:
    """Read labels from columns of which each row sets exactly one."""
    keys = [renamed(rows.texts[column], spelling_key) for column in columns.values()]
    marks = np.column_stack([~key.isin(["0", "false"]) for key in keys])
    bad = marks.sum(axis=1) != 1
    if bad.any():
        raise InputError(
            f"{rows.table.name}, {rows.table.place(int(bad.argmax()))}: the columns "
            f"{listing(columns.values(), 4)} do not mark exactly one class "
            f"({counted(bad.sum(), 'such row')}). Multi-label input is not supported: "
            "analyse one label at a time."
        )
    labels = pd.Categorical.from_codes(marks.argmax(axis=1), pd.Index(list(columns), dtype=object))
    return renamed(labels.remove_unused_categories(), class_name)
