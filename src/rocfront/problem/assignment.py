"""Noticing that score columns were paired with the wrong classes."""

import numpy as np

from rocfront.problem.errors import InputError, listing
from rocfront.problem.rows import Rows
from rocfront.problem.scores import ScoreLayout
from rocfront.problem.types import Floats, Ints

_MOST_SCORES, _MOST_ROWS_A_CLASS = 500_000, 500
# Another pairing must reach this AUC, and be this many standard errors above chance.
_CLEAR_AUC, _CLEAR_ERRORS = 0.6, 3.5


def check_assignment(rows: Rows, layout: ScoreLayout) -> None:
    """Refuse scores that clearly speak for other classes than those they were taken for."""
    if fault := misassignment(rows, layout):
        raise InputError(fault)


def misassignment(rows: Rows, layout: ScoreLayout) -> str | None:
    """Say which columns fit other classes far better than their own, if any do."""
    present = np.flatnonzero(rows.support)
    if len(present) < 2:
        return None
    by_class = _scores_by_class(rows, layout, present)
    ranks = _mean_ranks(by_class)
    owners = _best_owners(ranks)
    moved = np.flatnonzero(owners != np.arange(len(present)))
    if not moved.size:
        return None
    tests = [_auc(by_class[owners[k]][:, k], by_class[k][:, k]) for k in moved]
    auc, error = np.mean(tests, axis=0)
    if auc < max(_CLEAR_AUC, 0.5 + _CLEAR_ERRORS * error):
        return None
    names = np.array(rows.classes.texts)[present]
    worse = f"The scores are worse than chance (AUC {1 - auc:.3f})"
    if len(layout.scored) == 1:
        return f"{worse}. {_other_class(layout)}"
    if len(present) > 2 and 0.5 - ranks.diagonal().mean() > ranks.max(axis=1).mean() - 0.5:
        return f"{worse}: a low score goes with its class. If they are distances, negate them."
    return (
        f"{worse}: the columns taken for {listing(names[moved])} fit the classes "
        f"{listing(names[owners[moved]])}. Rename or reorder them, or say which is whose with "
        "--scores CLASS=COLUMN,CLASS=COLUMN (in Python, an array and classes=[...])."
    )


def _other_class(layout: ScoreLayout) -> str:
    own, other = (layout.classes.texts[k] for k in (layout.scored[0], 1 - layout.scored[0]))
    return (
        f"A high score in {layout.columns[0]!r} was taken to mean {own!r}, but goes with "
        f"{other!r}. Give the score of {own!r}, or say whose this is with --scores CLASS=COLUMN "
        "(in Python, an array and positive=)."
    )


def _scores_by_class(rows: Rows, layout: ScoreLayout, present: Ints) -> list[Floats]:
    """Return some rows of each class, with a comparable column for each class."""
    most = np.clip(_MOST_SCORES // len(present) ** 2, 5, _MOST_ROWS_A_CLASS)
    order = np.argsort(rows.y.astype(np.int16), kind="stable")
    members = np.split(order, np.cumsum(rows.support[present])[:-1])
    rng, parts = np.random.default_rng(0), []
    for own in members:
        scores = rows.inputs[rng.choice(own, min(most, len(own)), replace=False)]
        if len(layout.scored) == 1:
            scores = scores * np.where(np.arange(2) == layout.scored[0], 1, -1)
        elif layout.score_type == "logit":
            scores = scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)
        parts.append(scores[:, present])
    return parts


def _mean_ranks(by_class: list[Floats]) -> Floats:
    """Return the mean rank, from 0 to 1, that each column (a row here) gives to each class."""
    pooled, sizes = np.concatenate(by_class), np.array([len(part) for part in by_class])
    ranks = np.array([_share_below(column, column) for column in pooled.T])
    return np.asarray(np.add.reduceat(ranks, np.cumsum(sizes) - sizes, axis=1) / sizes)


def _best_owners(ranks: Floats) -> Ints:
    if (ranks.diagonal() == ranks.max(axis=1)).all():
        return np.arange(len(ranks))
    from scipy.optimize import linear_sum_assignment

    return np.asarray(linear_sum_assignment(ranks, maximize=True)[1])


def _auc(high: Floats, low: Floats) -> tuple[float, float]:
    """Return the AUC, and its standard error if the two do not differ."""
    error = np.sqrt((len(high) + len(low) + 1) / (12 * len(high) * len(low)))
    return float(_share_below(high, low).mean()), float(error)


def _share_below(values: Floats, others: Floats) -> Floats:
    ordered = np.sort(others)
    places = ordered.searchsorted(values, "left") + ordered.searchsorted(values, "right")
    return np.asarray(places / (2 * len(others)))
