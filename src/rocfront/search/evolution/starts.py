"""Where the search for each kind of model starts, and how far it may go."""

from dataclasses import dataclass

import numpy as np

from rocfront.problem.rows import Rows
from rocfront.problem.types import Floats
from rocfront.rules.architectures import Architecture, Neighbours, Prototypes
from rocfront.search.glvq import fit_glvq
from rocfront.search.softmax_fitting import fit_softmax

# A quarter of the first population.
N_SEEDS = 25

_SEEDING_STEPS = 120_000
_LEAST_BETA, _FIRST_BETA, _MOST_BETA = 0.1, 5.0, 100.0


@dataclass(frozen=True)
class Start:
    """Fitted parameters, the box that random ones are drawn from, and the box that is searched."""

    seeds: Floats
    drawn: tuple[Floats, Floats]
    searched: tuple[Floats, Floats]
    steps: Floats | None = None


def start_for(
    architecture: Architecture, sample: Rows, n_rows: int, rng: np.random.Generator
) -> Start:
    """Fit a model in the ordinary way, and lay out the search around it.

    The sample may be smoothed copies of ``n_rows`` real rows.
    """
    if isinstance(architecture, Prototypes):
        return _prototype_start(architecture.size, sample, rng)
    if isinstance(architecture, Neighbours):
        k = min(np.sqrt(n_rows), architecture.size)
        least, most = np.log([_LEAST_BETA, _MOST_BETA])
        box = np.array([1.0, least]), np.array([architecture.size, most])
        return Start(np.array([[k, np.log(_FIRST_BETA)]]), box, box, np.array([1.0, 0.2]))
    fitted = fit_softmax(architecture, sample, n_rows, rng)
    spread, reach = fitted.std(), max(2 * np.abs(fitted).max(), 2.0)
    return Start(
        fitted[np.newaxis], (fitted - spread, fitted + spread), (fitted - reach, fitted + reach)
    )


def _prototype_start(size: int, sample: Rows, rng: np.random.Generator) -> Start:
    runs = fit_glvq(sample.inputs, sample.y, size, rng, most_steps=_SEEDING_STEPS)
    least, most = np.tile(sample.inputs.min(axis=0), size), np.tile(sample.inputs.max(axis=0), size)
    margin = (most - least) / 2
    return Start(
        runs[:N_SEEDS].reshape(N_SEEDS, -1), (least, most), (least - margin, most + margin)
    )
