"""Linear projections: principal components and factor analysis."""

import numpy as np

from rocfront.problem.types import Data, Floats
from rocfront.projections.geometry import check_dimensions, padded, principal_axes, rank, signed
from rocfront.projections.objectives import as_objectives
from rocfront.projections.result import Projection, neighbours_kept, variance_explained

# Factor analysis stops when a step adds less than this to the log likelihood of a member.
_LEAST_GAIN = 3e-6
_LEAST_NOISE = 1e-12


def pca(objectives: Data, dimensions: int = 2) -> Projection:
    """Project on the directions of greatest variance.

    Parameters
    ----------
    objectives : Front, or array-like of shape (members, objectives)
        A front gives its error rates on the selection rows.
    dimensions : {2, 3}, default 2
        Of the picture. Where the front spans fewer directions, the spare coordinates are 0.

    Returns
    -------
    Projection
        The members' coordinates, and how faithful they are.

    See Also
    --------
    neuroscale : For a curved front.
    rocfront.plots.projection : Draw the result.

    Examples
    --------
    >>> pca([[0, 2, 1], [1, 1, 1], [2, 0, 1]]).describe()
    'Explains 100% of the variance; keeps 100% of near neighbours.'
    """
    check_dimensions(dimensions)
    points = as_objectives(objectives)
    centred = points - points.mean(axis=0)
    axes = principal_axes(centred, min(dimensions, rank(points)))[1]
    scores = centred @ axes
    return _described("PCA", centred, padded(scores, dimensions), scores @ axes.T)


def factor_analysis(objectives: Data, dimensions: int = 2) -> Projection:
    """Project on the common factors, allowing each objective noise of its own.

    Parameters
    ----------
    objectives : Front, or array-like of shape (members, objectives)
        A front gives its error rates on the selection rows.
    dimensions : {2, 3}, default 2
        Of the picture. Where the front spans fewer directions, the spare coordinates are 0.

    Returns
    -------
    Projection
        The members' coordinates, and how faithful they are.

    See Also
    --------
    pca : The same without noise.
    rocfront.plots.projection : Draw the result.

    Notes
    -----
    Objectives are standardised first, and constant ones are left out.

    Examples
    --------
    >>> import numpy as np
    >>> designs = np.random.default_rng(0).dirichlet([1, 1, 1, 1], 60)
    >>> factor_analysis(designs).coordinates.shape
    (60, 2)
    """
    check_dimensions(dimensions)
    points = as_objectives(objectives)
    centred = points - points.mean(axis=0)
    scores, rebuilt = np.zeros((len(points), 0)), np.zeros_like(centred)
    varied = np.ptp(points, axis=0) > 0
    if varied.any():
        spread = centred[:, varied].std(axis=0)
        standard = centred[:, varied] / spread
        correlation = standard.T @ standard / len(standard)
        loadings, noise = _fit_factors(correlation, min(dimensions, rank(standard)))
        weighted = loadings / noise[:, None]
        scores = (
            standard @ weighted @ np.linalg.inv(np.eye(len(loadings.T)) + loadings.T @ weighted)
        )
        rebuilt[:, varied] = scores @ loadings.T * spread
    return _described("Factor analysis", centred, padded(scores, dimensions), rebuilt)


def _fit_factors(correlation: Floats, count: int) -> tuple[Floats, Floats]:
    """Return the loadings and noise variances of greatest likelihood (Barber 2012, 21.1)."""
    noise, likelihood = np.ones(len(correlation)), -np.inf
    while True:
        scale = np.sqrt(noise)
        values, vectors = np.linalg.eigh(correlation / np.outer(scale, scale))
        top, axes = values[::-1][:count], vectors[:, ::-1][:, :count]
        loadings = scale[:, None] * axes * np.sqrt(np.maximum(top - 1, 0))
        misfit = np.log(top).sum() + values[:-count].sum() + np.log(noise).sum()
        previous, likelihood = likelihood, -misfit / 2
        if not likelihood - previous >= _LEAST_GAIN:
            return loadings * np.sign((signed(axes) * axes).sum(axis=0)), noise
        noise = np.maximum(1 - (loadings**2).sum(axis=1), _LEAST_NOISE)


def _described(method: str, centred: Floats, scores: Floats, rebuilt: Floats) -> Projection:
    faithfulness = {
        "variance_explained": variance_explained(centred, rebuilt),
        "neighbors_kept": neighbours_kept(centred, scores),
    }
    return Projection(method, scores, faithfulness)
