"""The result of comparing models."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

from rocfront.api.choice import Choice
from rocfront.api.front import Front
from rocfront.api.public import Result
from rocfront.comparison.comparison import ComparisonRecord
from rocfront.reporting.blocks import Block
from rocfront.reporting.comparison import comparison_blocks, comparison_columns


class Comparison(ComparisonRecord, Result):
    """Two or more models' fronts, and how they differ. `compare` returns one.

    `to_frame` has a row for each model.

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
        The model whose AEC is below every other's by more than the paired interval, both as
        its members were selected and in hindsight.
    choices, expected_cost : dict
        Where costs or priors were given, each model's `Choice` under them, and its cost of a row.
    cost_difference : dict
        For each ordered pair, the difference of those costs, as (value, lower, upper).
    verdicts, warnings : tuple of str
    """

    fronts: Mapping[str, Front]
    choices: Mapping[str, Choice]

    @classmethod
    def of(cls, record: ComparisonRecord, **changes: Any) -> Self:
        fronts = {name: Front.of(front) for name, front in record.fronts.items()}
        choices = {name: Choice.of(choice) for name, choice in record.choices.items()}
        return super().of(record, fronts=fronts, choices=choices, **changes)

    def _blocks(self) -> Iterable[Block]:
        return comparison_blocks(self)

    def _columns(self) -> Mapping[str, Any]:
        return comparison_columns(self)
