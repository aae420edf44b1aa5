"""Searching for the Lagrange multipliers that bring each limit's ratio to a goal."""

from dataclasses import replace

import numpy as np

from rocfront.kernels.pricing import priced_totals
from rocfront.problem.conditions import Conditions
from rocfront.problem.rows import Rows
from rocfront.problem.types import Floats, Ints
from rocfront.rules.family import posteriors_on
from rocfront.rules.priced import PricedRules
from rocfront.search.candidates import Candidates

# Natural logarithms of a multiplier. Below the least, it is dropped.
_LEAST, _GREATEST = -14.0, 40.0
_ROUNDS = 36
_BALANCED_STARTS = (0.0, 2.0, 5.0, 10.0)


def search_multipliers(
    family: PricedRules, rows: Rows, goals: Floats, trust: float, n_jobs: int | None
) -> tuple[PricedRules, Candidates]:
    """Seek the multipliers that reach each row of ``goals``. Returns all that were tried.

    A multiplier rises while its ratio is over the goal in any subgroup, by steps that halve at
    each turn. A few more runs even out the ratios relative to their caps, for limits that
    conflict. ``trust`` is the weight of the labels in a ratio's estimate. The rest goes to the
    posteriors, which are smoother but may be biased.
    """
    estimate, caps = _Estimator(family, rows, trust, n_jobs), family.conditions.caps
    n_limits = len(family.conditions.limits)

    def worst_subgroup(values: Floats) -> Floats:
        return np.asarray(values.reshape(len(values), n_limits, -1).max(axis=2))

    start = np.append(np.zeros(len(goals)), _BALANCED_STARTS)
    logs = np.repeat(start[:, None], n_limits, axis=1)
    steps, signs = np.ones(logs.shape), np.zeros(logs.shape)
    tried = [np.zeros((1, n_limits))]
    found = [estimate(tried[0])]
    for _ in range(_ROUNDS):
        tried.append(np.where(logs > _LEAST, np.exp(logs + estimate.log_scale), 0))
        found.append(estimate(tried[-1]))
        ratios = found[-1].events / np.maximum(found[-1].conditions, 1e-300)
        strain = worst_subgroup(ratios[len(goals) :] / np.maximum(caps, 1e-9))
        is_worst = strain >= strain.max(axis=1, keepdims=True) * 0.98
        is_over = worst_subgroup(ratios[: len(goals)] - goals) > 0
        turns = np.where(np.vstack([is_over, is_worst]), 1.0, -1.0)
        steps = np.minimum(steps * np.where(turns * signs < 0, 0.5, 1.15), 3)
        logs, signs = np.clip(logs + turns * steps, _LEAST, _GREATEST), turns
    parts = zip(*((each.costs, each.events, each.conditions) for each in found), strict=True)
    return replace(family, multipliers=np.vstack(tried)), Candidates(*map(np.concatenate, parts))


class _Estimator:
    """Estimates what multipliers lead to, from each row's few options."""

    def __init__(self, family: PricedRules, rows: Rows, trust: float, n_jobs: int | None) -> None:
        conditions, loss = family.conditions.regrets, family.unpriced
        posteriors = posteriors_on(rows, family.model)
        blended, expected = (class_memberships(rows, posteriors, share) for share in (trust, 0.0))
        risks, priors = posteriors @ loss.loss, conditions.priors[:, None]
        costs = expected @ (priors * conditions.costs)
        if rows.amounts is not None:
            assert loss.loss_per_amount is not None
            assert conditions.costs_per_amount is not None
            risks += rows.amounts[:, None] * (posteriors @ loss.loss_per_amount)
            costs += rows.amounts[:, None] * (expected @ (priors * conditions.costs_per_amount))
        # Amounts may put the risks far from the scale of the fixed costs.
        reach = float(np.ptp(risks, axis=1).mean()) / (loss.loss.max() or 1.0)
        self.log_scale = np.log(reach) if rows.amounts is not None and reach else 0.0

        options = _options(risks, posteriors, conditions)

        def at_options(table: Floats) -> Floats:
            return np.take_along_axis(table, options, axis=1)

        figures, charges, concerned = [at_options(costs)], [], []
        for position, limit in enumerate(conditions.limits):
            weights = blended * conditions.mix_for(limit)
            figures += [
                at_options(weights @ cells.mask) for cells in (limit.event, limit.condition)
            ]
            charges.append(at_options(posteriors @ family.charges(position)))
            concerned.append(weights.sum(axis=1))
        self._tables = at_options(risks), np.dstack(charges), np.dstack(figures)
        everyone = [np.arange(len(rows))]
        self._parts = [] if rows.subgroups is None else rows.subgroups.positions()
        totals = [[weight[part].sum() for part in self._parts or everyone] for weight in concerned]
        self._totals, self._n_jobs = np.ravel(totals), n_jobs

    def __call__(self, multipliers: Floats) -> Candidates:
        risks, charges, figures = self._tables
        whole = priced_totals(risks, charges, figures, multipliers, self._n_jobs)
        parts = [
            priced_totals(risks[part], charges[part], figures[part], multipliers, self._n_jobs)
            for part in self._parts
        ]
        sums = np.dstack(parts or [whole])
        events, conditions = (sums[:, side::2].reshape(len(sums), -1) for side in (1, 2))
        return Candidates.from_sums(whole[:, 0], events, conditions, self._totals)


def class_memberships(rows: Rows, posteriors: Floats, trust: float) -> Floats:
    """Return each row's share of each class, by a blend of its label and its posteriors."""
    weights = (1 - trust) * posteriors + 1e-300
    weights[np.arange(len(rows)), rows.y] += trust
    if rows.weights is not None:
        weights *= rows.weights[:, None]
    return np.asarray(weights / weights.sum(axis=0))


def _options(risks: Floats, posteriors: Floats, conditions: Conditions) -> Ints:
    """Of the decisions that no limit tells apart, keep for each row the one of least risk.

    Where a limit counts all wrong calls, keep the most probable call too.
    """
    cells = [cells for limit in conditions.limits for cells in (limit.event, limit.condition)]
    kinds = np.unique([each.decisions for each in cells], axis=1, return_inverse=True)[1].ravel()
    alike = [np.flatnonzero(kinds == kind) for kind in dict.fromkeys(kinds.tolist())]
    options = [group[risks[:, group].argmin(axis=1)] for group in alike]
    if any(each.errors_only for each in cells):
        calls = (group for group in alike if len(group) > 1 and group[-1] < posteriors.shape[1])
        options += [group[posteriors[:, group].argmax(axis=1)] for group in calls]
    return np.column_stack(options)
