"""Candidates for three classes or more: the Bayes rule with a price on each limit.

On calibrated posteriors, the cheapest rule within any limits is such a rule (Neyman and
Pearson's lemma), so the search has one dimension for each limit, however many the classes.
"""

import numpy as np

from rocfront.choice.candidates import Candidates
from rocfront.kernels.pricing import priced_totals
from rocfront.problem.conditions import Conditions
from rocfront.problem.rows import Rows
from rocfront.problem.types import Floats

# In nepers, relative to the dearest mistake. Below the least, a price is dropped.
_LEAST_PRICE, _GREATEST_PRICE = -14.0, 40.0
_ROUNDS = 36
_BALANCED_STARTS = (0.0, 2.0, 5.0, 10.0)


class Tariff:
    """The loss matrix that each set of prices stands for."""

    def __init__(self, conditions: Conditions, trained_priors: Floats) -> None:
        self.base = conditions.loss_for(trained_priors)
        self._conditions, self._trained = conditions, trained_priors[:, None]
        self._scale = float(self.base.max()) or 1.0

    def charges(self, limit: int) -> Floats:
        """Return what a price of 1 on one limit adds to the loss."""
        against = self._conditions.limit_weights(self._conditions.limits[limit])[0] / self._trained
        return against * (self._scale / (against.max() or 1))

    def loss(self, prices: Floats) -> Floats:
        return self.base + sum(price * self.charges(limit) for limit, price in enumerate(prices))


class PriceSearch:
    """Estimates what prices lead to, and searches for those that reach given ratios.

    Parameters
    ----------
    scored : Rows
        Its ``x`` holds posteriors.
    trust : float
        The weight of the observed labels in a limit's estimate. The rest goes to the
        posteriors, which are smoother but may be biased.
    """

    def __init__(
        self,
        tariff: Tariff,
        scored: Rows,
        conditions: Conditions,
        trust: float,
        n_jobs: int | None,
    ) -> None:
        self._n_jobs, self._size = n_jobs, len(conditions.limits)
        risks, options = _options(scored.inputs @ tariff.base, conditions)
        blended, expected = (_class_weights(scored, share) for share in (trust, 0.0))
        rows = np.arange(len(scored))[:, None]
        figures, charges = [(expected @ conditions.weights)[rows, options]], []
        # Within an option, every decision counts the same toward every limit.
        for index, limit in enumerate(conditions.limits):
            charges.append(scored.inputs @ tariff.charges(index)[:, options[0]])
            figures += [blended @ part[:, options[0]] for part in conditions.limit_weights(limit)]
        self._tables = risks, np.stack(charges, axis=2), np.stack(figures, axis=2)

    def estimate(self, prices: Floats) -> Candidates:
        """Return the figures of the rules with prices of shape (m, limits)."""
        totals = priced_totals(*self._tables, prices, self._n_jobs)
        return Candidates(totals[:, 0], totals[:, 1::2], totals[:, 2::2])

    def toward(self, goals: Floats, caps: Floats) -> tuple[Floats, Candidates]:
        """Seek the prices that reach each row of ``goals``. Returns all that were tried.

        A price rises while its ratio is over the goal, by steps that halve at each turn. A few
        more runs even out the ratios relative to their caps, for limits that conflict.
        """
        start = np.append(np.zeros(len(goals)), _BALANCED_STARTS)
        logs = np.repeat(start[:, None], self._size, axis=1)
        steps, signs = np.ones(logs.shape), np.zeros(logs.shape)
        tried = [np.zeros((1, self._size))]
        found = [self.estimate(tried[0])]
        for _ in range(_ROUNDS):
            tried.append(np.where(logs > _LEAST_PRICE, np.exp(logs), 0))
            found.append(self.estimate(tried[-1]))
            ratios = found[-1].wrong / np.maximum(found[-1].among, 1e-300)
            strain = ratios[len(goals) :] / np.maximum(caps, 1e-9)
            worst = strain >= strain.max(axis=1, keepdims=True) * 0.98
            turns = np.where(np.vstack([ratios[: len(goals)] > goals, worst]), 1.0, -1.0)
            steps = np.minimum(steps * np.where(turns * signs < 0, 0.5, 1.15), 3)
            logs, signs = np.clip(logs + turns * steps, _LEAST_PRICE, _GREATEST_PRICE), turns
        parts = zip(*((each.costs, each.wrong, each.among) for each in found), strict=True)
        return np.vstack(tried), Candidates(*map(np.concatenate, parts))


def _class_weights(scored: Rows, trust: float) -> Floats:
    """Return each row's share of each class."""
    weights = (1 - trust) * scored.inputs + 1e-300
    weights[np.arange(len(scored)), scored.y] += trust
    if scored.weights is not None:
        weights *= scored.weights[:, None]
    return np.asarray(weights / weights.sum(axis=0))


def _options(risks: Floats, conditions: Conditions) -> tuple[Floats, np.ndarray]:
    """Of the decisions that no limit tells apart, keep for each row the one of least risk."""
    shape = conditions.costs.shape
    kinds = np.zeros(shape[1], dtype=np.int64)
    for limit in conditions.limits:
        columns = np.packbits(np.vstack(limit.cells(*shape)), axis=0).T
        kinds = np.unique(np.column_stack([kinds, columns]), axis=0, return_inverse=True)[1].ravel()
    alike = [np.flatnonzero(kinds == kind) for kind in dict.fromkeys(kinds.tolist())]
    options = np.column_stack([group[risks[:, group].argmin(axis=1)] for group in alike])
    return np.take_along_axis(risks, options, axis=1), options
