"""Blurring the training rows, so that a front fits their distribution and not their accidents.

A copy of a row at width h is ``mean + sqrt(1 - h**2) * (row - mean) + h * noise``, where the mean
is its class's and the noise has about the covariance that rows have within classes. The pull
towards the mean keeps the classes' spread as it was. Noise alone would make them overlap more
than they do, and every cost would then select too cautious a member.
"""

import numpy as np

from rocfront.problem.rows import Rows, whole_weights
from rocfront.problem.splits import thinned
from rocfront.problem.types import Bools, Floats

_SMOOTHED_ROWS = 16_000
_LEAST_ROWS_PER_CLASS = 2_000
# The correlations of a small table are noisy, so the noise follows them only in part.
_CORRELATION_KEPT = 0.7

_WIDTHS = (0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)
# A kernel classifier is more flexible than any evolved model, so it asks for more smoothing.
_DISCOUNT = 0.1
_JUDGED_ROWS, _KERNEL_ROWS = 1_000, 4_000


def smoothed(rows: Rows, numeric: Bools, width: float, rng: np.random.Generator) -> Rows:
    """Return noisy copies of the rows, weighted so that each class keeps its total.

    Only ``numeric`` inputs change. A rare class gets more copies of each row.
    """
    per_class = max(_SMOOTHED_ROWS // len(rows.classes), _LEAST_ROWS_PER_CLASS)
    pairs = np.ceil(per_class / 2 / rows.support).astype(np.int64)[rows.y]
    sources = np.repeat(np.arange(len(rows)), pairs)
    means, factor = _spread(rows, numeric)
    noise = rng.standard_normal((len(sources), len(factor))) @ factor.T
    # Noise in opposite pairs has no mean of its own.
    sources, noise = np.tile(sources, 2), np.vstack([noise, -noise])
    x, y = rows.inputs[sources], rows.y[sources]
    x[:, numeric] = _pulled(x[:, numeric], means[y], width) + width * noise
    weights = (1.0 if rows.weights is None else rows.weights) / (2 * pairs)
    multiples, unit = whole_weights(weights[sources])
    return Rows(rows.classes, y, x, np.multiply(multiples, unit))


def choose_width(rows: Rows, numeric: Bools, rng: np.random.Generator) -> float:
    """Choose the width from the training rows alone.

    Infinitely many copies make a kernel density estimate for each class, and so a classifier.
    The best width gives it the least leave-one-out Brier score, with classes counting equally.
    """
    if not numeric.any():
        return 0.0
    known = thinned(rows, _KERNEL_ROWS, rng)
    means, factor = _spread(known, numeric)
    whiten = np.linalg.inv(factor).T
    points, centres = known.inputs[:, numeric] @ whiten, (means @ whiten)[known.y]
    groups = np.arange(len(known)) if known.groups is None else known.groups
    judged = thinned(Rows(known.classes, known.y, points, known.weights, groups), _JUDGED_ROWS, rng)
    assert judged.groups is not None
    classes = np.eye(len(known.classes))
    in_class, truth = classes[known.y], classes[judged.y]
    # Each judged row sees every class without its own group, scaled to a total weight of one.
    votes = np.not_equal.outer(judged.groups, groups) * known.row_weights
    votes /= np.maximum(votes @ in_class, 1e-300)[:, known.y]
    importance = judged.row_weights / judged.totals[judged.y]
    scores = []
    for width in _WIDTHS:
        pulled = _pulled(points, centres, width)
        # Minus half the squared distance, but for a term that is the same along each row.
        closeness = judged.inputs @ pulled.T - (pulled**2).sum(axis=1) / 2
        exponents = np.where(votes > 0, closeness / width**2, -1e300)
        densities = (np.exp(exponents - exponents.max(axis=1, keepdims=True)) * votes) @ in_class
        posteriors = densities / np.maximum(densities.sum(axis=1, keepdims=True), 1e-300)
        scores.append(importance @ ((posteriors - truth) ** 2).sum(axis=1))
    # The rows that were thinned away here will curb overfitting too.
    width = (_WIDTHS[int(np.argmin(scores))] - _DISCOUNT) * known.support.min() / rows.support.min()
    return round(float(width), 2) if width >= _WIDTHS[0] / 2 else 0.0


def _pulled(points: Floats, means: Floats, width: float) -> Floats:
    return means + float(np.sqrt(1 - width**2)) * (points - means)


def _spread(rows: Rows, numeric: Bools) -> tuple[Floats, Floats]:
    """Return the class means, and a square root of the noise's covariance."""
    x = rows.inputs[:, numeric]
    weights = rows.row_weights
    means = np.zeros((len(rows.classes), x.shape[1]))
    np.add.at(means, rows.y, x * (weights / rows.totals[rows.y])[:, np.newaxis])
    residuals = x - means[rows.y]
    covariance = (residuals.T * weights) @ residuals / weights.sum()
    # A feature that is constant within every class must still have some spread.
    variances = np.diag(covariance) + 1e-9 * x.var(axis=0) + 1e-200
    covariance *= _CORRELATION_KEPT
    np.fill_diagonal(covariance, variances)
    return means, np.linalg.cholesky(covariance).astype(np.float64)
