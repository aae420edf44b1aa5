"""Populations with known truth, whose rows come in groups, with weights or from unlike sites.

A row's logits are ``gap`` for its class, plus unit Gaussian noise. The model's scores are those
logits made overconfident. A population is a mixture of strata that differ in their gap, and a
rule's true rates in each are integrated on Sobol points.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import ndtri, softmax
from scipy.stats import qmc


def scores(y, gaps, noise):
    logits = noise + np.reshape(gaps, (-1, 1)) * np.eye(noise.shape[1])[y]
    return softmax(2.5 * logits, axis=1)


@cache
def _points(size, gap):
    noise = ndtri(qmc.Sobol(size, seed=0).random_base2(14 if size < 4 else 12))
    y = np.repeat(np.arange(size), len(noise))
    return y, scores(y, gap, np.tile(noise, (size, 1)))


@dataclass(frozen=True)
class World:
    """``units`` rows, or groups of rows.

    Attributes
    ----------
    priors : tuple
    gaps, chances : tuple
        Each stratum's gap, and its share of the units.
    sizes : tuple of tuple, or None
        For each stratum, the equally likely numbers of rows in a group.
    weights : tuple or None
        The weight of each stratum's rows.
    correlation : float
        Of the noise within a group.
    mixed : bool
        Whether a group holds several classes.
    sites : bool
        Whether the strata are given as subgroups.
    kept : callable or None
        The chance that a row with these scores is sampled. Its weight makes up for that.
    """

    units: int
    priors: tuple = (0.5, 0.5)
    gaps: tuple = (2.0,)
    chances: tuple = (1.0,)
    sizes: tuple | None = None
    weights: tuple | None = None
    correlation: float = 0.5
    mixed: bool = False
    sites: bool = False
    kept: Callable | None = None

    def draw(self, rng):
        """Return labels, scores, and the side columns as arguments of `pick`."""
        size, strata = len(self.priors), rng.choice(len(self.gaps), self.units, p=self.chances)
        unit = np.arange(self.units)
        if self.sizes is not None:
            picks = rng.random(self.units)
            counts = [
                self.sizes[s][int(u * len(self.sizes[s]))]
                for s, u in zip(strata, picks, strict=True)
            ]
            unit = np.repeat(unit, counts)
        y = rng.choice(size, len(unit), p=self.priors)
        y = y if self.mixed else y[np.searchsorted(unit, unit)]
        shared, own = (rng.standard_normal((n, size)) for n in (self.units, len(unit)))
        noise = np.sqrt(self.correlation) * shared[unit] + np.sqrt(1 - self.correlation) * own
        scored = scores(y, np.array(self.gaps)[strata[unit]], noise)
        sides = {}
        if self.sizes is not None:
            sides["groups"] = unit
        if self.weights is not None:
            sides["sample_weight"] = np.array(self.weights)[strata[unit]]
        if self.sites:
            sides["subgroup"] = strata[unit]
        if self.kept is not None:
            chance = self.kept(scored)
            kept = rng.random(len(y)) < chance
            return y[kept], scored[kept], {"sample_weight": 1 / chance[kept]}
        return y, scored, sides

    def masses(self, largest=np.inf, equal_groups=False):
        """Return each stratum's share of the rows, where no unit counts for over ``largest``."""
        sizes = self.sizes or [(1,)] * len(self.gaps)
        weights = self.weights or [1] * len(self.gaps)
        counted = [
            np.minimum(np.multiply(s, w), largest).mean()
            for s, w in zip(sizes, weights, strict=True)
        ]
        masses = np.multiply(self.chances, 1 if equal_groups else counted)
        return masses / masses.sum()

    def rates(self, rule):
        """Return a rule's true rates, of shape (strata, classes, decisions)."""
        size, width, tables = len(self.priors), len(rule.decisions), []
        for gap in self.gaps:
            y, scored = _points(size, gap)
            decided = rule.decide(rule.model.read(scored), np.random.default_rng(0))
            tables.append(np.bincount(y * width + decided, minlength=size * width) * size / len(y))
        return np.reshape(tables, (-1, size, width))

    def joint(self, rule, rates=None, largest=np.inf):
        """Return the chance of each stratum, class and decision, under the rule's priors."""
        conditions = rule.conditions
        priors = conditions.priors if conditions.priors_given else np.array(self.priors)
        masses = self.masses(largest, conditions.sampling.equal_groups)
        rates = self.rates(rule) if rates is None else rates
        return masses[:, None, None] * priors[:, None] * rates

    def limited(self, rule):
        """Return the true ratio of each limit, as its certificate words it: the worst site's."""
        rates, ratios = self.rates(rule), []
        largest = rule.certificate.largest if rule.certificate else ()
        for position, limit in enumerate(rule.conditions.limits):
            joint = self.joint(rule, rates, largest[position] if largest else np.inf)
            joint = joint if self.sites else joint.sum(axis=0, keepdims=True)
            event, among = (
                (joint * c.mask).sum(axis=(1, 2)) for c in (limit.event, limit.condition)
            )
            ratios.append((event / among).max())
        return np.array(ratios)


ONE_TO_NINE = (tuple(range(1, 10)),)
# Quantiles of a long-tailed size, from 1 to 60.
SKEWED = (tuple(np.ceil(60 ** np.linspace(0.01, 1, 100) ** 2).astype(int).tolist()),)
THREE = (0.5, 0.3, 0.2)
TEN = (0.1,) * 10


def one_in_eight_below_half(scored):
    return np.where(scored[:, 1] < 0.5, 1 / 8, 1.0)
