"""Reading labelled rows for a rule or a front that already exists."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from rocfront.fronts.front import FrontRecord
from rocfront.io.columns.column_roles import (
    label_rank,
    says_bookkeeping,
    says_predicted,
    says_weight,
)
from rocfront.io.columns.known_classes import KnownClasses
from rocfront.io.columns.labels import (
    Labels,
    named_columns,
    one_hot_columns,
    read_groups,
    read_labels,
    read_one_hot,
    read_weights,
)
from rocfront.io.columns.rule_columns import RuleColumns, open_table
from rocfront.io.columns.truth_column import check_not_predicted
from rocfront.io.saved.rule_record import Inputs, inputs_of
from rocfront.io.tables import FileName, Table
from rocfront.io.tables.numbers import is_number
from rocfront.problem.classes import Classes
from rocfront.problem.errors import InputError, listing
from rocfront.problem.scores import ScoreLayout
from rocfront.problem.types import Floats
from rocfront.rules.rule import RuleRecord


@dataclass(frozen=True, eq=False)
class RuleRows:
    """Labelled rows, as `Rule.evaluate` takes them.

    Attributes
    ----------
    y_true : Categorical
        Each label is one that the rule knows. Some of its classes may have no rows.
    rows : DataFrame
        The scores or features, under the names that the rule knows.
    notes, warnings : tuple of str
        Each guess that was made; and what may weaken the result.
    """

    y_true: Labels
    rows: pd.DataFrame
    sample_weight: Floats | None
    groups: "Labels | None"
    notes: tuple[str, ...]
    warnings: tuple[str, ...]


def read_rule_rows(
    source: FileName,
    rule: RuleRecord | FrontRecord,
    *,
    label: str | None = None,
    scores: str | Sequence[str] | None = None,
    weight: str | None = None,
    group: str | None = None,
) -> RuleRows:
    """Read the true classes, and the columns that a rule, or a front's rules, decide on."""
    member = rule[0] if isinstance(rule, FrontRecord) else rule
    return read_rows_like(
        source,
        member.class_set,
        inputs_of(member.model),
        label=label,
        scores=scores,
        weight=weight,
        group=group,
    )


def read_rows_like(
    source: FileName,
    classes: Classes,
    inputs: Inputs,
    *,
    label: str | None = None,
    scores: str | Sequence[str] | None = None,
    weight: str | None = None,
    group: str | None = None,
) -> RuleRows:
    """Read more rows of known classes and columns."""
    table = open_table(source, inputs)
    label, weight, group = named_columns(table, label=label, weight=weight, group=group)
    label = label or table.label
    found = RuleColumns.locate(table, inputs, {label, weight, group}, scores)
    known = KnownClasses(classes)
    taken = {weight, group, *found.columns.values()}
    free = [column for column in table.columns if column not in taken]
    one_hot = {} if label or any(map(label_rank, free)) else one_hot_columns(table)
    truths = list(one_hot.values()) or [label or _guess_truth(table, free, known)]
    if not label:
        table.note(f"The true classes are read from {listing(truths, 4)}.")

    rows = table.read(
        [*found.numbers, *filter(None, [weight])], [*found.texts, *truths, *filter(None, [group])]
    )
    written = read_one_hot(rows, one_hot) if one_hot else read_labels(rows, truths[0])
    labels, warnings = known.respell(rows, truths[0], written)
    values = found.frame(rows)
    if not label and not one_hot and isinstance(inputs, ScoreLayout):
        warnings += _doubts(table, truths[0], labels, inputs, values)
    return RuleRows(
        labels,
        values,
        read_weights(rows, weight),
        read_groups(rows, group),
        (*table.notes,),
        (*warnings, *found.warnings.values()),
    )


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
