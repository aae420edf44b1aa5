"""Measuring how fronts differ, and how much of that could be chance."""

from collections.abc import Mapping
from itertools import groupby, permutations, product

import numpy as np
from scipy.special import stdtrit

from rocfront.comparison.comparison import ComparisonRecord, Win
from rocfront.evidence.performance import Bounded
from rocfront.fronts.assembly import FEWEST_HALVES, half_sample_errors
from rocfront.fronts.front import FrontRecord
from rocfront.fronts.overview import CURVE_GRID
from rocfront.kernels.cheapest import cheapest
from rocfront.measures.cost_curves import cost_curve, curve_rates, rate_ends, with_constants
from rocfront.measures.expected_cost import condition_draws, usage
from rocfront.measures.gini import deltas
from rocfront.problem.errors import InputError, listing
from rocfront.problem.types import Bools, Floats

_ROUNDING = 1e-12
# A shorter stretch of the grid is most likely chance.
_FEWEST_STEPS = 4
# About how many independent places a cost curve has.
_PLACES_ON_A_CURVE = 20


def compare_fronts(
    fronts: Mapping[str, FrontRecord], blocks: Mapping[str, Floats] | None, confidence: float
) -> ComparisonRecord:
    """Compare fronts. ``blocks`` holds each one's counts on the same blocks of held-out rows."""
    warnings = _check_alike(fronts)
    names = list(fronts)
    shares = deltas([front.reported.errors for front in fronts.values()])
    costs = [_Costs(front.selection.errors) for front in fronts.values()]
    observed = np.array(
        [cost(front.reported.errors) for cost, front in zip(costs, fronts.values(), strict=True)]
    )
    gaps = observed[:, None] - observed
    widths: Floats | float = np.nan
    if blocks is not None:
        widths = _half_widths(costs, [blocks[name] for name in names], confidence)
    lower, upper = gaps - widths, gaps + widths
    # A lead may be luck in selecting members. One that is the model's own survives hindsight.
    hindsight = np.array([_Costs(f.reported.errors)(f.reported.errors) for f in fronts.values()])
    clear = _beats_all(np.maximum(upper, hindsight[:, None] - hindsight + widths))
    pairs = {(names[a], names[b]): (a, b) for a, b in permutations(range(len(names)), 2)}
    return ComparisonRecord(
        dict(fronts),
        {pair: shares[a][b] for pair, (a, b) in pairs.items()},
        {
            pair: Bounded(*(float(m[a, b, 0]) for m in (gaps, lower, upper)))
            for pair, (a, b) in pairs.items()
        },
        dict(zip(names, _win_shares(list(fronts.values())), strict=True)),
        _wins(fronts, _beats_all(gaps)[:, 1:], clear[:, 1:]),
        confidence,
        warnings,
    )


def _check_alike(fronts: Mapping[str, FrontRecord]) -> tuple[str, ...]:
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
        if not np.array_equal(front.reported.support, first.reported.support):
            warnings.append(f"{first_name} and {name} were measured on different rows.")
    return tuple(warnings)


class _Costs:
    """A front's AEC and then its cost curves, as a function of the error rates that it pays."""

    def __init__(self, selection: Floats) -> None:
        self._members, self._weights = usage(selection)
        self._rates = curve_rates(selection.shape[1])
        curves = [cost_curve(selection, selection, rate) for rate in self._rates]
        self._chosen = [c.members[np.searchsorted(c.breaks[1:-1], CURVE_GRID)] for c in curves]

    def __call__(self, errors: Floats) -> Floats:
        paid, along = with_constants(errors), np.column_stack([1 - CURVE_GRID, CURVE_GRID])
        curves = [
            (paid[chosen] @ rate_ends(paid.shape[1], rate) * along).sum(axis=1)
            for rate, chosen in zip(self._rates, self._chosen, strict=True)
        ]
        return np.concatenate([[(paid[self._members] * self._weights).sum()], *curves])


def _half_widths(costs: list[_Costs], blocks: list[Floats], confidence: float) -> Floats | float:
    """See how the differences vary among halves of the rows, which all models share."""
    halves = np.array(
        [list(map(cost, half_sample_errors(own))) for cost, own in zip(costs, blocks, strict=True)]
    )
    count = halves.shape[1]
    if count < FEWEST_HALVES:
        return np.nan
    spread = np.array([(own - halves).std(axis=1, ddof=1) for own in halves])
    places = _PLACES_ON_A_CURVE * (spread.shape[2] // len(CURVE_GRID))
    risks = np.append(1 - confidence, np.full(spread.shape[2] - 1, (1 - confidence) / places))
    return np.asarray(spread * stdtrit(count - 1, 1 - risks / 2))


def _beats_all(gaps: Floats) -> Bools:
    """From differences of shape (models, models, ...), mark where one is below all others."""
    return np.asarray((gaps < -_ROUNDING).sum(axis=1) == len(gaps) - 1)


def _win_shares(fronts: list[FrontRecord]) -> list[float]:
    weights = condition_draws(fronts[0].selection.errors.shape[1])
    paid = []
    for front in fronts:
        chosen = cheapest(with_constants(front.selection.errors), weights)
        paid.append((with_constants(front.reported.errors)[chosen] * weights).sum(axis=1))
    costs = np.array(paid)
    return list(map(float, _beats_all(costs[:, None] - costs).mean(axis=1)))


def _wins(fronts: Mapping[str, FrontRecord], ahead: Bools, clear: Bools) -> tuple[Win, ...]:
    """List each curve's clear stretches or, where it has none, those on which a model leads."""
    first = next(iter(fronts.values()))
    mistakes = list(permutations(first.classes, 2))
    rates = curve_rates(len(mistakes))
    ahead, clear = (marks.reshape(len(fronts), len(rates), -1) for marks in (ahead, clear))
    wins = []
    for (model, name), (curve, rate) in product(enumerate(fronts), enumerate(rates)):
        sure = _stretches(clear[model, curve])
        for low, high in sure or _stretches(ahead[model, curve]):
            wins.append(Win(name, *mistakes[rate], low, high, bool(sure)))
    return tuple(wins)


def _stretches(marks: Bools) -> list[tuple[float, float]]:
    runs = groupby(range(1, len(marks) - 1), key=marks.__getitem__)
    steps = [CURVE_GRID[list(run)].round(2).tolist() for marked, run in runs if marked]
    return [(run[0], run[-1]) for run in steps if len(run) >= _FEWEST_STEPS]
