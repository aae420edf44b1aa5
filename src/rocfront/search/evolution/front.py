"""`evolve_front`: from a table of features to a front of classifiers."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from rocfront.evidence.diagnostics import rare_classes
from rocfront.evidence.tally import Tally
from rocfront.fronts.assembly import assemble
from rocfront.fronts.front import FrontRecord
from rocfront.kernels.threads import thread_count
from rocfront.problem.errors import counted, listing
from rocfront.problem.reuse import marks_of
from rocfront.problem.rows import Rows
from rocfront.problem.types import Progress, no_progress
from rocfront.search.evolution.counted_rules import CountedRules, counted_on
from rocfront.search.evolution.differences import block_costs, blocks_of, paired_differences
from rocfront.search.evolution.engine import Evolution, evolve
from rocfront.search.evolution.recipe import Recipe
from rocfront.search.evolution.rows import PreparedRows


def front_of(
    recipe: Recipe,
    rows: PreparedRows,
    rng: np.random.Generator,
    n_jobs: int | None,
    progress: Progress = no_progress,
    *,
    rivals: bool = True,
) -> FrontRecord:
    """Search, and measure the front beside its baseline and rivals on the held-out rows."""
    n_jobs = thread_count(n_jobs)
    with _deferred_interrupt() as interrupted:
        found = evolve(recipe, rows.preparation, rows.training, rng, n_jobs, progress, interrupted)
    progress("Counting the front and its baseline", 0.0)
    front = _assembled(found, found.front, rows, n_jobs)
    progress("Counting the front and its baseline", 0.5)
    name = "moved_threshold" if len(front.classes) == 2 else "climbed_weights"
    baseline = _assembled(found, found.baseline(rng, n_jobs), rows, n_jobs)
    marks = marks_of(rows.as_read_by(found.front.rules, rows.training))
    front = replace(front, baseline_fronts={name: baseline}, row_marks=marks)

    notes, warnings = [*_search_notes(recipe, rows, found), *rows.notes], list(rows.warnings)
    held_out = rows.held_out
    warnings += rare_classes(
        held_out or rows.training, rows.training.classes, "held-out row" if held_out else "row"
    )
    if interrupted():
        warnings.append(
            f"The search was interrupted after {found.evaluations:,} evaluations. This is the "
            "front found so far, and no rival was fitted."
        )
    if front.held_out is not None:
        front = _compared(front, rows, rivals and not interrupted(), rng, n_jobs, progress)
    elif rivals:
        notes.append("No rival was fitted: only held-out rows can compare models.")
    return replace(front, notes=(*notes,), warnings=(*warnings,), dependence=rows.dependence)


def _assembled(
    found: Evolution, candidates: CountedRules, rows: PreparedRows, n_jobs: int
) -> FrontRecord:
    rules, selection = candidates.rules, found.tally(candidates)
    if found.is_estimate and rows.held_out is None:
        # These are then the only counts that anyone sees, so they must be of real rows.
        if found.width:
            selection = Tally.on(rows.training, rules.count(rows.training, n_jobs))
        else:
            selection = found.tally(counted_on(rules, found.rows, n_jobs))
    held_out = None if rows.held_out is None else rows.as_read_by(rules, rows.held_out)
    front = assemble(rules, selection, held_out, n_jobs)
    if found.rows is rows.training:
        return front
    assert front.rules is not None
    plain = front.rules.count(rows.as_read_by(rules, rows.training), n_jobs)
    return replace(front, training_counts=plain)


def _compared(
    front: FrontRecord,
    rows: PreparedRows,
    with_rivals: bool,
    rng: np.random.Generator,
    n_jobs: int,
    progress: Progress,
) -> FrontRecord:
    """Add the rivals' fronts, and the paired difference from every baseline."""
    held_out = rows.held_out
    assert held_out is not None
    assert front.rules is not None
    blocks, read = blocks_of(held_out), rows.as_read_by(front.rules, held_out)
    baselines = dict(front.baseline_fronts)
    costs = {name: block_costs(each, read, blocks, n_jobs) for name, each in baselines.items()}
    if with_rivals:
        for name, rival, scored in _rival_fronts(rows, held_out, rng, n_jobs, progress):
            costs[name] = block_costs(rival, scored, blocks, n_jobs)
            baselines[name] = replace(rival, rules=None)
    own = block_costs(front, read, blocks, n_jobs)
    differences = paired_differences(own, costs, held_out, blocks)
    return replace(front, baseline_fronts=baselines, baseline_differences=differences)


def _rival_fronts(
    rows: PreparedRows, held_out: Rows, rng: np.random.Generator, n_jobs: int, progress: Progress
) -> Iterator[tuple[str, FrontRecord, Rows]]:
    # This imports scikit-learn, which takes a second.
    from rocfront.search.evolution.rivals import fit_rivals

    progress("Fitting the rivals", 0.0)
    for name, (rules, counts), scored in fit_rivals(
        rows.preparation, rows.training, held_out, rng, n_jobs
    ):
        selection = replace(Tally.on(rows.training, counts), independent=False)
        yield name, assemble(rules, selection, scored, n_jobs), scored
        progress("Fitting the rivals", 0.3)


def _search_notes(recipe: Recipe, rows: PreparedRows, found: Evolution) -> Iterator[str]:
    """Say how the front was made. The first note names the model, for the summary."""
    n_classes = len(rows.training.classes)
    features = counted(len(found.front.rules.template.model.columns), "feature")
    if recipe.fits_blend:
        yield from found.notes
        what = "thresholds" if n_classes == 2 else "cost matrices"
        yield f"The rules read {features}. They are {what}, of {found.evaluations:,} rated."
        yield "The selection counts come from out-of-fold predictions for the training rows."
        return
    if recipe.is_automatic:
        yield (
            f"The model is prototypes, since {listing(recipe.search_options)} was given. The "
            "default model has no such option, and usually costs less."
        )
    yield (
        f"{recipe.family.describe(recipe.size_for(n_classes))} on {features}, evolved by "
        f"{recipe.optimizer_for(n_classes)} in {found.evaluations:,} evaluations."
    )
    if recipe.family.leaves_one_out:
        yield "The selection counts rate each training row without itself."
    elif found.width:
        chosen = ", chosen from the training rows" if recipe.smoothing == "auto" else ""
        yield f"The search rated noisy copies of the rows, at width {found.width:g}{chosen}."
        if rows.held_out is not None:
            yield "The selection counts are those of the copies; held-out counts are of real rows."
    elif recipe.smoothing and not rows.preparation.numeric_inputs.any():
        yield "No smoothing: no feature is numeric."
    elif recipe.smoothing:
        yield "No smoothing: the training rows call for none."


@contextmanager
def _deferred_interrupt() -> Iterator[Callable[[], bool]]:
    """Note a first Ctrl-C, so that the search can stop between steps. A second one is raised."""
    asked = threading.Event()
    is_ours = (
        threading.current_thread() is threading.main_thread()
        and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    )

    def note(*_: object) -> None:
        asked.set()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    if is_ours:
        signal.signal(signal.SIGINT, note)
    try:
        yield asked.is_set
    finally:
        if is_ours:
            signal.signal(signal.SIGINT, signal.default_int_handler)
