"""A mixture of probabilistic PCA (Tipping and Bishop, 1999): a curved front as flat patches."""

from dataclasses import dataclass

import numpy as np

from rocfront.problem.errors import InputError
from rocfront.problem.types import Data, Floats
from rocfront.projections.geometry import k_means, nearest, sample, softmax, top_eigenpairs
from rocfront.projections.objectives import as_objectives
from rocfront.projections.result import Projection, neighbours_kept, variance_explained

_STEPS = 25


@dataclass(frozen=True)
class _Patch:
    share: float
    mean: Floats
    axes: Floats
    variances: Floats
    noise: float

    def log_density(self, points: Floats) -> Floats:
        offsets = points - self.mean
        along = (offsets @ self.axes) ** 2
        across = np.einsum("ij,ij->i", offsets, offsets) - along.sum(axis=1)
        log_volume = np.log(self.variances).sum() + (points.shape[1] - 2) * np.log(self.noise)
        distance = along @ (1 / self.variances) + across / self.noise
        return np.asarray(np.log(self.share) - (distance + log_volume) / 2)


def ppca_mixture(
    objectives: Data, *, n_patches: int = 4, sample_size: int = 2_000, random_state: int = 0
) -> Projection:
    """Cover the front with flat patches, and lay the patches side by side.

    Each member is drawn in the patch most likely to hold it, which ``groups`` names. All patches
    have one scale; the gaps between them mean nothing.

    Parameters
    ----------
    objectives : Front, or array-like of shape (members, objectives)
        A front gives its error rates on the selection rows.
    n_patches : int, default 4
        The most patches to use.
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
    pca : One patch for the whole front.
    rocfront.plots.projection : Draw the result.

    Examples
    --------
    >>> import numpy as np
    >>> designs = np.random.default_rng(0).dirichlet([1, 1, 1, 1], 60)
    >>> ppca_mixture(designs).coordinates.shape
    (60, 2)
    """
    if n_patches < 1:
        raise InputError(f"The number of patches is {n_patches}. Give 1 or more.")
    points = as_objectives(objectives)
    centred = points - points.mean(axis=0)
    patches = _fit(centred[sample(len(points), sample_size, random_state)], n_patches, random_state)
    owner = np.argmax([patch.log_density(centred) for patch in patches], axis=0)
    used, groups = np.unique(owner, return_inverse=True)
    local, rebuilt = np.zeros((len(points), 2)), np.zeros_like(centred)
    for group, index in enumerate(used):
        patch, rows = patches[index], groups == group
        scores = (centred[rows] - patch.mean) @ patch.axes
        rebuilt[rows] = patch.mean + scores @ patch.axes.T
        local[rows] = scores - (scores.min(axis=0) + scores.max(axis=0)) / 2
    step = 1.15 * np.ptp(local, axis=0)
    row, column = np.divmod(groups, int(np.ceil(np.sqrt(len(used)))))
    coordinates = local + np.column_stack([column, -row]) * np.where(step > 0, step, 1)
    faithfulness = {
        "variance_explained": variance_explained(centred, rebuilt),
        "neighbors_kept": neighbours_kept(points, coordinates),
    }
    return Projection("Mixture of probabilistic PCA", coordinates, faithfulness, groups)


def _fit(points: Floats, count: int, seed: int) -> list[_Patch]:
    centres = k_means(points, count, seed)
    shares = np.eye(len(centres))[nearest(points, centres)]
    least_noise = 1e-4 * float(points.var(axis=0).mean()) or 1.0
    likelihood = -np.inf
    for _ in range(_STEPS):
        patches = [_patch(points, share, least_noise) for share in shares.T if share.sum() > 1e-6]
        shares, totals = softmax(np.column_stack([patch.log_density(points) for patch in patches]))
        previous, likelihood = likelihood, float(totals.mean())
        if likelihood - previous < 1e-3:
            break
    return patches


def _patch(points: Floats, shares: Floats, least_noise: float) -> _Patch:
    weights = shares / shares.sum()
    mean = weights @ points
    covariance = (points - mean).T * weights @ (points - mean)
    variances, axes = top_eigenpairs(covariance, 2)
    rest = float(np.trace(covariance) - variances.sum()) / max(points.shape[1] - 2, 1)
    noise = max(rest, least_noise)
    return _Patch(float(shares.mean()), mean, axes, np.maximum(variances, noise), noise)
