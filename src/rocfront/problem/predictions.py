"""True classes and a model's scores, checked against each other."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from rocfront.problem.assignment import check_assignment, misassignment
from rocfront.problem.classes import Classes, label_text
from rocfront.problem.errors import InputError, counted, listing
from rocfront.problem.frames import aligned, as_pandas, side_columns, side_columns_of_test
from rocfront.problem.matching import default_positive, lone_score_class, words
from rocfront.problem.reuse import vetted
from rocfront.problem.rows import OtherColumns, Rows
from rocfront.problem.score_types import given_type, guess_type, look_like_probabilities, sum_to
from rocfront.problem.scores import (
    ScoreLayout,
    as_matrix,
    class_columns,
    column_names,
    frame_matrix,
)
from rocfront.problem.types import Data, Floats, Label

_WEIGHT_NAMES = (["sample", "weight"], ["sample", "weights"], ["case", "weights"])


@dataclass(frozen=True, eq=False)
class Predictions:
    """Labelled scores.

    Attributes
    ----------
    sample : Rows
        Its ``x`` holds the columns that ``layout`` reads.
    layout : ScoreLayout
    notes : tuple of str
        What was guessed.
    warnings : tuple of str
    fold_column : str or None
        In a file, a column that suggests that the scores come from several models.
    """

    sample: Rows
    layout: ScoreLayout
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    fold_column: str | None = None

    @classmethod
    def checked(
        cls,
        y_true: Data,
        y_score: Data,
        *,
        classes: Data = None,
        positive: Label | None = None,
        score_type: str | None = None,
        sample_weight: Data = None,
        groups: Data = None,
        subgroup: Data = None,
        amount: Data = None,
        equal_groups: bool = False,
        file_columns: Mapping[str, str] | None = None,
        others: OtherColumns | None = None,
        assigned: bool = False,
    ) -> Self:
        """Check the arguments that every function on scores takes.

        For a file, ``file_columns`` maps each class to its column's name, ``others`` reads the
        columns that have no role, and ``assigned`` says that the user paired columns and classes.
        """
        y_true, y_score, *sides = aligned(
            y_true=y_true,
            y_score=y_score,
            sample_weight=sample_weight,
            groups=groups,
            subgroup=subgroup,
            amount=amount,
        )
        known, table = Classes.of(y_true, classes), as_pandas(y_score)
        names = column_names(table, known)
        layout, scores, warnings = _find_layout(known, table, names, positive)
        others = others or partial(side_columns, layout.columns, y_score, y_true)
        if names is not None and sample_weight is None:
            _refuse_unused_weights(table, [name for name in names if name not in layout.columns])
        if names is not None and classes is None:
            known = known.also_ordered(np.argsort(list(map(names.index, layout.columns))).tolist())
            layout = replace(layout, classes=known, by_name_only=known.order is not None)
        if file_columns is not None:
            columns = tuple(file_columns[known.texts[index]] for index in layout.scored)
            layout = replace(layout, columns=columns)
        if len(layout.scored) == 1:
            assigned |= positive is not None and layout.scored == (known.find(positive),)
        else:
            assigned |= names is None and classes is not None
        layout, scores, notes = _typed(layout, scores, score_type)
        if layout.score_type == "probability" and scores.shape[1] > 1:
            if not sum_to(scores, layout.total):
                warnings += (
                    "The probabilities of a row do not add up to 1, so each row is rescaled.",
                )
            elif scores.shape[1] == 2:
                layout = layout.only(
                    _finer_column(scores, None if positive is None else layout.lone)
                )
                scores = scores[:, list(layout.scored)]
        rows = Rows.checked(known, y_true, scores, *sides, equal_groups=equal_groups, others=others)
        rows.require_every_class()
        if not assigned:
            check_assignment(rows, layout)
        elif len(known) > 2 and (fault := misassignment(rows, layout)):
            warnings += (fault,)
        return cls(rows, layout.measured_on(scores), notes, warnings)

    def more_rows(self, test: tuple[Data, ...], others: OtherColumns | None = None) -> Rows:
        """Check separate test rows: (y_true, y_score), then any weights, groups and so on."""
        rows = Rows.of_test(
            self.sample.classes,
            test,
            self.layout.read,
            equal_groups=self.sample.sampling.equal_groups,
            others=others or partial(side_columns_of_test, self.layout.columns, test),
        )
        if (fault := misassignment(rows, self.layout)) and not misassignment(
            self.sample, self.layout
        ):
            raise InputError(f"In the test rows: {fault}")
        return vetted(rows, self.sample)


def typed_scores(
    classes: Classes, y_score: Data, positive: Label | None, score_type: str | None
) -> tuple[ScoreLayout, Floats, tuple[str, ...], tuple[str, ...]]:
    """Settle whose the columns are and of what type. Returns notes and warnings too."""
    table = as_pandas(y_score)
    layout, scores, warnings = _find_layout(classes, table, column_names(table, classes), positive)
    return *_typed(layout, scores, score_type), warnings


def _typed(
    layout: ScoreLayout, scores: Floats, score_type: str | None
) -> tuple[ScoreLayout, Floats, tuple[str, ...]]:
    notes: tuple[str, ...] = ()
    if score_type is None:
        kind, reason = guess_type(scores, layout.columns, layout.classes.texts)
        notes = (f"The scores are taken as {reason}.",)
    else:
        kind = given_type(score_type, scores, layout.columns)
    percentages = kind == "probability" and sum_to(scores, 100)
    layout = replace(layout, score_type=kind, total=100.0 if percentages else 1.0)
    return layout, layout.checked(scores), notes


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


def _refuse_unused_weights(frame: Data, unused: list[str]) -> None:
    for name in unused:
        if words(name) in _WEIGHT_NAMES and frame[name].nunique() > 1:
            raise InputError(
                f"The scores have a column {name!r}, but no weights were given. Pass it as "
                "sample_weight=, or leave it out."
            )


def _finer_column(scores: Floats, wanted: int | None) -> int:
    """Choose between p and 1 - p, which differ where rounding near 1 has merged scores."""
    if wanted is not None:
        return wanted
    first, second = (len(np.unique(column)) for column in scores.T)
    # A slight lead is no reason to part from the custom of scoring the second class.
    return 0 if first > 1.05 * second else 1
