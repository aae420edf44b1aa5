"""A fixed sequence of thresholds that starts at a fixed number of rows, for plain rows.

A test on few rows passes only if it has just enough of them, which no threshold from other rows
can promise. A start at a fixed rank depends on the certifying scores, but is as valid: see
"Starting at a rank" in ``docs/certificates.md``. The proof needs every rank to be tested, and ties
to be in a random order.
"""

import numpy as np
from scipy.special import bdtr

from rocfront.problem.types import Bools


def best_start(wanted: float, cap: float, alpha: float) -> int:
    """Return the fewest rows that allow as many errors as the wanted number of rows would.

    >>> best_start(40, 0.05, 0.05), best_start(92, 0.05, 0.05), best_start(100, 0.05, 0.05)
    (59, 59, 93)
    """
    rows = np.arange(1, max(int(wanted), int(np.log(alpha) / np.log1p(-cap)) + 1) + 1)
    errors = np.arange(int(cap * rows[-1]) + 1)
    allowed = errors[bdtr(errors, rows[-1], cap) <= alpha].max(initial=0)
    return int(rows[np.argmax(bdtr(np.minimum(allowed, rows), rows, cap) <= alpha)])


def certified_ranks(wrong: Bools, start: int, cap: float, alpha: float) -> range:
    """Return how many rows a certified threshold may decide, given the rows from surest on.

    The threshold that decides just ``start`` rows lies below the first one that is tested.
    """
    rows = np.arange(start, len(wrong) + 1)
    fails = bdtr(np.cumsum(wrong)[start - 1 :], rows, cap) > alpha
    return range(start + 1, start + int(np.append(fails, True).argmax()))
