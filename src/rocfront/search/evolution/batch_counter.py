"""Rating whole batches of candidate classifiers on one set of rows."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from rocfront.kernels.lanes import LANES, Tiles, empty_tiles
from rocfront.kernels.rating import TILES_PER_BLOCK, rate_candidates
from rocfront.kernels.threads import thread_count
from rocfront.problem.rows import Rows
from rocfront.problem.types import Floats

# With fewer multiplications to do, waking a thread costs more than it saves.
_WORK_A_THREAD = 6_000_000


class Layers(NamedTuple):
    """Models as `rocfront.kernels.rating` takes them, with a row of units for each."""

    hidden: Floats
    output: Floats | Tiles
    are_prototypes: bool = False


class BatchCounter:
    """The rows, packed for `rocfront.kernels.rating`.

    Batches take about a millisecond, so its threads wait between them, until `close`.
    """

    def __init__(self, rows: Rows, n_jobs: int | None) -> None:
        self._threads = thread_count(n_jobs)
        self._helpers = ThreadPoolExecutor(self._threads)
        self._n_classes, self._n_rows = len(rows.classes), len(rows)
        # Relative to its class's mean, any weight fits in a float32.
        self._mean_weights = rows.totals / rows.support
        weights = np.ones(len(rows)) if rows.weights is None else rows.weights
        ends = np.cumsum(-(-rows.support // LANES))
        self._tiles = empty_tiles((int(ends[-1]), rows.inputs.shape[1]))
        self._weights = empty_tiles((int(ends[-1]),))
        self._tiles[:], self._weights[:] = 0, 0
        blocks = []
        for code, (start, end) in enumerate(zip([0, *ends[:-1]], ends, strict=True)):
            members = np.flatnonzero(rows.y == code)
            tiles, lanes = np.divmod(start * LANES + np.arange(len(members)), LANES)
            self._tiles[tiles, :, lanes] = rows.inputs[members]
            self._weights[tiles, lanes] = weights[members] / self._mean_weights[code]
            firsts = range(start, end, TILES_PER_BLOCK)
            blocks += [(code, first, min(first + TILES_PER_BLOCK, end)) for first in firsts]
        self._blocks = np.array(blocks, dtype=np.int64)

    def close(self) -> None:
        self._helpers.shutdown()

    def counts(self, layers: Layers, offsets: Floats, costs: Floats) -> Floats:
        """Return the confusion counts of each model with its offsets or costs: (n, Q, Q)."""
        hidden, units, shifts, prices = (
            np.ascontiguousarray(each, np.float32)
            for each in (layers.hidden, layers.output, offsets, costs)
        )
        counts = np.zeros((len(units), self._n_classes, self._n_classes))

        def rate(part: slice) -> None:
            rate_candidates(
                self._tiles,
                self._weights,
                self._blocks,
                hidden[part],
                units[part],
                layers.are_prototypes,
                shifts[part],
                prices[part],
                counts[part],
            )

        work = self._n_rows * (hidden.size + units.size + prices.size)
        step = -(-len(counts) // min(self._threads, 1 + work // _WORK_A_THREAD))
        others = [
            self._helpers.submit(rate, slice(start, start + step))
            for start in range(step, len(counts), step)
        ]
        rate(slice(step))
        for other in others:
            other.result()
        counts *= self._mean_weights[:, np.newaxis]
        return counts
