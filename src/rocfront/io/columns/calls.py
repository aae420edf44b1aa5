"""What the values say: whether a column is the model's predicted class, and what explains it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Self

import numpy as np

from rocfront.io.columns.labels import ROWS_TO_JUDGE, Labels
from rocfront.io.tables import Rows
from rocfront.problem.errors import listing
from rocfront.problem.matching import best_families, spelling_key
from rocfront.problem.types import Bools, Floats, Ints

_MOST_ROWS = 20_000
_ROUNDING = 0.011
_ALIASES = {"true": "1", "false": "0", "1": "true", "0": "false"}
_DERIVED = re.compile(r"(.+)\[(.+?)=(.+)\]")


def class_positions(values: Labels, classes: Sequence[str]) -> Ints:
    """Give each row's class, even if written as ``LABEL_1`` or ``True`` for 1; -1 for none."""

    def position(value: str) -> int:
        for spelling in filter(None, (value, _ALIASES.get(spelling_key(value)))):
            for family in best_families([spelling], classes):
                return classes.index(next(iter(family.columns)))
        return -1

    return np.array(list(map(position, values.categories))).take(values.codes)


def auc(score: Floats, is_class: Bools) -> float:
    """Give the chance that a row of a class outscores another row."""
    step = 1 + min(int(is_class.sum()), int((~is_class).sum())) // _MOST_ROWS
    own, others = score[is_class][::step], np.sort(score[~is_class][::step])
    below = np.searchsorted(others, own, "left") + np.searchsorted(others, own, "right")
    return float(below.mean() / (2 * len(others))) if len(own) and len(others) else 0.5


def _is_above(score: Floats, is_class: Bools) -> bool:
    """Tell whether some threshold parts a class from the rest, but for a few rounded scores."""
    low, high = score[is_class].min(), score[~is_class].max()
    return bool(
        low > high or (low == high and (score == low).mean() < (0.3 if low == 0.5 else 0.1))
    )


def follows(y: Ints, scores: Floats) -> bool:
    """Tell whether the scores decide these classes, by the highest or at any thresholds."""
    step = 1 + len(y) // _MOST_ROWS
    if step > 1 and np.ptp(y[::step]) and not follows(y[::step], scores[::step]):
        return False
    present = np.unique(y)
    if len(y) < ROWS_TO_JUDGE or len(present) < 2 or present[0] < 0:
        return False
    if scores.shape[1] == 1:
        return _is_above(scores[:, 0], y == 1) or _is_above(scores[:, 0], y == 0)
    rest = [k for k in present if not _is_above(scores[:, k], y == k)]
    values = np.log(np.maximum(scores, 1e-300)) if scores.min() >= 0 else np.maximum(scores, -1e300)
    # The least lead of each class's own score over each other's, among its own rows.
    leads = np.array(
        [(values[y == k, k, None] - values[y == k][:, rest]).min(axis=0) for k in rest]
    )
    allows_ties = len(np.unique(values[:_MOST_ROWS])) > 10 or (
        (leads >= 0).all() and np.ptp(values, axis=1).any()
    )
    gaps = leads + leads.T + np.eye(len(rest)) if rest else np.ones(1)
    return bool((gaps >= 0 if allows_ties else gaps > 0).all())


def has_margin(y: Ints, scores: Floats) -> bool:
    """Tell whether no row lies near a boundary between classes, as some do among predicted ones."""
    if scores.shape[1] == 1:
        ends = [(side.min(), side.max()) for side in (scores[y == 0], scores[y == 1])]
        return bool(np.diff(np.sort(np.ravel(ends)))[1] > 0.05 * np.ptp(scores))
    leads = np.diff(np.sort(scores, axis=1)[:, -2:])
    return bool((scores.argmax(axis=1) == y).all() and leads.min() > 0.05 * np.median(leads))


def mean_auc(y: Ints, scores: Floats) -> float:
    """Average the AUC of each class that has rows. A lone score counts in its better direction."""
    if scores.shape[1] == 1:
        return 0.5 + abs(auc(scores[:, 0], y == 1) - 0.5)
    return float(np.mean([auc(scores[:, k], y == k) for k in np.unique(y[y >= 0])]))


def is_predicted_well(y: Ints, scores: Floats, lone: int) -> bool:
    """Tell whether these classes look like the model's target, and not like one of its inputs.

    A model's scores go with its inputs too, but only as probabilities of the target do they beat
    the class shares (in Brier score).
    """
    if len(y) < ROWS_TO_JUDGE or y.min() < 0:
        return False
    if not (scores.min() >= 0 and scores.max() <= 1 + _ROUNDING):
        return mean_auc(y, scores) > 0.75
    hits = y[:, None] == (np.arange(scores.shape[1]) if scores.shape[1] > 1 else lone)
    return bool(((scores - hits) ** 2).mean() < hits.var(axis=0).mean())


class Link(Enum):
    """How a lone score explains the predicted one of two classes."""

    FIRST = 0
    SECOND = 1
    CONFIDENCE = auto()


def link(score: Floats, calls: Ints, positive: int | None, *, roughly: bool = False) -> Link | None:
    """Tell which class a high score is called, or that it is the confidence in either call."""
    known = (calls >= 0) & np.isfinite(score)
    score, is_second = score[known], calls[known] == 1
    if not len(score):
        return None
    is_share = score.min() >= 0 and score.max() <= 1 + _ROUNDING
    if is_second.all() or not is_second.any():
        return Link.CONFIDENCE if is_share and score.min() >= 0.5 else None
    # At a threshold t, one call has a confidence from t up, and the other from 1 - t up.
    is_confidence = is_share and score[is_second].min() + score[~is_second].min() >= 1 - _ROUNDING
    for side in (Link.FIRST, Link.SECOND):
        if _is_above(score, is_second == side.value) and (
            side.value == positive or not is_confidence
        ):
            return side
    if is_confidence:
        return Link.CONFIDENCE
    fit = auc(score, is_second) if roughly else 0.5
    return Link.SECOND if fit > 0.9 else Link.FIRST if fit < 0.1 else None


@dataclass(frozen=True)
class Confidence:
    """The score of one of two classes, from the predicted class and the confidence in it.

    Its name, such as ``Score[Label=yes]``, is all that a saved rule needs to find it again.
    """

    column: str
    call: str
    owner: str

    def __str__(self) -> str:
        return f"{self.column}[{self.call}={self.owner}]"

    @property
    def note(self) -> str:
        """The reading, in words."""
        return f"{self.column!r} is read as the confidence in the predicted class, {self.call!r}."

    @classmethod
    def named(cls, name: str) -> Self | None:
        """Read such a name."""
        fit = _DERIVED.fullmatch(name)
        return cls(*fit.groups()) if fit else None

    def values(self, rows: Rows, classes: Sequence[str]) -> Floats:
        """Work the score out."""
        calls = class_positions(rows.texts[self.call], classes)
        if calls.min() < 0:
            raise rows.refusal(self.call, calls < 0, f"one of the classes {listing(classes)}")
        confidence = rows.numbers(self.column)
        bad = ~((confidence >= 0) & (confidence <= 1 + _ROUNDING))
        if bad.any():
            raise rows.refusal(self.column, bad, "a confidence from 0 to 1")
        confidence = np.minimum(confidence, 1)
        # Rounded, so that 1 - 0.7 ties with 0.3.
        return np.where(calls == classes.index(self.owner), confidence, (1 - confidence).round(15))
