"""Candidates for two classes: thresholds on the raw score."""

from dataclasses import replace

import numpy as np

from rocfront.measures.cost_curves import lower_hull
from rocfront.measures.rates import error_rates, row_rates
from rocfront.problem.conditions import Conditions
from rocfront.problem.decisions import Decisions
from rocfront.problem.rows import Rows
from rocfront.problem.types import Floats
from rocfront.rules.model import Policy
from rocfront.rules.policies import Thresholds, midpoints
from rocfront.rules.rule import RuleRecord
from rocfront.rules.rule_set import RuleSet
from rocfront.rules.score_model import ScoreModel
from rocfront.search.sweep import every_cut


def takes_thresholds(conditions: Conditions) -> bool:
    """Tell whether every rule worth having is a threshold, or two with referral between."""
    return conditions.decisions.n_calls == 2 and conditions.costs_per_amount is None


def threshold_rules(
    model: ScoreModel, rows: Rows, decisions: Decisions, most: int | None = None
) -> RuleSet:
    """Return each threshold that the rows tell apart, in rising order; with referral, each pair.

    Past ``most`` thresholds, keep the convex hull and a spread of the others, closest at the ends.
    """
    low, high = 1 - model.favoured, model.favoured

    def rules(cuts: Floats, *calls: int) -> RuleSet:
        template = RuleRecord(decisions, model, Thresholds(cuts[0], calls))
        return RuleSet(template, {"policy.cuts": cuts})

    cuts = every_cut(model.margin(rows.inputs))[:, None]
    if most is not None and len(cuts) > most:
        spread = np.sin(np.linspace(0, np.pi / 2, most)) ** 2 * (len(cuts) - 1)
        hull = lower_hull(error_rates(row_rates(rules(cuts, low, high).count(rows))))
        cuts = cuts[np.union1d(hull, np.rint(spread).astype(np.int64))]
    if not decisions.refers:
        return rules(cuts, low, high)
    return rules(cuts[np.column_stack(np.triu_indices(len(cuts))), 0], low, 2, high)


def softened(rows: Rows, posteriors: Floats, trust: float) -> Rows:
    """Return each row once as either class, weighted by a blend of its label and posteriors."""
    twice, y = rows.take(np.tile(np.arange(len(rows)), 2)), np.repeat([0, 1], len(rows))
    memberships = trust * (twice.y == y) + (1 - trust) * posteriors.T.ravel() + 1e-200
    return replace(
        twice, y=y, weights=twice.row_weights * memberships, groups=None, within_groups=None
    )


def between_scores(policy: Policy, model: ScoreModel, rows: Rows) -> Policy:
    """Move each threshold midway between the scores on either side of it, where there are any."""
    if not isinstance(policy, Thresholds):
        return policy
    levels = np.unique(model.margin(rows.inputs))
    above = np.searchsorted(levels, policy.cuts, side="right")
    inside = (above > 0) & (above < len(levels))
    cuts = policy.cuts.copy()
    cuts[inside] = midpoints(levels[above[inside] - 1], levels[above[inside]])
    return replace(policy, cuts=cuts)
