"""Costs without limits: calibrate, then take the decision of least risk.

No rule is selected by its errors, so there is little to overfit.
"""

import numpy as np

from rocfront.choice.request import Request
from rocfront.kernels.threads import map_threads
from rocfront.problem.conditions import Conditions
from rocfront.problem.errors import InputError
from rocfront.problem.rows import Rows
from rocfront.problem.scores import ScoreLayout
from rocfront.problem.splits import folds
from rocfront.problem.types import Bools, Ints
from rocfront.rules.calibration.fitting import calibrated
from rocfront.rules.policies import bayes_policy
from rocfront.rules.rule import RuleRecord
from rocfront.rules.score_model import ScoreModel
from rocfront.search.thresholds import between_scores

_FOLDS = 5
# With so many classes calibration is slow, so there are fewer folds. Each then fits on half
# the rows, which can make the out-of-fold cost a little high.
_MANY_CLASSES, _FOLDS_OF_MANY_CLASSES = 200, 2


def calibrated_bayes_rule(
    layout: ScoreLayout, rows: Rows, conditions: Conditions, rng: np.random.Generator
) -> RuleRecord:
    """Calibrate on some rows, and return the Bayes rule."""
    model = calibrated(ScoreModel.uncalibrated(layout, rows), rows, rng)
    policy = bayes_policy(model, *conditions.losses_for(rows.shares))
    return RuleRecord(conditions.decisions, model, between_scores(policy, model, rows))


def out_of_fold(layout: ScoreLayout, rows: Rows, request: Request) -> tuple[RuleRecord, Ints]:
    """Return the rule of all rows, and each row's decision by one made alike without it."""
    fold = folds(
        rows, _FOLDS_OF_MANY_CLASSES if len(rows.classes) > _MANY_CLASSES else _FOLDS, request.rng
    )
    left_out = [fold == number for number in np.unique(fold)]
    if len(left_out) == 1:
        raise InputError(
            "The rows are too few, or in too few groups, to keep any apart. Add rows, or "
            "describe these alone with --holdout 0 (holdout=0)."
        )
    trainings = [np.ones(len(rows), dtype=bool), *(~part for part in left_out)]
    done = []

    def fit(task: tuple[Bools, np.random.Generator]) -> RuleRecord:
        rule = calibrated_bayes_rule(layout, rows.take(task[0]), request.conditions, task[1])
        done.append(task)
        request.progress("Calibrating", len(done) / (len(trainings) + 1))
        return rule

    tasks = list(zip(trainings, request.rng.spawn(len(trainings)), strict=True))
    rule, *others = map_threads(fit, tasks, request.n_jobs)
    decisions = np.empty(len(rows), dtype=np.int64)
    for other, part in zip(others, left_out, strict=True):
        amounts = None if rows.amounts is None else rows.amounts[part]
        decisions[part] = other.decide(rows.inputs[part], request.rng, amounts)
    return rule, decisions
