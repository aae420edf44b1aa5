"""Reading labelled rows for a rule or a front that already exists."""

from collections.abc import Sequence
from typing import Unpack

import pandas as pd

from rocfront.fronts.front import FrontRecord
from rocfront.io.columns.column_roles import (
    label_rank,
    says_bookkeeping,
    says_predicted,
    says_weight,
)
from rocfront.io.columns.known_classes import KnownClasses
from rocfront.io.columns.labelled import LabelledFile, RoleNames, Roles
from rocfront.io.columns.labels import (
    Labels,
    one_hot_columns,
    read_labels,
    read_one_hot,
)
from rocfront.io.columns.rule_columns import RuleColumns, open_table
from rocfront.io.columns.truth_column import check_not_predicted
from rocfront.io.saved.rule_record import Inputs, inputs_of
from rocfront.io.tables import FileName, Table
from rocfront.io.tables.numbers import is_number
from rocfront.problem.classes import Classes
from rocfront.problem.errors import InputError, listing
from rocfront.problem.scores import ScoreLayout
from rocfront.rules.rule import RuleRecord


def read_rule_rows(
    source: FileName,
    rule: RuleRecord | FrontRecord,
    *,
    scores: str | Sequence[str] | None = None,
    **names: Unpack[RoleNames],
) -> LabelledFile:
    """Read the true classes, and the columns that a rule, or a front's rules, decide on."""
    member = rule[0] if isinstance(rule, FrontRecord) else rule
    return read_rows_like(source, member.class_set, inputs_of(member.model), scores=scores, **names)


def read_rows_like(
    source: FileName,
    classes: Classes,
    inputs: Inputs,
    *,
    scores: str | Sequence[str] | None = None,
    **names: Unpack[RoleNames],
) -> LabelledFile:
    """Read more rows of known classes and columns."""
    table = open_table(source, inputs)
    roles = Roles.find(table, names)
    label = roles.label or table.label
    found = RuleColumns.locate(table, inputs, {label, roles.weight, roles.group}, scores)
    known = KnownClasses(classes)
    taken = {*roles.taken, *found.columns.values()}
    free = [column for column in table.columns if column not in taken]
    one_hot = {} if label or any(map(label_rank, free)) else one_hot_columns(table)
    truths = list(one_hot.values()) or [label or _guess_truth(table, free, known)]
    if not label:
        table.note(f"The true classes are read from {listing(truths, 4)}.")

    rows = table.read([*found.numbers, *roles.numbers], [*found.texts, *truths, *roles.texts])
    written = read_one_hot(rows, one_hot) if one_hot else read_labels(rows, truths[0])
    labels, warnings = known.respell(rows, truths[0], written)
    values = found.frame(rows)
    if not label and not one_hot and isinstance(inputs, ScoreLayout):
        warnings += _doubts(table, truths[0], labels, inputs, values)
    warnings += found.warnings.values()
    return LabelledFile.read(rows, roles, labels, values, found.columns, truths, warnings)


def _guess_truth(table: Table, free: list[str], known: KnownClasses) -> str:
    """Choose the column that is named like a label, else the one that holds the classes."""
    possible = [
        column
        for column in free
        if not (says_predicted(column) or says_bookkeeping(column) or says_weight(column))
    ]
    fitting = [column for column in possible if known.fill(table.sample[column])]
    named = list(filter(label_rank, fitting)) or [c for c in possible if label_rank(c) > 1]
    if named:
        fitting = [c for c in named if label_rank(c) == max(map(label_rank, named))]
    elif all(map(is_number, known.classes.texts)) and len(possible) > 1:
        # Any column of small whole numbers would fit, so its place must speak for it too.
        fitting = [column for column in fitting if column == possible[-1]]
    if len({tuple(table.sample[column]) for column in fitting}) == 1:
        return fitting[0]
    if fitting:
        raise InputError(
            f"{table.name}: the true classes could be in {listing(fitting)}. "
            "Name their column with --label."
        )
    raise InputError(
        f"{table.name}: no column clearly holds the true classes, "
        f"{listing(known.classes.names)}. The columns are {listing(table.columns, 20)}. "
        "Add the true classes, or name their column with --label."
    )


def _doubts(
    table: Table, column: str, labels: Labels, layout: ScoreLayout, scores: pd.DataFrame
) -> list[str]:
    """Warn of a guessed label column that only repeats what the scores predict."""
    names = layout.classes.texts
    if set(labels.categories) != set(names):
        return []
    by_class = scores.set_axis([names[index] for index in layout.scored], axis=1)
    return check_not_predicted(table, column, labels, by_class, {})
