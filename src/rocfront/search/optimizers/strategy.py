"""The archive evolution strategy of Everson and Fieldsend (2006)."""

import numpy as np

from rocfront.problem.types import Floats
from rocfront.search.optimizers.archive import Archive
from rocfront.search.optimizers.interface import Problem

BATCH = 100
_PERTURBED_SHARE = 0.5
_STEP_PER_SPREAD = 0.1


class ArchiveStrategy:
    """Perturb a member of the archive, and rate it under many fresh settings of its dials.

    A problem without dials gets a batch of separately perturbed members instead.
    """

    def __init__(self, problem: Problem, rng: np.random.Generator) -> None:
        self._problem, self._rng = problem, rng
        self._n_slow = len(problem.lower) - problem.n_dials
        genomes = problem.first_population(BATCH, rng)
        n_seeds = min(len(problem.seeds), BATCH)
        if n_seeds and problem.n_dials:
            turns = np.arange(BATCH - n_seeds) * n_seeds // max(BATCH - n_seeds, 1)
            genomes[n_seeds:, : self._n_slow] = genomes[turns, : self._n_slow]
        spread = genomes[: n_seeds or BATCH, : self._n_slow].std() or 1.0
        steps = problem.steps
        self._steps = _STEP_PER_SPREAD * spread if steps is None else steps[: self._n_slow]
        self.archive = Archive(genomes, problem.evaluate(genomes), rng)
        self.evaluations = BATCH

    def step(self) -> None:
        problem, rng = self._problem, self._rng
        slow = np.array([self._parent() for _ in range(1 if problem.n_dials else BATCH)])
        perturbed = rng.random(slow.shape) < _PERTURBED_SHARE
        slow += perturbed * rng.laplace(size=slow.shape) * self._steps
        genomes = problem.draw(BATCH, rng)
        genomes[:, : self._n_slow] = slow
        np.clip(genomes, problem.lower, problem.upper, out=genomes)
        self.archive.add(genomes, problem.evaluate(genomes))
        self.evaluations += BATCH

    def _parent(self) -> Floats:
        """Choose by a value drawn along one objective, so that crowded regions are not favoured."""
        objectives, rng = self.archive.objectives, self._rng
        values = objectives[:, rng.integers(objectives.shape[1])]
        gaps = np.abs(values - rng.uniform(values.min(), values.max()))
        nearest = np.flatnonzero(gaps == gaps.min())
        return self.archive.genomes[nearest[rng.integers(len(nearest))], : self._n_slow]
