"""Several models' fronts, set against each other."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby, permutations
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from rocfront.choice.performance import Bounded
from rocfront.data.errors import InputError, listing
from rocfront.data.limits import percent
from rocfront.data.types import Bools, Evaluation, Floats, Label
from rocfront.fronts.assembly import FEWEST_HALVES, half_sample_errors
from rocfront.fronts.front import Front
from rocfront.fronts.overview import CURVE_GRID
from rocfront.kernels.cheapest import cheapest
from rocfront.measures.cost_curves import cost_curve, rate_ends, with_constants
from rocfront.measures.estimate import Estimate
from rocfront.measures.expected_cost import condition_draws, usage
from rocfront.measures.gini import deltas

_ROUNDING = 1e-12
# A shorter stretch of the grid is most likely chance.
_FEWEST_STEPS = 4
_WINS_IN_WORDS = 3


class Win(NamedTuple):
    """A model is cheapest while one mistake carries from ``low`` to ``high`` of all weight."""

    model: str
    true: Label
    called: Label
    low: float
    high: float


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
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
        (model, true, called, low, high): the stretches of each mistake's cost curve on which one
        model is cheapest, where paired by more than its pointwise interval.
    best : str or None
        The model whose AEC is below every other's by more than the paired interval.
    verdicts, warnings : tuple of str
    """

    fronts: Mapping[str, Front]
    delta: Mapping[tuple[str, str], Estimate]
    aec_difference: Mapping[tuple[str, str], Bounded]
    win_share: Mapping[str, float]
    wins: tuple[Win, ...]
    confidence: float
    warnings: tuple[str, ...]

    @property
    def _first(self) -> Front:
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
    def paired(self) -> bool:
        """Whether the differences have intervals."""
        return not any(np.isnan(gap.lower) for gap in self.aec_difference.values())

    @property
    def best(self) -> str | None:
        unsure = {first for (first, _), gap in self.aec_difference.items() if not gap.upper < 0}
        return next((name for name in self.fronts if name not in unsure), None)

    @property
    def verdicts(self) -> tuple[str, ...]:
        lines = [self._overall()]
        for name in self.fronts:
            own = sorted((w for w in self.wins if w.model == name), key=lambda w: w.low - w.high)
            if own:
                where = "; ".join(map(self._in_words, own[:_WINS_IN_WORDS]))
                lines.append(
                    f"{name} is {'clearly ' if self.paired else ''}cheapest where {where}."
                )
        return tuple(lines)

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
        mistake = f"true {win.true} called {win.called}"
        if len(self.classes) > 2:
            return f"{mistake} carries {win.low:.0%} to {win.high:.0%} of the weight"
        other, own = self._first.shares
        low, high = (f"{float(f'{x / (1 - x) * other / own:.2g}'):g}" for x in (win.low, win.high))
        return f"{mistake} costs {low} to {high} times the other mistake"

    def __repr__(self) -> str:
        return f"<Comparison of {listing(self.fronts)}: {self._overall()}>"


def compare_fronts(
    fronts: Mapping[str, Front], blocks: Mapping[str, Floats] | None, confidence: float
) -> Comparison:
    """Compare fronts. ``blocks`` holds each one's counts on the same blocks of held-out rows."""
    warnings = _check_alike(fronts)
    names = list(fronts)
    shares = deltas([front.reported.errors for front in fronts.values()])
    costs = [_Costs(front) for front in fronts.values()]
    observed = np.array(
        [cost(front.reported.errors) for cost, front in zip(costs, fronts.values(), strict=True)]
    )
    gaps = observed[:, None] - observed
    widths: Floats | float = np.nan
    if blocks is not None:
        widths = _half_widths(costs, [blocks[name] for name in names], confidence)
    lower, upper = gaps - widths, gaps + widths
    pairs = {(names[a], names[b]): (a, b) for a, b in permutations(range(len(names)), 2)}
    return Comparison(
        dict(fronts),
        {pair: shares[a][b] for pair, (a, b) in pairs.items()},
        {
            pair: Bounded(*(float(m[a, b, 0]) for m in (gaps, lower, upper)))
            for pair, (a, b) in pairs.items()
        },
        dict(zip(names, _win_shares(list(fronts.values())), strict=True)),
        _wins(fronts, _beats_all(np.where(np.isnan(upper), gaps, upper))[:, 1:]),
        confidence,
        warnings,
    )


