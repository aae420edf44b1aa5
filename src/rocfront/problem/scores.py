"""A model's scores: which column is whose, and what kind of numbers they are."""

from dataclasses import dataclass, replace
from typing import Literal, Self, cast, get_args

import numpy as np

from rocfront.problem import records
from rocfront.problem.arguments import unmasked
from rocfront.problem.capacity import check_cells
from rocfront.problem.classes import Classes, label_text
from rocfront.problem.errors import InputError, counted, listing
from rocfront.problem.matching import match_columns
from rocfront.problem.types import Bools, Data, Floats, Json

ScoreType = Literal["probability", "logit", "score"]
SCORE_TYPES: tuple[ScoreType, ...] = get_args(ScoreType)

# Probabilities computed in single precision overshoot their range by about this much.
_OVERSHOOT = 1e-6


@dataclass(frozen=True)
class ScoreLayout:
    """The score columns that a rule reads.

    Attributes
    ----------
    classes : Classes
    score_type : {"probability", "logit", "score"}
    scored : tuple of int
        The class of each column read: all of them in order, or one of two.
    columns : tuple of str
        The name that each had in the user's table.
    lone : int or None
        The class that a single unnamed column belongs to, where that is known.
    total : float
        What certainty is written as: 1, or 100 for percentages.
    """

    classes: Classes
    score_type: ScoreType
    scored: tuple[int, ...]
    columns: tuple[str, ...]
    lone: int | None = None
    total: float = 1.0

    def read(self, y_score: Data) -> Floats:
        """Return the checked columns, of shape (n, len(scored))."""
        names = column_names(y_score)
        if names is None:
            return self.checked(self._by_position(as_matrix(y_score)))
        return self.checked(frame_matrix(y_score, self.locate(names)))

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

    def _by_position(self, matrix: Floats) -> Floats:
        if matrix.shape[1] == len(self.classes):
            return matrix if len(self.scored) > 1 else matrix[:, list(self.scored)]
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
        mend = "Mend or remove those rows."
        if self.score_type == "probability" and not bad.any():
            bad = self.impossible(scores)
            problem = f"outside 0 to {self.total:g}"
            mend = (
                "These were taken for probabilities. Divide percentages by 100; for other scores, "
                "make the rule with --score-type logit or score (score_type=)."
            )
        if bad.any():
            row, column = divmod(int(bad.argmax()), bad.shape[1])
            raise InputError(
                f"A score is {problem} in {counted(bad.any(axis=1).sum(), 'row')}, first in "
                f"column {self.columns[column]!r}, data row {row + 1} (position {row}). {mend}"
            )
        return scores

    def impossible(self, scores: Floats) -> Bools:
        """Mark the finite scores that their type rules out."""
        if self.score_type != "probability":
            return np.zeros(scores.shape, dtype=np.bool_)
        slack = _OVERSHOOT * self.total
        return (scores < -slack) | (scores > self.total + slack)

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
        )
        if not fits:
            raise InputError("the score columns do not fit the classes")
        return layout


def column_names(y_score: Data) -> list[str] | None:
    """Return the column names of a pandas or polars frame; None for anything else."""
    return [label_text(name) for name in y_score.columns] if hasattr(y_score, "columns") else None


def class_columns(names: list[str], classes: Classes) -> dict[int, int]:
    """Map each class that has a column, under its name or its code, to that column."""
    if len(set(names)) < len(names):
        raise InputError(f"The score columns {listing(names)} repeat. Name each once.")
    position = {name: index for index, name in enumerate(names)}
    found: dict[int, int] = {}
    for texts in dict.fromkeys((classes.texts, tuple(map(label_text, classes.labels)))):
        matched = match_columns(names, texts)
        if len(matched) > len(found):
            found = {i: position[matched[text]] for i, text in enumerate(texts) if text in matched}
    return found


def frame_matrix(frame: Data, positions: list[int]) -> Floats:
    """Return some columns of a pandas or polars frame."""
    check_cells(len(frame), len(positions), "The table of scores")
    part = frame.iloc[:, positions] if hasattr(frame, "iloc") else frame[:, positions]
    values = part.to_numpy()
    if values.dtype == object and hasattr(part, "iloc"):  # It may hold pandas's own NA.
        values = part.to_numpy(dtype=object, na_value=np.nan)
    return as_matrix(values)


def as_matrix(y_score: Data) -> Floats:
    """Return scores as a float64 matrix; a single column may be flat."""
    shape: tuple[int, ...] = getattr(y_score, "shape", ())
    if len(shape) == 2:
        check_cells(shape[0], shape[1], "The table of scores")
    try:
        if np.iscomplexobj(y_score):
            raise TypeError
        matrix = np.asarray(unmasked(y_score), dtype=np.float64)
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
