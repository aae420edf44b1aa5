"""Reading labelled rows for a rule or a front that already exists."""

from collections.abc import Collection, Sequence
from typing import Unpack

from rocfront.choice.reconditioning import conditions_of
from rocfront.fronts.front import FrontRecord
from rocfront.io.columns.column_roles import label_rank
from rocfront.io.columns.joining import LabelFile
from rocfront.io.columns.known_classes import KnownClasses
from rocfront.io.columns.labelled import LabelledFile, RoleNames
from rocfront.io.columns.labels import read_labels, read_one_hot
from rocfront.io.columns.predictions import (
    check_one_hot,
    check_weights,
    one_hot_labels,
    plain_table,
)
from rocfront.io.columns.rule_columns import RuleColumns, open_table
from rocfront.io.columns.truth_column import TruthSearch
from rocfront.io.saved.rule_record import Inputs, inputs_of
from rocfront.io.tables import FileName, Table
from rocfront.problem.classes import Classes
from rocfront.problem.errors import listing
from rocfront.problem.scores import ScoreLayout
from rocfront.rules.rule import RuleRecord


def read_rule_rows(
    source: FileName,
    rule: RuleRecord | FrontRecord,
    *,
    scores: str | Sequence[str] | None = None,
    label_file: LabelFile | None = None,
    **names: Unpack[RoleNames],
) -> LabelledFile:
    """Read the true classes, and the columns that a rule, or a front's rules, decide on."""
    member = rule[0] if isinstance(rule, FrontRecord) else rule
    return read_rows_like(
        source,
        member.class_set,
        inputs_of(member.model),
        scores=scores,
        label_file=label_file,
        **names,
    )


def read_rows_like(
    source: FileName,
    classes: Classes,
    inputs: Inputs,
    *,
    scores: str | Sequence[str] | None = None,
    label_file: LabelFile | None = None,
    earlier: Collection[str] = (),
    **names: Unpack[RoleNames],
) -> LabelledFile:
    """Read more rows of known classes and columns. ``earlier`` names the first file's labels."""
    table, layout = open_table(source, inputs), inputs if isinstance(inputs, ScoreLayout) else None
    table, roles = plain_table(table, layout.columns if layout else None, label_file, names)
    found = RuleColumns.locate(table, inputs, {roles.label, roles.weight, roles.group}, scores)
    known, used = KnownClasses(classes), [*roles.taken, *found.numbers, *found.texts]
    free = [column for column in table.columns if column not in used]
    one_hot = one_hot_labels(table, roles, free)
    fitting = [] if roles.label or one_hot else [c for c in free if known.fill(table.sample[c])]
    if not roles.label and not any(map(label_rank, fitting)):
        fitting += [column for column in free if label_rank(column) > 1]
    rows = table.read(
        [*found.numbers, *roles.numbers], [*found.texts, *fitting, *one_hot.values(), *roles.texts]
    )

    values = found.frame(rows)
    truths = list(one_hot.values()) or [*filter(None, [roles.label])]
    if not truths:
        search = TruthSearch(table, fitting, earlier)
        scored = KnownClasses(layout.classes) if layout else known
        options = {column: scored.positions(rows.texts[column]) for column in fitting}
        lone = layout.scored[0] if layout else 0
        truths = [search.choose(options, values if layout else None, lone, used)]
    if not roles.label:
        table.note(f"The true classes are read from {listing(truths, 4)}.")
    written = read_one_hot(rows, one_hot) if one_hot else read_labels(rows, truths[0])
    labels, warnings = known.respell(rows, truths[0], written)
    if one_hot and layout:
        check_one_hot(table, truths, known.positions(labels), values.to_numpy())
    check_weights(table, roles, [*truths, *used])
    warnings += found.warnings.values()
    return LabelledFile.read(rows, roles, labels, values, found.columns, truths, warnings)


def amount_column(table: Table, rule: RuleRecord, named: str | None) -> str | None:
    """Find the amounts that a rule's costs need: where the option says, or under their old name."""
    name = named or rule.amount_column or None
    conditions_of(rule).check_amounts(name)
    return name and table.column(name, "--amount")
