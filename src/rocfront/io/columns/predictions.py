"""Reading a file of true classes and a model's scores."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Unpack

import numpy as np

from rocfront.io.columns.calls import follows
from rocfront.io.columns.column_roles import label_rank, says_predicted, says_truth
from rocfront.io.columns.joining import LabelFile
from rocfront.io.columns.known_classes import KnownClasses
from rocfront.io.columns.labelled import LabelledFile, RoleNames, Roles, check_sheet
from rocfront.io.columns.labels import (
    check_class_count,
    check_classes,
    class_columns,
    join_spellings,
    one_hot_columns,
    possible_features,
    read_labels,
    read_one_hot,
)
from rocfront.io.columns.layouts import Layout
from rocfront.io.columns.lone_score import Calls
from rocfront.io.columns.long_tables import one_row_a_case
from rocfront.io.columns.score_columns import find_scores, requested_columns
from rocfront.io.columns.truth_column import TruthSearch
from rocfront.io.tables import FileName, Table, read_table
from rocfront.io.tables.numbers import is_missing
from rocfront.problem.capacity import MAX_CLASSES
from rocfront.problem.classes import Classes
from rocfront.problem.errors import InputError, listing
from rocfront.problem.matching import best_families, name_finder, words
from rocfront.problem.types import Floats, Ints


def read_predictions(
    source: FileName,
    *,
    scores: str | Sequence[str] | None = None,
    positive: str | None = None,
    label_file: LabelFile | None = None,
    **names: Unpack[RoleNames],
) -> LabelledFile:
    """Read labels and scores, guessing only what the file makes clear."""
    table = read_table(source)
    if table.columns[:1] == ("member",) and any(c.startswith("selection ") for c in table.columns):
        raise InputError(f"{table.name} only lists a front's rates. Give the front.npz beside it.")
    if len(table.columns) > MAX_CLASSES and len(table.sample[table.columns[0]]) == 1:
        raise InputError(
            f"{table.name} has a single row, of {len(table.columns):,} columns. Write a row for "
            "each case; in JSON, an array of objects."
        )
    table, roles = plain_table(table, (), label_file, names)
    requested = requested_columns(table, scores) if scores else {}
    if clash := roles.taken & set(requested):
        raise InputError(f"The column {listing(clash)} cannot be a score too. Give it one role.")
    class_like = class_columns(table, {*roles.taken, *requested})
    numeric = list(requested) or [c for c in _number_columns(table) if c not in roles.taken]
    if len(named := [roles.label] if roles.label else list(filter(label_rank, class_like))) == 1:
        check_class_count(table, named[0], set(table.sample[named[0]]))
    rows = table.read([*numeric, *roles.numbers], [*class_like, *roles.texts])

    search, one_hot = TruthSearch(table, class_like), one_hot_labels(table, roles, class_like)
    truths = list(one_hot.values()) or [roles.label or search.classes_column(rows)]
    labels = read_one_hot(rows, one_hot) if one_hot else read_labels(rows, truths[0])
    check_class_count(table, truths[0], labels.categories)
    numeric = [column for column in numeric if column not in truths]
    scored = [c for f in best_families(numeric, list(labels.categories))[:1] for c in f.columns]
    labels, warnings = join_spellings(labels, scored)
    warnings += check_classes(rows, truths[0], labels, scored)

    classes = list(labels.categories)
    find = name_finder(classes)
    if positive is not None and find(positive) is None:
        raise InputError(
            f"There is no class {positive!r} (in --positive). Choose among {listing(classes)}."
        )
    alike = [
        column
        for column in class_like
        if len(spelt := {find(name) for name in rows.texts[column].categories if name}) > 1
        and None not in spelt
    ]
    calls = Calls(rows, class_like, classes, positive, bool(roles.label or one_hot))
    taken = [*roles.taken, *truths]
    try:
        found = find_scores(rows, labels, requested, numeric, calls, taken, positive)
    except InputError as error:
        is_placed = str(error).startswith(table.name)
        raise (error if is_placed else InputError(f"{table.name}: {error}")) from None
    y_score = rows.frame(found.columns, masked=True)

    lone = classes.index(y_score.columns[0])
    if one_hot:
        check_one_hot(table, truths, np.asarray(labels.codes), y_score.to_numpy())
    elif not roles.label:
        known = KnownClasses(Classes(tuple(classes)))
        options = {
            column: known.positions(rows.texts[column])
            for column in (*truths, *alike)
            if column not in found.sources
        }
        if (truth := search.choose(options, y_score, lone, [*taken, *found.sources])) != truths[0]:
            truths = [truth]
            labels, warnings = known.respell(rows, truth, read_labels(rows, truth))
    if not roles.label:
        table.note(f"The true classes are read from {listing(truths, 4)}.")
    warnings += found.remarks(table, positive and find(positive), is_guess=not requested)
    check_weights(table, roles, [*truths, *found.sources])
    file = LabelledFile.read(rows, roles, labels, y_score, found.columns, truths, warnings)
    is_owned = len(found.columns) == 1 and positive is not None and find(positive) in found.columns
    return replace(file, assigned=any(requested.values()) or (is_owned and not found.confidence))


def plain_table(
    table: Table, expected: Collection[str] | None, label_file: LabelFile | None, names: RoleNames
) -> tuple[Table, Roles]:
    """Give a table its labels and, unless ``expected`` is None, plain columns of scores."""
    if expected is not None:
        check_sheet(table)
        table, label = Layout(table, expected).whole(), names.get("label")
        table = one_row_a_case(table, table.find(label) if label else None)
    if label_file is not None:
        table, names = label_file.join(table, names)
    roles = Roles.find(table, names)
    return table, replace(roles, label=roles.label or table.label)


def one_hot_labels(table: Table, roles: Roles, columns: Sequence[str]) -> dict[str, str]:
    """Find one-hot labels among these columns, unless one column is named as the labels."""
    is_named = roles.label or any(label_rank(column) > 1 for column in columns)
    return {} if is_named else one_hot_columns(table, [c for c in columns if not says_predicted(c)])


def check_one_hot(table: Table, columns: Sequence[str], y: Ints, scores: Floats) -> None:
    """Refuse one-hot labels that only repeat the predicted class."""
    if not any(map(says_truth, words(columns[0]))) and follows(y, scores):
        raise InputError(
            f"{table.name}: {listing(columns, 4)} mark just what the scores predict in every row, "
            "so they seem to hold predicted classes. If they are true, name them true_CLASS."
        )


def check_weights(table: Table, roles: Roles, used: Collection[str]) -> None:
    """Refuse to pass over row weights beside these columns."""
    roles.check_unused_weights(table, used, bool(possible_features(table, {*used, *roles.taken})))


def _number_columns(table: Table) -> list[str]:
    """List the columns of numbers, and the named empty ones, which may be scores gone missing."""
    return [
        column
        for column, cells in table.sample.items()
        if column in table.numeric or (column not in table.unnamed and all(map(is_missing, cells)))
    ]
