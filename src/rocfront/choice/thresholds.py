"""Candidates for two classes: thresholds on the raw score."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rocfront.measures.cost_curves import lower_hull
from rocfront.measures.rates import error_rates, row_rates
from rocfront.problem.rows import Rows
from rocfront.problem.types import Floats
from rocfront.rules.model import Policy
from rocfront.rules.policies import Thresholds, count_thresholds, midpoints
from rocfront.rules.score_model import ScoreModel
from rocfront.search.sweep import every_cut


@dataclass(frozen=True, eq=False)
class Cuts:
    """Threshold rules that share their calls.

    Attributes
    ----------
    cuts : ndarray of shape (m, 1) or, with referral between two cuts, (m, 2)
    """

    model: ScoreModel
    cuts: Floats
    calls: tuple[int, ...]

    @classmethod
    def every(cls, model: ScoreModel, sample: Rows) -> Self:
        """Return each threshold that the rows tell apart, in rising order."""
        cuts = every_cut(model.margin(sample.inputs))[:, None]
        return cls(model, cuts, (1 - model.favoured, model.favoured))

    def thinned(self, sample: Rows, most: int) -> Self:
        """Keep the convex hull and a spread of the other cuts, closest at the ends."""
        if len(self.cuts) <= most:
            return self
        spread = np.sin(np.linspace(0, np.pi / 2, most)) ** 2 * (len(self.cuts) - 1)
        hull = lower_hull(error_rates(row_rates(self.counts(sample))))
        return replace(self, cuts=self.cuts[np.union1d(hull, np.rint(spread).astype(np.int64))])

    def with_referral(self) -> Self:
        """Return every pair of these cuts, with rows between the two referred."""
        pairs = self.cuts[np.column_stack(np.triu_indices(len(self.cuts))), 0]
        return replace(self, cuts=pairs, calls=(self.calls[0], 2, self.calls[1]))

    def counts(self, sample: Rows) -> Floats:
        return count_thresholds(sample, self.model.margin(sample.inputs), self.cuts, self.calls)

    def expected_rates(self, sample: Rows) -> Floats:
        """Return the rates that the model's posteriors expect on these rows."""
        weights = self.model.posteriors(sample.inputs).T + 1e-300
        if sample.weights is not None:
            weights *= sample.weights
        y, x = np.repeat([0, 1], len(sample)), np.tile(sample.inputs, (2, 1))
        return row_rates(self.counts(Rows(sample.classes, y, x, weights.ravel())))

    def policy(self, index: int) -> Policy:
        return Thresholds(self.cuts[index], self.calls)


def between_scores(policy: Policy, model: ScoreModel, sample: Rows) -> Policy:
    """Move each threshold midway between the scores on either side of it, where there are any."""
    if not isinstance(policy, Thresholds):
        return policy
    levels = np.unique(model.margin(sample.inputs))
    above = np.searchsorted(levels, policy.cuts, side="right")
    inside = (above > 0) & (above < len(levels))
    cuts = policy.cuts.copy()
    cuts[inside] = midpoints(levels[above[inside] - 1], levels[above[inside]])
    return replace(policy, cuts=cuts)
