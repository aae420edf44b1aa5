"""The columns that describe a row and are not scores or features: label, weight and group."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd

from rocfront.io.columns.column_roles import label_rank
from rocfront.io.tables import Rows, Table
from rocfront.io.tables.numbers import is_fraction
from rocfront.problem.capacity import MAX_CLASSES
from rocfront.problem.classes import natural_order
from rocfront.problem.errors import InputError, counted, listing
from rocfront.problem.matching import class_name, spelling_key

Labels: TypeAlias = "pd.Categorical[str]"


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


def check_classes(table: Table, column: str, labels: Labels) -> list[str]:
    """Refuse too few classes or too many, and warn of a class that may stand for a gap."""
    classes = list(labels.categories)
    check_class_count(table, column, classes)
    if len(classes) < 2:
        raise InputError(
            f"{table.name}: column {column!r} holds a single class, {listing(classes)}. Give "
            "rows of two classes or more, or name the true classes with --label."
        )
    return [
        f"{name!r} in column {column!r} is read as a class, of "
        f"{counted((labels == name).sum(), 'row')}. If it marks missing labels, remove those rows."
        for name in classes
        if name.casefold() in ("na", "n/a", "nan", "null", "#n/a", "<na>")
    ]


def could_be_classes(cells: Sequence[str]) -> bool:
    """Tell whether a sample holds names or whole numbers, as opposed to measurements."""
    return not any(map(is_fraction, set(cells)))


def one_hot_columns(table: Table) -> dict[str, str]:
    """Find labels spread over columns of 0 and 1, such as ``y_cat``, ``y_dog``, by class."""
    families: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for column in table.columns:
        cuts = [at for at, letter in enumerate(column) if letter == "_" and label_rank(column[:at])]
        if cuts and not label_rank(column):
            families[column[: cuts[-1]]][column[cuts[-1] + 1 :]] = column
    for family in families.values():
        cells = {class_name(cell) for column in family.values() for cell in table.sample[column]}
        if len(family) > 1 and cells <= {"0", "1"}:
            return family
    return {}


def read_one_hot(rows: Rows, columns: dict[str, str]) -> Labels:
    """Read labels from columns of which each row sets exactly one."""
    marks = rows.frame(columns).to_numpy()
    bad = ((marks != 0).sum(axis=1) != 1) | (marks.sum(axis=1) != 1)
    if bad.any():
        raise InputError(
            f"{rows.table.name}, {rows.table.place(int(bad.argmax()))}: the columns "
            f"{listing(columns.values(), 4)} do not mark exactly one class "
            f"({counted(bad.sum(), 'such row')}). Multi-label input is not supported: "
            "analyse one label at a time."
        )
    labels = pd.Categorical.from_codes(marks.argmax(axis=1), pd.Index(list(columns), dtype=object))
    return renamed(labels.remove_unused_categories(), class_name)
