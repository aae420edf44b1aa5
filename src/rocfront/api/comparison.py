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

    Figures go by a model's name, and differences by an ordered pair of names. A difference is
    ``(value, lower, upper)``: the first model's figure minus the second's, with its interval.

    Attributes
    ----------
    best : str or None
        The model whose average expected cost is below every other's beyond chance, both with its
        members as they were selected and with the best in hindsight.
    verdicts : tuple of str
        The findings, in sentences.
    fronts : dict of Front
        Each model's front.
    aec, gini : dict of Estimate
        Each front's average expected cost (lower is better) and Gini coefficient (higher is).
    aec_difference : dict
        The differences of the average expected costs.
    delta : dict of Estimate
        For each pair, the share of better-than-random outcomes that only the first reaches.
    win_share : dict
        The share of all costs of errors under which each model is strictly cheapest.
    wins : tuple
        ``(model, true, called, low, high, clear)``: the stretches of each error's cost curve on
        which one model's front is cheapest, and whether that is beyond chance.
    choices, expected_cost : dict
        Where costs or priors were given, each model's `Choice` under them, and its cost of a row.
    cost_difference : dict
        The differences of those costs.
    paired : bool
        Whether there were held-out rows to pair on. If not, the ends of the intervals are NaN.
    classes : tuple
        The classes that the fronts cover.
    evaluation : {"held_out", "in_sample"}
        The rows that the figures come from.
    confidence : float
        Of the intervals.
    warnings : tuple of str
        What weakens the result.

    See Also
    --------
    compare : Make a comparison.

    Examples
    --------
    >>> import numpy as np, rocfront
    >>> rng = np.random.default_rng(0)
    >>> y = rng.integers(2, size=2000)
    >>> result = rocfront.compare(y, {"new": rng.normal(2 * y, 1), "old": rng.normal(y, 1)})
    >>> result.best, result.aec_difference["new", "old"].upper < 0
    ('new', True)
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
