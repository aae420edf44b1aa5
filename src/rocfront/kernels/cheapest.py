"""The cheapest member of a front under each of many conditions."""

import numpy as np

from rocfront.kernels.compiled import plain_floats
from rocfront.kernels.threads import over_slices
from rocfront.problem.types import Floats, Ints


def cheapest(points: Floats, weights: Floats, n_jobs: int | None = None) -> Ints:
    """Return ``(weights @ points.T).argmin(axis=1)``."""
    from rocfront.kernels.front_scans import scan_for_cheapest  # Loads Numba.
    from rocfront.kernels.lanes import LANES, empty_tiles

    points, weights = plain_floats(points), plain_floats(weights)
    # With these scales no cost exceeds 1, which bounds its rounding error in float32.
    rough = (points / (np.abs(points).max() or 1)).astype(np.float32)
    scales = np.maximum(np.abs(weights).sum(axis=1), 1e-300)
    found = np.zeros(len(weights), dtype=np.int64)

    def scan(part: slice) -> None:
        room = empty_tiles((points.shape[1] + 1,)), np.empty(LANES)
        scan_for_cheapest(points, rough, weights[part], scales[part], found[part], *room)

    over_slices(scan, len(found), n_jobs, least=LANES * (1 + 2_000_000 // points.size))
    return found
