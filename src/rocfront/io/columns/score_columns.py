"""Finding the column that scores each class."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from rocfront.io.columns.calls import Confidence
from rocfront.io.columns.column_roles import says_predicted, says_score
from rocfront.io.columns.labels import Labels, measurements
from rocfront.io.columns.lone_score import IF_FEATURES, Calls, Reading, find_lone_score
from rocfront.io.columns.score_families import (
    add_up,
    check_numbering,
    classes_without_rows,
    find_family,
    is_first_choice,
)
from rocfront.io.tables import Rows, Table
from rocfront.problem.errors import InputError, listing
from rocfront.problem.matching import lone_score_class, match_columns, name_finder


@dataclass(frozen=True)
class ScoreColumns:
    """The column of each class that has one, and the columns of classes that have no rows."""

    columns: dict[str, str]
    without_rows: dict[str, str] = field(default_factory=dict)
    confidence: Confidence | None = None

    @property
    def sources(self) -> list[str]:
        """The table's columns that the scores come from."""
        if self.confidence:
            return [self.confidence.column, self.confidence.call]
        return [*self.columns.values(), *self.without_rows.values()]

    def remarks(self, table: Table, positive: str | None, *, is_guess: bool) -> list[str]:
        """Note how the columns are read, and give any warnings."""
        (name, column), *more = self.columns.items()
        warnings = []
        if self.confidence:
            table.note(self.confidence.note)
        elif not more:
            table.note(f"A high score in {column!r} is read as a sign of the class {name!r}.")
            if positive not in (None, name):
                warnings.append(
                    f"The column {column!r} is named after the class {name!r}, so it is read as "
                    "that class's score despite --positive. To overrule it: "
                    f"--scores {positive}={column}."
                )
        elif is_guess:
            table.note(f"The scores are read from {listing(self.columns.values(), 6)}.")
        if self.without_rows:
            warnings.append(
                f"The class {listing(self.without_rows)} has a score column but no rows, so it is "
                "left out: its error rates are unknown, and no rule will call it."
            )
        return warnings


def requested_columns(table: Table, scores: str | Sequence[str]) -> dict[str, str | None]:
    """Resolve ``--scores`` to columns, each with its class if it was given as CLASS=COLUMN.

    The name of an array or a list stands for all of its columns.
    """
    if isinstance(scores, str):
        scores = [scores] if table.find(scores) else scores.split(",")
    requested: dict[str, str | None] = {}
    for item in scores:
        parts = [
            column
            for column in table.columns
            if column.startswith((f"{item.strip()}_", f"{item.strip()}["))
        ]
        # A class or a column may hold the sign too, as in 1=P(y=1).
        cuts = [at for at, sign in enumerate(item) if sign == "="]
        cut = next((at for at in cuts if table.find(item[at + 1 :])), max(cuts, default=-1))
        owner, name = item[:cut], item[cut + 1 :]
        if not table.find(item) and parts:
            requested |= dict.fromkeys(parts)
        elif not table.find(item) and cuts:
            requested[table.column(name, "--scores")] = owner
        else:
            requested[table.column(item, "--scores")] = None
    return requested


def pair_requested(
    requested: dict[str, str | None], classes: Sequence[str], positive: str | None
) -> ScoreColumns:
    """Match the columns that the user named to the classes."""
    find = name_finder(classes)
    paired = {find(name) or name: column for column, name in requested.items() if name is not None}
    loose = [column for column, name in requested.items() if name is None]
    if len(paired) + len(loose) < len(requested):
        raise InputError("--scores gives a class two columns. Give each class one.")
    if len(requested) == 1 and loose and len(classes) == 2:
        return ScoreColumns({lone_score_class(loose[0], classes, positive): loose[0]})
    found = paired | match_columns(loose, [name for name in classes if name not in paired])
    columns = {name: found[name] for name in classes if name in found}
    extra = {name: column for name, column in paired.items() if name not in columns}
    extra |= {column: column for column in loose if column not in found.values()}
    return ScoreColumns(columns, extra)


