"""Finding repeated cases, since a model that has seen one row of a case knows the rest."""

import numpy as np

from rocfront.evidence.independence import Dependence, repeated_cases
from rocfront.problem.rows import Rows
from rocfront.problem.types import Floats


def repeats_in(rows: Rows, features: Floats) -> Dependence | None:
    """Return the rows that look like one case, as units that keep any groups whole too."""
    return repeated_cases(rows, _rough_scores(rows, features))


def _rough_scores(rows: Rows, features: Floats) -> Floats:
    """Score rows by their class means. A flexible model would learn the repeats and hide them."""
    is_known = ~np.isnan(features)
    centred = np.where(is_known, features, 0.0)
    centred -= is_known * (centred.sum(axis=0) / is_known.sum(axis=0).clip(1))
    spread = centred.std(axis=0)
    centred /= np.where(spread > 0, spread, 1)
    means = np.array([centred[rows.y == code].mean(axis=0) for code in range(len(rows.classes))])
    # Not a matrix product, whose rounding could differ between equal rows.
    return np.asarray(np.einsum("ij,kj->ik", centred, means) - (means**2).sum(axis=1) / 2)
