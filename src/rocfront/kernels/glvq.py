"""Generalised learning vector quantisation (Sato and Yamada 1996)."""

import numpy as np

from rocfront.data.types import Floats, Ints
from rocfront.kernels.compiled import kernel

# A row this close to both of its prototypes says nothing about which way to move them.
_COINCIDENT = 1e-12


@kernel
def glvq_steps(
    prototypes: Floats,
    labels: Ints,
    rows: Floats,
    y: Ints,
    order: Ints,
    first_rate: float,
    last_rate: float,
) -> None:
    """Show the rows in ``order`` to the prototypes, at a learning rate that changes linearly."""
    n_prototypes, width = prototypes.shape
    for step in range(len(order)):
        row = order[step]
        own = other = 0
        to_own = to_other = np.inf
        for prototype in range(n_prototypes):
            squares = 0.0
            for column in range(width):
                squares += (rows[row, column] - prototypes[prototype, column]) ** 2
            # Selects, not branches: which prototype is nearest cannot be predicted.
            if_own = squares if labels[prototype] == y[row] else np.inf
            if_other = np.inf if labels[prototype] == y[row] else squares
            own = prototype if if_own < to_own else own
            other = prototype if if_other < to_other else other
            to_own, to_other = min(to_own, if_own), min(to_other, if_other)
        both = to_own + to_other
        if both < _COINCIDENT:
            continue
        loss = 1 / (1 + np.exp((to_other - to_own) / both))
        rate = first_rate + (last_rate - first_rate) * step / len(order)
        gain = 4 * rate * loss * (1 - loss) / both**2
        for column in range(width):
            value = rows[row, column]
            prototypes[own, column] += gain * to_other * (value - prototypes[own, column])
            prototypes[other, column] -= gain * to_own * (value - prototypes[other, column])
