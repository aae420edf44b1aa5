"""One rule's confusion matrix."""

from dataclasses import dataclass

import numpy as np

from rocfront.evidence.performance import PerformanceRecord
from rocfront.fronts.front import FrontRecord
from rocfront.problem.classes import label_text
from rocfront.problem.errors import InputError
from rocfront.problem.types import Floats, Ints
from rocfront.views import palette

_NEUTRAL = "#636872"
_ROWS = {
    "held_out": "held-out rows",
    "out_of_fold": "out-of-fold rows",
    "certifying": "the certifying rows",
    "in_sample": "in-sample rows",
}


@dataclass(frozen=True, eq=False)
class Confusion:
    """Matrices of shape (classes, decisions), and in ``rows`` the words for what was counted."""

    classes: tuple[str, ...]
    decisions: tuple[str, ...]
    counts: Floats
    rates: Floats
    lower: Floats
    upper: Floats
    rows: str

    @property
    def palette(self) -> tuple[str, ...]:
        """A neutral colour for right calls and referrals, then the colours of the mistakes."""
        size = len(self.classes)
        by_type = size <= palette.MOST_CLASSES_COLOURED_BY_TYPE
        return (_NEUTRAL, *(palette.error_colours if by_type else palette.class_colours)(size))

    @property
    def colour_index(self) -> Ints:
        """Each cell's place in `palette`."""
        size = len(self.classes)
        true, called = np.indices(self.counts.shape)
        by_type = size <= palette.MOST_CLASSES_COLOURED_BY_TYPE
        index = true * (size - 1) + called - (called > true) if by_type else true
        return np.where((true == called) | (called >= size), 0, index + 1)


def confusion_of(result: PerformanceRecord | FrontRecord, member: int | None = None) -> Confusion:
    if not isinstance(result, FrontRecord):
        classes, decisions = (
            tuple(map(label_text, each)) for each in (result.classes, result.decisions)
        )
        matrices = (result.counts, result.rates, result.lower, result.upper)
        return Confusion(classes, decisions, *matrices, _ROWS[result.evaluation])
    if member is None or member not in range(len(result)):
        raise InputError(f"Say which member to draw: an index from 0 to {len(result) - 1:,}.")
    tally, names = result.reported, result.class_set.texts
    matrices = (tally.counts[member], tally.rates[member], *tally.interval(member))
    return Confusion(names, names, *matrices, _ROWS[result.evaluation])
