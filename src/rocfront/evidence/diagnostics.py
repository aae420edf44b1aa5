"""Signs that scores, though readable, say little, and that rows are too few to say much."""

import numpy as np

from rocfront.evidence.cut_labels import CUT_LABELS, are_cut_from
from rocfront.evidence.tally import Tally
from rocfront.measures.auc import class_auc, class_aucs
from rocfront.problem.classes import Classes
from rocfront.problem.errors import counted
from rocfront.problem.rows import Rows
from rocfront.problem.types import Floats

_FEW_ROWS = 20
_NEAR_CHANCE = 0.55


def diagnose(rows: Rows, scores: Floats, favoured: int) -> tuple[float, list[str]]:
    """Return the AUC (past two classes, Hand and Till's M) and any warning about the scores."""
    if len(rows.classes) == 2:
        auc = class_auc(rows, scores, favoured)
        advice = (
            f"A high score was taken to mean {rows.classes.texts[favoured]!r}; check the positive "
            "class and the order of the columns."
        )
    else:
        auc = float(class_aucs(rows, scores).mean())
        advice = "Check that a higher score means more likely."
    if auc < 0.5:
        return auc, [f"The scores are worse than chance (AUC {auc:.3f}). {advice}"]
    if are_cut_from(rows.y, rows.inputs):
        return auc, [CUT_LABELS]
    warning = f"The scores are near chance (AUC {auc:.3f}). Check that each row's label is its own."
    return auc, [warning] * (auc < _NEAR_CHANCE)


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
    return [f"Some rates rest on few rows, so check their intervals: {'; '.join(sizes)}{more}."]
