"""A kind of classifier as a problem for an optimiser, and its genomes as rules.

A genome is the model's parameters and then the settings of its decision stage, if any: an offset
for each class but the first, or the off-diagonal costs.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from rocfront.measures.rates import as_matrices
from rocfront.problem.decisions import Decisions
from rocfront.problem.rows import Rows
from rocfront.problem.types import Floats
from rocfront.rules.feature_model import NEVER, FeatureModel, HighestLogit
from rocfront.rules.policies import LeastRisk, constant_losses
from rocfront.rules.rule import RuleRecord
from rocfront.rules.rule_set import RuleSet
from rocfront.search.evolution.batch_counter import BatchCounter
from rocfront.search.evolution.counted_rules import counted_on
from rocfront.search.evolution.families import Start
from rocfront.search.evolution.recipe import Recipe
from rocfront.search.optimizers.interface import Problem

# With every cost at zero, no decision would be better than another.
_LEAST_COST = 1e-6


@dataclass(frozen=True, eq=False)
class Genomes:
    """The genomes of one search.

    Attributes
    ----------
    model : FeatureModel
        Its parameters stand in for those of any genome.
    rows : Rows
        The rows to rate on, as the architecture encodes them.
    """

    recipe: Recipe
    model: FeatureModel
    rows: Rows
    n_jobs: int | None

    @cached_property
    def _has_costs(self) -> bool:
        optimizer = self.recipe.optimizer_for(len(self.rows.classes))
        return optimizer == "es" or self.recipe.family.needs_costs

    @cached_property
    def _counter(self) -> BatchCounter:
        return BatchCounter(self.rows, self.n_jobs)

    def close(self) -> None:
        """End the threads that rate them."""
        if "_counter" in vars(self):
            self._counter.close()

    def counts(self, genomes: Floats) -> Floats:
        """Return each genome's confusion counts, by the family's fast path if it has one."""
        split = len(self.model.parameters)
        layers = self.recipe.family.layers(self.model.architecture, genomes[:, :split])
        if layers is None:
            rules = self.rules(genomes).take(np.arange(len(genomes)))
            return counted_on(rules, self.rows, self.n_jobs).counts
        settings, none = genomes[:, split:], genomes[:, :0]
        offsets, costs = (none, settings) if self._has_costs else (settings, none)
        return self._counter.counts(layers, offsets, costs)

    def problem(self, start: Start) -> Problem:
        """State the search: minimise the recipe's objectives around ``start``."""
        size = len(self.rows.classes)
        wrong = ~np.eye(size, dtype=bool)
        totals = self.rows.totals[:, np.newaxis]

        def evaluate(genomes: Floats) -> Floats:
            rates = self.counts(genomes) / totals
            if self.recipe.summed:
                return np.asarray(rates[:, wrong].sum(axis=1, keepdims=True))
            if self.recipe.objectives == "false-positives":
                return np.asarray((rates * wrong).sum(axis=1))
            return np.ascontiguousarray(rates[:, wrong])

        least, neutral, most = self._settings_range()

        def draw(count: int, rng: np.random.Generator) -> Floats:
            parameters = rng.uniform(*start.drawn, (count, len(self.model.parameters)))
            if self._has_costs:
                return np.hstack([parameters, rng.dirichlet(np.ones(len(neutral)), count)])
            return np.hstack([parameters, rng.uniform(least / 2, most / 2, (count, len(neutral)))])

        return Problem(
            lower=np.append(start.searched[0], least),
            upper=np.append(start.searched[1], most),
            evaluate=evaluate,
            draw=draw,
            seeds=np.hstack([start.seeds, np.tile(neutral, (len(start.seeds), 1))]),
            n_dials=len(neutral),
            steps=start.steps,
        )

    def _settings_range(self) -> tuple[Floats, Floats, Floats]:
        """Return the least, neutral and greatest values of the decision stage's genes."""
        size = len(self.rows.classes)
        if self._has_costs:
            ones = np.ones(size * (size - 1))
            return _LEAST_COST * ones, ones / len(ones), ones
        ones = np.ones(size - 1 if self.recipe.offsets else 0)
        # An offset is a distance, so its range follows the spread of the rows.
        reach = float(np.sqrt(self.rows.inputs.var(axis=0).sum()))
        return -reach * ones, 0 * ones, reach * ones

    def rules(self, genomes: Floats) -> RuleSet:
        """Return the genomes as rules, and after them the rule that always calls each class."""
        size, split = len(self.rows.classes), len(self.model.parameters)
        parameters = np.vstack([genomes[:, :split], np.tile(genomes[0, :split], (size, 1))])
        model = replace(self.model, parameters=parameters[0])
        entries = model.architecture.entries(parameters)
        fields = {f"model.{name}": np.ascontiguousarray(each) for name, each in entries.items()}
        if self._has_costs:
            losses = np.vstack([as_matrices(genomes[:, split:]), constant_losses(size, size)])
            template = RuleRecord(Decisions(self.rows.classes), model, LeastRisk(losses[0]))
            return RuleSet(template, fields | {"policy.loss": losses})
        offsets = np.zeros((len(genomes), size))
        if self.recipe.offsets:
            offsets[:, 1:] = genomes[:, split:]
        offsets = np.vstack([offsets, constant_offsets(size)])
        template = RuleRecord(Decisions(self.rows.classes), model, HighestLogit(offsets[0]))
        return RuleSet(template, fields | {"policy.offsets": offsets})


def constant_offsets(n_classes: int) -> Floats:
    """Return, for each class, the offsets under which it is called for every row."""
    return NEVER * (1 - np.eye(n_classes))
