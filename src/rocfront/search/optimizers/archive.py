"""The non-dominated points that a search has seen."""

import numpy as np

from rocfront.kernels.archive import admit
from rocfront.kernels.cheapest import cheapest
from rocfront.kernels.lanes import LANES, empty_tiles
from rocfront.problem.types import Floats

# With a dozen objectives almost no point is dominated, so an archive would grow without end.
CAPACITY = 10_000
_KEPT_WHEN_FULL = 0.8
# Long genomes lower the capacity, to bound memory.
_MOST_GENES_HELD, _LEAST_CAPACITY = 20_000_000, 500


class Archive:
    """Genomes and their objectives, of which none dominates or equals another.

    An incumbent wins a tie. A full archive is thinned: it keeps the best member on each objective
    and under each of many random weightings, and a random sample of the rest.
    """

    def __init__(
        self, genomes: Floats, points: Floats, rng: np.random.Generator, capacity: int = CAPACITY
    ) -> None:
        self._rng, self._size = rng, 0
        self._capacity = min(capacity, max(_MOST_GENES_HELD // genomes.shape[1], _LEAST_CAPACITY))
        self._genomes, self._objectives = genomes[:0], points[:0]
        self._reserve(0)
        self.add(genomes, points)

    def __len__(self) -> int:
        return self._size

    @property
    def genomes(self) -> Floats:
        """The members' genomes: a view, good until the next `add`."""
        return self._genomes[: self._size]

    @property
    def objectives(self) -> Floats:
        """The members' objectives: a view, good until the next `add`."""
        return self._objectives[: self._size]

    def add(self, genomes: Floats, points: Floats) -> int:
        """Offer genomes with their objectives, and return how many were admitted."""
        if self._size + len(points) > len(self._objectives):
            self._reserve(2 * (self._size + len(points)))
        self._size, admitted = admit(
            self._keys, self._objectives, self._genomes, self._size, points, genomes
        )
        if self._size > self._capacity:
            self._thin()
        return admitted

    def _reserve(self, room: int) -> None:
        n_tiles, n_objectives = room // LANES + 1, self._objectives.shape[1]
        genomes = np.empty((n_tiles * LANES, self._genomes.shape[1]))
        objectives = np.full((n_tiles * LANES, n_objectives), np.inf)
        genomes[: self._size], objectives[: self._size] = self.genomes, self.objectives
        self._genomes, self._objectives = genomes, objectives
        self._keys = empty_tiles((n_tiles, n_objectives))
        self._keys[:] = objectives.reshape(n_tiles, LANES, n_objectives).transpose(0, 2, 1)

    def _thin(self) -> None:
        objectives, keep = self.objectives, int(self._capacity * _KEPT_WHEN_FULL)
        weights = self._rng.exponential(size=(keep // 8, objectives.shape[1]))
        priority = self._rng.random(self._size)
        priority[cheapest(objectives, weights, 1)] = -1
        priority[objectives.argmin(axis=0)] = -2
        kept = np.sort(np.argsort(priority, kind="stable")[:keep])
        self._genomes[:keep], self._objectives[:keep] = self._genomes[kept], objectives[kept]
        self._size = keep
        self._reserve(self._capacity)
