"""What rows choose when each limit has a price."""

import numpy as np

from rocfront.kernels.compiled import kernel, plain_floats
from rocfront.kernels.threads import over_slices
from rocfront.problem.types import Floats, Ints

# On so few charges, a whole search takes NumPy less time than it takes to load the kernel.
_FEW_CHARGES = 12_000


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
    if charges.size <= _FEW_CHARGES:
        return _totals_by_arrays(risks, charges, figures, prices)
    totals = np.zeros((len(prices), figures.shape[2]))

    def add_up(part: slice) -> None:
        own = np.array(prices[part].T, np.float64, order="C")
        cost, least = np.empty((2, own.shape[1]))
        best = np.zeros(own.shape[1], dtype=np.int64)
        _add_up(risks, charges, figures, own, totals[part], cost, least, best)

    over_slices(add_up, len(prices), n_jobs, least=16 + 4_000_000 // (charges.size + 1))
    return totals


def _totals_by_arrays(risks: Floats, charges: Floats, figures: Floats, prices: Floats) -> Floats:
    """Add in the kernel's order, so that the totals are the same to the last bit."""
    rows, n_options = np.arange(len(risks)), risks.shape[1]
    by_limit, flat = (
        charges.transpose(2, 0, 1).copy(),
        figures.reshape(risks.size, figures.shape[2]),
    )
    totals = np.empty((len(prices), figures.shape[2]))
    for total, own in zip(totals, prices, strict=True):
        costs = sum((charge * price for charge, price in zip(by_limit, own, strict=True)), risks)
        total[:] = flat.take(rows * n_options + costs.argmin(axis=1), axis=0).sum(axis=0)
    return totals


@kernel
def _add_up(
    risks: Floats,
    charges: Floats,
    figures: Floats,
    prices: Floats,
    totals: Floats,
    cost: Floats,
    least: Floats,
    best: Ints,
) -> None:
    n_limits, lanes = prices.shape
    for row in range(len(risks)):
        for option in range(risks.shape[1]):
            risk = risks[row, option]
            for lane in range(lanes):
                cost[lane] = risk
            for limit in range(n_limits):
                charge = charges[row, option, limit]
                if charge != 0:
                    for lane in range(lanes):
                        cost[lane] += charge * prices[limit, lane]
            for lane in range(lanes):
                is_less = (cost[lane] < least[lane]) | (option == 0)
                best[lane] = option if is_less else best[lane]
                least[lane] = cost[lane] if is_less else least[lane]
        for lane in range(lanes):
            for figure in range(figures.shape[2]):
                totals[lane, figure] += figures[row, best[lane], figure]
