"""`evolve_front`: from a table of features to a front of classifiers."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from rocfront.evidence.diagnostics import rare_classes
from rocfront.evidence.tally import Tally
from rocfront.fronts.assembly import assemble
from rocfront.fronts.front import FrontRecord
from rocfront.kernels.threads import thread_count
from rocfront.problem.errors import counted
from rocfront.problem.types import Progress, no_progress
from rocfront.search.evolution.engine import CountedRules, Evolution, evolve
from rocfront.search.evolution.recipe import Recipe
from rocfront.search.evolution.rows import PreparedRows


def front_of(
    recipe: Recipe,
    rows: PreparedRows,
    rng: np.random.Generator,
    n_jobs: int | None,
    progress: Progress = no_progress,
) -> FrontRecord:
    """Search, and count the front and its baseline on the held-out rows."""
    n_jobs = thread_count(n_jobs)
    with _deferred_interrupt() as interrupted:
        found = evolve(recipe, rows.preparation, rows.training, rng, n_jobs, progress, interrupted)
    notes, warnings = [*rows.notes, *_search_notes(recipe, rows, found)], list(rows.warnings)
    held_out = rows.held_out
    warnings += rare_classes(
        held_out or rows.training, rows.training.classes, "held-out row" if held_out else "row"
    )
    if found.evaluations < recipe.evaluations:
        warnings.append(
            f"The search was interrupted after {found.evaluations:,} of {recipe.evaluations:,} "
            "evaluations. This is the front found so far."
        )

    def assembled(candidates: CountedRules, **extras: object) -> FrontRecord:
        if found.width and held_out is None:
            # These are then the only counts that anyone sees, so they must be of real rows.
            selection = Tally.on(rows.training, candidates.rules.count(rows.training, n_jobs))
        else:
            selection = found.tally(candidates)
        return assemble(candidates.rules, selection, held_out, n_jobs, **extras)

    progress("Counting the front and its baseline", 0.0)
    name = "moved_threshold" if len(rows.training.classes) == 2 else "climbed_weights"
    baseline = {name: assembled(found.baseline(rng, n_jobs))}
    progress("Counting the front and its baseline", 0.5)
    return assembled(found.front, baseline_fronts=baseline, notes=(*notes,), warnings=(*warnings,))


def _search_notes(recipe: Recipe, rows: PreparedRows, found: Evolution) -> Iterator[str]:
    n_classes = len(rows.training.classes)
    size = recipe.size_for(n_classes)
    what = {
        "prototypes": f"Sets of {size} prototypes",
        "linear": "Logistic regressions",
        "mlp": f"Networks of {counted(size, 'hidden unit')}",
        "knn": "Probabilistic k-nn classifiers",
    }
    yield (
        f"{what[recipe.model]} on {counted(len(rows.preparation.names), 'feature')}, evolved by "
        f"{recipe.optimizer_for(n_classes)} in {found.evaluations:,} evaluations."
    )
    if recipe.model == "knn":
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
