"""The order in which to test candidates: from the safest to the cheapest.

This is Pareto testing (Laufer-Goldshtein et al. 2023). The order decides only how cheap a rule
gets certified, never whether a certificate is true, so normal approximations serve.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import log_ndtr, ndtri, ndtri_exp

from rocfront.choice.candidates import Candidates, Lots
from rocfront.problem.conditions import Conditions
from rocfront.problem.types import Floats

# Margins, in standard errors, between which the test is all but sure to stop.
_SAFEST, _BOLDEST = 5.0, -4.0
_STEP = 0.1
_MIXTURES = 60


@dataclass(frozen=True, eq=False)
class Forecast:
    """How a ratio that was estimated on some rows will fare in a test on others.

    Attributes
    ----------
    caps, planning, testing : ndarray of shape (limits,)
        The last two are the independent rows that each limit has, on either side.
    usual_among : ndarray of shape (limits,)
        The share of those that is likely to be in the ratio: 1, except for a precision.
    quantile : float
        The standard errors by which a test wants a ratio to be under its cap.
    """

    caps: Floats
    planning: Floats
    testing: Floats
    usual_among: Floats
    quantile: float

    @classmethod
    def of(cls, conditions: Conditions, planning: Floats, testing: Floats, risk: float) -> Self:
        """Take the independent rows of each class, on either side."""
        sizes = [limit_rows(conditions, rows) for rows in (planning, testing)]
        # A rule that is wary of calling a class calls it for a fraction of that class's rows.
        among = [
            conditions.priors[limit.called] / 4 + 1e-12 if limit.kind == "precision" else 1.0
            for limit in conditions.limits
        ]
        return cls(conditions.caps, sizes[0], sizes[1], np.array(among), float(-ndtri(risk)))

    def margins(self, ratios: Floats, among: Floats | float = 1.0) -> Floats:
        """Return by how many standard errors each ratio is likely to pass."""
        # On the arcsine scale, a share's standard error is the same everywhere.
        room = 2 * (np.arcsin(np.sqrt(self.caps)) - np.arcsin(np.sqrt(np.clip(ratios, 0, 1))))
        lead = room * np.sqrt(self.testing * among) - self.quantile
        return np.where(self.caps < 1, lead / self._spread, 2 * _SAFEST)

    def goals(self, count: int) -> Floats:
        """Return ratios of shape (count, limits), each row an equal margin for every limit."""
        margins = np.linspace(_SAFEST, _BOLDEST, count)[:, None]
        room = (margins * self._spread + self.quantile) / np.sqrt(self.testing * self.usual_among)
        angles = np.arcsin(np.sqrt(self.caps)) - room / 2
        return np.where(self.caps < 1, np.sin(np.clip(angles, 0, np.pi / 2)) ** 2, 1)

    @property
    def _spread(self) -> Floats:
        return np.sqrt(1 + self.testing / self.planning)

    @property
    def step(self) -> float:
        """The gap in margin between tests: a small part of the test's own standard error."""
        return max(_STEP / float(self._spread.max()), _STEP / 5)


def limit_rows(conditions: Conditions, rows: Floats) -> Floats:
    """Return how many independent rows stand behind each limit, given those of each class."""
    mixes = np.array(
        [conditions.limit_weights(limit)[1].max(axis=1) for limit in conditions.limits]
    )
    return np.asarray(1 / np.maximum(mixes**2 @ (1 / rows), 1e-300))


def safest_first(candidates: Candidates, forecast: Forecast, randomize: bool = False) -> list[Lots]:
    """Return candidates that grow cheaper, and less likely to pass, at every step."""
    singles: list[Lots] = [{index: 1.0} for index in _staircase(candidates, forecast)]
    if not randomize:
        return singles
    goals = forecast.goals(_MIXTURES)
    mixtures = [lots for goal in goals if (lots := candidates.cheapest(goal, randomize=True))]
    options = [singles[0], *mixtures, singles[-1]] if mixtures else singles
    return [options[index] for index in _staircase(candidates.mixed(options), forecast)]


def _staircase(candidates: Candidates, forecast: Forecast) -> list[int]:
    margins = forecast.margins(candidates.ratios, candidates.among)
    # The margin of one test that would be as hard to pass as all of them together.
    safety = np.minimum(ndtri_exp(log_ndtr(margins).sum(axis=1)), margins.min(axis=1))
    order = np.lexsort((candidates.costs, -safety))
    costs = candidates.costs[order]
    stairs = order[costs < np.minimum.accumulate(np.append(np.inf, costs[:-1]))]
    # Each test is a chance to stop early, so only the cheapest of each band is kept.
    # Far from 0 the bands widen, in case the planning rows misled.
    middle = np.clip(safety[stairs], _BOLDEST, _SAFEST)
    bands = np.floor((middle + np.arcsinh(safety[stairs] - middle)) / forecast.step)
    last_of_band = np.append(bands[1:] != bands[:-1], True)
    return [int(index) for index in stairs[last_of_band]]
