"""Fitting nearest prototypes by generalised learning vector quantisation."""

import numpy as np

from rocfront.data.types import Floats, Ints
from rocfront.kernels.glvq import glvq_steps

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
    """Return prototypes, of which number i stands for class i mod Q.

    Each starts at a random row of its class. The rows are shuffled for each epoch, and the
    learning rate falls linearly to zero. ``most_steps`` shortens the epochs of a large table.
    """
    labels = np.arange(n_prototypes) % (int(y.max()) + 1)
    prototypes = np.empty((n_prototypes, rows.shape[1]))
    for code in np.unique(labels):
        members, slots = np.flatnonzero(y == code), labels == code
        n_slots = int(slots.sum())
        prototypes[slots] = rows[rng.choice(members, n_slots, replace=len(members) < n_slots)]
    shown = len(rows) if most_steps is None else min(len(rows), most_steps // epochs)
    rates = np.linspace(learning_rate, 0, epochs + 1)
    for epoch in range(epochs):
        order = rng.choice(len(rows), shown, replace=False)
        glvq_steps(prototypes, labels, rows, y, order, rates[epoch], rates[epoch + 1])
    return prototypes
