"""Placing the thresholds on doubt that a reject option is tested at, from the planning rows."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import ndtr, ndtri

from rocfront.certification.by_rank import best_start, certified_ranks
from rocfront.certification.ordering import expected_margins
from rocfront.certification.refusals import fewest_rows
from rocfront.choice.sources import RowSource
from rocfront.evidence.outcomes import RowOutcomes
from rocfront.problem.conditions import Conditions
from rocfront.problem.limits import SLACK, Limit
from rocfront.problem.types import Bools, Floats, Ints
from rocfront.rules.reject_option import MOST_DOUBT_BY_CLASS

_RUNGS, _FEWEST_RUNGS, _ROWS_TO_TEST = 1_000, 200, 1e8
# With so many errors to be seen at a limit, labels and posteriors count alike in its estimate.
_ERRORS_WORTH_THE_POSTERIORS = 5
# The most promising rung looks better than it is, so the start decides only this share of its rows.
_START_SHARE = 0.7
_SPARE_ROWS = 1.25
# How far a planned margin is from the tested one, in the test's standard errors.
_PLANNING_ERROR = 1.5
# A start at a rank helps up to so many times the fewest rows that can pass, if few doubts are tied.
_SCARCE, _LEAST_DISTINCT = 4, 0.9


@dataclass(frozen=True, eq=False)
class Ladder:
    """The rungs of one limit.

    Attributes
    ----------
    rungs : ndarray
        Rising thresholds on doubt, up to the last at which a call costs less than a referral.
    doubts : ndarray
        Those that are still in play: from the start, up to the last that passed.
    margins, testing_rows : ndarray shaped as ``rungs``
        By how many standard errors each is expected to pass, and on how many rows, counted in
        units of the largest size.
    can_start_at_rank : bool
        Whether its one test is binomial, on doubts that are seldom tied.
    start_rank : int or None
        The number of testing rows to start at, in place of the first rung in play.
    """

    limit: Limit
    calls: Bools
    rungs: Floats
    doubts: Floats
    margins: Floats
    testing_rows: Floats
    can_start_at_rank: bool
    start_rank: int | None = None

    @property
    def whole(self) -> Self:
        """The ladder with every rung in play."""
        return replace(self, doubts=self.rungs)

    def started(self, alpha: float) -> Self:
        """Start where the test is likeliest to pass. On the strictest rung it has too few rows."""
        fewest = fewest_rows(self.limit.cap, alpha)
        wanted = _START_SHARE * self.testing_rows[self.margins.argmax()]
        start = np.searchsorted(self.testing_rows, max(wanted, _SPARE_ROWS * fewest))
        by_rank = self.can_start_at_rank and wanted < _SCARCE * fewest < np.inf
        return replace(
            self,
            doubts=self.rungs[min(start, len(self.rungs) - 1) :],
            start_rank=best_start(wanted, self.limit.cap, alpha) if by_rank else None,
        )


@dataclass(frozen=True, eq=False)
class Ranking:
    """Some rows, each with its most probable class and the chance that this is wrong."""

    source: RowSource
    calls: Ints
    doubts: Floats

    @cached_property
    def _wrong(self) -> Bools:
        return np.asarray(self.calls != self.source.rows.y)

    def outcomes(self, ladder: Ladder, doubt: float, conditions: Conditions) -> RowOutcomes:
        """Return what one rung makes of its ladder's rows. All others count as referred."""
        is_called = ladder.calls[self.calls] & (self.doubts <= doubt)
        return self.source.decided(np.where(is_called, self.calls, len(ladder.calls)), conditions)

    def changing_rungs(self, ladder: Ladder) -> list[int]:
        """List the first rung in play, and each that decides more rows than the one before."""
        levels = np.searchsorted(ladder.doubts, self.doubts[ladder.calls[self.calls]])
        return list(np.union1d([0], levels[levels < len(ladder.doubts)]).tolist())

    def first_tested(self, ladder: Ladder) -> float:
        """Return the doubt at which a ladder's test starts."""
        doubts = np.sort(self.doubts[ladder.calls[self.calls]])
        if ladder.start_rank is None or not len(doubts):
            return float(ladder.doubts[0])
        return float(doubts[min(ladder.start_rank, len(doubts) - 1)])

    def climbed_by_rank(self, ladder: Ladder, alpha: float, rng: np.random.Generator) -> Ladder:
        """Keep in play the rungs that a walk from the ladder's rank certifies."""
        assert ladder.start_rank is not None
        rows = rng.permutation(np.flatnonzero(ladder.calls[self.calls]))
        rows = rows[np.argsort(self.doubts[rows], kind="stable")]
        ranks = certified_ranks(self._wrong[rows], ladder.start_rank, ladder.limit.cap, alpha)
        decided = np.searchsorted(self.doubts[rows], ladder.rungs, side="right")
        return replace(
            ladder, doubts=ladder.rungs[(ranks.start <= decided) & (decided < ranks.stop)]
        )

    def by_rung(self, calls: Bools, rungs: Floats, test: Limit, values: Floats) -> Floats:
        """Add up a value of each row over the rows that each rung decides."""
        rows = np.flatnonzero(calls[self.calls] & self.source.index.members(test.event.subgroup))
        levels = np.searchsorted(rungs, self.doubts[rows])
        return np.cumsum(np.bincount(levels, values[rows], len(rungs) + 1)[:-1], dtype=np.float64)

    def weights(self, conditions: Conditions) -> Floats:
        """Return each row's weight under the priors."""
        rows = self.source.rows
        shift = conditions.prior_shift(rows.shares)[rows.y] if conditions.priors_given else 1.0
        return np.asarray(rows.row_weights * shift)

    def meeting(self, ladder: Ladder, conditions: Conditions) -> Ladder:
        """Keep in play the rungs at which these rows meet the limit."""
        weights, is_met = self.weights(conditions), np.ones(len(ladder.rungs), dtype=bool)
        for test in conditions.tests_of(ladder.limit):
            errors, decided = (
                self.by_rung(ladder.calls, ladder.rungs, test, values)
                for values in (weights * self._wrong, weights)
            )
            is_met &= (decided > 0) & (errors <= (test.cap + SLACK) * decided)
        return replace(ladder, doubts=ladder.rungs[is_met])


