"""Rules' sums on one set of rows, by cell and subgroup."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from rocfront.evidence.bounds import interval
from rocfront.evidence.units import largest_units
from rocfront.measures.rates import error_rates, row_rates
from rocfront.problem.conditions import Conditions
from rocfront.problem.rows import Rows
from rocfront.problem.types import Floats, Ints


@dataclass(frozen=True, eq=False)
class Tally:
    """Some rules' counts, and what the rows behind them are worth.

    Attributes
    ----------
    counts : ndarray of shape (rules, classes, decisions)
        Sums of weights where the rows have any.
    support : ndarray of shape (classes,)
        The number of rows.
    effective_rows : ndarray of shape (classes,)
        A class's weight over that of its largest unit. No rule's rates vary more than they would
        on so many plain rows, so it serves for intervals where the rows themselves are gone.
    independent : bool
        Whether these are counts of plain independent rows, which can certify a limit.
    amounts : ndarray shaped as ``counts``, or None
        The sums of the rows' weighted amounts.
    subgroups : tuple of Tally
    """

    counts: Floats
    support: Ints
    effective_rows: Floats
    independent: bool
    amounts: Floats | None = None
    subgroups: tuple["Tally", ...] = ()

    @classmethod
    def on(cls, rows: Rows, counts: Floats, largest: Floats | None = None) -> Self:
        """Record counts that were made on some rows, whose `largest_units` may be known."""
        largest = largest_units(rows) if largest is None else largest
        return cls(counts, rows.support, rows.totals / largest, rows.independent)

    @classmethod
    def of(cls, rows: Rows, count: Callable[[Rows], Floats]) -> Self:
        """Count on the rows, on their amounts and on each of their subgroups."""
        tally = cls.on(rows, count(rows))
        if rows.amounts is not None:
            amounts = count(replace(rows, weights=rows.row_weights * rows.amounts))
            tally = replace(tally, amounts=amounts)
        return replace(tally, subgroups=tuple(cls.on(p, count(p)) for p in rows.by_subgroup))

    @property
    def totals(self) -> Floats:
        """The weight of each class."""
        return np.asarray(self.counts[0].sum(axis=1))

    @property
    def shares(self) -> Floats:
        """Each class's share of the weight."""
        return self.totals / float(self.totals.sum())

    @cached_property
    def rates(self) -> Floats:
        """The counts as shares of their true class."""
        return read_only(row_rates(self.counts))

    @cached_property
    def errors(self) -> Floats:
        """The error rates, of shape (rules, Q(Q-1))."""
        return error_rates(self.rates)

    def mean_costs(self, conditions: Conditions) -> Floats:
        """Return each rule's mean cost of a row: NaN if a class with a prior has no rows."""
        totals = np.where(conditions.priors > 0, self.totals, np.inf)[:, np.newaxis]
        totals[totals == 0] = np.nan
        amounts = None if self.amounts is None else self.amounts / totals
        return conditions.expected_cost(self.counts / totals, amounts)

    def take(self, rules: Ints | list[int]) -> Self:
        """Return some of the rules' sums."""
        return replace(
            self,
            counts=self.counts[rules],
            amounts=None if self.amounts is None else self.amounts[rules],
            subgroups=tuple(part.take(rules) for part in self.subgroups),
        )

    def interval(self, rule: int, confidence: float = 0.95) -> tuple[Floats, Floats]:
        """Return the two-sided interval of each of one rule's rates."""
        return interval(row_rates(self.counts[rule]), self.effective_rows[:, None], confidence)


def read_only(array: Floats) -> Floats:
    """Return a view that cannot be written to."""
    view = np.asarray(array).view()
    view.flags.writeable = False
    return view
