"""Settling, from the user's arguments, whose the score columns are and of what type."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rocfront.problem.assignment import check_assignment, misassignment
from rocfront.problem.classes import Classes, label_text
from rocfront.problem.errors import InputError, counted, listing
from rocfront.problem.frames import as_pandas
from rocfront.problem.matching import default_positive, lone_score_class
from rocfront.problem.rows import Rows
from rocfront.problem.score_types import given_type, guess_type, look_like_probabilities, sum_to
from rocfront.problem.scores import (
    ScoreLayout,
    as_matrix,
    class_columns,
    column_names,
    frame_matrix,
)
from rocfront.problem.types import Data, Floats, Label


@dataclass(frozen=True, eq=False)
class MatchedScores:
    """The score columns that were found, in the order of their classes.

    Attributes
    ----------
    layout : ScoreLayout
    scores : ndarray of shape (n, len(layout.scored))
    named : bool
        Whether the columns were found by their names.
    assigned : bool
        Whether the user said which is whose, so that it stands however badly it fits.
    notes, warnings : tuple of str
    """

    layout: ScoreLayout
    scores: Floats
    named: bool
    assigned: bool
    notes: tuple[str, ...]
    warnings: tuple[str, ...]

    @classmethod
    def of(
        cls,
        y_true: Data,
        y_score: Data,
        classes: Data,
        positive: Label | None,
        score_type: str | None,
        file_columns: Mapping[str, str] | None = None,
    ) -> Self:
        """Match and check the scores. ``file_columns`` gives each class's column in a file."""
        known, table = Classes.of(y_true, classes), as_pandas(y_score)
        names = column_names(table, known)
        layout, scores, warnings = _find_layout(known, table, names, positive)
        if names is not None and classes is None:
            known = known.also_ordered(np.argsort(list(map(names.index, layout.columns))).tolist())
            layout = replace(layout, classes=known, by_name_only=known.order is not None)
        if file_columns is not None:
            columns = tuple(file_columns[known.texts[index]] for index in layout.scored)
            layout = replace(layout, columns=columns)
        if len(layout.scored) == 1:
            assigned = positive is not None and layout.scored == (known.find(positive),)
        else:
            assigned = names is None and classes is not None
        notes: tuple[str, ...] = ()
        if score_type is None:
            kind, reason = guess_type(scores, layout.columns, known.texts)
            notes = (f"The scores are taken as {reason}.",)
        else:
            kind = given_type(score_type, scores, layout.columns)
        percentages = kind == "probability" and sum_to(scores, 100)
        layout = replace(layout, score_type=kind, total=100.0 if percentages else 1.0)
        return cls(layout, layout.checked(scores), names is not None, assigned, notes, warnings)

    def check_fit(self, rows: Rows) -> tuple[str, ...]:
        """Refuse a guessed pairing that the rows contradict, and warn of a given one."""
        if self.assigned:
            fault = len(rows.classes) > 2 and misassignment(rows, self.layout)
            return (fault,) if fault else ()
        check_assignment(rows, self.layout)
        order = rows.classes.order
        if order is not None and not self.named and len(self.layout.scored) > 1:
            # The array is taken in sorted order only where the rows rule the other one out.
            other = rows.inputs[:, [order.index(name) for name in rows.classes.names]]
            if not misassignment(replace(rows, inputs=other), self.layout):
                raise InputError(
                    f"The scores have no column names, and their order could be the sorted one, "
                    f"{listing(rows.classes.names)}, or that of the labels' categories, "
                    f"{listing(order)}. Say which with classes=[...]."
                )
        return ()


def custom_positive(classes: Classes, positive: Label | None) -> int | None:
    """Return the class that a single unnamed column belongs to, where anything says so."""
    if positive is not None and len(classes) != 2:
        raise InputError(f"A positive class needs two classes, not {len(classes)}. Leave it out.")
    if positive is not None:
        return classes.index(positive, "positive")
    texts = [label_text(label) for label in classes.labels]
    customary = default_positive(texts)
    return None if customary is None else texts.index(customary)


def _find_layout(
    classes: Classes, table: Data, names: list[str] | None, positive: Label | None
) -> tuple[ScoreLayout, Floats, tuple[str, ...]]:
    """Match columns to classes. Returns the layout of plain scores, the columns, and warnings."""
    size, lone = len(classes), custom_positive(classes, positive)
    everything = ScoreLayout(classes, "score", tuple(range(size)), classes.texts, lone)
    if names is None:
        scores, name = as_matrix(table), getattr(table, "name", None)
        if scores.shape[1] == 1 and size == 2:
            return _lone(everything, name if isinstance(name, str) else None), scores, ()
        if scores.shape[1] != size:
            raise InputError(
                f"The scores have {counted(scores.shape[1], 'column')}, but the labels hold "
                f"{size} classes: {listing(classes.names)}. Give one column for each class, in "
                "that order; a class that has a column needs rows too."
            )
        return everything, scores, ()

    found = class_columns(names, classes)
    floats = [
        k for k, dtype in enumerate(table.dtypes) if dtype.kind == "f" and k not in found.values()
    ]
    if size == 2 and 1 in (len(names), len(found)):
        position = max(found.values(), default=0)
        scores = frame_matrix(table, [position])
        # One probability tells the other, but a logit may need a partner that is misnamed.
        if len(names) == 1 or not floats or look_like_probabilities(scores, 1):
            return _lone(everything, names[position]), scores, ()
    if len(found) < size:
        unmatched = [name for index, name in enumerate(classes.names) if index not in found]
        raise InputError(
            f"The class {listing(unmatched)} has no score column; the columns are "
            f"{listing(names)}. Name each column after its class, or give a plain array."
        )
    positions = [found[index] for index in range(size)]
    layout = replace(everything, columns=tuple(names[position] for position in positions))
    scores = frame_matrix(table, positions)
    if not floats or sum_to(scores, 1):
        return layout, scores, ()
    unused = listing(names[position] for position in floats)
    if sum_to(frame_matrix(table, positions + floats), 1):
        raise InputError(
            f"The column {unused} scores a class that has no rows, so its error rates "
            "are undefined. Add rows of it, or leave the column out."
        )
    return layout, scores, (f"The column {unused} names no class with rows; it is unused.",)


def _lone(layout: ScoreLayout, column: str | None) -> ScoreLayout:
    """Return the layout of one column for two classes."""
    texts = layout.classes.texts
    customary = None if layout.lone is None else texts[layout.lone]
    named = class_columns([column], layout.classes) if column else {}
    owner = min(named) if named else texts.index(lone_score_class(column, texts, customary))
    return replace(layout, scored=(owner,), columns=(column or texts[owner],), lone=owner)
