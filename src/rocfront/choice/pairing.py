"""Comparing models on the same rows."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any

import numpy as np

from rocfront.choice.comparison import Comparison
from rocfront.choice.differences import compare_fronts
from rocfront.data.errors import InputError, warn_all
from rocfront.data.predictions import Predictions
from rocfront.data.sample import Sample
from rocfront.data.splits import RandomState, generator
from rocfront.data.types import Data, Floats, Label, Progress, no_progress
from rocfront.fronts.assembly import block_counts
from rocfront.fronts.front import Front
from rocfront.measures.intervals import checked_confidence
from rocfront.search.analysis import Division, divide, find_front
from rocfront.search.focus import Focus


def compare(
    y_true: Data,
    models: Mapping[str, Any],
    *,
    classes: Data = None,
    positive: Label | None = None,
    score_type: str | None = None,
    sample_weight: Data = None,
    groups: Data = None,
    holdout: float = 0.5,
    focus: Data = None,
    confidence: float = 0.95,
    random_state: RandomState = 0,
    n_jobs: int | None = None,
) -> Comparison:
    """Compare two or more models that scored the same rows.

    Each gets its front from the same selection rows and is measured on the same held-out rows,
    so the differences have paired intervals.

    Parameters
    ----------
    y_true : array-like of shape (n,), or None
    models : mapping
        From each model's name to its scores; or, where ``y_true`` is None, to its `Front`.
        Fronts hold no rows, so their differences have no intervals.
    confidence : float
        Of the intervals.
    classes, positive, score_type, sample_weight, groups, holdout, focus, random_state, n_jobs
        As for `roc_front`.

    Examples
    --------
    >>> models = {"good": [0.1, 0.2, 0.8, 0.9], "poor": [0.1, 0.8, 0.2, 0.9]}
    >>> compare([0, 0, 1, 1], models, holdout=0).delta["good", "poor"].value
    0.5
    """
    if not isinstance(models, Mapping) or len(models) < 2:
        raise InputError('Give two models or more by name, such as {"forest": a, "logistic": b}.')
    named = {str(name): model for name, model in models.items()}
    level = checked_confidence(confidence)
    if any(isinstance(model, Front) != (y_true is None) for model in named.values()):
        raise InputError("Give the labels and each model's scores, or None and each one's front.")
    if y_true is None:
        comparison = compare_fronts(named, None, level)
    else:
        predictions = {}
        for name, y_score in named.items():
            try:
                predictions[name] = Predictions.checked(
                    y_true,
                    y_score,
                    classes=classes,
                    positive=positive,
                    score_type=score_type,
                    sample_weight=sample_weight,
                    groups=groups,
                )
            except InputError as error:
                raise InputError(f"{name}: {error}") from None
        rng = generator(random_state)
        comparison = compare_predictions(predictions, holdout, focus, level, rng, n_jobs)
    warn_all(comparison.warnings)
    return comparison


def compare_predictions(
    models: Mapping[str, Predictions],
    holdout: float,
    focus: Data,
    confidence: float,
    rng: np.random.Generator,
    n_jobs: int | None,
    progress: Progress = no_progress,
) -> Comparison:
    """Compare checked predictions."""
    _check_same_rows({name: predictions.sample for name, predictions in models.items()})
    fronts, blocks = {}, {}
    for name, predictions in models.items():
        # Equal seeds give equal splits, and give equal models equal fronts.
        own_rng = deepcopy(rng)
        division = divide(predictions, holdout, None, own_rng)
        front = fronts[name] = find_front(division, own_rng, focus, n_jobs, _titled(progress, name))
        if front.class_set.pooled:
            focus = front.classes[:-1]
        if division.held_out is not None:
            blocks[name] = _held_out_blocks(front, division, focus, n_jobs)
    return compare_fronts(fronts, blocks or None, confidence)


def _titled(progress: Progress, name: str) -> Progress:
    return lambda stage, done: progress(f"{name}: {stage}", done)


def _held_out_blocks(front: Front, division: Division, focus: Data, n_jobs: int | None) -> Floats:
    rules, held_out = front.rules, division.held_out
    assert rules is not None
    assert held_out is not None
    pooled = Focus(division.selection, focus)(held_out)
    return block_counts(pooled, lambda part: rules.count(part, n_jobs))


def _check_same_rows(samples: Mapping[str, Sample]) -> None:
    (first_name, first), *others = samples.items()
    mend = "A paired comparison needs the same rows, in the same order."
    for name, sample in others:
        if len(sample) != len(first):
            raise InputError(
                f"{first_name} has {len(first):,} rows, but {name} has {len(sample):,}. {mend}"
            )
        ours, theirs = (np.array(s.classes.texts)[s.y] for s in (first, sample))
        for row in np.flatnonzero(ours != theirs)[:1]:
            raise InputError(
                f"Data row {row + 1} is labelled {str(ours[row])!r} in {first_name}, but "
                f"{str(theirs[row])!r} in {name}. {mend}"
            )
        for column in ("weights", "groups"):
            if not np.array_equal(getattr(first, column), getattr(sample, column)):
                raise InputError(f"{first_name} and {name} have different {column}. {mend}")
