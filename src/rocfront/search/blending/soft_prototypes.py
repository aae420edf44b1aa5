"""Soft prototypes: Gaussian bumps around the centres of clusters, under a logistic regression."""

from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from rocfront.problem.types import Floats, Ints
from rocfront.rules.blend import Curve
from rocfront.search.blending.folds import CrossValidation
from rocfront.search.blending.layer import Layer, fit_layer

KNOTS = 9
# The total variance of the coordinates, which sets how wide a bump is among the rows.
_VARIANCE = 1.6
_ROWS_A_CLUSTER, _CLUSTERING_ROUNDS = 3, 5
_DECIMALS = 3


class Space(NamedTuple):
    """The curves that give a row its coordinates, and the prototypes among those."""

    curves: tuple[Curve, ...]
    prototypes: Floats


def fit_prototypes(
    validation: CrossValidation,
    columns: list[Ints],
    gains: list[Floats],
    shape: tuple[int, int],
    rng: np.random.Generator,
    n_jobs: int | None,
) -> tuple[Space, Layer]:
    """Fit at most ``shape`` (prototypes, curves). Inputs count by the trees' gains from them."""
    rows, spaces = validation.rows, []
    for fold, own, gain in zip(validation.folds, columns, gains, strict=True):
        curves = _curves(rows.inputs[fold.fitted], own, gain, shape[1])
        points = _points(curves, rows.inputs)[fold.fitted]
        spaces.append(Space(curves, _centres(points, rows.y[fold.fitted], shape[0], rng)))
    whiteners = [_whitener(space.prototypes) for space in spaces]

    def terms(index: int) -> Floats:
        curves, prototypes = spaces[index]
        return _activations(_points(curves, rows.inputs), prototypes) @ whiteners[index]

    layer = fit_layer(validation, terms, n_jobs)
    return spaces[-1], layer._replace(weights=layer.weights @ whiteners[-1].T)


def _curves(inputs: Floats, columns: Ints, gains: Floats, most: int) -> tuple[Curve, ...]:
    relevance = (gains / (gains.sum() or 1) + 0.1 / len(gains)) ** 0.8
    relevance[np.ptp(inputs[:, columns], axis=0) == 0] = 0
    kept = np.sort(np.argsort(-relevance, kind="stable")[: min(most, np.count_nonzero(relevance))])
    spreads = np.sqrt(_VARIANCE * relevance[kept] / relevance[kept].sum())
    return tuple(
        _curve(int(column), np.sort(inputs[:, column]), spread)
        for column, spread in zip(columns[kept], spreads, strict=True)
    )


def _curve(column: int, ordered: Floats, spread: float) -> Curve:
    """Go halfway from the values to their ranks, so that a long tail does not hide the rest."""
    knots = np.unique(np.quantile(ordered, np.linspace(0.01, 0.99, KNOTS)))
    # Knots that differ by rounding alone would make a step where the rows have none.
    knots = knots[np.append(True, np.diff(knots) > 1e-9 * np.ptp(knots))]
    knots = knots if len(knots) > 1 else ordered[[0, -1]]
    ranks = np.searchsorted(ordered, knots) + np.searchsorted(ordered, knots, side="right")

    def standardised(values: Floats) -> Floats:
        on_rows = np.interp(ordered, knots, values)
        return np.asarray((values - on_rows.mean()) / (on_rows.std() or 1))

    values = standardised(standardised(ranks / 1) + standardised(knots))
    return Curve(column, knots, np.round(spread * values, _DECIMALS))


def _points(curves: tuple[Curve, ...], inputs: Floats) -> Floats:
    return np.array([curve(inputs) for curve in curves]).reshape(len(curves), len(inputs)).T


def _centres(points: Floats, y: Ints, most: int, rng: np.random.Generator) -> Floats:
    """Cluster each class by k-means. A cluster of one row is dropped: it would be that row."""
    roots, found = np.sqrt(np.bincount(y)), []
    for code, quota in enumerate((most * roots / roots.sum()).astype(np.int64)):
        members = np.unique(points[y == code], axis=0)
        size = max(1, min(quota, len(members) // _ROWS_A_CLUSTER))
        centres = members[rng.choice(len(members), size, replace=False)]
        for _ in range(_CLUSTERING_ROUNDS):
            nearest = cdist(members, centres, "sqeuclidean").argmin(axis=1)
            belongs = np.equal.outer(np.unique(nearest), nearest)
            sizes = belongs.sum(axis=1)
            centres = belongs @ members / sizes[:, np.newaxis]
        found.append(centres[sizes > 1])
    return np.round(np.vstack(found), _DECIMALS)


def _activations(points: Floats, prototypes: Floats) -> Floats:
    return np.asarray(np.exp(-cdist(points, prototypes, "sqeuclidean")))


def _whitener(prototypes: Floats) -> Floats:
    """Return the map under which a ridge penalty is the kernel's own norm (Nyström's method)."""
    spreads, axes = np.linalg.eigh(_activations(prototypes, prototypes))
    return np.asarray(axes[:, spreads > 1e-5] / np.sqrt(spreads[spreads > 1e-5]))
