"""Linear projections, by scikit-learn: principal components and factor analysis."""

import numpy as np

from rocfront.problem.types import Data, Floats
from rocfront.projections.geometry import check_dimensions, padded, rank
from rocfront.projections.objectives import as_objectives
from rocfront.projections.result import Projection, neighbours_kept, variance_explained

# Factor analysis stops when a step adds less than this to the log likelihood of a member.
_LEAST_GAIN = 3e-6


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
    from sklearn.decomposition import PCA

    check_dimensions(dimensions)
    points = as_objectives(objectives)
    centred = points - points.mean(axis=0)
    axes = np.zeros((0, points.shape[1]))
    if count := min(dimensions, rank(points)):
        axes = PCA(count, svd_solver="full").fit(centred).components_
    scores = centred @ axes.T
    return _described("PCA", centred, padded(scores, dimensions), scores @ axes)


def factor_analysis(objectives: Data, dimensions: int = 2) -> Projection:
    """Project on the common factors, allowing each objective noise of its own.

    Parameters
    ----------
    objectives : Front or array-like of shape (members, objectives)
    dimensions : {2, 3}
    """
    from sklearn.decomposition import FactorAnalysis

    check_dimensions(dimensions)
    points = as_objectives(objectives)
    centred = points - points.mean(axis=0)
    scores, rebuilt = np.zeros((len(points), 0)), np.zeros_like(centred)
    varied = np.ptp(points, axis=0) > 0
    if varied.any():
        spread = centred[:, varied].std(axis=0)
        standard = centred[:, varied] / spread
        few = _few_of_like_covariance(standard)
        count, least = min(dimensions, rank(standard)), _LEAST_GAIN * len(few)
        model = FactorAnalysis(count, tol=least, max_iter=100_000, svd_method="lapack").fit(few)
        scores = model.transform(standard)
        rebuilt[:, varied] = scores @ model.components_ * spread
    return _described("Factor analysis", centred, padded(scores, dimensions), rebuilt)


def _few_of_like_covariance(centred: Floats) -> Floats:
    """Return two rows for each column, on which a fit is the same as on all, and far quicker."""
    root = np.asarray(np.linalg.qr(centred, mode="r"))
    return np.asarray(np.vstack([root, -root]) * np.sqrt(len(root) / len(centred)))


def _described(method: str, centred: Floats, scores: Floats, rebuilt: Floats) -> Projection:
    faithfulness = {
        "variance_explained": variance_explained(centred, rebuilt),
        "neighbors_kept": neighbours_kept(centred, scores),
    }
    return Projection(method, scores, faithfulness)
