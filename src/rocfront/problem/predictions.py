"""True classes and a model's scores, checked against each other."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from rocfront.problem.assignment import misassignment
from rocfront.problem.errors import InputError
from rocfront.problem.frames import aligned, side_columns, side_columns_of_test
from rocfront.problem.matching import says_row_weight
from rocfront.problem.reuse import vetted
from rocfront.problem.rows import OtherColumns, Rows
from rocfront.problem.score_matching import MatchedScores
from rocfront.problem.score_types import sum_to
from rocfront.problem.scores import (
    ScoreLayout,
)
from rocfront.problem.types import Data, Floats, Label


@dataclass(frozen=True, eq=False)
class Predictions:
    """Labelled scores.

    Attributes
    ----------
    rows : Rows
        Its ``inputs`` hold the columns that ``layout`` reads.
    layout : ScoreLayout
    notes : tuple of str
        What was guessed.
    warnings : tuple of str
    """

    rows: Rows
    layout: ScoreLayout
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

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
        independent: bool = False,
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
        matched = MatchedScores.of(y_true, y_score, classes, positive, score_type, file_columns)
        layout, warnings = matched.layout, matched.warnings
        if sample_weight is None:
            _refuse_unused_weights(y_score, layout)
        rows = Rows.checked(
            layout.classes,
            y_true,
            matched.scores,
            *sides,
            equal_groups=equal_groups,
            independent=independent,
            others=others or partial(side_columns, layout.columns, y_score, y_true),
        )
        rows.require_every_class()
        if layout.score_type == "probability" and len(layout.scored) > 1:
            if not sum_to(rows.inputs, layout.total):
                warnings += (
                    "The probabilities of a row do not add up to 1, so each row is rescaled.",
                )
            elif len(layout.scored) == 2:
                wanted = None if positive is None else layout.lone
                layout = layout.only(_finer_column(rows.inputs, wanted))
        warnings += replace(matched, assigned=matched.assigned or assigned).check_fit(rows)
        if layout is not matched.layout:
            rows = replace(rows, inputs=rows.inputs[:, list(layout.scored)])
        return cls(rows, layout.measured_on(rows.inputs), matched.notes, warnings)

    def more_rows(self, test: tuple[Data, ...], others: OtherColumns | None = None) -> Rows:
        """Check separate test rows: (y_true, y_score), then any weights, groups and so on."""
        rows = Rows.of_test(
            self.rows.classes,
            test,
            self.layout.read,
            equal_groups=self.rows.sampling.equal_groups,
            independent=self.rows.is_vouched,
            others=others or partial(side_columns_of_test, self.layout.columns, test),
        )
        rows.require_every_class("the test rows")
        if (fault := misassignment(rows, self.layout)) and not misassignment(
            self.rows, self.layout
        ):
            raise InputError(f"In the test rows: {fault}")
        return vetted(rows, self.rows)


def _refuse_unused_weights(y_score: Data, layout: ScoreLayout) -> None:
    for name, column in side_columns(layout.columns, y_score).items():
        if says_row_weight(name) and len(column.unique()) > 1:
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
