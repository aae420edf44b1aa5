"""Reading a file of true classes and a model's scores."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Unpack

from rocfront.io.columns.column_roles import label_rank
from rocfront.io.columns.labelled import LabelledFile, RoleNames, Roles
from rocfront.io.columns.labels import (
    Labels,
    check_class_count,
    check_classes,
    join_spellings,
    one_hot_columns,
    read_labels,
    read_one_hot,
)
from rocfront.io.columns.score_columns import (
    ScoreColumns,
    check_every_class,
    guess_columns,
    pair_requested,
    requested_columns,
)
from rocfront.io.columns.truth_column import (
    check_not_confidence,
    check_not_predicted,
    class_columns,
    find_truth,
    same_classes,
)
from rocfront.io.tables import FileName, Rows, Table, read_table
from rocfront.io.tables.numbers import is_missing
from rocfront.problem.errors import InputError, listing
from rocfront.problem.matching import best_families, name_finder, names_say_logit


def read_predictions(
    source: FileName,
    *,
    scores: str | Sequence[str] | None = None,
    positive: str | None = None,
    score_type: str | None = None,
    **names: Unpack[RoleNames],
) -> LabelledFile:
    """Read labels and scores, guessing only what the file makes clear."""
    table = read_table(source)
    if table.columns[:1] == ("member",) and any(
        column.startswith("selection ") for column in table.columns
    ):
        raise InputError(f"{table.name} only lists a front's rates. Give the front.npz beside it.")
    roles = Roles.find(table, names)
    label = roles.label or table.label
    requested = requested_columns(table, scores) if scores else {}
    if clash := {label, *roles.taken} & set(requested):
        raise InputError(f"The column {listing(clash)} cannot be a score too. Give it one role.")
    reserved = {label, *roles.taken, *requested}
    class_like = class_columns(table, reserved)
    one_hot = {} if label or any(map(label_rank, class_like)) else one_hot_columns(table)
    numeric = list(requested) or [c for c in _number_columns(table) if c not in reserved]
    if len(named := [label] if label else list(filter(label_rank, class_like))) == 1:
        check_class_count(table, named[0], set(table.sample[named[0]]))

    rows = table.read(
        [*numeric, *roles.numbers], [*class_like, *filter(None, [label]), *roles.texts]
    )
    truth = label or (next(iter(one_hot.values())) if one_hot else find_truth(rows, class_like))
    used = {truth, *one_hot.values()}
    numeric = [column for column in numeric if column not in used]
    labels = read_one_hot(rows, one_hot) if one_hot else read_labels(rows, truth)
    check_class_count(table, truth, labels.categories)
    own_columns = best_families(numeric, list(labels.categories))
    labels, warnings = join_spellings(labels, own_columns[0].columns if own_columns else ())
    warnings += check_classes(table, truth, labels)

    others = same_classes(rows, labels, [column for column in class_like if column not in used])
    found = _find_scores(rows, labels, requested, numeric, others, positive)
    table.check_distinct(found.columns.values())
    y_score = rows.frame(found.columns)
    others = {c: other for c, other in others.items() if c not in found.columns.values()}
    if not label and not one_hot:
        warnings += check_not_predicted(table, truth, labels, y_score, others)
    if not requested and len(found.columns) == 1:
        check_not_confidence(table, found.columns[y_score.columns[0]], y_score, others)

    if not label:
        table.note(f"The true classes are read from {listing(one_hot.values() or [truth], 4)}.")
    _note_scores(table, found, guessed=not requested)
    warnings += _score_warnings(found, list(labels.categories), positive)
    roles.check_unused_weights(table, found.columns.values(), has_features=True)
    if score_type is None and names_say_logit(list(found.columns.values()), list(found.columns)):
        score_type = "logit"
        table.note("The scores are read as logits, as their names say.")
    truths = list(one_hot.values()) or [truth]
    file = LabelledFile.read(rows, roles, labels, y_score, found.columns, truths, warnings)
    assigned = positive is not None or any(requested.values())
    return replace(file, score_type=score_type, assigned=assigned)


def _number_columns(table: Table) -> list[str]:
    """List the columns of numbers, and the named empty ones, which may be scores gone missing."""
    return [
        column
        for column, cells in table.sample.items()
        if column in table.numeric or (column not in table.unnamed and all(map(is_missing, cells)))
    ]


def _find_scores(
    rows: Rows,
    labels: Labels,
    requested: dict[str, str | None],
    numeric: list[str],
    others: dict[str, Labels],
    positive: str | None,
) -> ScoreColumns:
    classes = list(labels.categories)
    try:
        if requested:
            found = pair_requested(requested, classes, positive)
        else:
            # Predicted classes that are numbers are no scores, unless named after a class.
            families = best_families(numeric, classes)
            kept = {column for family in families for column in family.columns.values()}
            candidates = [
                column
                for column in numeric
                if column in kept or (column in rows.table.numeric and column not in others)
            ]
            found = guess_columns(rows, candidates, classes, positive)
        check_every_class(rows, found, labels)
    except InputError as error:
        raise InputError(f"{rows.table.name}: {error}") from None
    return found


def _note_scores(table: Table, found: ScoreColumns, *, guessed: bool) -> None:
    if len(found.columns) == 1:
        ((name, column),) = found.columns.items()
        table.note(f"A high score in {column!r} is read as a sign of the class {name!r}.")
    elif guessed:
        table.note(f"The scores are read from {listing(found.columns.values(), 6)}.")


def _score_warnings(found: ScoreColumns, classes: list[str], positive: str | None) -> list[str]:
    warnings = []
    if found.without_rows:
        warnings.append(
            f"The class {listing(found.without_rows)} has a score column but no rows, so it is "
            "left out: its error rates are unknown, and no rule will call it."
        )
    if positive is not None:
        owner = name_finder(classes)(positive)
        if owner is None:
            raise InputError(
                f"There is no class {positive!r} (in --positive). Choose among {listing(classes)}."
            )
        if len(found.columns) == 1 and owner not in found.columns:
            ((name, column),) = found.columns.items()
            warnings.append(
                f"The column {column!r} is named after the class {name!r}, so it is read as that "
                f"class's score despite --positive. To overrule it: --scores {owner}={column}."
            )
    return warnings
