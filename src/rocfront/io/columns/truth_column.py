"""Finding the true classes in a file of predictions, and never the predicted ones."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from rocfront.io.columns.column_roles import (
    label_rank,
    says_bookkeeping,
    says_identifier,
    says_predicted,
    says_weight,
)
from rocfront.io.columns.labels import Labels, could_be_classes, renamed, tidy_labels
from rocfront.io.tables import Rows, Table
from rocfront.problem.capacity import MAX_CLASSES
from rocfront.problem.errors import InputError, listing
from rocfront.problem.matching import best_families, spelling_key

_FEW_VALUES = 20
_ROWS_TO_JUDGE = 20


def class_columns(table: Table, reserved: Collection[str | None]) -> list[str]:
    """List the columns that may hold classes, true or predicted."""

    def repeats(cells: Sequence[str]) -> bool:
        most = max(_FEW_VALUES, min(MAX_CLASSES, len(cells) // 2))
        return len(set(cells)) <= most and any(map(str.strip, cells))

    return [
        column
        for column, cells in table.sample.items()
        if column not in reserved
        and (label_rank(column) or (repeats(cells) and not says_identifier(column)))
        and could_be_classes(cells)
    ]


def find_truth(rows: Rows, candidates: Sequence[str]) -> str:
    """Choose the column of true classes: by its name, else by what it holds."""
    table = rows.table
    # Where the classes are real and fake, a column named real is a score.
    named = [column for column in candidates if label_rank(column)]
    classes = {spelling_key(name) for c in named for name in rows.texts[c].categories}
    named = [c for c in named if c not in table.numeric or spelling_key(c) not in classes] or named
    rivals = _best_named(rows, named) if named else _best_fitting(rows, candidates)
    if len(rivals) == 1:
        return rivals[0]
    if rivals:
        raise InputError(
            f"{table.name}: the true classes could be in {listing(rivals)}. "
            "Name their column with --label."
        )
    if table.unnamed.issuperset(table.columns):
        raise InputError(
            f"{table.name} has no column names, so nothing says which column scores which class. "
            "Add a header such as truth,CLASS,CLASS, or give column numbers as --label 1 "
            "--scores CLASS=2,CLASS=3."
        )
    raise InputError(
        f"{table.name}: no column clearly holds the true classes; a column of predicted classes "
        f"is never taken for them. The columns are {listing(table.columns, 20)}. "
        "Add the true classes, or name their column with --label."
    )


def _best_named(rows: Rows, named: Sequence[str]) -> list[str]:
    top = [column for column in named if label_rank(column) == max(map(label_rank, named))]
    if len(named) == 1:
        return top
    # A code and its name are one answer; take the one that the score columns are named after.
    twins = [c for c in named if _split_alike(tidy_labels(rows, top[0]), tidy_labels(rows, c))]
    if not set(top) <= set(twins):
        return top
    return [max(twins, key=lambda c: (_scored_classes(rows, c), label_rank(c)))]


def _best_fitting(rows: Rows, candidates: Sequence[str]) -> list[str]:
    possible = [
        column
        for column in candidates
        if not (says_predicted(column) or says_bookkeeping(column) or says_weight(column))
    ]
    fitting = [column for column in possible if _scored_classes(rows, column)]
    return fitting or [c for c in possible if len(tidy_labels(rows, c).categories) == 2]


def _scored_classes(rows: Rows, column: str) -> int:
    table, classes = rows.table, list(tidy_labels(rows, column).categories)
    others = [
        c for c in table.columns if c in table.numeric and c not in table.unnamed and c != column
    ]
    families = best_families(others, classes) if len(classes) <= MAX_CLASSES else []
    return len(families[0].columns) if families else 0


def _split_alike(first: Labels, second: Labels) -> bool:
    pairs = first.codes.astype(np.int64) * len(second.categories) + second.codes
    return len(pd.unique(pairs)) == len(first.categories) == len(second.categories)


def same_classes(rows: Rows, labels: Labels, columns: Sequence[str]) -> dict[str, Labels]:
    """Find the columns that hold several of these classes, and nothing else."""
    usual = {spelling_key(name): name for name in labels.categories}
    found = {}
    for column in columns:
        keys = {spelling_key(name) for name in rows.texts[column].categories}
        if len(keys) > 1 and keys <= set(usual):
            text = renamed(rows.texts[column], lambda name: usual[spelling_key(name)])
            found[column] = text.set_categories(labels.categories)
    return found


def follows_scores(labels: Labels, scores: pd.DataFrame) -> bool:
    """Tell whether the labels are just what the scores predict, in every row."""
    if scores.shape[1] > 1:
        top = scores[list(labels.categories)].to_numpy().argmax(axis=1)
        return bool((top == labels.codes).all())
    score, own = scores.iloc[:, 0].to_numpy(), np.asarray(labels == scores.columns[0])
    low, high = score[~own], score[own]
    return bool(low.max() <= high.min() or high.max() <= low.min())


def check_not_predicted(
    table: Table, column: str, labels: Labels, scores: pd.DataFrame, others: dict[str, Labels]
) -> list[str]:
    """Refuse, or warn of, a guessed label column that may be the model's own output."""
    if label_rank(column) > 2 or len(labels) < _ROWS_TO_JUDGE:
        return []
    rivals = [
        other
        for other, values in others.items()
        if not says_predicted(other) and (values.codes == labels.codes).mean() > 0.6
        if (values.codes != labels.codes).any()
    ]
    if (label_rank(column) and not rivals) or not follows_scores(labels, scores):
        return []
    doubt = (
        f"{table.name}: column {column!r} is just what the scores predict in every row, so it "
        "may hold predicted classes"
    )
    if rivals:
        raise InputError(f"{doubt}, and {listing(rivals)} the true ones. Choose with --label.")
    return [f"{doubt}. If so, the figures mean nothing: name the true classes with --label."]


def check_not_confidence(
    table: Table, column: str, scores: pd.DataFrame, class_like: dict[str, Labels]
) -> None:
    """Refuse a lone score that belongs to whichever class was predicted, row by row."""
    score = scores.iloc[:, 0]
    if len(score) < _ROWS_TO_JUDGE or not (score.min() >= 0.5 and score.max() <= 1):
        return
    if class_like and not any(follows_scores(labels, scores) for labels in class_like.values()):
        raise InputError(
            f"{table.name}: column {column!r} is never below 0.5 and does not decide "
            f"{listing(class_like)}, so it looks like the confidence in the predicted class. Save "
            f"the score of one fixed class; if it is that already, say so with --scores."
        )
