"""Signs that scores, though readable, are not what the user thinks."""

import numpy as np

from rocfront.evidence.tally import Tally
from rocfront.measures.auc import class_auc, class_aucs
from rocfront.problem.classes import Classes
from rocfront.problem.errors import counted, listing
from rocfront.problem.rows import Rows
from rocfront.problem.types import Floats

_FEW_ROWS = 20
_FAR_BETTER = 0.15
_NEAR_CHANCE = 0.55


def diagnose(sample: Rows, scores: Floats, favoured: int) -> tuple[float, list[str]]:
    """Return the AUC (past two classes, Hand and Till's M) and any warnings about the scores."""
    names = sample.classes.texts
    if len(names) == 2:
        auc = class_auc(sample, scores, favoured)
        mend = (
            f"A high score was taken to mean {names[favoured]!r}; check the positive class "
            "and the order of the columns."
        )
        warnings = []
    else:
        aucs = class_aucs(sample, scores)
        auc, mend = float(aucs.mean()), "Check that a higher score means more likely."
        warnings = _swapped_columns(sample, scores, aucs)
    if auc < 0.5:
        warnings.insert(0, f"The scores are worse than chance (AUC {auc:.3f}). {mend}")
    elif auc < _NEAR_CHANCE:
        warnings.insert(
            0,
            f"The scores are near chance (AUC {auc:.3f}). Check that each row's label is its own.",
        )
    return auc, warnings


def rare_classes(tally: Tally | Rows, classes: Classes, rows: str = "row") -> list[str]:
    """Warn of classes with too few rows, among those that rates come from, to mean much."""
    rare = np.flatnonzero((tally.effective_rows < _FEW_ROWS) & (tally.support > 0))
    if not rare.size:
        return []
    sizes = [
        f"{classes.texts[k]!r} has {counted(tally.support[k], rows)}"
        + f", worth {worth:.1f} independent ones" * bool(worth != tally.support[k])
        for k, worth in zip(rare[:5], tally.effective_rows[rare], strict=False)
    ]
    more = f", and {rare.size - 5:,} more classes have under {_FEW_ROWS}" if rare.size > 5 else ""
    return [f"Some rates rest on few rows, so mind their intervals: {'; '.join(sizes)}{more}."]


def _swapped_columns(sample: Rows, scores: Floats, aucs: Floats) -> list[str]:
    size = len(sample.classes)
    means = np.array([np.bincount(sample.y, column, size) / sample.support for column in scores.T])
    if (means.argmax(axis=1) == np.arange(size)).all():
        return []
    from scipy.optimize import linear_sum_assignment

    ranks = means.argsort(axis=1).argsort(axis=1)
    owners = linear_sum_assignment(ranks + 0.25 * np.eye(size), maximize=True)[1]
    moved = np.flatnonzero(owners != np.arange(size))
    if not moved.size:
        return []
    better = np.mean([class_auc(sample, scores[:, column], owners[column]) for column in moved])
    if better < max(aucs[moved].mean(), 0.5) + _FAR_BETTER:
        return []
    names = np.array(sample.classes.texts)
    return [
        f"The score columns taken for {listing(names[moved])} fit the classes "
        f"{listing(names[owners[moved]])} far better (AUC {better:.2f} against "
        f"{aucs[moved].mean():.2f}). Check the order and names of the columns."
    ]
