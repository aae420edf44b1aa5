"""Finding the one score of two classes, where no column is named after either."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rocfront.io.columns.calls import Confidence, Link, class_positions, link
from rocfront.io.columns.column_roles import (
    label_rank,
    name_mentions,
    says_bookkeeping,
    says_from_truth,
    says_only_score,
    says_predicted,
    says_score,
    says_truth,
)
from rocfront.io.columns.labels import ROWS_TO_JUDGE, possible_features
from rocfront.io.tables import Rows
from rocfront.problem.errors import InputError, listing
from rocfront.problem.matching import default_positive, name_finder
from rocfront.problem.types import Floats

IF_FEATURES = " If these are features, score them with a model first, or use rocfront evolve."


@dataclass(frozen=True)
class Reading:
    """A column as a score: of the class ``owner``, if the predicted classes in ``call`` say so."""

    column: str
    call: str | None = None
    owner: str | None = None
    confidence: Confidence | None = None


class Calls:
    """The columns that may hold the predicted one of two classes."""

    def __init__(
        self,
        rows: Rows,
        columns: Sequence[str],
        classes: Sequence[str],
        positive: str | None,
        has_truth: bool,
    ) -> None:
        self._rows, self._classes = rows, classes
        owner = name_finder(classes)(positive) if positive else default_positive(classes)
        self._positive = None if owner is None else classes.index(owner)
        columns = columns if len(classes) == 2 else []
        self._has_truth = has_truth or any(map(says_truth, columns))
        possible = [
            c for c in columns if not (says_truth(c) or says_from_truth(c) or says_score(c))
        ]
        named = [c for c in possible if says_predicted(c)]
        # A call may also be named like a label, or after the truth as in $R-Churn.
        self._mentions = name_mentions(columns)
        likely = [c for c in possible if label_rank(c) or self._mentions(c)]
        found = {
            column: class_positions(rows.texts[column], classes)
            for column in named + likely * (rows.count >= ROWS_TO_JUDGE)
        }
        self._calls = {column: calls for column, calls in found.items() if calls.max() >= 0}
        varied = [c for c in named if c in self._calls and {0, 1} <= set(pd.unique(found[c]))]
        if varied:
            self._calls = {column: found[column] for column in varied}
        self.certain = varied if rows.count >= ROWS_TO_JUDGE else []

    def decided_by(self, column: str, owner: int) -> bool:
        """Tell whether a threshold on a column gives, or nearly gives, the predicted classes."""
        links = (
            link(self._rows.numbers(column), calls, owner, roughly=True)
            for calls in self._calls.values()
        )
        return any(found in (Link.FIRST, Link.SECOND) for found in links)

    def explained_by(self, column: str) -> Reading | None:
        """Read a column as the score that gave some predicted classes, if it can be."""
        score, order = self._rows.numbers(column), self._rows.table.columns.index
        is_named = _is_named(self._rows, column)
        for call, calls in self._calls.items():
            found = link(score, calls, self._positive, roughly=is_named and call in self.certain)
            if found is Link.CONFIDENCE:
                # The values cannot tell the call from the truth, but it precedes its confidence.
                is_call = (
                    says_predicted(call) or self._has_truth or order(call) + 1 == order(column)
                )
                if is_call and (is_named or self._mentions(column)):
                    owner = self._classes[1 if self._positive is None else self._positive]
                    return Reading(column, call, owner, Confidence(column, call, owner))
            elif found and call in self.certain:
                return Reading(column, call, self._classes[found.value])
            elif found and is_named:
                return Reading(column)
        return None


def _is_share(values: Floats) -> bool:
    return not ((values < 0) | ((values > 1.001) & np.isfinite(values))).any()


def _is_named(rows: Rows, column: str) -> bool:
    """Tell whether a column is named as a model's score, with values to suit a doubtful name."""
    is_hinted = says_score(column) or says_predicted(column)
    return says_only_score(column) or (is_hinted and _is_share(rows.numbers(column)))


