"""`evolve_front`: from a table of features to a front of classifiers."""

import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from rocfront.data.errors import counted, warn_all
from rocfront.data.splits import RandomState, generator
from rocfront.data.types import Data, Progress, no_progress
from rocfront.fronts.assembly import assemble
from rocfront.fronts.front import Front
from rocfront.fronts.tally import Tally
from rocfront.kernels.threads import thread_count
from rocfront.search.diagnosis import rare_classes
from rocfront.search.evolution.engine import CountedRules, Evolution, evolve
from rocfront.search.evolution.recipe import EVALUATIONS, Recipe, Smoothing
from rocfront.search.evolution.rows import PreparedRows, prepare_rows


def evolve_front(
    X: Data,
    y: Data,
    *,
    model: str = "prototypes",
    size: int | None = None,
    optimizer: str | None = None,
    evaluations: int = EVALUATIONS,
    smoothing: Smoothing = "auto",
    offsets: bool = False,
    objectives: str = "all",
    select_features: bool = False,
    features: Sequence[str] | None = None,
    holdout: float = 0.5,
    test: tuple[Data, ...] | None = None,
    classes: Data = None,
    sample_weight: Data = None,
    groups: Data = None,
    random_state: RandomState = 0,
    n_jobs: int | None = None,
) -> Front:
    """Evolve a set of classifiers, each of which is best for some trade-off between the errors.

    An interrupt (Ctrl-C) ends the search early, and returns the front found so far.

    Parameters
    ----------
    X : array or frame of shape (rows, features)
        Numbers, text or categories, with or without missing values. Every rule carries its
        preparation, so it predicts from the same raw columns.
    y : array-like of shape (rows,)
        The true classes, from 2 to 12 of them.
    model : {"prototypes", "linear", "mlp", "knn"}
    size : int, optional
        The prototypes in all (8, or two a class if that is more), the hidden units (5) or the
        most neighbours (50). The linear model has no size.
    optimizer : {"msops", "es", "weighted-sum"}, optional
        By default, prototypes get ``msops`` for two classes and ``weighted-sum`` for more. The
        other models get ``es``.
    evaluations : int
        How many classifiers to rate, rounded up to a multiple of 100.
    smoothing : "auto" or float from 0 to 1
        Rate them on noisy copies of the training rows, which curbs overfitting. The width is in
        standard deviations within a class, and ``"auto"`` chooses it from the training rows.
    offsets : bool
        Evolve a threshold, or an offset for each class, with the prototypes.
    objectives : {"all", "false-positives"}
        Minimise all Q(Q-1) error rates, or their Q sums by called class.
    select_features : bool
        Keep the features that CFS chooses on the training rows.
    features : sequence of str, optional
        The columns to use. By default, all but those that are plainly identifiers.
    holdout : float
        The share of rows that is kept from the search, to measure the front.
    test : (y_true, X), optional
        Held-out rows of your own, in place of ``holdout``. Their weights and groups may follow.
    classes : sequence or mapping, optional
        The order of the classes, or codes mapped to names.
    sample_weight, groups : array-like of shape (rows,), optional
        Row weights; and rows that must stay on one side of the split.
    random_state : int, Generator or None
    n_jobs : int, optional
        Threads; by default, one for each core. The result does not depend on it.

    Returns
    -------
    Front
        Its ``baselines`` include the cost of moving the threshold of one member.

    Examples
    --------
    >>> from rocfront.datasets import make_gaussian_chess
    >>> X, y = make_gaussian_chess(50)
    >>> front = evolve_front(X, y, evaluations=2000, smoothing=0)
    >>> float(front.aec) < float(front.baselines["best_constant"])
    True
    """
    recipe = Recipe(model, size, optimizer, evaluations, smoothing, offsets, objectives)
    rng = generator(random_state)
    rows = prepare_rows(
        X,
        y,
        rng,
        select_features=select_features,
        features=features,
        holdout=holdout,
        test=test,
        classes=classes,
        sample_weight=sample_weight,
        groups=groups,
    )
    front = front_of(recipe, rows, rng, n_jobs)
    warn_all(front.warnings)
    return front


def front_of(
    recipe: Recipe,
    rows: PreparedRows,
    rng: np.random.Generator,
    n_jobs: int | None,
    progress: Progress = no_progress,
) -> Front:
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

    def assembled(candidates: CountedRules, **extras: object) -> Front:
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
