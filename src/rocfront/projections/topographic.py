"""The generative topographic mapping (Bishop, Svensén and Williams, 1998)."""

from collections.abc import Iterator

import numpy as np

from rocfront.problem.types import Data, Floats
from rocfront.projections.geometry import (
    in_blocks,
    principal_axes,
    sample,
    softmax,
    squared_distances,
)
from rocfront.projections.objectives import as_objectives
from rocfront.projections.result import Projection, neighbours_kept, variance_explained

_PENALTY = 1e-3
_LEAST_NOISE = 1e-6


def gtm(
    objectives: Data, *, steps: int = 100, sample_size: int = 2_000, random_state: int = 0
) -> Projection:
    """Bend a square sheet through the front, and place each member at its mean spot on it.

    Parameters
    ----------
    objectives : Front, or array-like of shape (members, objectives)
        A front gives its error rates on the selection rows.
    steps : int, default 100
        Steps of expectation-maximisation.
    sample_size : int, default 2000
        The most members to fit on. All are then placed.
    random_state : int, default 0
        Fixes the sample of members, and any random start.

    Returns
    -------
    Projection
        The members' coordinates, and how faithful they are.

    See Also
    --------
    som : A sheet of hexagons, without probabilities.
    rocfront.plots.projection : Draw the result.

    Notes
    -----
    This is the generative topographic mapping, with a 15 x 15 grid under 4 x 4 Gaussians.

    Examples
    --------
    >>> import numpy as np
    >>> designs = np.random.default_rng(0).dirichlet([1, 1, 1, 1], 60)
    >>> gtm(designs).coordinates.shape
    (60, 2)
    """
    points = as_objectives(objectives)
    centred = points - points.mean(axis=0)
    # The penalty and the noise floor suit rates; this gives any objectives their range.
    centred /= np.ptp(points, axis=0).max() or 1.0
    fitting = fit_sheet(centred[sample(len(points), sample_size, random_state)])
    for _ in range(max(steps, 0) + 1):
        nodes, noise, _ = next(fitting)
    places = np.hstack([_square_grid(15), nodes])

    def mean_places(rows: Floats) -> Floats:
        shares, _ = softmax(squared_distances(rows, nodes) / (-2 * noise))
        return np.asarray(shares @ places)

    coordinates, rebuilt = np.hsplit(in_blocks(mean_places, centred), [2])
    faithfulness = {
        "variance_explained": variance_explained(centred, rebuilt),
        "neighbors_kept": neighbours_kept(points, coordinates),
    }
    return Projection("GTM", coordinates, faithfulness)


def fit_sheet(points: Floats) -> Iterator[tuple[Floats, float, float]]:
    """Yield the sheet's nodes, the noise variance and the penalised log likelihood, by step."""
    grid = _square_grid(15)
    bumps = np.exp(squared_distances(grid, _square_grid(4)) / (-2 * (2 / 3) ** 2))
    basis = np.column_stack([bumps, np.ones(len(grid))])
    variances, axes = principal_axes(points, 3)
    plane = grid / grid.std(axis=0) * np.sqrt(variances[:2]) @ axes[:, :2].T
    weights = np.linalg.pinv(basis) @ plane
    noise = max(float(variances[2]), _LEAST_NOISE)
    squared = squared_distances(points, basis @ weights)
    while True:
        shares, totals = softmax(squared / (-2 * noise))
        likelihood = totals.sum() - points.size / 2 * np.log(noise)
        yield basis @ weights, noise, float(likelihood - _PENALTY / 2 * (weights**2).sum())
        system = basis.T * shares.sum(axis=0) @ basis + _PENALTY * noise * np.eye(basis.shape[1])
        weights = np.linalg.solve(system, basis.T @ (shares.T @ points))
        squared = squared_distances(points, basis @ weights)
        noise = max(float(np.vdot(shares, squared)) / points.size, _LEAST_NOISE)


def _square_grid(side: int) -> Floats:
    line = np.linspace(-1, 1, side)
    return np.column_stack([np.tile(line, side), np.repeat(line, side)])
