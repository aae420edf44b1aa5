"""The optimiser after MSOPS-II (Hughes 2007), and its variants that score by weighted sums."""

from dataclasses import dataclass

import numpy as np

from rocfront.kernels.archive import extremes
from rocfront.kernels.msops import select, spread_targets, vary
from rocfront.problem.types import Floats
from rocfront.search.optimizers.archive import Archive
from rocfront.search.optimizers.interface import Problem

# Targets are chosen at every step, so from a sample of an archive with more values than this.
_TARGET_VALUES = 30_000


@dataclass(frozen=True)
class MsopsSettings:
    """The settings of Aler, Handl and Knowles (2013)."""

    population: int = 100
    targets: int = 50
    neighbours: int = 20
    tau: float = 0.001
    crossover_rate: float = 0.5
    mutation_rate: float = 0.9


PAPER_SETTINGS = MsopsSettings()


class Msops:
    """Rank a population by min-max scores along directions spread over the front so far."""

    _weighted_sum = False

    def __init__(
        self, problem: Problem, rng: np.random.Generator, settings: MsopsSettings = PAPER_SETTINGS
    ) -> None:
        self._problem, self._rng, self._settings = problem, rng, settings
        self._population = problem.first_population(settings.population, rng)
        self._objectives = problem.evaluate(self._population)
        self.archive = Archive(self._population, self._objectives, rng)
        self.evaluations = settings.population
        self._targets = np.empty((0, self._objectives.shape[1]))
        self._aim()

    def step(self) -> None:
        problem, settings = self._problem, self._settings
        children = vary(
            self._population,
            self.archive.genomes,
            problem.lower,
            problem.upper,
            settings.neighbours,
            settings.crossover_rate,
            settings.mutation_rate,
            self._rng,
        )
        objectives = problem.evaluate(children)
        self.evaluations += len(children)
        if self.archive.add(children, objectives):
            self._aim()
        # Children come first and displace their equals, so they can drift across plateaus.
        pool = np.concatenate([objectives, self._objectives])
        self._population, self._objectives = select(
            children, self._population, pool, *self._scale, self._targets, self._weighted_sum
        )

    def _aim(self) -> None:
        """Fit the scale and the targets to the archive, whose least values become tau."""
        least, most, minimisers = extremes(self.archive.objectives)
        span = np.where(most > least, most - least, 1.0)
        self._scale = least - self._settings.tau * span, span
        self._targets = self._choose_targets(minimisers)

    def _choose_targets(self, minimisers: Floats) -> Floats:
        members = self.archive.objectives
        if members.size > _TARGET_VALUES:
            n_sampled = _TARGET_VALUES // members.shape[1]
            members = members[self._rng.integers(len(members), size=n_sampled)]
        origin, span = self._scale
        points = (np.concatenate([minimisers, members]) - origin) / span
        return spread_targets(points, len(minimisers), self._settings.targets)


class WeightedSum(Msops):
    """Rank by fixed weighted sums, which spends no effort on concave parts of the front."""

    _weighted_sum = True

    def _choose_targets(self, minimisers: Floats) -> Floats:
        if len(self._targets):
            return self._targets
        n_objectives, n_targets = len(minimisers), self._settings.targets
        if n_objectives == 2:
            shares = np.linspace(0, 1, n_targets)
            return np.column_stack([1 - shares, shares])
        # With many objectives, the axes alone would use up the targets.
        n_drawn = max(n_targets - n_objectives, n_targets // 2)
        return np.vstack(
            [np.eye(n_objectives), self._rng.dirichlet(np.ones(n_objectives), n_drawn)]
        )
