"""The result of comparing models."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from rocfront.choice.choice import ChoiceRecord
from rocfront.evidence.ratios import Bounded
from rocfront.fronts.front import FrontRecord
from rocfront.measures.cost_curves import curve_rates
from rocfront.measures.estimate import Estimate
from rocfront.problem.errors import listing
from rocfront.problem.limits import percent
from rocfront.problem.types import Evaluation, Label

_WINS_IN_WORDS = 2
_NEARLY_ALL = 0.85


class Win(NamedTuple):
    """A model is cheapest while one mistake carries from ``low`` to ``high`` of all weight.

    The win is ``clear`` if it exceeds a paired band that allows for the many places looked at.
    """

    model: str
    true: Label
    called: Label
    low: float
    high: float
    clear: bool


@dataclass(frozen=True, eq=False, repr=False)
class ComparisonRecord:
    """Two or more models' fronts, and how they differ."""

    fronts: Mapping[str, FrontRecord]
    delta: Mapping[tuple[str, str], Estimate]
    aec_difference: Mapping[tuple[str, str], Bounded]
    win_share: Mapping[str, float]
    best: str | None
    wins: tuple[Win, ...]
    confidence: float
    warnings: tuple[str, ...]
    choices: Mapping[str, ChoiceRecord] = field(default_factory=dict)
    cost_difference: Mapping[tuple[str, str], Bounded] = field(default_factory=dict)

    @property
    def _first(self) -> FrontRecord:
        return next(iter(self.fronts.values()))

    @property
    def classes(self) -> tuple[Label, ...]:
        return self._first.classes

    @property
    def evaluation(self) -> Evaluation:
        return self._first.evaluation

    @property
    def aec(self) -> dict[str, Estimate]:
        return {name: front.aec for name, front in self.fronts.items()}

    @property
    def gini(self) -> dict[str, Estimate]:
        return {name: front.gini for name, front in self.fronts.items()}

    @property
    def expected_cost(self) -> dict[str, float]:
        return {name: choice.expected_cost for name, choice in self.choices.items()}

    @property
    def paired(self) -> bool:
        """Whether the differences have intervals."""
        return not any(np.isnan(gap.lower) for gap in self.aec_difference.values())

    @property
    def verdicts(self) -> tuple[str, ...]:
        lines = [self._overall(), *filter(None, map(self._where_cheapest, self.fronts))]
        if len(self.classes) > 2 and any("matters" in line for line in lines):
            lines.append("A mistake matters as its cost times the share of its true class.")
        return tuple(lines)

    def _where_cheapest(self, name: str) -> str | None:
        own = sorted((w for w in self.wins if w.model == name), key=lambda w: w.low - w.high)
        if not own:
            return None
        clear = [win for win in own if win.clear]
        lead = f"{name} is cheapest, {'beyond chance' if clear else 'perhaps by chance'},"
        widest: dict[tuple[Label, Label], Win] = {}
        for win in clear or own:
            widest.setdefault((win.true, win.called), win)
        shown, size = list(widest.values()), len(self.classes)
        n_curves = len(curve_rates(size * (size - 1)))
        if len(shown) == n_curves and all(w.high - w.low >= _NEARLY_ALL for w in shown):
            return f"{lead} along nearly all of every cost curve."
        return f"{lead} where {'; or where '.join(map(self._in_words, shown[:_WINS_IN_WORDS]))}."

    def _overall(self) -> str:
        level = percent(self.confidence)
        if not any(self.win_share.values()):
            return "No model is cheaper than all the others under any costs."
        if self.best is not None:
            return f"{self.best} costs least on average, beyond chance (paired, at {level})."
        if self.paired:
            return f"No model costs least on average beyond chance (paired, at {level})."
        if self.evaluation == "in_sample":
            return "These figures are in-sample, so they cannot say which model is better."
        return "The differences have no intervals, so they may be chance."

    def _in_words(self, win: Win) -> str:
        """Turn shares of the weight into the cost of one mistake, in units of each other."""
        shares, size = self._first.shares, len(self.classes)
        if size == 2:
            factor, others = shares[0] / shares[1], "times the other mistake"
        else:
            factor, others = size * (size - 1) - 1, "times as much as each other mistake"
        low, high = (f"{float(f'{factor * x / (1 - x):.2g}'):g}" for x in (win.low, win.high))
        verb = "costs" if size == 2 else "matters"
        return f"true {win.true} called {win.called} {verb} from {low} to {high} {others}"

    def __repr__(self) -> str:
        return f"<Comparison of {listing(self.fronts)}: {self._overall()}>"
