"""Costs without limits: calibrate, then take the decision of least risk.

No rule is selected by its errors, so there is little to overfit.
"""

import numpy as np

from rocfront.choice.finding import Finding, Request
from rocfront.choice.thresholds import between_scores
from rocfront.kernels.threads import map_threads
from rocfront.problem.errors import InputError, counted
from rocfront.problem.rows import Rows
from rocfront.problem.scores import ScoreLayout
from rocfront.problem.splits import folds
from rocfront.rules.calibration.fitting import calibrated
from rocfront.rules.model import Policy
from rocfront.rules.policies import bayes_policy
from rocfront.rules.score_model import ScoreModel

_FOLDS = 5


def bayes_on_held_out(
    layout: ScoreLayout, selection: Rows, held_out: Rows, request: Request
) -> Finding:
    """Calibrate on some rows, and count on the others."""
    model, policy = _fit(layout, selection, request, request.rng)
    counts = held_out.count(policy.decide(model, held_out.inputs, request.rng), request.n_decisions)
    note = f"This is the Bayes rule, on scores calibrated with {counted(len(selection), 'row')}."
    return Finding(model, policy, held_out, counts, "held_out", note)


def bayes_out_of_fold(layout: ScoreLayout, sample: Rows, request: Request) -> Finding:
    """Calibrate on all rows; count each by a rule that was made in the same way without it."""
    fold = folds(sample, _FOLDS, request.rng)
    left_out = [fold == number for number in np.unique(fold)]
    if len(left_out) == 1:
        raise InputError(
            "The rows are too few, or in too few groups, to keep any apart. Add rows, or "
            "describe these alone with --holdout 0 (holdout=0)."
        )
    trainings = [np.ones(len(sample), dtype=bool), *(~rows for rows in left_out)]
    done = []

    def fit(task: tuple[np.ndarray, np.random.Generator]) -> tuple[ScoreModel, Policy]:
        fitted = _fit(layout, sample.take(task[0]), request, task[1])
        done.append(task)
        request.progress("Calibrating", len(done) / (len(trainings) + 1))
        return fitted

    tasks = list(zip(trainings, request.rng.spawn(len(trainings)), strict=True))
    (model, policy), *others = map_threads(fit, tasks, request.n_jobs)
    counts = [
        sample.take(rows).count(
            own_policy.decide(own_model, sample.inputs[rows], request.rng), request.n_decisions
        )
        for (own_model, own_policy), rows in zip(others, left_out, strict=True)
    ]
    note = "This is the Bayes rule, on scores calibrated with all rows."
    return Finding(model, policy, sample, np.sum(counts, axis=0), "out_of_fold", note)


def _fit(
    layout: ScoreLayout, sample: Rows, request: Request, rng: np.random.Generator
) -> tuple[ScoreModel, Policy]:
    model = calibrated(ScoreModel.uncalibrated(layout, sample), sample, rng)
    policy = bayes_policy(model, request.conditions.loss_for(sample.shares))
    return model, between_scores(policy, model, sample)