def find_scores(
    rows: Rows,
    labels: Labels,
    requested: dict[str, str | None],
    numeric: Sequence[str],
    calls: Calls,
    taken: Sequence[str],
    positive: str | None,
) -> ScoreColumns:
    """Find the scores among columns of numbers: by their names, else by their values."""
    table, classes = rows.table, list(labels.categories)
    hinted = [c for c in measurements(table, numeric) if says_score(c) or says_predicted(c)]
    hinted = hinted or measurements(table, numeric) * (len(classes) > 2)
    is_lone = len(classes) == 2 and list(requested.values()) == [None]
    family = None if requested else find_family(rows, numeric, classes)
    if is_lone and not match_columns(numeric, classes):
        reading = calls.explained_by(numeric[0]) or Reading(numeric[0])
        found = _lone(rows, reading, classes, positive)
    elif requested:
        found = pair_requested(requested, classes, positive)
    elif family and not is_first_choice(family, classes, calls):
        found = ScoreColumns(dict(family.columns), classes_without_rows(rows, family, numeric))
        check_numbering(rows, family, found.without_rows.values(), calls)
    elif len(numeric) == len(classes) and table.unnamed == {*numeric}:
        found = ScoreColumns(dict(zip(classes, numeric, strict=True)))
        table.note(f"The unnamed scores are read in the order {listing(classes, 6)}.")
    elif len(hinted) == len(classes) and add_up(rows, hinted) and not calls.certain:
        pairs = ",".join(f"CLASS={column}" for column in hinted[:3])
        raise InputError(
            f"The labels are {listing(classes, 6)}, but the scores are named otherwise: "
            f"{listing(hinted, 6)}. Use those names as labels, or give --scores {pairs}."
        )
    elif len(classes) == 2:
        found = _lone(rows, find_lone_score(rows, numeric, calls, taken), classes, positive)
    else:
        found = ScoreColumns({})
    _check_every_class(rows, found, labels)
    table.check_distinct(found.sources)
    return found


def _lone(
    rows: Rows, reading: Reading, classes: Sequence[str], positive: str | None
) -> ScoreColumns:
    if confidence := reading.confidence:
        rows.parsed[str(confidence)] = confidence.values(rows, classes)
        return ScoreColumns({confidence.owner: str(confidence)}, confidence=confidence)
    heading = None if reading.column in rows.table.unnamed else reading.column
    return ScoreColumns(
        {lone_score_class(heading, classes, positive or reading.owner): reading.column}
    )


def _check_every_class(rows: Rows, found: ScoreColumns, labels: Labels) -> None:
    """Refuse a label with no score column, naming the first such row."""
    classes = list(labels.categories)
    missing = [name for name in classes if name not in found.columns]
    if not missing or (len(classes) == 2 == 2 * len(found.columns) and not found.without_rows):
        return
    table, scored = rows.table, [*found.columns.values(), *found.without_rows.values()]
    if any(mark in name for name in missing for mark in ",;|"):
        fix = "Give each row one class: multi-label input is not supported."
    elif table.unnamed.issuperset(table.columns):
        fix = (
            "The table has no column names. Add a header that names each score after its class, "
            "or pair classes with column numbers as --scores CLASS=2,CLASS=3."
        )
    elif not scored and 0 < sum(map(says_score, table.columns)) < len(classes):
        fix = (
            "Past two classes, the confidence in the top class or classes is not enough: export "
            "the probability of every class, in a list or as columns such as prob_CLASS."
        )
    else:
        fix = (
            "Correct the label, name one column after each class (such as prob_CLASS), or pair "
            f"them as --scores CLASS=COLUMN,CLASS=COLUMN.{'' if scored else IF_FEATURES}"
        )
    # The rarest label is the likeliest slip, such as a row of totals.
    rarest = str(labels.value_counts()[missing].idxmin())
    place = table.place(int(np.asarray(labels == rarest).argmax()))
    where = f", first met in {place}" if len(missing) == 1 else f" ({rarest!r} is in {place})"
    kind = "score columns found" if scored else "columns"
    raise InputError(
        f"There is no score column for the label {listing(missing)}{where}. "
        f"The {kind} are {listing(scored or table.columns, 20)}. {fix}"
    )
