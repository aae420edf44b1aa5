"""The result of comparing models."""

from collections.abc import Mapping
from typing import Any, Self

from rocfront.api.front import Front
from rocfront.api.public import Public
from rocfront.comparison.comparison import ComparisonRecord


class Comparison(ComparisonRecord, Public):
    """Two or more models' fronts, and how they differ.

    Attributes
    ----------
    fronts : dict of Front
    aec, gini : dict of Estimate
    delta : dict
        For each ordered pair, the share of outcomes that only the first reaches.
    aec_difference : dict
        For each ordered pair, the first's AEC less the second's, as (value, lower, upper). The
        interval is paired; its ends are NaN without held-out rows to pair on.
    win_share : dict
        The share of conditions under which each is strictly cheapest.
    wins : tuple
        (model, true, called, low, high, clear): the stretches of each mistake's cost curve on
        which one model's front is cheapest, and whether that is beyond chance.
    best : str or None
        The model whose AEC is below every other's by more than the paired interval.
    verdicts, warnings : tuple of str
    """

    fronts: Mapping[str, Front]

    @classmethod
    def of(cls, record: ComparisonRecord, **changes: Any) -> Self:
        fronts = {name: Front.of(front) for name, front in record.fronts.items()}
        return super().of(record, fronts=fronts, **changes)
