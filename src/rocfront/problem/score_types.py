"""What kind of numbers a model's scores are."""

import re
from collections.abc import Sequence
from typing import Literal, get_args

import numpy as np

from rocfront.problem.errors import InputError, listing
from rocfront.problem.matching import names_say_logit
from rocfront.problem.types import Floats

# "log_probability" is for one column alone: of several, log probabilities are logits.
ScoreType = Literal["probability", "logit", "log_probability", "score"]
SCORE_TYPES: tuple[ScoreType, ...] = get_args(ScoreType)

# How far probabilities may overshoot their range: fastText adds 0.00001 to each.
OVERSHOOT = 1e-4
# Past this, the exponential of a number underflows, so it is hardly meant as a logit.
_LARGEST_LOGIT = 750
_LOG_PROBABILITY = re.compile(r"(?i)log[_ .-]?(prob|p(?![a-z]))")
_ROWS_TO_JUDGE = 20
# One logit this often just under 0, and never over it, would be a coincidence.
_ROWS_JUST_UNDER_ZERO = 8


def checked_score_type(score_type: str) -> ScoreType:
    """Return a score type that the user named."""
    for kind in SCORE_TYPES:
        if kind == score_type:
            return kind
    raise InputError(f"The score type is {score_type!r}. Choose from {listing(SCORE_TYPES)}.")


def given_type(score_type: str, scores: Floats, columns: Sequence[str]) -> ScoreType:
    """Return the type that the user named, minding what the number of columns makes of it."""
    kind = checked_score_type(score_type)
    if scores.shape[1] > 1:
        return "logit" if kind == "log_probability" else kind
    return "log_probability" if kind == "logit" and _is_named_log(scores, columns) else kind


def guess_type(
    scores: Floats, columns: Sequence[str], classes: Sequence[str]
) -> tuple[ScoreType, str]:
    """Return the type that the names and values show, and the reason in words."""
    low, high = scores.min(initial=0), scores.max(initial=0)
    is_lone = scores.shape[1] == 1
    if names_say_logit(columns, classes):
        if is_lone and _is_named_log(scores, columns):
            return "log_probability", "log probabilities, as their column is named"
        # A logistic regression's probabilities are often named after it.
        if not look_like_probabilities(scores):
            return "logit", "logits, as their columns are named"
    if low >= -OVERSHOOT * high and high <= 1 + OVERSHOOT:
        return "probability", "probabilities, since all lie from 0 to 1"
    if sum_to(scores, 100):
        return "probability", "percentages, since each row adds up to 100"
    is_negative = high <= OVERSHOOT * min(1, -low)
    if is_lone and is_negative and (scores > np.log(0.5)).sum() >= _ROWS_JUST_UNDER_ZERO:
        return "log_probability", "log probabilities, since they come up to 0 and never pass it"
    if low < 0 and _have_size_of_logits(scores):
        return "logit", "logits, since some are negative"
    return "score", "plain scores, where higher means more likely"


def sum_to(scores: Floats, total: float) -> bool:
    """Tell whether the rows are shares of ``total``, allowing for rounding to two digits."""
    width = scores.shape[1]
    if width < 2 or not len(scores) or not scores.min() >= -OVERSHOOT * total:
        return False
    # Not a matrix product, after which BLAS's threads would spin for a while on our cores.
    sums = np.einsum("ij->i", scores)
    return bool(np.abs(sums / total - 1).max() <= min(0.0051 * width, 0.1))


def look_like_probabilities(scores: Floats, least_rows: float = _ROWS_TO_JUDGE) -> bool:
    """Tell whether the scores add up to 1, or are many fractions that reach down to about 0."""
    if not (scores.size and scores.min() >= -OVERSHOOT and scores.max() <= 1 + OVERSHOOT):
        return False
    if not (scores % 1).any():
        return False
    if sum_to(scores, 1):
        return len(scores) >= min(least_rows, 3)
    return bool(len(scores) >= least_rows and scores.min() < 0.25 and len(np.unique(scores)) > 4)


def _is_named_log(scores: Floats, columns: Sequence[str]) -> bool:
    return bool(_LOG_PROBABILITY.search(columns[0]) and scores.max(initial=0) <= OVERSHOOT)


def _have_size_of_logits(scores: Floats) -> bool:
    """Allow for classes that were ruled out by a mask: minus infinity, or one huge number."""
    finite = scores[np.isfinite(scores)]
    masks = finite[finite < -_LARGEST_LOGIT]
    high = finite.max(initial=0)
    if high > _LARGEST_LOGIT:
        return False
    return bool(high <= 0 or not masks.size or masks.min() / masks.max() < 1.25)
