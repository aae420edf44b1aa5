"""What became of some labelled rows under one rule: the source of every bound on it."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from rocfront.evidence.bounds import UnitSums
from rocfront.evidence.cost_errors import UNSEEN_UNITS, mean_cost_error
from rocfront.evidence.ratio_tests import Betting, Binomial, Ratio
from rocfront.evidence.tally import Tally
from rocfront.evidence.units import Selected, UnitIndex
from rocfront.problem.cells import Cells
from rocfront.problem.conditions import Conditions
from rocfront.problem.rows import Rows
from rocfront.problem.types import Floats, Ints


class Outcomes(ABC):
    """One rule on one set of rows."""

    @property
    @abstractmethod
    def tally(self) -> Tally:
        """Its sums."""

    @property
    @abstractmethod
    def is_binomial(self) -> bool:
        """Whether each class's counts are those of plain independent rows, up to a factor."""

    @abstractmethod
    def ratio(self, event: Cells, condition: Cells, largest: float | None = None) -> Ratio:
        """Return the share of the condition's rows in the event, at the rows' own class mix."""

    @abstractmethod
    def class_rows(self, cells: Cells) -> Floats:
        """Count each class's rows in some cells, where the counts are binomial."""

    @abstractmethod
    def rate_intervals(self, confidence: float) -> tuple[Floats, Floats]:
        """Return the two-sided interval of each rate."""

    @abstractmethod
    def cost_error(self, conditions: Conditions) -> float:
        """Return the standard error of the mean cost of a row."""

    def cost(self, conditions: Conditions) -> float:
        """Return the mean cost of a row."""
        return float(self.tally.mean_costs(conditions)[0])


@dataclass(frozen=True, eq=False)
class CountOutcomes(Outcomes):
    """Outcomes of which only the counts are left, as in a front."""

    counted: Tally

    @property
    def tally(self) -> Tally:
        return self.counted

    @property
    def is_binomial(self) -> bool:
        return self.counted.independent

    def ratio(self, event: Cells, condition: Cells, largest: float | None = None) -> Ratio:
        tally, unit = self.counted, 1.0
        if not tally.independent:
            # At worst, one unit is the largest of every class.
            unit = float((tally.totals / tally.effective_rows)[condition.classes].sum())
        return Binomial(*(float(self.class_rows(c).sum()) / unit for c in (event, condition)))

    def class_rows(self, cells: Cells) -> Floats:
        return cells.sums(self.counted.counts[0])

    def rate_intervals(self, confidence: float) -> tuple[Floats, Floats]:
        return self.counted.interval(0, confidence)

    def cost_error(self, conditions: Conditions) -> float:
        rates, rows = np.nan_to_num(self.counted.rates[0]), self.counted.effective_rows.clip(1)
        costs, priors = conditions.costs, conditions.priors
        means = (rates * costs).sum(axis=1)
        centres = means[:, None] if conditions.priors_given else priors @ means
        variance = (priors**2 / rows) @ (rates * (costs - centres) ** 2).sum(axis=1)
        jump = (priors / rows * np.ptp(costs[:, rates.any(axis=0)], axis=1)).max()
        return math.sqrt(variance + UNSEEN_UNITS * jump**2)


