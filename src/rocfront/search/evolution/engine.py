"""One search, from prepared training rows to candidate rules and their baseline."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from rocfront.evidence.tally import Tally
from rocfront.measures.rates import error_rates, row_rates
from rocfront.problem.errors import InputError
from rocfront.problem.preparation import Preparation
from rocfront.problem.rows import Rows
from rocfront.problem.types import Floats, Progress, no_progress
from rocfront.rules.architectures import Architecture, Linear, Neighbours, Network, Prototypes
from rocfront.rules.feature_model import FeatureModel
from rocfront.rules.policies import constant_losses
from rocfront.rules.rule_set import RuleSet
from rocfront.search.evolution.baseline import moved
from rocfront.search.evolution.genomes import Genomes
from rocfront.search.evolution.recipe import Recipe
from rocfront.search.evolution.smoothing import choose_width, smoothed
from rocfront.search.evolution.starts import start_for
from rocfront.search.optimizers.interface import Optimizer, Problem
from rocfront.search.optimizers.msops import Msops, WeightedSum
from rocfront.search.optimizers.strategy import ArchiveStrategy

# Finding each row's neighbours takes time that grows with the square of this.
MOST_KNN_ROWS = 50_000
# A front keeps hundreds of members, each with this many numbers.
MOST_PARAMETERS = 250_000

_PARAMETRIC: dict[str, Callable[[int, int, int], Architecture]] = {
    kind.kind: kind for kind in (Prototypes, Linear, Network)
}
_OPTIMIZERS: dict[str, Callable[[Problem, np.random.Generator], Optimizer]] = {
    "msops": Msops,
    "es": ArchiveStrategy,
    "weighted-sum": WeightedSum,
}


class CountedRules(NamedTuple):
    """Rules, and the counts on which to choose among them."""

    rules: RuleSet
    counts: Floats


@dataclass(frozen=True, eq=False)
class Evolution:
    """A finished search.

    Attributes
    ----------
    front : CountedRules
        The optimiser's archive, then the constant rules. Some may be dominated.
    training, rows : Rows
        The training rows; and what the search rated on: those or their smoothed copies, encoded.
    width : float
        The smoothing that was used.
    evaluations : int
    """

    front: CountedRules
    training: Rows
    rows: Rows
    width: float
    evaluations: int

    def tally(self, candidates: CountedRules) -> Tally:
        """Record their counts. Those of smoothed copies can certify nothing."""
        tally = Tally.on(self.training, candidates.counts)
        return replace(tally, independent=False) if self.width else tally

    def baseline(self, rng: np.random.Generator, n_jobs: int | None) -> CountedRules:
        """Take the member with the least summed error, and move its threshold or class weights."""
        evolved = self.front.counts[: -len(self.rows.classes)]
        model = self.front.rules.rule(
            int(error_rates(row_rates(evolved)).sum(axis=1).argmin())
        ).model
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
    """Search on training rows whose ``x`` are the preparation's inputs."""
    architecture = _architecture(recipe, training)
    progress("Starting the search", 0.0)
    width = _width(recipe, preparation, training, rng)
    if isinstance(architecture, Neighbours):
        rows = replace(training, inputs=architecture.encode_known(training.groups).T)
    else:
        rows = smoothed(training, preparation.numeric_inputs, width, rng) if width else training
    start = start_for(architecture, rows, len(training), rng)
    priors = training.shares if recipe.gives_probabilities(len(training.classes)) else None
    model = FeatureModel(preparation, architecture, start.seeds[0], priors)
    with closing(Genomes(recipe, model, rows, n_jobs)) as genomes:
        optimizer = _OPTIMIZERS[recipe.optimizer_for(len(rows.classes))]
        search = optimizer(genomes.problem(start), rng)
        while search.evaluations < recipe.evaluations and not should_stop():
            search.step()
            progress("Evolving", min(search.evaluations / recipe.evaluations, 1.0))
        rules = genomes.rules(search.archive.genomes)
        if width:
            # Copies are many, and no figure about real rows rests on their last digit.
            rates = row_rates(genomes.counts(search.archive.genomes))
            constants = 1 - constant_losses(len(rows.classes), len(rows.classes))
            front = CountedRules(
                rules, np.vstack([rates, constants]) * training.totals[:, np.newaxis]
            )
        else:
            front = counted_on(rules, rows, n_jobs)
    return Evolution(front, training, rows, width, search.evaluations)


def counted_on(rules: RuleSet, rows: Rows, n_jobs: int | None) -> CountedRules:
    """Count rules, in their own arithmetic, on rows that are already encoded."""
    model, encoded = rules.template.model, np.ascontiguousarray(rows.inputs.T)
    assert isinstance(model, FeatureModel)
    counts = model.count_encoded(rules.template.policy, rules.fields, rows, encoded, n_jobs)
    return CountedRules(rules, counts)


def _width(
    recipe: Recipe, preparation: Preparation, training: Rows, rng: np.random.Generator
) -> float:
    # The choice has its own stream, so that naming the chosen width repeats the search.
    own = np.random.default_rng(rng.integers(2**63))
    if recipe.model == "knn" or not preparation.numeric_inputs.any():
        return 0.0
    if recipe.smoothing == "auto":
        return choose_width(training, preparation.numeric_inputs, own)
    return float(recipe.smoothing)


def _architecture(recipe: Recipe, training: Rows) -> Architecture:
    n_classes, n_inputs = len(training.classes), training.inputs.shape[1]
    size = recipe.size_for(n_classes)
    if recipe.model != "knn":
        architecture = _PARAMETRIC[recipe.model](n_classes, n_inputs, size)
        if architecture.n_parameters > MOST_PARAMETERS:
            raise InputError(
                f"The model would have {architecture.n_parameters:,} parameters, over the limit "
                f"of {MOST_PARAMETERS:,}. Give a smaller size, or fewer features."
            )
        return architecture
    if len(training) > MOST_KNN_ROWS:
        raise InputError(
            f"There are {len(training):,} training rows, over the knn model's limit of "
            f"{MOST_KNN_ROWS:,}. Choose another model, or use a random sample of the rows."
        )
    largest_group = 1 if training.groups is None else int(np.bincount(training.groups).max())
    if largest_group == len(training):
        raise InputError("The knn model needs training rows from two groups or more. Add rows.")
    size = min(size, len(training) - largest_group)
    return Neighbours(n_classes, n_inputs, size, training.inputs, training.y)
