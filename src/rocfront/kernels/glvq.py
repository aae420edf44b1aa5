"""Generalised learning vector quantisation (Sato and Yamada 1996), with a run in each lane."""

import numpy as np

from rocfront.kernels.compiled import kernel, subroutine
from rocfront.kernels.lanes import (
    Lanes,
    Tiles,
    fill,
    if_less,
    load,
    minimum,
    multiply_add,
    store,
)
from rocfront.problem.types import Floats, Ints

# A row this close to both of its prototypes says nothing about which way to move them.
_COINCIDENT = 1e-12


@subroutine
def _sigmoid_slope(x: Lanes) -> Lanes:
    """Return f (1 - f) for the logistic f, as 1 / (2 + 2 cosh x). Good to 7 digits if |x| <= 1."""
    cosh = fill(1.0)
    for term in range(10, 0, -2):
        cosh = multiply_add(cosh, x * x * (1 / (term * (term - 1))), 1.0)
    return 0.5 / (1.0 + cosh)


@kernel
def glvq_steps(
    prototypes: Tiles,
    labels: Ints,
    rows: Floats,
    y: Ints,
    order: Ints,
    first_rate: float,
    last_rate: float,
) -> None:
    """Show the rows in ``order`` to the prototypes, at a learning rate that changes linearly.

    ``prototypes`` has shape (prototypes, features, lanes).
    """
    n_prototypes, width = prototypes.shape[:2]
    for step in range(len(order)):
        row = order[step]
        own = other = fill(0.0)
        to_own = to_other = fill(np.inf)
        for prototype in range(n_prototypes):
            squares = fill(0.0)
            for column in range(width):
                gap = rows[row, column] - load(prototypes, (prototype, column))
                squares = multiply_add(gap, gap, squares)
            if labels[prototype] == y[row]:
                own, to_own = if_less(squares, to_own, prototype, own), minimum(squares, to_own)
            else:
                other = if_less(squares, to_other, prototype, other)
                to_other = minimum(squares, to_other)
        both = to_own + to_other
        rate = first_rate + (last_rate - first_rate) * step / len(order)
        gain = 4 * rate * _sigmoid_slope((to_own - to_other) / both) / (both * both)
        gain = if_less(both, _COINCIDENT, 0.0, gain)
        pull, push = gain * to_other, 0.0 - gain * to_own
        for prototype in range(n_prototypes):
            is_own = labels[prototype] == y[row]
            miss = (own if is_own else other) - prototype
            share = if_less(miss * miss, 0.5, pull if is_own else push, 0.0)
            for column in range(width):
                place = load(prototypes, (prototype, column))
                moved = multiply_add(share, rows[row, column] - place, place)
                store(prototypes, (prototype, column), moved)
