"""The order in which to test candidates: from the safest to the cheapest.

This is Pareto testing (Laufer-Goldshtein et al. 2023). The order decides only how cheap a rule
gets certified, never whether a certificate is true, so normal approximations serve.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import log_ndtr, ndtri, ndtri_exp

from rocfront.problem.conditions import Conditions
from rocfront.problem.limits import Limit
from rocfront.problem.types import Floats
from rocfront.search.candidates import Candidates, Shares

# Margins, in standard errors, between which the test is all but sure to stop.
_SAFEST, _RISKIEST = 5.0, -4.0
_STEP = 0.1
_MIXTURES = 60


def expected_margins(
    caps: Floats | float, ratios: Floats, rows: Floats, fewest_rows: Floats, alpha: float
) -> Floats:
    """Return how far ratios are under their caps, in a test's standard errors.

    On the arcsine scale a share's standard error is the same everywhere. But however few errors
    are seen, a test also needs enough rows, counted as ``fewest_rows`` units of the largest size.
    """
    room = 2 * (np.arcsin(np.sqrt(caps)) - np.arcsin(np.sqrt(np.clip(ratios, 0, 1))))
    growth = (caps - ratios) * fewest_rows / np.maximum(1 - caps, 1e-12)
    by_growth = np.where(growth > 0, growth * ndtri(alpha) / np.log(alpha), np.inf)
    return np.asarray(np.minimum(room * np.sqrt(rows), by_growth))


@dataclass(frozen=True, eq=False)
class PowerAnalysis:
    """How a ratio that was estimated on some rows will fare in a test on others.

    Attributes
    ----------
    planning, testing : ndarray of shape (tests,)
        The independent rows that each test has, on either side.
    fewest : ndarray of shape (tests,)
        The testing rows, counted in units of the largest size.
    """

    conditions: Conditions
    planning: Floats
    testing: Floats
    fewest: Floats
    alpha: float

    def margins(self, ratios: Floats, in_condition: Floats) -> Floats:
        """Return by how many standard errors each ratio is likely to pass."""
        caps = self.conditions.caps
        rows = self.testing * in_condition, self.fewest * in_condition
        lead = expected_margins(caps, ratios, *rows, self.alpha) + ndtri(self.alpha)
        return np.where(caps < 1, lead / self._spread, 2 * _SAFEST)

    def goals(self, count: int) -> Floats:
        """Return ratios of shape (count, tests), each row an equal margin for every test."""
        caps, margins = self.conditions.caps, np.linspace(_SAFEST, _RISKIEST, count)[:, None]
        rows = self.testing * [self._usual_share(test) for test in self.conditions.tests]
        lead = (margins * self._spread - ndtri(self.alpha)) / np.sqrt(rows + 1e-12)
        angles = np.arcsin(np.sqrt(caps)) - lead / 2
        return np.where(caps < 1, np.sin(np.clip(angles, 0, np.pi / 2)) ** 2, 1)

    def _usual_share(self, test: Limit) -> float:
        """Guess the share of rows in a test's condition. A wary rule takes a decision seldom."""
        if not test.is_conditional:
            return 1.0
        decisions = self.conditions.decisions
        usual = np.full(len(decisions), 1 / len(decisions))
        usual[: decisions.n_calls] = self.conditions.priors[: decisions.n_calls]
        return float(usual[test.condition.decisions].sum() / 4)

    @property
    def _spread(self) -> Floats:
        return np.sqrt(1 + self.testing / np.maximum(self.planning, 1))

    @property
    def step(self) -> float:
        """The gap in margin between tests: a small part of the test's own standard error."""
        return max(_STEP / float(self._spread.max()), _STEP / 5)


def safest_first(candidates: Candidates, power: PowerAnalysis, randomize: bool) -> list[Shares]:
    """Return candidates that grow cheaper, and less likely to pass, at every step."""
    singles: list[Shares] = [{index: 1.0} for index in _staircase(candidates, power)]
    if not randomize:
        return singles
    mixtures = [
        found for goal in power.goals(_MIXTURES) if (found := candidates.cheapest(goal, True))
    ]
    options = [singles[0], *mixtures, singles[-1]] if mixtures else singles
    return [options[index] for index in _staircase(candidates.mixed(options), power)]


def _staircase(candidates: Candidates, power: PowerAnalysis) -> list[int]:
    margins = power.margins(candidates.ratios, candidates.conditions)
    # The margin of one test that would be as hard to pass as all of them together.
    safety = np.minimum(ndtri_exp(log_ndtr(margins).sum(axis=1)), margins.min(axis=1))
    order = np.lexsort((candidates.costs, -safety))
    costs = candidates.costs[order]
    stairs = order[costs < np.minimum.accumulate(np.append(np.inf, costs[:-1]))]
    # Each test is a chance to stop early, so only the cheapest of each band is kept.
    # Far from 0 the bands widen, in case the planning rows misled.
    middle = np.clip(safety[stairs], _RISKIEST, _SAFEST)
    bands = np.floor((middle + np.arcsinh(safety[stairs] - middle)) / power.step)
    last_of_band = np.append(bands[1:] != bands[:-1], True)
    return [int(index) for index in stairs[last_of_band]]
