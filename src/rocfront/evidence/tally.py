"""Confusion counts on one set of rows."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from rocfront.evidence.bounds import interval
from rocfront.measures.rates import error_rates, row_rates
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
    effective_rows : ndarray of shape (classes,)
        The size on which intervals rest: less than ``rows`` under weights or groups.
    independent : bool
        Whether these are counts of plain independent rows, which can certify a limit.
    """

    counts: Floats
    support: Ints
    effective_rows: Floats
    independent: bool

    @classmethod
    def on(cls, sample: Rows, counts: Floats) -> Self:
        """Record counts that were made on a sample."""
        return cls(counts, sample.support, sample.effective_rows, sample.independent)

    @property
    def totals(self) -> Floats:
        """The weight of each class."""
        return self.counts[0].sum(axis=1)  # type: ignore[no-any-return]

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

    def take(self, rules: Ints | list[int]) -> Self:
        """Return some of the rules' counts."""
        return replace(self, counts=self.counts[rules])

    def interval(self, rule: int, confidence: float = 0.95) -> tuple[Floats, Floats]:
        """Return the two-sided interval of each of one rule's rates."""
        return interval(row_rates(self.counts[rule]), self.effective_rows[:, None], confidence)


def read_only(array: Floats) -> Floats:
    """Return a view that cannot be written to."""
    view = np.asarray(array).view()
    view.flags.writeable = False
    return view
