"""What the Bayes rule costs on scores that are taken at their word."""

import numpy as np
from numpy.typing import ArrayLike

from rocfront.data.classes import Classes
from rocfront.data.errors import InputError
from rocfront.data.predictions import typed_scores
from rocfront.data.sample import Sample
from rocfront.data.types import Data, Floats, Ints, Label
from rocfront.fronts.overview import CURVE_GRID
from rocfront.kernels.counting import RiskCounter
from rocfront.measures.cost_curves import rate_ends
from rocfront.measures.estimate import Estimate
from rocfront.measures.expected_cost import condition_draws, mean_cost
from rocfront.measures.rates import as_matrices, error_rates, row_rates
from rocfront.rules.score_model import ScoreModel


def confusion_counts(
    y_true: Data,
    y_score: Data,
    costs: ArrayLike,
    *,
    classes: Data = None,
    positive: Label | None = None,
    score_type: str | None = None,
    sample_weight: Data = None,
    n_jobs: int | None = None,
) -> Floats | Ints:
    """Count the Bayes rule of each of many cost matrices, on uncalibrated scores.

    A row is called ``argmin_j sum_k p[k] * cost[k, j]``, and the first of equal risks wins.
    Probabilities are used as given; logits go through a softmax.

    Parameters
    ----------
    y_true, y_score, classes, positive, score_type, sample_weight, n_jobs
        As for `roc_front`.
    costs : array-like of shape (m, Q, Q) or (Q, Q)
        Rows are true classes, columns the class called.

    Returns
    -------
    ndarray of the shape of ``costs``
        Rows of each true class by class called: integers, or sums of ``sample_weight``.

    Examples
    --------
    >>> confusion_counts([0, 0, 1], [0.1, 0.3, 0.8], [[[0, 1], [1, 0]], [[0, 1], [4, 0]]]).tolist()
    [[[2, 0], [0, 1]], [[1, 1], [0, 1]]]
    """
    known = Classes.of(y_true, classes)
    layout, scores, _, _ = typed_scores(known, y_score, positive, score_type)
    sample = Sample.checked(known, y_true, scores, sample_weight)
    model = ScoreModel(layout, None)
    if not model.has_posteriors:
        raise InputError(
            "The Bayes rule needs probabilities or logits, and these look like plain scores. "
            "Say what they are with score_type=, or use roc_front, which calibrates them."
        )
    as_given = layout.score_type == "probability" and scores.shape[1] > 1
    posteriors = sample.x if as_given else model.raw_posteriors(sample.x)
    losses, size = _checked_costs(costs, len(known)), len(known)
    counter = RiskCounter(sample.y, posteriors, sample.weights, n_jobs)
    counts = counter(losses.reshape(-1, size, size)).reshape(losses.shape)
    if sample_weight is None:
        return counts.astype(np.int64)
    # Equal weights are dropped from a sample, since they change no rate.
    return counts if sample.weights is not None else counts * float(np.max(sample_weight))


def _checked_costs(costs: ArrayLike, size: int) -> Floats:
    problem = InputError(f"costs must be finite numbers of shape (m, {size}, {size}).")
    try:
        losses = np.asarray(costs, dtype=np.float64)
    except (TypeError, ValueError):
        raise problem from None
    if losses.ndim > 3 or losses.shape[-2:] != (size, size) or not np.isfinite(losses).all():
        raise problem
    return losses


def raw_bayes_costs(raw: ScoreModel, sample: Sample, n_jobs: int | None) -> tuple[Estimate, Floats]:
    """Return its average expected cost on these rows, and its cost curve for each rate."""
    size, posteriors = len(sample.classes), raw.raw_posteriors(sample.x)
    n_rates = size * (size - 1)
    priors = sample.shares if raw.priors is None else raw.priors
    count = RiskCounter(sample.y, posteriors, sample.weights, n_jobs)

    def paid(weights: Floats) -> Floats:
        return error_rates(row_rates(count(as_matrices(weights) / priors[:, None])))

    along = np.column_stack([1 - CURVE_GRID, CURVE_GRID])
    lines = [along @ rate_ends(n_rates, rate).T for rate in range(n_rates)]
    curves = (np.vstack(lines) * paid(np.vstack(lines))).sum(axis=1).reshape(n_rates, -1)
    if size == 2:
        return Estimate(_two_class_area(sample, posteriors / priors)), curves
    weights = condition_draws(n_rates)
    return mean_cost(weights, paid(weights)), curves


def _two_class_area(sample: Sample, likelihoods: Floats) -> float:
    """Integrate exactly: a row is called 1 once the condition passes the other class's share."""
    own = likelihoods[np.arange(len(sample)), sample.y] / likelihoods.sum(axis=1)
    costs = (1 - own) ** 2 / 2
    weighted = costs if sample.weights is None else costs * sample.weights
    return float((np.bincount(sample.y, weighted, 2) / sample.totals).sum())
