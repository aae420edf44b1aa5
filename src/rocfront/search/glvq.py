"""Fitting nearest prototypes by generalised learning vector quantisation."""

import numpy as np

from rocfront.kernels.glvq import glvq_steps
from rocfront.kernels.lanes import LANES, empty_tiles
from rocfront.problem.types import Floats, Ints

RUNS = LANES
EPOCHS = 30
LEARNING_RATE = 0.1


def fit_glvq(
    rows: Floats,
    y: Ints,
    n_prototypes: int,
    rng: np.random.Generator,
    *,
    epochs: int = EPOCHS,
    learning_rate: float = LEARNING_RATE,
    most_steps: int | None = None,
) -> Floats:
    """Return the prototypes of `RUNS` runs, with shape (runs, prototypes, features).

    Prototype i stands for class i mod Q, and in each run starts at another random row of that
    class. The runs see the rows in the same order, shuffled for each epoch, and the learning rate
    falls linearly to zero. ``most_steps`` shortens the epochs of a large table.
    """
    labels = np.arange(n_prototypes) % (int(y.max()) + 1)
    prototypes = empty_tiles((n_prototypes, rows.shape[1]))
    for code in np.unique(labels):
        members, slots = np.flatnonzero(y == code), np.flatnonzero(labels == code)
        for run in range(RUNS):
            drawn = rng.choice(members, len(slots), replace=len(members) < len(slots))
            prototypes[slots, :, run] = rows[drawn]
    shown = len(rows) if most_steps is None else min(len(rows), most_steps // epochs)
    rows, rates = np.ascontiguousarray(rows), np.linspace(learning_rate, 0, epochs + 1)
    for epoch in range(epochs):
        order = rng.choice(len(rows), shown, replace=False)
        glvq_steps(prototypes, labels, rows, y, order, rates[epoch], rates[epoch + 1])
    return np.ascontiguousarray(prototypes.transpose(2, 0, 1), np.float64)
