"""What the Bayes rule costs on scores that are taken at their word."""

import numpy as np

from rocfront.fronts.overview import CURVE_GRID
from rocfront.kernels.counting import RiskCounter
from rocfront.measures.cost_curves import rate_ends
from rocfront.measures.estimate import Estimate
from rocfront.measures.expected_cost import condition_draws, mean_cost
from rocfront.measures.rates import as_matrices, error_rates, row_rates
from rocfront.problem.rows import Rows
from rocfront.problem.types import Floats
from rocfront.rules.score_model import ScoreModel


def raw_bayes_costs(raw: ScoreModel, rows: Rows, n_jobs: int | None) -> tuple[Estimate, Floats]:
    """Return its average expected cost on these rows, and its cost curve for each rate."""
    size, posteriors = len(rows.classes), raw.raw_posteriors(rows.inputs)
    n_rates = size * (size - 1)
    priors = rows.shares if raw.priors is None else raw.priors
    count = RiskCounter(rows.y, posteriors, rows.weights, n_jobs)

    def paid(weights: Floats) -> Floats:
        return error_rates(row_rates(count(as_matrices(weights) / priors[:, None])))

    along = np.column_stack([1 - CURVE_GRID, CURVE_GRID])
    lines = [along @ rate_ends(n_rates, rate).T for rate in range(n_rates)]
    curves = (np.vstack(lines) * paid(np.vstack(lines))).sum(axis=1).reshape(n_rates, -1)
    if size == 2:
        return Estimate(_two_class_area(rows, posteriors / priors)), curves
    weights = condition_draws(n_rates)
    return mean_cost(weights, paid(weights)), curves


def _two_class_area(rows: Rows, likelihoods: Floats) -> float:
    """Integrate exactly: a row is called 1 once the condition passes the other class's share."""
    own = likelihoods[np.arange(len(rows)), rows.y] / likelihoods.sum(axis=1)
    costs = (1 - own) ** 2 / 2
    weighted = costs if rows.weights is None else costs * rows.weights
    return float((np.bincount(rows.y, weighted, 2) / rows.totals).sum())
