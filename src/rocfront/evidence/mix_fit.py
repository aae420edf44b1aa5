"""The class mix that best explains new rows' bins, its error, and whether any mix does.

This is generalised least squares, with the noise of both the new and the labelled rows. The
terms of a multinomial covariance that are off its diagonal lie along the classes' own shares, so
they change neither the fit nor the misfit, and only come off the estimate's covariance.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, ndtri

from rocfront.evidence.cost_errors import UNSEEN_UNITS
from rocfront.problem.types import Floats

_ROUNDS = 4
# A misfit is a trifle unless some bin's share is off by this part of itself.
_LEAST_MISFIT = 0.1
# Keeps the error finite, and wide, for classes that the bins cannot tell apart.
_RIDGE, _MOST_NOISE = 1e-2, 0.9


@dataclass(frozen=True, eq=False)
class MixFit:
    """Shares of the classes, and how well they fit.

    Attributes
    ----------
    mix, covariance : ndarray
    p_value : float
        The chance of so large a misfit if only the mix has changed. It is NaN if there are too
        few bins for any misfit to show.
    misfit : float
        The largest gap between a bin's share and the fitted one, as a part of the greater.
    """

    mix: Floats
    covariance: Floats
    p_value: float
    misfit: float

    def drifted(self, confidence: float) -> bool:
        """Tell whether no mix explains the rows. The test is approximate, so it has alpha / 5."""
        return self.p_value < (1 - confidence) / 5 and self.misfit > _LEAST_MISFIT

    def error_of(self, gradient: Floats) -> float:
        """Return the standard error of a function of the mix."""
        return float(np.sqrt(max(float(gradient @ self.covariance @ gradient), 0)))

    def interval(self, confidence: float) -> tuple[Floats, Floats]:
        """Bound each share. The errors are estimates, so a third of alpha is kept back."""
        margin = ndtri(1 - (1 - confidence) / 3) * np.sqrt(self.covariance.diagonal().clip(0))
        return (self.mix - margin).clip(0, 1), (self.mix + margin).clip(0, 1)


def fit_mix(labelled: Floats, new: Floats) -> MixFit:
    """Fit counts of new rows by bin with those of labelled rows by class and bin.

    >>> fit_mix(np.array([[800.0, 200], [100, 900]]), np.array([310.0, 690])).mix.round(6).tolist()
    [0.3, 0.7]
    """
    # Slow to load, and most picks do without them.
    from scipy.linalg import eigh
    from scipy.optimize import nnls

    seen = labelled.any(axis=0) | (new > 0)
    sizes, n_new = labelled.sum(axis=1).clip(1e-9), float(new.sum())
    shares, observed = (labelled[:, seen] / sizes[:, np.newaxis]).T, new[seen] / n_new
    mix = np.full(len(sizes), 1 / len(sizes))
    for _ in range(_ROUNDS):
        deviations = np.sqrt(_variances(shares, sizes, mix, observed, n_new))
        scaled = shares / deviations[:, np.newaxis]
        found = nnls(scaled, observed / deviations, maxiter=100 * len(mix))[0]
        mix = found / found.sum() if found.any() else mix

    # The labelled rows' noise passes for information, and draws the fit toward an even mix.
    information = scaled.T @ scaled + _RIDGE * np.eye(len(mix))
    noise = deviations**-2 @ (shares * (1 - shares)) / sizes
    parts, directions = eigh(np.diag(noise), information)
    stretch = directions / (1 - parts.clip(0, _MOST_NOISE)) @ directions.T @ information
    stretch -= np.outer(mix, stretch.sum(axis=0))
    bias = stretch @ mix
    covariance = stretch @ (directions @ directions.T - np.diag(mix**2 / sizes)) @ stretch.T
    # A small class may lack, by chance, the rows that look like another's.
    jumps = (mix / sizes) ** 2
    covariance += UNSEEN_UNITS * np.diag(jumps + (jumps.sum() - jumps) / (len(mix) - 1))

    def chi_squared(trial: Floats) -> float:
        variances = _variances(shares, sizes, trial / trial.sum(), observed, n_new)
        return float(((observed - shares @ trial) ** 2 / variances).sum())

    # A class that is fitted as absent gives its degree of freedom back (Cox and Shi 2023).
    freedom = len(observed) - np.count_nonzero(found)
    least = min(map(chi_squared, (mix, (mix + bias).clip(0))))
    p_value = float(chdtrc(freedom, least)) if freedom > 0 else np.nan
    fitted = shares @ mix
    misfit = np.abs(observed - fitted) / np.maximum(observed, fitted).clip(1e-300)
    return MixFit(mix, covariance + np.outer(bias, bias), p_value, float(misfit.max()))


def _variances(
    shares: Floats, sizes: Floats, mix: Floats, observed: Floats, n_new: float
) -> Floats:
    """Return the variance of each bin's residual, if only the mix has changed."""
    # What one labelled row of each class adds to a bin's fitted share.
    weights, fitted = mix / sizes, shares @ mix
    # A class can lack by chance a bin in which it has rows, so each bin is granted one more.
    grain = float(mix @ weights / (mix @ mix)) * float(mix.max())
    grains = (shares @ (mix * weights) + grain**2) / (fitted + grain)
    pooled = (fitted / grains + observed * n_new + 1) / (1 / grains + n_new)
    return np.asarray(pooled * (grains + 1 / n_new))
