"""Noticing labels that were made by cutting the scores at a threshold."""

import numpy as np

from rocfront.problem.types import Floats, Ints

CUT_LABELS = (
    "A threshold on the scores gives almost exactly the labels, even for the many rows close to "
    "it. Check that the labels are the true classes, and not predicted ones."
)
# A row is near the cut within this share of the distance between the classes' median scores.
_NEAR = 1 / 8
_ROWS_A_SIDE, _MOST_ROWS = 7, 200_000
# Rows that are this much sparser near the cut than just beyond lie in a gap between true classes.
_VALLEY = 0.6


def are_cut_from(y: Ints, scores: Floats) -> bool:
    """Tell whether the two largest classes part sharply, at a score that many rows are near.

    True classes that a model tells apart leave a gap between them, or mix where they meet.
    """
    step = 1 + len(y) // _MOST_ROWS
    y, scores = y[::step], scores[::step]
    counts = np.bincount(y[y >= 0], minlength=2)
    first, second = np.argsort(-counts, kind="stable")[:2]
    if counts[second] < _ROWS_A_SIDE:
        return False
    low, high = (_leaning(scores[y == k], first, second) for k in (first, second))
    with np.errstate(invalid="ignore"):
        distance = np.median(high) - np.median(low)
        if distance < 0:
            low, high = high, low
        start, end = sorted((low.max(), high.min()))
        cut, reach = (start + end) / 2, abs(distance) * _NEAR
        below = ((low > cut - reach) & (low < start)).sum()
        above = ((high < cut + reach) & (high > end)).sum()
        away = np.abs(np.concatenate([low, high]) - cut)
    near, further = (away < reach).sum(), ((away >= reach) & (away < 2 * reach)).sum()
    return bool(min(below, above) >= _ROWS_A_SIDE and near > _VALLEY * further)


def _leaning(scores: Floats, first: int, second: int) -> Floats:
    """Give one number a row that rises, or falls, from one class to the other."""
    if scores.shape[1] == 1:
        return scores[:, 0]
    ours, theirs = scores[:, second], scores[:, first]
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.asarray(ours / (ours + theirs) if scores.min() >= 0 else ours - theirs)
