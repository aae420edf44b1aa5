"""The standard error of a mean cost, from the independent units."""

import math

import numpy as np

from rocfront.evidence.units import UnitIndex
from rocfront.problem.conditions import Conditions
from rocfront.problem.types import Floats

# A costly mistake that the rows happen to lack leaves no trace in their variance. Adding this many
# of the worst keeps a Poisson count of any mean within three standard errors 98 times in 100.
UNSEEN_UNITS = 2


def mean_cost_error(
    index: UnitIndex, costs: Floats, reaches: Floats, conditions: Conditions
) -> float:
    """Return the standard error of the rows' mean cost, under the priors.

    ``reaches`` says how far each row's cost could have been from what it is. Priors that were
    not given are estimates too, and their error counts.
    """
    rows, size = index.rows, len(conditions.priors)
    totals, weights = rows.totals.clip(1e-300), rows.row_weights
    class_weights = conditions.priors * (rows.support > 0) / totals
    scale = class_weights[rows.y] * weights

    def class_means(values: Floats) -> Floats:
        return np.asarray(np.bincount(rows.y, weights * values, size) / totals)

    def by_unit(values: Floats) -> Floats:
        if rows.groups is None:
            return values
        return np.bincount(rows.groups, values)[np.bincount(rows.groups) > 0].astype(np.float64)

    means = class_means(costs)
    centres = means[rows.y] if conditions.priors_given else conditions.priors @ means
    deviations = by_unit(scale * (costs - centres))
    variance = float(np.square(deviations).sum()) * len(deviations) / max(len(deviations) - 1, 1)
    heaviest_row = (class_weights * index.heaviest * class_means(reaches)).max()
    jump = max(by_unit(scale * reaches).max(), heaviest_row)
    return math.sqrt(variance + UNSEEN_UNITS * jump**2)
