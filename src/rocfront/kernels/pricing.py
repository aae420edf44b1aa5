"""What rows choose when each limit has a price."""

import numpy as np

from rocfront.kernels.compiled import kernel, plain_floats
from rocfront.kernels.threads import over_slices
from rocfront.problem.types import Floats


def priced_totals(
    risks: Floats, charges: Floats, figures: Floats, prices: Floats, n_jobs: int | None = None
) -> Floats:
    """Let each row take its cheapest option under each set of prices, and add up its figures.

    Parameters
    ----------
    risks : ndarray of shape (rows, options)
    charges : ndarray of shape (rows, options, limits)
        An option costs its risk plus ``charges @ price``. The first of equals is taken.
    figures : ndarray of shape (rows, options, f)
    prices : ndarray of shape (m, limits)

    Returns
    -------
    ndarray of shape (m, f)
    """
    risks, charges, figures = (plain_floats(a) for a in (risks, charges, figures))
    totals = np.zeros((len(prices), figures.shape[2]))

    def add_up(part: slice) -> None:
        _add_up(risks, charges, figures, np.array(prices[part].T, order="C"), totals[part])

    over_slices(add_up, len(prices), n_jobs, least=16 + 4_000_000 // (charges.size + 1))
    return totals


@kernel
def _add_up(
    risks: Floats, charges: Floats, figures: Floats, prices: Floats, totals: Floats
) -> None:
    n_limits, lanes = prices.shape
    cost, least = np.empty(lanes), np.empty(lanes)
    best = np.zeros(lanes, dtype=np.int64)
    for row in range(len(risks)):
        least[:] = np.inf
        for option in range(risks.shape[1]):
            cost[:] = risks[row, option]
            for limit in range(n_limits):
                charge = charges[row, option, limit]
                if charge != 0:
                    for lane in range(lanes):
                        cost[lane] += charge * prices[limit, lane]
            for lane in range(lanes):
                best[lane] = option if cost[lane] < least[lane] else best[lane]
                least[lane] = min(cost[lane], least[lane])
        for lane in range(lanes):
            for figure in range(figures.shape[2]):
                totals[lane, figure] += figures[row, best[lane], figure]
