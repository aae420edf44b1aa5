"""The batch self-organising map, on a hexagonal grid."""

from dataclasses import dataclass, field

import numpy as np

from rocfront.problem.errors import InputError
from rocfront.problem.types import Bools, Data, Floats, Ints
from rocfront.projections.geometry import distances, nearest, principal_axes, squared_distances
from rocfront.projections.objectives import as_objectives
from rocfront.projections.result import Projection


@dataclass(frozen=True, eq=False, kw_only=True)
class SelfOrganizingMap(Projection):
    """A `Projection` on a sheet of hexagons, or units. ``groups`` names each member's.

    Attributes
    ----------
    positions : ndarray of shape (units, 2)
        The hexagons' centres; neighbours are 1 apart.
    weights : ndarray of shape (units, objectives)
        The objective vector that each unit stands for.
    u_matrix : ndarray of shape (units,)
        Each unit's mean distance, in objective space, to its neighbours.

    See Also
    --------
    som : Train a map.

    Examples
    --------
    >>> som([[0, 2], [1, 1], [2, 0]], (2, 3)).positions.shape
    (6, 2)
    """

    positions: Floats = field(repr=False)
    weights: Floats = field(repr=False)
    u_matrix: Floats = field(repr=False)


def som(
    objectives: Data,
    shape: tuple[int, int] = (10, 10),
    *,
    epochs: int = 30,
    sigma: tuple[float, float] = (2.0, 0.3),
) -> SelfOrganizingMap:
    """Fit a sheet of hexagons to the front, so that neighbouring hexagons hold similar members.

    The sheet starts on the plane of the first two principal components, so no seed is needed.

    Parameters
    ----------
    objectives : Front, or array-like of shape (members, objectives)
        A front gives its error rates on the selection rows.
    shape : (int, int), default (10, 10)
        Rows and columns of hexagons.
    epochs : int, default 30
        Passes of batch training.
    sigma : (float, float), default (2.0, 0.3)
        The width of the neighbourhood in the first and the last epoch. A narrow end keeps each
        hexagon close to its members. For a smoother map, give ``epochs=50, sigma=(2.5, 1)``.

    Returns
    -------
    SelfOrganizingMap
        The hexagons, and each member's place among them.

    See Also
    --------
    rocfront.plots.som_map : Draw the result.

    Examples
    --------
    >>> import numpy as np
    >>> designs = np.random.default_rng(0).dirichlet([1, 1, 1, 1], 60)
    >>> som(designs, (4, 5)).weights.shape
    (20, 4)
    """
    if min(shape) < 1 or max(shape) < 2 or epochs < 1 or min(sigma) <= 0:
        raise InputError(
            f"A map of shape {shape}, with {epochs} epochs and sigma {sigma}, cannot be trained. "
            "Give at least two units, one epoch, and widths above 0."
        )
    points = as_objectives(objectives)
    mean = points.mean(axis=0)
    centred = points - mean
    positions = hexagon_centres(*shape)
    variances, axes = principal_axes(centred, 2)
    plane = 2 * (positions - positions.mean(axis=0)) / np.maximum(np.ptp(positions, axis=0), 1)
    weights = plane * np.sqrt(variances) @ axes.T
    apart = squared_distances(positions, positions)
    for width in np.linspace(*sigma, epochs):
        weights = batch_epoch(centred, weights, np.exp(apart / (-2 * width**2)))

    adjacent = neighbouring(positions)
    units, faithfulness = _assess(centred, weights, adjacent)
    return SelfOrganizingMap(
        "Self-organising map",
        positions[units],
        faithfulness,
        units,
        positions=positions,
        weights=weights + mean,
        u_matrix=(distances(weights) * adjacent).sum(axis=1) / adjacent.sum(axis=1),
    )


def hexagon_centres(rows: int, columns: int) -> Floats:
    """Lay units out row by row, every other row shifted by half a unit."""
    row, column = np.divmod(np.arange(rows * columns), columns)
    return np.column_stack([column + row % 2 / 2, row * np.sqrt(3) / 2])


def neighbouring(positions: Floats) -> Bools:
    """Say which pairs of units touch."""
    return np.isclose(distances(positions), 1)


def batch_epoch(points: Floats, weights: Floats, influence: Floats) -> Floats:
    """Move each unit to the mean of the points, weighted by its influence on their units."""
    units, size = nearest(points, weights), len(weights)
    sums = np.column_stack([np.bincount(units, values, size) for values in points.T])
    mass = (influence @ np.bincount(units, minlength=size))[:, None]
    return np.asarray(np.divide(influence @ sums, mass, out=weights.copy(), where=mass > 1e-300))


def _assess(points: Floats, weights: Floats, adjacent: Bools) -> tuple[Ints, dict[str, float]]:
    squared = squared_distances(points, weights)
    units = squared.argmin(axis=1)
    squared[np.arange(len(points)), units] = np.inf
    return units, {
        "quantization_error": float(np.linalg.norm(points - weights[units], axis=1).mean()),
        "topographic_error": float(1 - adjacent[units, squared.argmin(axis=1)].mean()),
    }
