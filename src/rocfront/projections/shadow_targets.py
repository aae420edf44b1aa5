"""Neuroscale: a radial basis network trained by shadow targets (Tipping and Lowe, 1998)."""

from typing import Literal

import numpy as np

from rocfront.problem.errors import InputError
from rocfront.problem.types import Data, Floats
from rocfront.projections.dominance import classical_scaling, dominance_distances
from rocfront.projections.geometry import (
    check_dimensions,
    distances,
    k_means,
    principal_axes,
    sample,
    squared_distances,
)
from rocfront.projections.objectives import as_objectives
from rocfront.projections.result import Projection, neighbours_kept, relative_stress

_CENTRES = 50
_CHECKED = 400


def neuroscale(
    objectives: Data,
    dimensions: int = 2,
    *,
    sammon: bool = False,
    distance: Literal["euclidean", "dominance"] = "euclidean",
    steps: int = 200,
    sample_size: int = 1_000,
    random_state: int = 0,
) -> Projection:
    """Place the members so that their distances in the picture match their true ones.

    Parameters
    ----------
    objectives : Front, or array-like of shape (members, objectives)
        A front gives its error rates on the selection rows.
    dimensions : {2, 3}, default 2
        Of the picture.
    sammon : bool, default False
        Divide each pair's error by its distance, which favours near pairs.
    distance : {"euclidean", "dominance"}, default "euclidean"
        The distance to match. The second counts the comparisons on which two members differ, so
        units do not matter.
    steps : int, default 200
        Steps of training.
    sample_size : int, default 1000
        The most members to train on. The network then places them all, and the stress that is
        reported comes from a fresh sample.
    random_state : int, default 0
        Fixes the sample of members, and any random start.

    Returns
    -------
    Projection
        The members' coordinates, and how faithful they are.

    See Also
    --------
    pca : A linear map, which is quicker.
    rocfront.plots.projection : Draw the result.

    Notes
    -----
    The network has 50 Gaussians at k-means centres. It is trained by shadow targets, from the PCA
    scores.

    Examples
    --------
    >>> import numpy as np
    >>> designs = np.random.default_rng(0).dirichlet([1, 1, 1, 1], 60)
    >>> neuroscale(designs).coordinates.shape
    (60, 2)
    """
    check_dimensions(dimensions)
    if distance not in ("euclidean", "dominance"):
        raise InputError(f"The distance is {distance!r}. Give 'euclidean' or 'dominance'.")
    points = as_objectives(objectives)
    points = points - points.mean(axis=0)
    rows = sample(len(points), sample_size, random_state)
    checked = sample(len(points), _CHECKED, random_state + 1)
    if distance == "dominance":
        wanted, truth = (dominance_distances(points, part, part) for part in (rows, checked))
        start = classical_scaling(wanted, wanted, dimensions)
    else:
        wanted, truth = distances(points[rows]), distances(points[checked])
        start = points[rows] @ principal_axes(points, dimensions)[1]

    centres = k_means(points[rows], _CENTRES, random_state)
    width = float(distances(centres).sum()) / max(len(centres) * (len(centres) - 1), 1) or 1.0
    bumps = np.exp(squared_distances(points, centres) / (-2 * width**2))
    basis = np.column_stack([bumps, np.ones(len(points))])
    coordinates = basis @ train(basis[rows], wanted, start, sammon=sammon, steps=steps)
    faithfulness = {
        "stress": relative_stress(truth, distances(coordinates[checked])),
        "neighbors_kept": neighbours_kept(points, coordinates),
    }
    return Projection("Neuroscale", coordinates, faithfulness)


def train(
    basis: Floats, wanted: Floats, start: Floats, *, sammon: bool = False, steps: int = 200
) -> Floats:
    """Return output weights under which ``basis @ weights`` has about the distances wanted."""
    emphasis = None
    if sammon:
        emphasis = np.divide(wanted.mean(), wanted, out=np.zeros_like(wanted), where=wanted > 0)
    # Wide bumps are nearly collinear; their faintest directions would fling unseen members away.
    inverse = np.linalg.pinv(basis, rcond=1e-6)
    weights = inverse @ start
    stress, gradient = _stress(basis @ weights, wanted, emphasis)
    rate = 1 / (2 * len(basis))
    for _ in range(steps):
        trial = weights - rate * (inverse @ gradient)
        trial_stress, trial_gradient = _stress(basis @ trial, wanted, emphasis)
        if trial_stress < stress:
            weights, stress, gradient, rate = trial, trial_stress, trial_gradient, rate * 1.2
        else:
            rate /= 2
    return weights


def _stress(placed: Floats, wanted: Floats, emphasis: Floats | None) -> tuple[float, Floats]:
    shown = squared_distances(placed, placed)
    np.fill_diagonal(shown, 0)
    np.sqrt(shown, out=shown)
    error = shown - wanted
    pull = error if emphasis is None else error * emphasis
    stress = float(np.vdot(pull, error)) / 2
    shown[shown == 0] = np.inf
    pull /= shown
    return stress, 2 * (pull.sum(axis=1, keepdims=True) * placed - pull @ placed)
