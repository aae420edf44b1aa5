"""One search, from prepared training rows to candidate rules and their baseline."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np

from rocfront.evidence.tally import Tally
from rocfront.kernels.threads import serial_blas
from rocfront.measures.rates import error_rates, row_rates
from rocfront.problem.errors import InputError
from rocfront.problem.preparation import Preparation
from rocfront.problem.rows import Rows
from rocfront.problem.types import Progress, no_progress
from rocfront.rules.feature_model import FeatureModel
from rocfront.rules.policies import constant_losses
from rocfront.search.evolution.baseline import moved
from rocfront.search.evolution.counted_rules import CountedRules, counted_on
from rocfront.search.evolution.genomes import Genomes
from rocfront.search.evolution.recipe import EVALUATIONS, Recipe
from rocfront.search.evolution.smoothing import choose_width, smoothed
from rocfront.search.evolution.trade_offs import evolve_trade_offs
from rocfront.search.optimizers.interface import Optimizer, Problem
from rocfront.search.optimizers.msops import Msops, WeightedSum
from rocfront.search.optimizers.strategy import ArchiveStrategy

# A front keeps hundreds of members, each with this many numbers.
MOST_PARAMETERS = 250_000

_OPTIMIZERS: dict[str, Callable[[Problem, np.random.Generator], Optimizer]] = {
    "msops": Msops,
    "es": ArchiveStrategy,
    "weighted-sum": WeightedSum,
}


@dataclass(frozen=True, eq=False)
class Evolution:
    """A finished search.

    Attributes
    ----------
    front : CountedRules
        The rules found, of which some may be dominated. The constant rules are among them.
    training, rows : Rows
        The training rows; and what the search rated on, encoded: those, their smoothed copies,
        or their out-of-fold logits.
    evaluations : int
    width : float
        The smoothing that was used.
    is_estimate : bool
        Whether the front's counts are estimates and not counts of rows, and so certify nothing.
    notes : tuple of str
        Which model was chosen, if one was.
    """

    front: CountedRules
    training: Rows
    rows: Rows
    evaluations: int
    width: float = 0.0
    is_estimate: bool = False
    notes: tuple[str, ...] = ()

    def tally(self, candidates: CountedRules) -> Tally:
        """Record the counts on which to choose among them."""
        tally = Tally.on(self.training, candidates.counts)
        return replace(tally, independent=False) if self.is_estimate else tally

    def baseline(self, rng: np.random.Generator, n_jobs: int | None) -> CountedRules:
        """Take the member with the least summed error, and move its threshold or class weights."""
        rules, counts = self.front
        model = rules.template.model
        if not rules.share_a_model:
            evolved = counts[: -len(self.rows.classes)]
            model = rules.rule(int(error_rates(row_rates(evolved)).sum(axis=1).argmin())).model
        assert isinstance(model, FeatureModel)
        return counted_on(moved(model, self.rows, rng, n_jobs), self.rows, n_jobs)


def evolve(
    recipe: Recipe,
    preparation: Preparation,
    training: Rows,
    rng: np.random.Generator,
    n_jobs: int | None = None,
    progress: Progress = no_progress,
    should_stop: Callable[[], bool] = lambda: False,
) -> Evolution:
    """Search on training rows whose inputs are the preparation's."""
    search = _search_decisions if recipe.fits_blend else _search_parameters
    return search(recipe, preparation, training, rng, n_jobs, progress, should_stop)


def _search_decisions(
    recipe: Recipe,
    preparation: Preparation,
    training: Rows,
    rng: np.random.Generator,
    n_jobs: int | None,
    progress: Progress,
    should_stop: Callable[[], bool],
) -> Evolution:
    # This imports scikit-learn, which takes a second.
    from rocfront.search.blending.fitting import fit_blend

    with serial_blas:
        model, rows, notes = fit_blend(preparation, training, rng, n_jobs, progress)
        progress("Evolving", 0.0)
        front, spent = evolve_trade_offs(model, rows, recipe.evaluations, rng, n_jobs, should_stop)
    return Evolution(front, training, rows, spent, is_estimate=True, notes=notes)


def _search_parameters(
    recipe: Recipe,
    preparation: Preparation,
    training: Rows,
    rng: np.random.Generator,
    n_jobs: int | None,
    progress: Progress,
    should_stop: Callable[[], bool],
) -> Evolution:
    family, n_classes = recipe.family, len(training.classes)
    architecture = family.architecture(training, recipe.size_for(n_classes))
    if architecture.n_parameters > MOST_PARAMETERS:
        raise InputError(
            f"The model would have {architecture.n_parameters:,} parameters, over the limit "
            f"of {MOST_PARAMETERS:,}. Give a smaller size, or fewer features."
        )
    progress("Starting the search", 0.0)
    width = _width(recipe, preparation, training, rng)
    rows = smoothed(training, preparation.numeric_inputs, width, rng) if width else training
    rows = family.encoded(architecture, rows)
    start = family.start(architecture, rows, len(training), rng)
    priors = training.shares if recipe.gives_probabilities(n_classes) else None
    model = FeatureModel(preparation, architecture, start.drawn[0], priors)
    budget = recipe.evaluations or EVALUATIONS
    with closing(Genomes(recipe, model, rows, n_jobs)) as genomes:
        search = _OPTIMIZERS[recipe.optimizer_for(n_classes)](genomes.problem(start), rng)
        while search.evaluations < budget and not should_stop():
            search.step()
            progress("Evolving", min(search.evaluations / budget, 1.0))
        rules = genomes.rules(search.archive.genomes)
        if width:
            # Copies are many, and no figure about real rows rests on their last digit.
            rates = row_rates(genomes.counts(search.archive.genomes))
            rates = np.vstack([rates, 1 - constant_losses(n_classes, n_classes)])
            front = CountedRules(rules, rates * training.totals[:, np.newaxis])
        else:
            front = counted_on(rules, rows, n_jobs)
    return Evolution(front, training, rows, search.evaluations, width, is_estimate=width > 0)


def _width(
    recipe: Recipe, preparation: Preparation, training: Rows, rng: np.random.Generator
) -> float:
    # The choice has its own stream, so that naming the chosen width repeats the search.
    own = np.random.default_rng(rng.integers(2**63))
    if recipe.family.leaves_one_out or not preparation.numeric_inputs.any():
        return 0.0
    if recipe.smoothing == "auto":
        return choose_width(training, preparation.numeric_inputs, own)
    return float(recipe.smoothing)