def find_lone_score(
    rows: Rows, candidates: Sequence[str], calls: Calls, taken: Sequence[str]
) -> Reading:
    """Choose the column that explains the predicted classes, else the one named as a score."""
    table = rows.table
    possible = [
        column
        for column in candidates
        if column in table.numeric
        and not (says_bookkeeping(column) or says_from_truth(column))
        and _varies(rows, column)
        and not _numbers_the_rows(rows, column)
    ]
    named = [column for column in possible if _is_named(rows, column)]
    explaining = list(filter(None, map(calls.explained_by, named or possible)))
    if calls.certain and not explaining and named:
        explaining = list(filter(None, map(calls.explained_by, possible)))
    if calls.certain and possible and not explaining:
        raise InputError(
            f"The predicted classes in {listing(calls.certain)} do not follow from "
            f"{listing(possible, 6)}, so the file seems to lack the model's scores. Export its "
            "probabilities too, or name a column to analyse with --scores COLUMN."
        )
    readings = explaining or [Reading(column) for column in named or possible]
    if not readings:
        raise InputError(
            f"None of the columns {listing(table.columns, 20)} holds scores. ROC analysis needs a "
            "probability, logit or other number for each row, not just the predicted class. If "
            "one is a score, name it with --scores COLUMN."
        )
    best = readings[0] if len(readings) == 1 else _one_model(rows, readings)
    values = rows.numbers(best.column)
    total = 100 if named and values.max() > 1.001 else 1
    is_high = total / 2 <= values.min() <= values.max() <= total
    if is_high and best.call is None and rows.count >= ROWS_TO_JUDGE:
        raise InputError(
            f"Column {best.column!r} is never below {total / 2:g}, so it looks like the "
            "confidence in the predicted class. Export the probability of one class, or if it "
            f"scores one fixed class already, say so with --scores CLASS={best.column}."
        )
    others = possible_features(table, [*taken, best.column]) or list(
        filter(says_predicted, rows.texts)
    )
    is_marker = not (best.call or named or says_score(best.column) or _is_share(values))
    if is_marker and others:
        raise InputError(
            f"No column is named as a score, and {best.column!r} may be a feature, beside "
            f"{listing(others, 4)}. To analyse it, give --scores {best.column}.{IF_FEATURES}"
        )
    return best


def _one_model(rows: Rows, readings: list[Reading]) -> Reading:
    """Choose among columns that rank the rows alike, as a logit and its probability do."""
    best = max(
        reversed(readings), key=lambda r: (r.confidence is None, _is_share(rows.numbers(r.column)))
    )
    order = rows.numbers(best.column).argsort(kind="stable")

    def is_alike(reading: Reading) -> bool:
        if reading.confidence:
            return reading is best or (reading.call == best.call and not best.confidence)
        values = rows.numbers(reading.column)[order]
        steps = np.diff(values if reading.owner == best.owner else -values)
        is_tie = np.diff(rows.numbers(best.column)[order]) == 0
        return reading is best or (
            len(order) >= ROWS_TO_JUDGE and bool(((steps >= 0) | is_tie).all())
        )

    if all(map(is_alike, readings)):
        return best
    raise InputError(
        f"No column is named after a class, and any of {listing(r.column for r in readings)} could "
        "be the score. Choose one with --scores COLUMN, or pair two as "
        f"--scores CLASS=COLUMN,CLASS=COLUMN.{IF_FEATURES}"
    )


def _varies(rows: Rows, column: str) -> bool:
    """Tell a score from a constant, and from a flag or the code of a class."""
    if column in rows.texts and len(set(rows.texts[column].categories) - {""}) <= 2:
        return says_score(column) and says_only_score(column)
    values = rows.numbers(column)
    return bool((values != values[0]).any()) or says_only_score(column)


def _numbers_the_rows(rows: Rows, column: str) -> bool:
    """Tell whether a column counts the rows, or is the row names that R and pandas put first."""
    table = rows.table
    if not all(cell.strip().isdecimal() for cell in table.sample[column][:50]):
        return False
    is_count = rows.count >= ROWS_TO_JUDGE and bool((np.diff(rows.numbers(column)) == 1).all())
    return is_count or (column == table.columns[0] and column in table.unnamed)