def planned_ladders(
    ranking: Ranking, limits: list[Limit], conditions: Conditions, testing: RowSource, alpha: float
) -> list[Ladder]:
    """Place each limit's rungs, and forecast how each would fare on the testing rows."""
    rows, size = ranking.source.rows, len(conditions.priors)
    count = int(np.clip(_ROWS_TO_TEST / len(testing.rows), _FEWEST_RUNGS, _RUNGS))
    logs = np.quantile(np.log(np.maximum(ranking.doubts, 1e-100)), np.linspace(0, 1, count))
    # Just above each quantile, so that rounding cannot part the rows that are tied at one.
    every_rung = np.unique(np.exp(logs) * (1 + 1e-7))
    weights, wrong = ranking.weights(conditions), ranking.calls != rows.y
    overheads = weights * _cost_of_calling(ranking, conditions)
    is_plain = testing.index.is_binomial and not (conditions.priors_given or conditions.subgroups)

    def planned(limit: Limit) -> Ladder:
        calls = limit.condition.decisions[:size]
        most = 1.0 if calls.all() else MOST_DOUBT_BY_CLASS
        rungs = np.append(every_rung[every_rung < most], most)
        overhead = ranking.by_rung(calls, rungs, limit, overheads)
        rungs = rungs[: len(rungs) - int(overhead[::-1].argmin())]
        margins, testing_rows = [], []
        for test in conditions.tests_of(limit):
            everyone = weights[ranking.source.index.members(test.event.subgroup)].sum()
            decided, seen, expected = (
                ranking.by_rung(calls, rungs, test, weights * values) / (everyone or 1)
                for values in (1.0, wrong, ranking.doubts)
            )
            visible = decided[-1] * ranking.source.n_units(test, conditions) * test.cap
            trust = visible / (visible + _ERRORS_WORTH_THE_POSTERIORS)
            ratios = (trust * seen + (1 - trust) * expected) / np.maximum(decided, 1e-300)
            units = decided * testing.n_units(test, conditions)
            testing_rows.append(decided * testing.n_largest_units(test, conditions))
            margins.append(expected_margins(test.cap, ratios, units, testing_rows[-1], alpha))
        doubts = ranking.doubts[calls[ranking.calls]]
        by_rank = is_plain and len(np.unique(doubts)) >= _LEAST_DISTINCT * len(doubts)
        forecast = np.min(margins, axis=0), np.min(testing_rows, axis=0)
        return Ladder(limit, calls, rungs, rungs, *forecast, by_rank)

    return list(map(planned, limits))


def _cost_of_calling(ranking: Ranking, conditions: Conditions) -> Floats:
    """Return how much more each row's call is expected to cost than its referral."""
    rows, calls = ranking.source.rows, ranking.calls
    wrong = conditions.decisions.wrong[:, :-1] * (conditions.priors[:, np.newaxis] + 1e-300)
    extra = np.zeros(len(rows))
    for table, factor in ((conditions.costs, 1.0), (conditions.costs_per_amount, rows.amounts)):
        if table is not None and factor is not None:
            over_referral = table[:, :-1] - table[:, -1:]
            if_wrong = (wrong * over_referral).sum(axis=0) / wrong.sum(axis=0)
            if_right = np.diagonal(over_referral)
            extra += factor * (if_right[calls] + ranking.doubts * (if_wrong - if_right)[calls])
    return extra


def worth_testing(ladders: list[Ladder], alpha: float) -> list[Ladder]:
    """Return the ladders that should share alpha, the most promising first, each at its start.

    Every further one makes the tests of all harder, so the number is that which is expected to
    automate the most rows.
    """
    ordered = sorted(ladders, key=lambda each: (each.limit.is_optional, -each.margins.max()))
    margins = np.array([each.margins.max() for each in ordered])
    rows = np.array([each.testing_rows[each.margins.argmax()] for each in ordered])
    counts = np.arange(1, len(ordered) + 1)
    chances = ndtr((margins + ndtri(alpha / counts)[:, np.newaxis]) / _PLANNING_ERROR)
    expected = np.tril(chances) @ rows
    count = max(int(expected.argmax()) + 1, sum(not each.limit.is_optional for each in ordered))
    return [each.started(alpha / count) for each in ordered[:count]]
