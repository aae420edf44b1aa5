"""From a model's scores to their ROC front."""

from dataclasses import dataclass, replace

import numpy as np

from rocfront.data.errors import warn_all
from rocfront.data.predictions import Predictions
from rocfront.data.sample import Sample
from rocfront.data.splits import RandomState, checked_holdout, generator, split
from rocfront.data.types import Data, Floats, Label, Progress, no_progress
from rocfront.fronts.assembly import assemble
from rocfront.fronts.front import Front
from rocfront.fronts.overview import Overview
from rocfront.fronts.tally import Tally
from rocfront.kernels.threads import thread_count
from rocfront.rules.calibrating import calibrated
from rocfront.rules.rule_set import RuleSet
from rocfront.rules.score_model import ScoreModel
from rocfront.search.cost_search import search_costs
from rocfront.search.diagnosis import diagnose, rare_classes
from rocfront.search.focus import Focus
from rocfront.search.raw_bayes import raw_bayes_costs
from rocfront.search.sweep import sweep


def roc_front(
    y_true: Data,
    y_score: Data,
    *,
    classes: Data = None,
    positive: Label | None = None,
    score_type: str | None = None,
    sample_weight: Data = None,
    groups: Data = None,
    holdout: float = 0.5,
    test: tuple[Data, ...] | None = None,
    focus: Data = None,
    random_state: RandomState = 0,
    n_jobs: int | None = None,
) -> Front:
    """Find the Pareto front of all Q(Q-1) error rates that a model's scores can reach.

    For two classes the front is exact. For more, the scores are calibrated and cost matrices
    are searched. Members are found on one part of the rows and counted again on the rest.

    Parameters
    ----------
    y_true : array-like of shape (n,)
    y_score : array-like of shape (n, Q), frame, or array-like of shape (n,)
        Scores for rows that the model was not trained on. An array's columns are in sorted
        class order; a pandas or polars frame's are matched by name.
    classes : sequence or mapping, optional
        The order of an array's columns. A mapping also names the codes in ``y_true``.
    positive : label, optional
        The class that a single column scores. By default the one it names, else 1 or True.
    score_type : {"probability", "logit", "score"}, optional
        By default guessed from the values; ``front.notes`` says how.
    sample_weight : array-like of shape (n,), optional
    groups : array-like of shape (n,), optional
        Rows of one group stay on one side of the split.
    holdout : float
        The share of rows held out. With 0, nothing is calibrated and all figures are in-sample.
    test : (y_true, y_score), optional
        Rows to hold out instead. Their weights and groups may follow.
    focus : sequence, optional
        The classes to cover; the rest are pooled. Past 12 classes, by default the most confused.
    random_state : int or Generator
    n_jobs : int, optional
        Threads; by default one for each core. It never changes the result.

    Examples
    --------
    >>> front = roc_front([0, 0, 1, 0, 1, 1], [0.1, 0.2, 0.4, 0.6, 0.7, 0.9], holdout=0)
    >>> front.selection_counts.tolist()
    [[[3.0, 0.0], [1.0, 2.0]], [[2.0, 1.0], [0.0, 3.0]]]
    """
    predictions = Predictions.checked(
        y_true,
        y_score,
        classes=classes,
        positive=positive,
        score_type=score_type,
        sample_weight=sample_weight,
        groups=groups,
    )
    test_rows = None if test is None else predictions.more_rows(test)
    rng = generator(random_state)
    front = find_front(divide(predictions, holdout, test_rows, rng), rng, focus, n_jobs)
    warn_all(front.warnings)
    return front


@dataclass(frozen=True, eq=False)
class Division:
    """Predictions, as the rows that find rules and the rows that only count them."""

    predictions: Predictions
    selection: Sample
    held_out: Sample | None
    everything: Sample


def divide(
    predictions: Predictions, holdout: float, test: Sample | None, rng: np.random.Generator
) -> Division:
    """Hold out the test rows if there are any, else a random share."""
    sample, share = predictions.sample, checked_holdout(holdout, has_test_rows=test is not None)
    if test is not None:
        return Division(predictions, sample, test, sample.joined(test))
    selection, held_out = (sample, None) if share == 0 else split(sample, share, rng)
    return Division(predictions, selection, held_out, sample)


def find_front(
    division: Division,
    rng: np.random.Generator,
    focus: Data = None,
    n_jobs: int | None = None,
    progress: Progress = no_progress,
) -> Front:
    """Find the front of checked predictions."""
    n_jobs, predictions = thread_count(n_jobs), division.predictions
    pooled = Focus(division.selection, focus)
    selection = pooled(division.selection)
    held_out = None if division.held_out is None else pooled(division.held_out)
    raw = ScoreModel.uncalibrated(predictions.layout, selection, pooled.pool)
    progress("Calibrating", 0.0)
    model = raw if held_out is None else calibrated(raw, selection, rng)
    rules, counts = find_rules(model, selection, rng, n_jobs, progress)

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
        overview=overview,
        notes=predictions.notes,
        warnings=(*predictions.warnings, *reported.warnings, *pooled.notice, *doubts, *rare),
    )
    progress("Counting and measuring", 1.0)
    return front


def find_rules(
    model: ScoreModel,
    sample: Sample,
    rng: np.random.Generator,
    n_jobs: int | None,
    progress: Progress = no_progress,
) -> tuple[RuleSet, Floats]:
    """Return rules that spread over the front on these rows, and their counts."""
    if len(sample.classes) == 2:
        return sweep(model, sample, model.favoured)
    return search_costs(model, sample, rng, n_jobs, progress)


def _overview(
    raw: ScoreModel, everything: Sample, reported: Sample, n_jobs: int
) -> tuple[Overview, list[str]]:
    unpooled = replace(raw, pool=None)
    auc, doubts = diagnose(unpooled, everything)
    on_all, on_reported = unpooled.argmax(everything.x), raw.argmax(reported.x)
    aec, curves = raw_bayes_costs(raw, reported, n_jobs) if raw.has_posteriors else (None, None)
    overview = Overview(
        everything.classes,
        everything.rows,
        auc,
        None if on_all is None else everything.count(on_all),
        None if on_reported is None else reported.count(on_reported),
        aec,
        curves,
    )
    return overview, doubts
