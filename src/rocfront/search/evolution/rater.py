"""Rating whole batches of candidate classifiers on one set of rows."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from rocfront.kernels.lanes import LANES, empty_tiles
from rocfront.kernels.rating import TILES_PER_BLOCK, rate_candidates
from rocfront.kernels.threads import thread_count
from rocfront.problem.rows import Rows
from rocfront.problem.types import Floats

# With fewer multiplications to do, waking a thread costs more than it saves.
_WORK_A_THREAD = 6_000_000


class Rater:
    """The rows, packed for `rocfront.kernels.rating`, and the kind of model that reads them.

    Batches take about a millisecond, so its threads wait between them, until `close`.
    """

    def __init__(self, sample: Rows, model: int, n_hidden: int, n_jobs: int | None) -> None:
        self._model, self._n_hidden, self._threads = model, n_hidden, thread_count(n_jobs)
        self._helpers = ThreadPoolExecutor(self._threads)
        self._n_classes, self._n_rows = len(sample.classes), len(sample)
        # Relative to its class's mean, any weight fits in a float32.
        self._mean_weights = sample.totals / sample.support
        weights = np.ones(len(sample)) if sample.weights is None else sample.weights
        ends = np.cumsum(-(-sample.support // LANES))
        self._tiles = empty_tiles((int(ends[-1]), sample.inputs.shape[1]))
        self._weights = empty_tiles((int(ends[-1]),))
        self._tiles[:], self._weights[:] = 0, 0
        blocks = []
        for code, (start, end) in enumerate(zip([0, *ends[:-1]], ends, strict=True)):
            members = np.flatnonzero(sample.y == code)
            tiles, lanes = np.divmod(start * LANES + np.arange(len(members)), LANES)
            self._tiles[tiles, :, lanes] = sample.inputs[members]
            self._weights[tiles, lanes] = weights[members] / self._mean_weights[code]
            firsts = range(start, end, TILES_PER_BLOCK)
            blocks += [(code, first, min(first + TILES_PER_BLOCK, end)) for first in firsts]
        self._blocks = np.array(blocks, dtype=np.int64)

    def close(self) -> None:
        self._helpers.shutdown()

    def counts(self, parameters: Floats, stage: int, settings: Floats) -> Floats:
        """Return the confusion counts of each row of parameters and settings: (n, Q, Q)."""
        parameters, settings = np.ascontiguousarray(parameters), np.ascontiguousarray(settings)
        counts = np.zeros((len(parameters), self._n_classes, self._n_classes))

        def rate(part: slice) -> None:
            rate_candidates(
                self._tiles,
                self._weights,
                self._blocks,
                self._model,
                self._n_hidden,
                stage,
                parameters[part],
                settings[part],
                counts[part],
            )

        work = self._n_rows * (parameters.size + settings.size)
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
