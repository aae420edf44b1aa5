"""True classes and a model's scores, checked against each other."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rocfront.problem.classes import Classes, label_text
from rocfront.problem.errors import InputError, counted, listing
from rocfront.problem.matching import default_positive, lone_score_class, names_say_logit
from rocfront.problem.reuse import vetted
from rocfront.problem.rows import Rows
from rocfront.problem.scores import (
    SCORE_TYPES,
    ScoreLayout,
    ScoreType,
    as_matrix,
    class_columns,
    column_names,
    frame_matrix,
)
from rocfront.problem.types import Data, Floats, Label

# Past this, the exponential of a number underflows, so it is hardly meant as a logit.
_LARGEST_LOGIT = 750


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
        file_columns: Mapping[str, str] | None = None,
    ) -> Self:
        """Check the arguments that every function on scores takes.

        ``file_columns`` maps each class to the name that its column had in the user's file.
        """
        known = Classes.of(y_true, classes)
        layout, scores, notes, warnings = typed_scores(known, y_score, positive, score_type)
        if layout.score_type == "probability" and scores.shape[1] > 1:
            if not _sum_to(scores, layout.total):
                warnings += (
                    "The probabilities of a row do not add up to 1, so each row is rescaled.",
                )
            elif scores.shape[1] == 2:
                layout = layout.only(
                    _finer_column(scores, None if positive is None else layout.lone)
                )
                scores = scores[:, list(layout.scored)]
        if _are_shuffled_apart(y_true, y_score):
            warnings += (
                "The labels and the scores have the same index in different orders. Rows are "
                "paired by position; if the index should pair them, align them first.",
            )
        if file_columns is not None:
            names = tuple(file_columns[known.texts[index]] for index in layout.scored)
            layout = replace(layout, columns=names)
        sample = Rows.checked(known, y_true, scores, sample_weight, groups)
        sample.require_every_class()
        return cls(sample, layout, notes, warnings)

    def more_rows(self, test: tuple[Data, ...]) -> Rows:
        """Check separate test rows: (y_true, y_score), then optionally weights and groups."""
        return vetted(Rows.of_test(self.sample.classes, test, self.layout.read), self.sample)


def typed_scores(
    classes: Classes, y_score: Data, positive: Label | None, score_type: str | None
) -> tuple[ScoreLayout, Floats, tuple[str, ...], tuple[str, ...]]:
    """Settle whose the columns are and of what type. Returns notes and warnings too."""
    layout, scores, warnings = _find_layout(classes, y_score, positive)
    notes: tuple[str, ...] = ()
    if score_type is None:
        kind, reason = _guess_type(scores, layout)
        notes = (f"The scores are taken as {reason}.",)
    else:
        kind = checked_score_type(score_type)
    percentages = kind == "probability" and _sum_to(scores, 100)
    layout = replace(layout, score_type=kind, total=100.0 if percentages else 1.0)
    return layout, layout.checked(scores), notes, warnings


def checked_score_type(score_type: str) -> ScoreType:
    """Return a score type that the user named."""
    for kind in SCORE_TYPES:
        if kind == score_type:
            return kind
    raise InputError(f"The score type is {score_type!r}. Choose from {listing(SCORE_TYPES)}.")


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
    classes: Classes, y_score: Data, positive: Label | None
) -> tuple[ScoreLayout, Floats, tuple[str, ...]]:
    """Match columns to classes. Returns the layout of plain scores, the columns, and warnings."""
    names, size = column_names(y_score), len(classes)
    scores = as_matrix(y_score) if names is None else None
    width = len(names or ()) if scores is None else scores.shape[1]
    lone = custom_positive(classes, positive)
    everything = ScoreLayout(classes, "score", tuple(range(size)), classes.texts, lone)

    if width == 1 and size == 2:
        name = names[0] if names else getattr(y_score, "name", None)
        column = name if isinstance(name, str) and name else None
        owner = lone_score_class(
            column, classes.texts, None if lone is None else classes.texts[lone]
        )
        lone = classes.texts.index(owner)
        layout = replace(everything, scored=(lone,), columns=(column or owner,), lone=lone)
        return layout, layout.read(y_score), ()
    if scores is not None:
        if width != size:
            raise InputError(
                f"The scores have {counted(width, 'column')}, but the labels hold {size} classes: "
                f"{listing(classes.names)}. Give one column for each class, in that order; a "
                "class that has a column needs rows too."
            )
        return everything, everything.checked(scores), ()

    names = names or []
    found = class_columns(names, classes)
    if len(found) < size:
        unmatched = [name for index, name in enumerate(classes.names) if index not in found]
        raise InputError(
            f"The class {listing(unmatched)} has no score column; the columns are "
            f"{listing(names)}. Name each column after its class, or give a plain array."
        )
    layout = replace(everything, columns=tuple(names[found[index]] for index in range(size)))
    scores = layout.read(y_score)
    unused = [name for name in names if name not in layout.columns]
    if not unused or _sum_to(scores, 1):
        return layout, scores, ()
    if _completes(y_score, len(names)):
        raise InputError(
            f"The column {listing(unused)} scores a class that has no rows, so its error rates "
            "are undefined. Add rows of it, or leave the column out."
        )
    return (
        layout,
        scores,
        (f"The column {listing(unused)} names no class with rows; it is unused.",),
    )


def _are_shuffled_apart(y_true: Data, y_score: Data) -> bool:
    if not (hasattr(y_true, "iloc") and hasattr(y_score, "iloc")):
        return False
    labelled, scored = y_true.index, y_score.index
    return bool(not labelled.equals(scored) and labelled.isin(scored).all())


def _completes(frame: Data, width: int) -> bool:
    try:
        return _sum_to(frame_matrix(frame, list(range(width))), 1)
    except InputError:
        return False


def _sum_to(scores: Floats, total: float) -> bool:
    """Tell whether the rows are shares of ``total``, allowing for rounding to two digits."""
    width = scores.shape[1]
    if width < 2 or not len(scores) or scores.min() < -1e-6 * total:
        return False
    # Not a matrix product, after which BLAS's threads would spin for a while on our cores.
    sums = np.einsum("ij->i", scores)
    return bool(np.abs(sums / total - 1).max() <= min(0.0051 * width, 0.1))


def _guess_type(scores: Floats, layout: ScoreLayout) -> tuple[ScoreType, str]:
    low, high = scores.min(initial=0), scores.max(initial=0)
    if names_say_logit(layout.columns, layout.classes.texts):
        return "logit", "logits, as their columns are named"
    if low >= -1e-6 and high <= 1 + 1e-6:
        return "probability", "probabilities, since all lie from 0 to 1"
    if _sum_to(scores, 100):
        return "probability", "percentages, since each row adds up to 100"
    if low < 0 and high <= _LARGEST_LOGIT and (low >= -_LARGEST_LOGIT or high <= 0):
        return "logit", "logits, since some are negative"
    return "score", "plain scores, where higher means more likely"


def _finer_column(scores: Floats, wanted: int | None) -> int:
    """Choose between p and 1 - p, which differ where rounding near 1 has merged scores."""
    if wanted is not None:
        return wanted
    first, second = (len(np.unique(column)) for column in scores.T)
    # A slight lead is no reason to part from the custom of scoring the second class.
    return 0 if first > 1.05 * second else 1