@dataclass(frozen=True, eq=False)
class RowOutcomes(Outcomes):
    """Outcomes row by row, from which any unit's errors follow.

    Attributes
    ----------
    decisions : ndarray of shape (branches, rows)
    chances : ndarray of shape (branches,)
        A mixture has a branch for each part, and counts by its expectation. Other rules have one.
    """

    index: UnitIndex
    n_decisions: int
    decisions: Ints
    chances: Floats

    @classmethod
    def of(cls, index: UnitIndex, n_decisions: int, decisions: Ints) -> Self:
        """Record one decision for each row."""
        return cls(index, n_decisions, decisions[np.newaxis], np.ones(1))

    @cached_property
    def tally(self) -> Tally:
        rows = self.index.rows

        def count(part: Rows) -> Floats:
            counts = [part.count(decided, self.n_decisions) for decided in self.decisions]
            return np.tensordot([self.chances], counts, axes=1)

        tally = Tally.on(rows, count(rows), self.index.largest_units)
        if rows.amounts is None:
            return tally
        return replace(tally, amounts=count(replace(rows, weights=rows.row_weights * rows.amounts)))

    @property
    def is_binomial(self) -> bool:
        return self.index.is_binomial

    def within(self, subgroup: int) -> Self:
        """Return the outcomes of one subgroup's rows."""
        index, members = (
            UnitIndex(self.index.rows.by_subgroup[subgroup]),
            self.index.members(subgroup),
        )
        return replace(self, index=index, decisions=self.decisions[:, members])

    def ratio(self, event: Cells, condition: Cells, largest: float | None = None) -> Ratio:
        if self.is_binomial:
            return Binomial(*(float(self.class_rows(c).sum()) for c in (event, condition)))
        rows = self.index.select(condition.classes, condition.subgroup)
        errors, sizes, extents = self._by_unit(rows, event, condition, rows.weights)
        are_alike = len(rows.sizes) == len(rows.y) and (rows.sizes == rows.largest).all()
        if are_alike and largest in (None, rows.largest):
            return Binomial(float(errors.sum()) / rows.largest, float(sizes.sum()) / rows.largest)
        return Betting(errors, sizes, extents, rows.largest, largest)

    def unit_sums(self, event: Cells, condition: Cells, class_weights: Floats) -> UnitSums:
        """Return the sums for one ratio's interval, with the classes reweighted."""
        rows = self.index.select(condition.classes, condition.subgroup)
        errors, sizes, _ = self._by_unit(
            rows, event, condition, rows.weights * class_weights[rows.y]
        )
        largest = rows.largest * class_weights.max()
        sums = errors.sum(), sizes.sum(), errors @ errors, errors @ sizes, sizes @ sizes
        return UnitSums(*np.array([*sums, largest])[:, np.newaxis])

    def _by_unit(
        self, rows: Selected, event: Cells, condition: Cells, weights: Floats
    ) -> tuple[Floats, Floats, Floats]:
        """Return the errors, size and extent of each unit that has rows in the condition."""
        errors, sizes = (
            np.bincount(rows.units, weights * self._inside(cells, rows), len(rows.sizes))
            for cells in (event, condition)
        )
        kept = sizes > 0
        return errors[kept].astype(np.float64), sizes[kept].astype(np.float64), rows.sizes[kept]

    def _inside(self, cells: Cells, rows: Selected) -> Floats:
        """Return each row's chance of falling in the cells."""
        holds = cells.holds(rows.y, self.decisions[:, rows.positions])
        if cells.subgroup is not None:
            holds &= self.index.members(cells.subgroup)[rows.positions]
        return np.asarray(np.einsum("b,bi->i", self.chances, holds))

    def class_rows(self, cells: Cells) -> Floats:
        rows, size = self.index.rows, len(cells.classes)
        if cells.subgroup is None and rows.weights is None and size * self.n_decisions < len(rows):
            return cells.sums(self.tally.counts[0])
        counts = np.zeros(size)
        for chance, decided in zip(self.chances, self.decisions, strict=True):
            near = np.flatnonzero(cells.decisions[decided] & self.index.members(cells.subgroup))
            y = rows.y[near]
            counts += chance * np.bincount(y[cells.holds(y, decided[near])], minlength=size)
        return counts

    def rate_intervals(self, confidence: float) -> tuple[Floats, Floats]:
        if self.is_binomial:
            return self.tally.interval(0, confidence)
        rows, width = self.index.rows, self.n_decisions
        size, weights = len(rows.classes), rows.row_weights
        # A unit's rows of one class, and of those the ones with one decision.
        parts, part = np.unique(self.index.units * size + rows.y, return_inverse=True)
        pieces, piece = np.unique(part * width + self.decisions, return_inverse=True)
        sizes = np.bincount(part, weights)
        errors = np.bincount(piece.ravel(), np.outer(self.chances, weights).ravel()).astype(float)
        cell = parts[pieces // width] % size * width + pieces % width

        def by_cell(values: Floats) -> Floats:
            return np.bincount(cell, values, size * width).reshape(size, width).astype(np.float64)

        return UnitSums(
            by_cell(errors),
            rows.totals[:, None],
            by_cell(errors**2),
            by_cell(errors * sizes[pieces // width]),
            np.bincount(parts % size, sizes**2, size)[:, None].astype(np.float64),
            self.index.largest_units[:, None],
        ).interval(confidence)

    def row_costs(self, conditions: Conditions) -> tuple[Floats, Floats]:
        """Return what each row costs, and by how much another decision could change that."""
        rows = self.index.rows
        taken = np.bincount(self.decisions.ravel(), minlength=self.n_decisions) > 0
        costs, reaches = np.zeros(len(rows)), np.zeros(len(rows))
        for table, factor in ((conditions.costs, 1.0), (conditions.costs_per_amount, rows.amounts)):
            if table is not None and factor is not None:
                costs += factor * np.einsum("b,bi->i", self.chances, table[rows.y, self.decisions])
                reaches += factor * np.ptp(table[:, taken], axis=1)[rows.y]
        return costs, reaches

    def cost_error(self, conditions: Conditions) -> float:
        if not len(self.index.rows):
            return math.nan
        return mean_cost_error(self.index, *self.row_costs(conditions), conditions)
