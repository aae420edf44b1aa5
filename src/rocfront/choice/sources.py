"""Where a rule's outcomes come from: rows that it decides, or the counts that a front kept."""

from abc import ABC, abstractmethod
from dataclasses import replace

import numpy as np

from rocfront.evidence.outcomes import CountOutcomes, Outcomes, RowOutcomes
from rocfront.evidence.tally import Tally
from rocfront.evidence.units import UnitIndex
from rocfront.problem.conditions import Conditions
from rocfront.problem.limits import Limit
from rocfront.problem.rows import Rows
from rocfront.problem.types import Floats, Ints
from rocfront.rules.family import RuleFamily
from rocfront.rules.mixture import drawn_parts
from rocfront.search.candidates import Shares


class Source(ABC):
    """One set of labelled rows, on which the members of a family can be measured."""

    # About how many steps it takes to decide the rows by one rule, for each cell of its loss.
    work: int

    @abstractmethod
    def outcomes(self, family: RuleFamily | None, shares: Shares) -> Outcomes:
        """Return the outcomes of one member, or of a mixture."""

    @abstractmethod
    def constant(self, decision: int, conditions: Conditions) -> Outcomes:
        """Return those of taking one decision for every row."""

    @abstractmethod
    def n_rows(self, limit: Limit) -> int:
        """Count the rows of the classes and subgroup that a limit concerns."""

    @abstractmethod
    def n_units(self, limit: Limit, conditions: Conditions) -> float:
        """Estimate how many plain independent rows those are worth."""

    def n_largest_units(self, limit: Limit, conditions: Conditions) -> float:
        """Estimate how many units of the largest size they would fill."""
        return self.n_units(limit, conditions)

    def largest_unit(self, limit: Limit) -> float | None:
        """Return the most that one unit weighs in a limit, where that is known."""
        return None


class RowSource(Source):
    """Rows at hand. Given a seed, a mixture really draws a part for each; else it is averaged."""

    def __init__(self, rows: Rows, n_jobs: int | None, seed: int | None = None) -> None:
        self.rows, self.index, self.work = rows, UnitIndex(rows), len(rows)
        self._n_jobs, self._seed = n_jobs, seed

    def outcomes(self, family: RuleFamily | None, shares: Shares) -> RowOutcomes:
        assert family is not None
        width, chances = len(family.rule(min(shares)).decision_set), np.array([*shares.values()])
        branches = np.array([family.decide(member, self.rows, self._n_jobs) for member in shares])
        if len(shares) == 1 or self._seed is None:
            return RowOutcomes(self.index, width, branches, chances)
        drawn = drawn_parts(chances, len(self.rows), np.random.default_rng(self._seed))
        return RowOutcomes.of(self.index, width, branches[drawn, np.arange(len(drawn))])

    def decided(self, decisions: Ints, conditions: Conditions) -> RowOutcomes:
        """Return the outcomes of one decision for each row."""
        return RowOutcomes.of(self.index, len(conditions.decisions), decisions)

    def constant(self, decision: int, conditions: Conditions) -> RowOutcomes:
        return self.decided(np.full(len(self.rows), decision), conditions)

    def n_rows(self, limit: Limit) -> int:
        return int(self._within(limit).support[limit.condition.classes].sum())

    def n_units(self, limit: Limit, conditions: Conditions) -> float:
        whole, part = self.index.rows, self._within(limit)
        mix = conditions.mix_for(limit) * part.totals / whole.totals.clip(1e-300)
        return _pooled_size(mix, part.effective_rows)

    def n_largest_units(self, limit: Limit, conditions: Conditions) -> float:
        if self.index.is_binomial:
            return self.n_units(limit, conditions)
        rows = self.index.select(limit.condition.classes, limit.condition.subgroup)
        # Under given priors, each class's bound leaves room for its own unseen unit.
        n_bounds = limit.condition.classes.sum() if conditions.priors_given else 1
        return float(rows.sizes.sum() / max(rows.largest, limit.largest or 0) / n_bounds)

    def largest_unit(self, limit: Limit) -> float:
        return self.index.select(limit.condition.classes).largest

    def _within(self, limit: Limit) -> Rows:
        subgroup = limit.condition.subgroup
        return self.index.rows if subgroup is None else self.index.rows.by_subgroup[subgroup]


class CountSource(Source):
    """A front's counts. Past its last member come the constant rules."""

    work = 0

    def __init__(self, tally: Tally) -> None:
        self._tally = tally

    def outcomes(self, family: RuleFamily | None, shares: Shares) -> CountOutcomes:
        counts, size = self._tally.counts, len(self._tally.counts)
        parts = [counts[i] if i < size else self._constant_counts(i - size) for i in shares]
        return self.counted(np.tensordot([*shares.values()], parts, axes=1))

    def counted(self, counts: Floats) -> CountOutcomes:
        """Return the outcomes of any rule's counts on these rows."""
        return CountOutcomes(replace(self._tally, counts=counts[np.newaxis]))

    def constant(self, decision: int, conditions: Conditions) -> CountOutcomes:
        return self.counted(self._constant_counts(decision))

    def _constant_counts(self, decision: int) -> Floats:
        totals = self._tally.totals
        return np.outer(totals, np.arange(len(totals)) == decision)

    def n_rows(self, limit: Limit) -> int:
        return int(self._tally.support[limit.condition.classes].sum())

    def n_units(self, limit: Limit, conditions: Conditions) -> float:
        return _pooled_size(conditions.mix_for(limit), self._tally.effective_rows)


def _pooled_size(mix: Floats, rows: Floats) -> float:
    """Return Kish's size of some classes' rows, reweighted to a mix."""
    squares = (mix**2)[rows > 0] @ (1 / rows[rows > 0])
    return float(mix.sum() ** 2 / squares) if squares else 0.0
