"""A model's scores: which column is whose, and how to read more of them."""

from dataclasses import dataclass, field, replace
from typing import Self, cast

import numpy as np

from rocfront.problem import records
from rocfront.problem.capacity import check_cells
from rocfront.problem.classes import Classes, label_text
from rocfront.problem.errors import InputError, counted, listing
from rocfront.problem.frames import as_pandas, has_default_names, is_pandas
from rocfront.problem.matching import match_columns
from rocfront.problem.score_types import (
    OVERSHOOT,
    SCORE_TYPES,
    ScoreType,
    look_like_probabilities,
    sum_to,
)
from rocfront.problem.types import Bools, Data, Floats, Json

# What an infinite logit becomes: as decisive, and safe to subtract.
CERTAIN = 1e30
# Rows this unlikely to all lie from 0 to 1 are taken to be on another scale.
_LOG_UNLIKELY = np.log(1e-6)
_ROWS_FOR_THE_SCALE = 10_000


@dataclass(frozen=True)
class ScoreLayout:
    """The score columns that a rule reads.

    Attributes
    ----------
    classes : Classes
    score_type : {"probability", "logit", "log_probability", "score"}
    scored : tuple of int
        The class of each column read: all of them in order, or one of two.
    columns : tuple of str
        The name that each had in the user's table.
    lone : int or None
        The class that a single unnamed column belongs to, where that is known.
    total : float
        What certainty is written as: 1, or 100 for percentages.
    unit_share : float or None
        About the share of the rule's own rows that lay from 0 to 1, or more.
    by_name_only : bool
        Whether the user had the columns in another order, which makes an array ambiguous.
    """

    classes: Classes
    score_type: ScoreType
    scored: tuple[int, ...]
    columns: tuple[str, ...]
    lone: int | None = None
    total: float = 1.0
    unit_share: float | None = field(default=None, compare=False)
    by_name_only: bool = field(default=False, compare=False)

    def read(self, y_score: Data) -> Floats:
        """Return the checked columns, of shape (n, len(scored))."""
        table = as_pandas(y_score)
        names = column_names(table, self.classes, self.columns)
        if names is None:
            self._check_series(table)
            scores = self._by_position(as_matrix(table))
        else:
            scores = frame_matrix(table, self.locate(names))
        self._check_scale(scores)
        return self.checked(scores)

    def locate(self, names: list[str]) -> list[int]:
        """Find the columns to read among those of a table, by their old names or their classes'."""
        if all(names.count(column) == 1 for column in self.columns):
            return [names.index(column) for column in self.columns]
        found = class_columns(names, self.classes)
        for index, column in zip(self.scored, self.columns, strict=True):
            if index not in found:
                raise InputError(
                    f"The score column {column!r} (for the class {self.classes.texts[index]!r}) "
                    f"is missing; the columns are {listing(names)}. Add it, or rename it."
                )
        return [found[index] for index in self.scored]

    def _check_series(self, scores: Data) -> None:
        if not is_pandas(scores) or scores.ndim != 1:
            return
        if len(scores) == len(self.classes) and set(scores.index) == set(self.classes.texts):
            raise InputError("The scores are one row, as a series. Give scores.to_frame().T.")
        if isinstance(scores.name, str) and scores.name not in self.columns:
            for index in class_columns([scores.name], self.classes).keys() - self.scored:
                raise InputError(
                    f"The scores are named {scores.name!r}, after the class "
                    f"{self.classes.texts[index]!r}, but the rule reads {listing(self.columns)}. "
                    f"Give the score of {self.classes.texts[self.scored[0]]!r}."
                )

    def _check_scale(self, scores: Floats) -> None:
        """Refuse probabilities, where the rule was made from other numbers."""
        is_rescaled = self.score_type == "probability" and len(self.scored) > 1
        share = self.unit_share or (0.5 if self.score_type == "logit" else 1)
        if is_rescaled or share >= 1:
            return
        if look_like_probabilities(scores, _LOG_UNLIKELY / np.log(share)):
            raise self._other_scale()

    def _other_scale(self) -> InputError:
        kind = {"probability": "percentages", "logit": "logits"}.get(self.score_type)
        return InputError(
            f"These scores look like probabilities from 0 to 1, but the rule was made from "
            f"{kind or 'scores on another scale'}. Give scores on the rule's scale, or make the "
            "rule again from probabilities. If the scale is right, pass them with other rows."
        )

    def _by_position(self, matrix: Floats) -> Floats:
        if matrix.shape[1] > 1 and self.by_name_only:
            raise InputError(
                f"The scores have no column names, and their order could be "
                f"{listing(self.classes.names)} or that of the frame that the rule was made from. "
                "Give a frame with named columns, or make the rule with classes=[...]."
            )
        if matrix.shape[1] == len(self.classes) == len(self.scored):
            return matrix
        if matrix.shape[1] == len(self.classes):
            if self.total != 1 and sum_to(matrix, 1):
                raise self._other_scale()
            return matrix[:, list(self.scored)]
        if matrix.shape[1] == 1 and self.scored == (self.lone,):
            return matrix
        raise InputError(
            f"The scores have {counted(matrix.shape[1], 'column')}. Give one for each of the "
            f"classes {listing(self.classes.names)}, in that order, or a frame with named columns. "
            "One row alone is scores[:1]."
        )

    def checked(self, scores: Floats) -> Floats:
        """Refuse scores that are missing, infinite, or impossible for their type."""
        bad, problem = ~np.isfinite(scores), "missing or infinite"
        advice = "Fix or remove those rows."
        if bad.any() and self.score_type in ("logit", "log_probability"):
            # Minus infinity rules a class out. Of two, one column may rule either out.
            is_mask = np.isinf(scores) if len(self.scored) == 1 else np.isneginf(scores)
            is_mask &= len(self.scored) == 1 or ~is_mask.all(axis=1, keepdims=True)
            scores, bad = np.where(is_mask, np.copysign(CERTAIN, scores), scores), bad & ~is_mask
        if not bad.any():
            bad = self.impossible(scores)
            is_log = self.score_type == "log_probability"
            problem = "above 0" if is_log else f"outside 0 to {self.total:g}"
            advice = (
                f"These were taken for {'log ' * is_log}probabilities. "
                + "Divide percentages by 100. " * (not is_log)
                + "For other scores, make the rule with --score-type logit or score (score_type=)."
            )
        if bad.any():
            row, column = divmod(int(bad.argmax()), bad.shape[1])
            raise InputError(
                f"A score is {problem} in {counted(bad.any(axis=1).sum(), 'row')}, first in "
                f"column {self.columns[column]!r}, data row {row + 1} (position {row}). {advice}"
            )
        return scores

    def impossible(self, scores: Floats) -> Bools:
        """Mark the finite scores that their type rules out."""
        if self.score_type == "log_probability":
            return scores > OVERSHOOT
        if self.score_type != "probability":
            return np.zeros(scores.shape, dtype=np.bool_)
        slack = OVERSHOOT * self.total
        return (scores < -slack) | (scores > self.total + slack)

    def measured_on(self, scores: Floats) -> Self:
        """Note how often the rule's own rows lie from 0 to 1."""
        if self.score_type == "probability" and self.total == 1:
            return self
        some = scores[:: len(scores) // _ROWS_FOR_THE_SCALE + 1]
        within = ((some >= -OVERSHOOT) & (some <= 1 + OVERSHOOT)).all(axis=1).sum()
        return replace(self, unit_share=max(0.5, float(within / max(len(some), 1))))

    def only(self, index: int) -> Self:
        """Return the layout that reads just one class's column."""
        return replace(self, scored=(index,), columns=(self.columns[self.scored.index(index)],))

    def to_json(self) -> Json:
        return {
            "score_type": self.score_type,
            "columns": list(self.columns),
            "scored": list(self.scored),
            "lone": self.lone,
            "total": self.total,
        }

    @classmethod
    def from_json(cls, record: Json, classes: Classes) -> Self:
        layout = cls(
            classes,
            cast(ScoreType, records.one_of(record, "score_type", SCORE_TYPES)),
            records.positions(record, "scored", len(classes)),
            records.texts(record, "columns"),
            records.optional_entry(record, "lone", int),
            records.number(record, "total"),
        )
        whole = layout.scored == tuple(range(len(classes)))
        fits = (
            (whole or (len(classes), len(layout.scored)) == (2, 1))
            and len(layout.columns) == len(layout.scored)
            and layout.lone in (None, 0, 1)
            and layout.total in (1, 100)
            and (layout.score_type != "log_probability" or not whole)
        )
        if not fits:
            raise InputError("the score columns do not fit the classes")
        return replace(layout, unit_share=_saved_unit_share(layout, record))


def _saved_unit_share(layout: ScoreLayout, record: Json) -> float | None:
    """Bound the share of a saved rule's rows that lay from 0 to 1, by what its file tells."""
    if layout.score_type == "score":
        # These are the median, and half the range of the middle two thirds.
        center, spread = records.number(record, "center"), records.number(record, "spread")
        return 0.5 if not 0 <= center <= 1 else 0.85 if spread > 1 else 1.0
    if layout.total != 1 and len(layout.scored) == 1:
        # The scored class's own rows seldom get under 1%.
        priors = records.optional_shares(record, "priors", 2)
        return 0.5 if priors is None else max(0.5, 1 - float(priors[layout.scored[0]]))
    return None


def column_names(table: Data, classes: Classes, known: tuple[str, ...] = ()) -> list[str] | None:
    """Return the names of a pandas frame's columns; None if the scores have no names to go by."""
    if not is_pandas(table) or table.ndim != 2:
        return None
    if has_default_names(table) and not (known and set(known) <= set(table.columns)):
        numbered = {classes.find(number) for number in range(table.shape[1])}
        if not numbered >= set(range(len(classes))):
            return None
    return [label_text(name) for name in table.columns]


def class_columns(names: list[str], classes: Classes) -> dict[int, int]:
    """Map each class that has a column, under its name or its code, to that column."""
    if len(set(names)) < len(names):
        raise InputError(f"The score columns {listing(names)} repeat. Name each once.")
    position = {name: index for index, name in enumerate(names)}
    found: dict[int, int] = {}
    spellings = classes.texts, tuple(map(label_text, classes.labels)), classes.truth_aliases
    for texts in filter(None, dict.fromkeys(spellings)):
        matched = match_columns(names, texts)
        if len(matched) > len(found):
            found = {i: position[matched[text]] for i, text in enumerate(texts) if text in matched}
    return found


def frame_matrix(frame: Data, positions: list[int]) -> Floats:
    """Return some columns of a pandas frame."""
    check_cells(len(frame), len(positions), "The table of scores")
    part = frame.iloc[:, positions]
    values = part.to_numpy()
    if values.dtype == object:  # It may hold pandas's own NA.
        values = part.to_numpy(dtype=object, na_value=np.nan)
    return as_matrix(values)


def as_matrix(y_score: Data) -> Floats:
    """Return scores as a float64 matrix; a single column may be flat."""
    if is_pandas(y_score) and y_score.ndim == 1 and y_score.dtype == object:
        y_score = y_score.to_numpy(na_value=np.nan).tolist()  # Its cells may be whole rows.
    shape: tuple[int, ...] = getattr(y_score, "shape", ())
    if len(shape) == 2:
        check_cells(shape[0], shape[1], "The table of scores")
    try:
        if np.iscomplexobj(y_score):
            raise TypeError
        matrix = np.asarray(y_score, dtype=np.float64)
    except (TypeError, ValueError):
        raise InputError(
            "The scores are not a table of numbers. Give one number for each row and class, "
            "such as the output of predict_proba, not predicted labels."
        ) from None
    if matrix.ndim not in (1, 2):
        raise InputError(
            f"The scores have shape {matrix.shape}. Give one row for each case and one column "
            "for each class. Multi-label input is not supported."
        )
    return np.ascontiguousarray(matrix[:, None] if matrix.ndim == 1 else matrix)
