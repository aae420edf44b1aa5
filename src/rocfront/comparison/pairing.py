"""Comparing models on the same rows."""

from collections.abc import Mapping
from copy import deepcopy

import numpy as np

from rocfront.comparison.comparison import ComparisonRecord
from rocfront.comparison.differences import compare_fronts
from rocfront.fronts.assembly import block_counts
from rocfront.fronts.front import FrontRecord
from rocfront.problem.errors import InputError
from rocfront.problem.predictions import Predictions
from rocfront.problem.rows import Rows
from rocfront.problem.types import Data, Floats, Progress, no_progress
from rocfront.search.analysis import Division, divide, find_front
from rocfront.search.focus import Focus


def compare_predictions(
    models: Mapping[str, Predictions],
    holdout: float,
    focus: Data,
    confidence: float,
    rng: np.random.Generator,
    n_jobs: int | None,
    progress: Progress = no_progress,
) -> ComparisonRecord:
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


def _held_out_blocks(
    front: FrontRecord, division: Division, focus: Data, n_jobs: int | None
) -> Floats:
    rules, held_out = front.rules, division.held_out
    assert rules is not None
    assert held_out is not None
    pooled = Focus(division.selection, focus)(held_out)
    return block_counts(pooled, lambda part: rules.count(part, n_jobs))


def _check_same_rows(samples: Mapping[str, Rows]) -> None:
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
