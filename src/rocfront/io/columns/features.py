"""Reading a table of features and true classes."""

from collections.abc import Sequence
from typing import Unpack

import numpy as np
import pandas as pd

from rocfront.io.columns.calls import follows
from rocfront.io.columns.column_roles import (
    label_rank,
    says_identifier,
    says_prediction,
    says_score,
    says_truth,
)
from rocfront.io.columns.feature_columns import feature_frame, holds_measurements
from rocfront.io.columns.known_classes import KnownClasses
from rocfront.io.columns.labelled import LabelledFile, RoleNames, Roles
from rocfront.io.columns.labels import (
    ROWS_TO_JUDGE,
    Labels,
    check_class_count,
    check_classes,
    could_be_classes,
    join_spellings,
    read_labels,
)
from rocfront.io.tables import FileName, Rows, Table, read_table
from rocfront.problem.capacity import MAX_FEATURES
from rocfront.problem.classes import Classes
from rocfront.problem.errors import InputError, listing
from rocfront.problem.matching import best_families, says_row_weight


def read_features(
    source: FileName, *, features: Sequence[str] | None = None, **names: Unpack[RoleNames]
) -> LabelledFile:
    """Read features and labels. The label is the column named like one, else the last."""
    table = read_table(source)
    roles = Roles.find(table, names)
    chosen = [table.column(name, "--features") for name in features or ()]
    roles.check_unused_weights(table, chosen, has_features=True)
    columns = [c for c in table.filled if c not in roles.taken and not says_row_weight(c)]
    label = roles.label or _guess_label(table, [c for c in columns if c not in chosen])
    if clash := {label, roles.weight, roles.group}.intersection(chosen):
        raise InputError(f"The column {listing(clash)} cannot be a feature too. Give it one role.")
    features = [column for column in table.columns if column in chosen] or _without_row_names(
        table, [column for column in columns if column != label]
    )
    _check_feature_count(table, len(features))
    check_class_count(table, label, set(table.sample[label]))

    rows = _read(table, features, roles.numbers, [label, *roles.texts])
    labels = read_labels(rows, label)
    # Single letters may well be the classes of a character recogniser.
    labels, warnings = join_spellings(labels, [c for c in labels.categories if len(c) == 1])
    warnings += check_classes(rows, label, labels)

    nominal = {
        column
        for column in features
        if column in table.nominal
        or (
            column in rows.texts and not holds_measurements(rows.texts[column], table.marks[column])
        )
    }
    if guessed := [
        column for column in features if column in nominal and column not in table.nominal
    ]:
        table.note(f"Read as categories, not numbers: {listing(guessed, 8)}.")
    X, spelling = feature_frame(rows, features, nominal)
    if empty := [column for column in features if X[column].isna().all()]:
        X = X.drop(columns=empty)
        table.note(f"Left out the columns with no values: {listing(empty, 8)}.")
        _check_feature_count(table, X.shape[1])
    if not (roles.label or table.label or says_truth(label)):
        _check_not_predicted(table, label, labels, X)
    return LabelledFile.read(
        rows, roles, labels, X, {c: c for c in X.columns}, [label], warnings + spelling
    )


def read_more_features(
    source: FileName, like: LabelledFile, **names: Unpack[RoleNames]
) -> LabelledFile:
    """Read a second file, whose columns and their kinds are those of the first."""
    expected = [*like.columns, *like.label_columns]
    table = read_table(source, expected=expected)
    roles = Roles.find(table, names)
    *features, label = (table.column(name, "the first file") for name in expected)
    roles.check_unused_weights(table, features, has_features=True)
    kinds = zip(features, like.inputs.dtypes, strict=True)
    nominal = {column for column, kind in kinds if kind == "category"}
    rows = table.read([*features, *roles.numbers], [*sorted(nominal), label, *roles.texts])
    labels, warnings = KnownClasses(Classes(tuple(like.y_true.categories))).respell(
        rows, label, read_labels(rows, label)
    )
    X, spelling = feature_frame(rows, features, nominal)
    X.columns = like.inputs.columns
    columns = dict(zip(like.columns, features, strict=True))
    return LabelledFile.read(rows, roles, labels, X, columns, [label], warnings + spelling)