def _check_alike(fronts: Mapping[str, Front]) -> tuple[str, ...]:
    (first_name, first), *others = fronts.items()
    warnings = [
        f"{name}: {warning}" for name, front in fronts.items() for warning in front.warnings
    ]
    for name, front in others:
        if front.class_set.texts != first.class_set.texts:
            raise InputError(
                f"{first_name} has the classes {listing(first.classes)}, but {name} has "
                f"{listing(front.classes)}. Compare fronts of the same classes, in one order."
            )
        if front.evaluation != first.evaluation:
            raise InputError(
                f"Only one of {first_name} and {name} has held-out figures, so the other would "
                "look too good. Make both with the same holdout."
            )
        if not np.array_equal(front.reported.rows, first.reported.rows):
            warnings.append(f"{first_name} and {name} were measured on different rows.")
    return tuple(warnings)


class _Costs:
    """A front's AEC and then its cost curves, as a function of the error rates that it pays."""

    def __init__(self, front: Front) -> None:
        selection = front.selection.errors
        self._members, self._weights = usage(selection)
        self._rates = _curve_rates(front)
        curves = [cost_curve(selection, selection, rate) for rate in self._rates]
        self._chosen = [c.members[np.searchsorted(c.breaks[1:-1], CURVE_GRID)] for c in curves]

    def __call__(self, errors: Floats) -> Floats:
        paid, along = with_constants(errors), np.column_stack([1 - CURVE_GRID, CURVE_GRID])
        curves = [
            (paid[chosen] @ rate_ends(paid.shape[1], rate) * along).sum(axis=1)
            for rate, chosen in zip(self._rates, self._chosen, strict=True)
        ]
        return np.concatenate([[(paid[self._members] * self._weights).sum()], *curves])


def _curve_rates(front: Front) -> range:
    """Two classes have one cost curve; the other rate's is its mirror image."""
    n_rates = front.selection.errors.shape[1]
    return range(1 if n_rates == 2 else 0, n_rates)


def _half_widths(costs: list[_Costs], blocks: list[Floats], confidence: float) -> Floats | float:
    """See how the differences vary among halves of the rows, which all models share."""
    halves = np.array(
        [list(map(cost, half_sample_errors(own))) for cost, own in zip(costs, blocks, strict=True)]
    )
    count = halves.shape[1]
    if count < FEWEST_HALVES:
        return np.nan
    spread = np.array([(own - halves).std(axis=1, ddof=1) for own in halves])
    return np.asarray(spread * stdtrit(count - 1, (1 + confidence) / 2))


def _beats_all(gaps: Floats) -> Bools:
    """From differences of shape (models, models, ...), mark where one is below all others."""
    return np.asarray((gaps < -_ROUNDING).sum(axis=1) == len(gaps) - 1)


def _win_shares(fronts: list[Front]) -> list[float]:
    weights = condition_draws(fronts[0].selection.errors.shape[1])
    paid = []
    for front in fronts:
        chosen = cheapest(with_constants(front.selection.errors), weights)
        paid.append((with_constants(front.reported.errors)[chosen] * weights).sum(axis=1))
    costs = np.array(paid)
    return list(map(float, _beats_all(costs[:, None] - costs).mean(axis=1)))


def _wins(fronts: Mapping[str, Front], winning: Bools) -> tuple[Win, ...]:
    first = next(iter(fronts.values()))
    mistakes = list(permutations(first.classes, 2))
    wins = []
    for name, own in zip(fronts, winning, strict=True):
        for rate, curve in zip(_curve_rates(first), own.reshape(-1, len(CURVE_GRID)), strict=True):
            for wins_here, run in groupby(range(1, len(curve) - 1), key=curve.__getitem__):
                steps = CURVE_GRID[list(run)].round(2).tolist()
                if wins_here and len(steps) >= _FEWEST_STEPS:
                    wins.append(Win(name, *mistakes[rate], steps[0], steps[-1]))
    return tuple(wins)
