"""What an optimiser is given, and what it offers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from rocfront.problem.types import Floats
from rocfront.search.optimizers.archive import Archive


@dataclass(frozen=True)
class Problem:
    """Objectives to minimise over a box.

    Attributes
    ----------
    lower, upper : ndarray of shape (genes,)
        The box.
    evaluate : callable
        Maps genomes of shape (n, genes) to finite objectives of shape (n, objectives).
    draw : callable
        ``draw(n, rng)`` makes n random genomes.
    seeds : ndarray of shape (n, genes)
        Good genomes to start from. There may be none.
    n_dials : int
        How many genes, at the end, are cheap to vary while the others stay as they are.
    steps : ndarray of shape (genes,), optional
        A typical small change of each gene. By default, it follows from the seeds' spread.
    """

    lower: Floats
    upper: Floats
    evaluate: Callable[[Floats], Floats]
    draw: Callable[[int, np.random.Generator], Floats]
    seeds: Floats
    n_dials: int = 0
    steps: Floats | None = None

    def first_population(self, size: int, rng: np.random.Generator) -> Floats:
        """Return the seeds, made up to ``size`` with random genomes."""
        seeds = self.seeds[:size]
        genomes = np.vstack([seeds, self.draw(size - len(seeds), rng)])
        return np.clip(genomes, self.lower, self.upper)


class Optimizer(Protocol):
    """A search that has rated its first genomes when it is made, and goes on a step at a time.

    The caller decides when to stop; between steps, the archive is the result so far.
    """

    archive: Archive
    evaluations: int

    def step(self) -> None:
        """Rate one more batch of genomes."""
