"""Dropping digits that mean nothing, and that would not compress in a file or a page."""

import numpy as np

from rocfront.problem.types import Floats

_BITS = 16


def truncated(values: Floats) -> Floats:
    """Round toward 0 to 16 significant bits, which is about five digits.

    >>> truncated(np.array([0.1, 3.0])).tolist()
    [0.09999847412109375, 3.0]
    """
    fractions, exponents = np.frexp(values)
    return np.asarray(np.ldexp(np.trunc(fractions * 2**_BITS), exponents - _BITS))
