"""From a model's scores to their ROC front."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from rocfront.evidence.diagnostics import diagnose, rare_classes
from rocfront.evidence.independence import dependence, with_repeats_grouped
from rocfront.evidence.tally import Tally
from rocfront.fronts.assembly import assemble, most_members
from rocfront.fronts.front import FrontRecord
from rocfront.fronts.overview import Overview
from rocfront.kernels.threads import thread_count
from rocfront.problem.decisions import Decisions
from rocfront.problem.predictions import Predictions
from rocfront.problem.reuse import marks_of
from rocfront.problem.rows import Rows
from rocfront.problem.splits import checked_holdout, split
from rocfront.problem.types import Data, Floats, Progress, no_progress
from rocfront.rules.calibration.fitting import calibrated
from rocfront.rules.policies import LeastRisk
from rocfront.rules.rule import RuleRecord
from rocfront.rules.rule_set import RuleSet
from rocfront.rules.score_model import ScoreModel
from rocfront.search.cost_search import search_costs
from rocfront.search.expected_counts import smoothed_expected_counts
from rocfront.search.focus import Focus
from rocfront.search.raw_bayes import raw_bayes_costs
from rocfront.search.sweep import sweep
from rocfront.search.typed_costs import typed_costs

# A longer search than this only fits the selection rows' noise, and does no better on others.
_RULES_PER_ROW, _FEWEST_RULES, _ROUNDS = 4, 2_000, 4
_MOST_COMBINATIONS = 1_500
# Up to here the search comes within 1% of the Bayes rule for any costs.
_MOST_CLASSES_COVERED = 3


@dataclass(frozen=True, eq=False)
class Division:
    """Predictions, as the rows that find rules and the rows that only count them."""

    predictions: Predictions
    selection: Rows
    held_out: Rows | None
    everything: Rows
    dependence: str | None


def divide(
    predictions: Predictions, holdout: float, test: Rows | None, rng: np.random.Generator
) -> Division:
    """Hold out the test rows if there are any, else a random share. Repeats stay together."""
    rows, share = predictions.rows, checked_holdout(holdout, has_test_rows=test is not None)
    found = dependence(test or rows)
    grouped, warnings = with_repeats_grouped(test or rows, found)
    predictions = replace(predictions, warnings=(*predictions.warnings, *warnings))
    cause = None if found is None else found.message
    if test is not None:
        return Division(predictions, rows, grouped, rows.joined(test), cause)
    selection, held_out = (grouped, None) if share == 0 else split(grouped, share, rng)
    return Division(predictions, selection, held_out, grouped, cause)


def find_front(
    division: Division,
    rng: np.random.Generator,
    focus: Data = None,
    n_jobs: int | None = None,
    progress: Progress = no_progress,
) -> FrontRecord:
    """Find the front of checked predictions."""
    n_jobs, predictions = thread_count(n_jobs), division.predictions
    pooled = Focus(division.selection, focus)
    selection = pooled(division.selection)
    held_out = None if division.held_out is None else pooled(division.held_out)
    raw = ScoreModel.uncalibrated(predictions.layout, selection, pooled.pool)
    progress("Calibrating", 0.0)
    model = raw if held_out is None else calibrated(raw, selection, rng)
    # A calibration may leave good probabilities as they are.
    is_trusted = held_out is not None and model.has_posteriors
    rules, counts, seeded = _candidates(model, selection, is_trusted, rng, n_jobs, progress)

    progress("Counting and measuring", 0.0)
    reported = selection if held_out is None else held_out
    overview, doubts = _overview(raw, division.everything, reported, n_jobs)
    progress("Counting and measuring", 0.4)
    rare = rare_classes(reported, pooled.classes, "row" if held_out is None else "held-out row")
    front = assemble(
        rules,
        Tally.on(selection, counts),
        held_out,
        n_jobs,
        seeded,
        overview=overview,
        dependence=division.dependence,
        row_marks=marks_of(selection),
        notes=predictions.notes,
        warnings=(*predictions.warnings, *reported.warnings, *pooled.notice, *doubts, *rare),
    )
    if is_trusted and len(pooled.classes) > 2:
        assert front.rules is not None
        scored = replace(selection, inputs=model.posteriors(selection.inputs))
        losses = front.rules.fields["policy.loss"]
        front = replace(
            front,
            expected_counts=smoothed_expected_counts(scored, losses, rng, n_jobs),
            overview=replace(overview, refitted=_refitted(division, model, rng)),
        )
    progress("Counting and measuring", 1.0)
    return front


def _refitted(division: Division, model: ScoreModel, rng: np.random.Generator) -> RuleRecord | None:
    if model.pool is not None:
        return None
    rows = division.predictions.rows
    if len(rows) > len(division.selection):
        model = calibrated(ScoreModel.uncalibrated(model.layout, rows), rows, rng)
    equal_costs = 1 - np.eye(len(rows.classes))
    return RuleRecord(Decisions(rows.classes), model, LeastRisk(equal_costs))


def _candidates(
    model: ScoreModel,
    rows: Rows,
    is_trusted: bool,
    rng: np.random.Generator,
    n_jobs: int,
    progress: Progress,
) -> tuple[RuleSet, Floats, int]:
    """Return rules, their counts, and how many of the first are Bayes rules for typed costs.

    Where the probabilities are trusted, a rule that beats one of those here does so by luck.
    """
    size = len(rows.classes)
    if size == 2:
        return *sweep(model, rows, model.favoured), 0
    if not is_trusted:
        return *search_costs(model, rows, rng, n_jobs, progress), 0
    most = most_members(size)
    room = min(most, max(_FEWEST_RULES, _RULES_PER_ROW * len(rows)))
    search = partial(search_costs, model, rows, rng, n_jobs, progress, rounds=_ROUNDS)
    if size <= _MOST_CLASSES_COVERED:
        return *search(room=room), 0
    losses = typed_costs(size, min(_MOST_COMBINATIONS, most * 3 // 8), rng)
    found, counts = search(room=min(room, most - len(losses)))
    typed = replace(found, fields={"policy.loss": losses})
    rules = replace(found, fields={"policy.loss": np.vstack([losses, *found.fields.values()])})
    return rules, np.vstack([typed.count(rows, n_jobs), counts]), len(losses)


def _overview(
    raw: ScoreModel, everything: Rows, reported: Rows, n_jobs: int
) -> tuple[Overview, list[str]]:
    unpooled = replace(raw, pool=None)
    auc, doubts = diagnose(everything, unpooled.ranking(everything.inputs), unpooled.favoured)
    on_all, on_reported = unpooled.argmax(everything.inputs), raw.argmax(reported.inputs)
    aec, curves = raw_bayes_costs(raw, reported, n_jobs) if raw.has_posteriors else (None, None)
    overview = Overview(
        everything.classes,
        everything.support,
        auc,
        None if on_all is None else everything.count(on_all),
        None if on_reported is None else reported.count(on_reported),
        aec,
        curves,
    )
    return overview, doubts
