"""What a front pays: on average, and then at each place along each of its cost curves."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from rocfront.fronts.front import FrontRecord
from rocfront.fronts.overview import CURVE_GRID
from rocfront.measures.cost_curves import cost_curve, curve_rates, rate_ends, with_constants
from rocfront.measures.expected_cost import usage
from rocfront.measures.rates import error_rates
from rocfront.problem.types import Floats

_ALONG = np.column_stack([1 - CURVE_GRID, CURVE_GRID])


@dataclass(frozen=True, eq=False)
class PaidCosts:
    """One front's costs on its reported rows.

    Attributes
    ----------
    costs, in_hindsight : ndarray of shape (places,)
        With members selected on the selection rows, and on the reported rows themselves.
    deviations : ndarray of shape (blocks, places)
        What each block of independent units adds to ``costs``, beyond its share.
    """

    costs: Floats
    in_hindsight: Floats
    deviations: Floats

    @classmethod
    def of(cls, front: FrontRecord, blocks: Floats | None = None) -> Self:
        """Pay for a front, whose counts on some blocks of its reported rows may be known."""
        tally, pay = front.reported, _Payment(front.selection.errors)
        costs, deviations = pay(tally.errors), []
        for counts in () if blocks is None else blocks:
            if counts.any():
                excess = counts - tally.rates * counts[0].sum(axis=1, keepdims=True)
                deviations.append(
                    pay(tally.errors + error_rates(excess / tally.totals[:, None])) - costs
                )
        return cls(costs, _Payment(tally.errors)(tally.errors), np.array(deviations))

    @staticmethod
    def largest_steps(effective_rows: Floats) -> Floats:
        """Return the most that one unit's mistakes could move the cost at each place."""
        steps = np.repeat(1 / effective_rows, len(effective_rows) - 1)
        curves = [
            (_ALONG @ rate_ends(len(steps), rate).T * steps).max(axis=1)
            for rate in curve_rates(len(steps))
        ]
        return np.concatenate([[steps.max() / len(steps)], *curves])


class _Payment:
    """The costs as a function of the error rates that are paid. It is affine."""

    def __init__(self, selection: Floats) -> None:
        self._members, self._weights = usage(selection)
        self._rates = curve_rates(selection.shape[1])
        curves = [cost_curve(selection, selection, rate) for rate in self._rates]
        self._chosen = [c.members[np.searchsorted(c.breaks[1:-1], CURVE_GRID)] for c in curves]

    def __call__(self, errors: Floats) -> Floats:
        paid = with_constants(errors)
        curves = [
            (paid[chosen] @ rate_ends(paid.shape[1], rate) * _ALONG).sum(axis=1)
            for rate, chosen in zip(self._rates, self._chosen, strict=True)
        ]
        return np.concatenate([[(paid[self._members] * self._weights).sum()], *curves])
