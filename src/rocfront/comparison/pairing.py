"""Comparing models on the same rows."""

from collections.abc import Callable, Iterator, Mapping
from copy import deepcopy
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from rocfront.choice.from_front import front_conditions, pick_from_front
from rocfront.choice.from_rows import pick_from_rows
from rocfront.choice.request import Request
from rocfront.comparison.comparison import ComparisonRecord
from rocfront.comparison.differences import compare_fronts
from rocfront.comparison.given_costs import with_choices
from rocfront.comparison.paid_costs import PaidCosts
from rocfront.evidence.independence import dependence, with_repeats_grouped
from rocfront.fronts.assembly import block_counts
from rocfront.fronts.front import FrontRecord
from rocfront.problem.classes import Classes
from rocfront.problem.conditions import Conditions
from rocfront.problem.errors import InputError
from rocfront.problem.predictions import Predictions
from rocfront.problem.rows import Rows
from rocfront.problem.types import Data, Progress, no_progress
from rocfront.search.analysis import divide, find_front
from rocfront.search.focus import Focus


def compare_predictions(
    models: Mapping[str, Predictions],
    stated: Callable[[Classes], Mapping[str, Any]],
    holdout: float,
    focus: Data,
    confidence: float,
    rng: np.random.Generator,
    n_jobs: int | None,
    progress: Progress = no_progress,
) -> ComparisonRecord:
    """Compare checked predictions. ``stated`` gives any costs and priors, for their classes."""
    _check_same_rows({name: predictions.rows for name, predictions in models.items()})
    rows = next(iter(models.values())).rows
    given = stated(rows.classes)
    request = Request.checked(
        Conditions.checked(rows.classes, rows.shares, **given), confidence=confidence, n_jobs=n_jobs
    )
    fronts, paid, choices = {}, {}, {}
    for name, predictions in _with_shared_units(models):
        # Equal seeds give equal splits, and give equal models equal fronts.
        own_rng = deepcopy(rng)
        division = divide(predictions, holdout, None, own_rng)
        front = fronts[name] = find_front(division, own_rng, focus, n_jobs, _titled(progress, name))
        if front.class_set.pooled:
            focus = front.classes[:-1]
        if division.held_out is not None and front.rules is not None:
            held_out = Focus(division.selection, focus)(division.held_out)
            blocks = block_counts(held_out, partial(front.rules.count, n_jobs=n_jobs))
            paid[name] = PaidCosts.of(front, blocks)
        if any(value is not None for value in given.values()):
            own = replace(request, rng=deepcopy(rng))
            choices[name] = pick_from_rows(predictions, own, holdout, None)
    return with_choices(compare_fronts(fronts, paid or None, confidence), choices)


def compare_saved(
    fronts: Mapping[str, FrontRecord],
    stated: Callable[[Classes], Mapping[str, Any]],
    confidence: float,
) -> ComparisonRecord:
    """Compare fronts, which hold no rows to pair on."""
    comparison, choices = compare_fronts(fronts, None, confidence), {}
    first = next(iter(fronts.values()))
    given = stated(first.class_set)
    if any(value is not None for value in given.values()):
        request = Request.checked(front_conditions(first, **given), confidence=confidence)
        choices = {name: pick_from_front(f, request, None, None) for name, f in fronts.items()}
    return with_choices(comparison, choices)


def _with_shared_units(models: Mapping[str, Predictions]) -> Iterator[tuple[str, Predictions]]:
    """Group the repeats that any model's rows show in all, so that all are split alike."""
    found = next(filter(None, (dependence(each.rows) for each in models.values())), None)
    for name, predictions in models.items():
        rows, warnings = with_repeats_grouped(replace(predictions.rows, is_vouched=True), found)
        yield name, replace(predictions, rows=rows, warnings=(*predictions.warnings, *warnings))


def _titled(progress: Progress, name: str) -> Progress:
    return lambda stage, done: progress(f"{name}: {stage}", done)


def _check_same_rows(models: Mapping[str, Rows]) -> None:
    (first_name, first), *others = models.items()
    advice = "A paired comparison needs the same rows, in the same order."
    for name, rows in others:
        if len(rows) != len(first):
            raise InputError(
                f"{first_name} has {len(first):,} rows, but {name} has {len(rows):,}. {advice}"
            )
        ours, theirs = (np.array(s.classes.texts)[s.y] for s in (first, rows))
        for row in np.flatnonzero(ours != theirs)[:1]:
            raise InputError(
                f"Data row {row + 1} is labelled {str(ours[row])!r} in {first_name}, but "
                f"{str(theirs[row])!r} in {name}. {advice}"
            )
        for column in ("weights", "groups"):
            if not np.array_equal(getattr(first, column), getattr(rows, column)):
                raise InputError(f"{first_name} and {name} have different {column}. {advice}")
