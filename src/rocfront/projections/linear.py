"""Linear projections: principal components and factor analysis.

scikit-learn has both, and the tests hold these to its results. Importing it would take longer
than all of a report's projections together.
"""

import numpy as np

from rocfront.data.types import Data, Floats
from rocfront.projections.geometry import check_dimensions, principal_axes, top_eigenpairs
from rocfront.projections.objectives import as_objectives
from rocfront.projections.result import Projection, neighbours_kept

_FACTOR_STEPS = 200


def pca(objectives: Data, dimensions: int = 2) -> Projection:
    """Project on the directions of greatest variance.

    Parameters
    ----------
    objectives : Front or array-like of shape (members, objectives)
    dimensions : {2, 3}

    Examples
    --------
    >>> pca([[0, 2, 1], [1, 1, 1], [2, 0, 1]]).describe()
    'Explains 100% of the variance; keeps 100% of near neighbours.'
    """
    check_dimensions(dimensions)
    points = as_objectives(objectives)
    centred = points - points.mean(axis=0)
    _, axes = principal_axes(centred, dimensions)
    scores = centred @ axes
    return _described("PCA", centred, scores, scores @ axes.T)


def factor_analysis(objectives: Data, dimensions: int = 2) -> Projection:
    """Project on the common factors, allowing each objective noise of its own.

    Parameters
    ----------
    objectives : Front or array-like of shape (members, objectives)
    dimensions : {2, 3}
    """
    check_dimensions(dimensions)
    points = as_objectives(objectives)
    centred = points - points.mean(axis=0)
    spread = np.where(np.ptp(points, axis=0) > 0, centred.std(axis=0), 1.0)
    standard = centred / spread
    correlation = standard.T @ standard / len(points)
    noise = np.ones(len(correlation))
    for _ in range(_FACTOR_STEPS):
        scale = np.sqrt(noise)
        values, vectors = top_eigenpairs(correlation / np.outer(scale, scale), dimensions)
        loadings = scale[:, None] * vectors * np.sqrt(np.maximum(values - 1, 0))
        previous, noise = noise, np.maximum(np.diag(correlation) - (loadings**2).sum(axis=1), 1e-6)
        if np.abs(noise - previous).max() < 1e-5:
            break
    weighted = loadings / noise[:, None]
    scores = standard @ weighted @ np.linalg.inv(np.eye(dimensions) + loadings.T @ weighted)
    return _described("Factor analysis", centred, scores, scores @ loadings.T * spread)


def variance_explained(centred: Floats, rebuilt: Floats) -> float:
    """Return the share of the points' variance that their reconstruction accounts for."""
    if not np.ptp(centred, axis=0).any():
        return 1.0
    return 1 - float(((centred - rebuilt) ** 2).sum() / (centred**2).sum())


def _described(method: str, centred: Floats, scores: Floats, rebuilt: Floats) -> Projection:
    faithfulness = {
        "variance_explained": variance_explained(centred, rebuilt),
        "neighbors_kept": neighbours_kept(centred, scores),
    }
    return Projection(method, scores, faithfulness)