def _read(table: Table, features: Sequence[str], numbers: list[str], texts: list[str]) -> Rows:
    """Read what looks numeric as numbers, and again as text if some cells prove not to be."""
    numeric = [
        column for column in features if column in table.numeric and column not in table.nominal
    ]
    others = sorted(set(features) - set(numeric))
    rows = table.read([*numeric, *numbers], [*others, *texts])
    doubtful = [column for column in numeric if np.isinf(rows.numbers(column)).any()]
    if doubtful:
        rows.texts.update(table.read([], doubtful).texts)
    return rows


def _without_row_names(table: Table, columns: list[str]) -> list[str]:
    if auxiliary := [column for column in columns if column in table.auxiliary]:
        table.note(f"Left out {listing(auxiliary, 8)}, which the file marks as no features.")
        columns = [column for column in columns if column not in auxiliary]
    has_names = len(table.unnamed) < len(table.columns)
    if has_names and columns and columns[0] == table.columns[0] and columns[0] in table.unnamed:
        table.note("Left out the first column, which has no name, as row names.")
        return columns[1:]
    return columns


def _guess_label(table: Table, columns: list[str]) -> str:
    if table.label:
        return table.label
    if not columns:
        raise InputError(f"{table.name} has no column for the label. Add the true classes.")
    named = [c for c in columns if label_rank(c) and could_be_classes(table.sample[c])]
    # A name such as category fits a feature as well as a label, so the last column beats it.
    top = [c for c in named if label_rank(c) == max(map(label_rank, named))]
    if top and label_rank(top[0]) == 1 and _looks_like_labels(table, columns[-1]):
        top = []
    if len(top) > 1 or (top and columns[-1] != top[0] and columns[-1] in named):
        raise InputError(
            f"{table.name}: the true classes could be in {listing(named)}. "
            "Name their column with --label."
        )
    label = top[0] if top else columns[-1]
    if not top and not _looks_like_labels(table, label):
        raise InputError(
            f"{table.name}: no column is named like a label, and the last, {label!r}, does not "
            f"look like classes. Name one of {listing(columns, 20)} with --label."
        )
    reason = "which is named like a label" if top else "the last column"
    table.note(f"The true classes are read from {label!r}, {reason}.")
    return label


def _check_not_predicted(table: Table, column: str, labels: Labels, X: pd.DataFrame) -> None:
    """Refuse labels that the scores of an earlier model, left in the table, decide."""
    classes, scores = list(labels.categories), X.select_dtypes(float).dropna(axis=1)
    named = list(filter(says_score, scores.columns))
    sets = [[*f.columns.values()] for f in best_families(named, classes) if [*f.columns] == classes]
    for found in [[c] for c in named] if len(classes) == 2 else sets:
        if follows(np.asarray(labels.codes), scores[found].to_numpy()):
            raise InputError(
                f"{table.name}: {column!r} is just what {listing(found, 4)} predicts in every row, "
                "so it seems to hold predicted classes. Name the true classes with --label."
            )


def _looks_like_labels(table: Table, column: str) -> bool:
    cells = table.sample[column]
    repeats = len(cells) < ROWS_TO_JUDGE or len(set(cells)) <= len(cells) / 2
    is_other = says_identifier(column) or says_prediction(column)
    return repeats and could_be_classes(cells) and not is_other


def _check_feature_count(table: Table, count: int) -> None:
    if count > MAX_FEATURES:
        raise InputError(
            f"{table.name} has {count:,} columns besides the label, over the limit of "
            f"{MAX_FEATURES:,} features. Reduce them first, for example by PCA."
        )
    if not count:
        raise InputError(f"{table.name} has no features. Give a column besides the label.")
