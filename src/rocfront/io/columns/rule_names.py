"""Matching the names that a rule reads to the columns of a new table."""

import re
from collections.abc import Collection, Sequence

from rocfront.io.columns.calls import Confidence
from rocfront.io.columns.column_roles import label_rank
from rocfront.io.columns.labels import class_columns
from rocfront.io.columns.layouts import memory_table
from rocfront.io.columns.lone_score import Calls
from rocfront.io.columns.score_columns import pair_requested, requested_columns
from rocfront.io.tables import Table
from rocfront.problem.classes import Classes, label_text
from rocfront.problem.errors import InputError, listing
from rocfront.problem.matching import (
    best_families,
    match_columns,
    names_say_logit,
    names_say_probability,
)
from rocfront.problem.preparation import Preparation
from rocfront.problem.scores import ScoreLayout

_NUMBERED = re.compile(r"column [0-9]+")


def find_confidence(
    table: Table, layout: ScoreLayout, columns: list[str], free: list[str]
) -> Confidence | None:
    """Tell whether a lone score is the confidence in the predicted class."""
    classes, former = layout.classes.texts, Confidence.named(layout.columns[0])
    if (
        len(columns) > 1
        or str(former) in columns
        or (not former and match_columns(columns, classes))
    ):
        return None
    owner = classes[layout.scored[0]]
    texts = class_columns(table, columns)
    sample = memory_table(table, {c: table.sample[c] for c in (*texts, *columns)})
    rows = sample.read(columns, texts)
    calls = Calls(rows, [c for c in texts if c in free], classes, owner, has_truth=False)
    reading = calls.explained_by(columns[0])
    if former and (call := table.find(former.call)) in free:
        is_plain = reading and not reading.confidence and (rows.numbers(columns[0]) < 0.5).any()
        if is_plain and reading and reading.owner == owner:
            return None
        found = Confidence(columns[0], call or "", owner)
    elif reading and reading.confidence and reading.call in calls.certain:
        found = reading.confidence
    elif former:
        raise _lacking(table, [former.call], " pair the score as --scores CLASS=COLUMN,")
    else:
        return None
    table.note(found.note)
    return found


def given_scores(table: Table, layout: ScoreLayout, scores: str | Sequence[str]) -> list[str]:
    """Find the scores where ``--scores`` says."""
    wanted = [layout.classes.texts[index] for index in layout.scored]
    owner = wanted[0] if len(wanted) == 1 else None
    paired = pair_requested(requested_columns(table, scores), layout.classes.texts, owner).columns
    if absent := [name for name in wanted if name not in paired]:
        raise InputError(
            f"The rule reads the score of {listing(absent)}, which --scores does not give. "
            "Pair them as --scores CLASS=COLUMN,CLASS=COLUMN."
        )
    return [paired[name] for name in wanted]


def usual_scores(table: Table, layout: ScoreLayout, free: list[str]) -> list[str]:
    """Find the scores by the names that they had, or else by their classes' names."""
    if len(layout.columns) == len(free) == 1 and free[0] in table.unnamed:
        return free
    former = None if table.find(layout.columns[0]) else Confidence.named(layout.columns[0])
    if same := _by_name(table, [former.column] if former else layout.columns, free):
        if table.unnamed.intersection(same):
            table.note(f"The scores are read by position, from {listing(same, 6)}.")
        return same
    named = _named_as_scores(table, layout.classes, free)
    try:
        found = [named[at] for at in layout.locate(named)]
    except InputError:
        absent = [name for name in layout.columns if table.find(name) not in free]
        if table.find(stem := layout.columns[0].partition("[")[0]) in free:
            raise InputError(
                f"{table.name} has the one column {stem!r}, where the rule reads "
                f"{listing(absent, 4)}. Give each case one row, with the score of every class."
            ) from None
        raise _lacking(table, absent or layout.columns, " name it with --scores,") from None
    says_other = names_say_logit if layout.score_type == "probability" else names_say_probability
    if says_other(found, layout.classes.texts):
        raise InputError(
            f"{table.name}: the rule was made from {listing(layout.columns, 4)}, of the type "
            f"{layout.score_type}, but {listing(found, 4)} is named as another type. Give the "
            "same kind of scores; if these are, name them with --scores."
        )
    table.note(f"The rule's {listing(layout.columns, 4)} is read from {listing(found, 4)}.")
    return found


def _named_as_scores(table: Table, classes: Classes, free: list[str]) -> list[str]:
    """List the columns named after the classes, but for one-hot labels and features such as x1."""
    numeric = [c for c in free if c in table.numeric and c not in table.unnamed]
    likely = {
        column
        for names in {classes.texts, tuple(map(label_text, classes.labels))}
        for family in best_families(numeric, names)
        if (family.is_plain or family.says_score) and label_rank(family.prefix) < 3
        for column in (*family.columns.values(), *family.strays(numeric).values())
    }
    return [column for column in numeric if column in likely]


def find_features(table: Table, preparation: Preparation, free: list[str]) -> dict[str, str]:
    """Find the features by name; by position, where the rule or the table has no names."""
    names, width = preparation.names, preparation.n_columns
    is_numbered = all(map(_NUMBERED.fullmatch, names))
    is_bare = table.unnamed.issuperset(free)
    same = _by_name(table, names, free)
    # Without its label, a table that has no names may have shifted.
    if same and not (is_numbered and len(free) == width):
        return dict(zip(names, same, strict=True))
    if preparation.named and not is_numbered and not is_bare:
        raise _lacking(table, [name for name in names if table.find(name) not in free] or names)
    free = [column for column in free if column != table.label]
    if len(free) == width + 1 and not is_numbered:
        label = max(reversed(free), key=label_rank)
        free = [column for column in free if column != label]
    if len(free) != width:
        raise InputError(
            f"{table.name}: the columns go by position, for lack of names, but there are "
            f"{len(free):,} where the rule was learnt from {width:,}. Give the same columns in "
            "the same order."
        )
    table.note(f"The features are read by position, from {listing(free, 4)}.")
    return {feature.name: free[feature.position] for feature in preparation.features}


def _by_name(table: Table, names: Sequence[str], free: Collection[str]) -> list[str] | None:
    found = [column for column in map(table.find, names) if column is not None]
    return found if len(set(found).intersection(free)) == len(names) else None


def _lacking(table: Table, absent: Sequence[str], other_fix: str = "") -> InputError:
    return InputError(
        f"{table.name} lacks the column {listing(absent)}, which the rule reads. Its columns are "
        f"{listing(table.columns, 20)}. Add it,{other_fix} or rename it."
    )
