"""Every threshold on one score."""

import numpy as np

from rocfront.problem.decisions import Decisions
from rocfront.problem.rows import Rows
from rocfront.problem.types import Floats
from rocfront.rules.model import Model
from rocfront.rules.policies import Thresholds, count_thresholds, midpoints
from rocfront.rules.rule import RuleRecord
from rocfront.rules.rule_set import RuleSet
from rocfront.rules.steps.step import FARTHEST


def every_cut(margin: Floats) -> Floats:
    """Return rising cuts: below all scores, between each two distinct ones, and above all."""
    levels = np.unique(margin)
    return np.concatenate([[-FARTHEST], midpoints(levels[:-1], levels[1:]), [FARTHEST]])


def sweep(model: Model, rows: Rows, favoured: int = 1) -> tuple[RuleSet, Floats]:
    """Return the non-dominated threshold rules of two classes, and their counts.

    A high margin speaks for the class ``favoured``. Equal scores move together.
    """
    margin, calls = model.margin(rows.inputs), (1 - favoured, favoured)
    cuts = every_cut(margin)[:, None]
    counts = count_thresholds(rows, margin, cuts, calls)
    false_alarms, misses = counts[:, 1 - favoured, favoured], counts[:, favoured, 1 - favoured]
    kept = np.append(True, np.diff(false_alarms) < 0) & np.append(np.diff(misses) > 0, True)
    template = RuleRecord(Decisions(rows.classes), model, Thresholds(cuts[0], calls))
    return RuleSet(template, {"policy.cuts": cuts[kept]}), counts[kept]
