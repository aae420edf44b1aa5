"""Measuring how fronts differ, and how much of that could be chance."""

from collections.abc import Mapping
from itertools import groupby, permutations, product

import numpy as np
from scipy.special import stdtrit

from rocfront.comparison.comparison import ComparisonRecord, Win
from rocfront.comparison.paid_costs import PaidCosts
from rocfront.evidence.cost_errors import UNSEEN_UNITS
from rocfront.evidence.ratios import Bounded
from rocfront.fronts.front import FrontRecord
from rocfront.fronts.overview import CURVE_GRID
from rocfront.kernels.cheapest import cheapest
from rocfront.measures.cost_curves import curve_rates, with_constants
from rocfront.measures.expected_cost import condition_draws
from rocfront.measures.gini import deltas
from rocfront.problem.errors import InputError, listing
from rocfront.problem.types import Bools, Floats

_ROUNDING = 1e-12
# A shorter stretch of the grid is most likely chance.
_FEWEST_STEPS = 4
# About how many independent places a cost curve has.
_PLACES_ON_A_CURVE = 20


def compare_fronts(
    fronts: Mapping[str, FrontRecord], paired: Mapping[str, PaidCosts] | None, confidence: float
) -> ComparisonRecord:
    """Compare fronts. ``paired`` holds what each paid on the same blocks of held-out rows."""
    warnings = _check_alike(fronts)
    names = list(fronts)
    shares = deltas([front.reported.errors for front in fronts.values()])
    paid = [PaidCosts.of(f) for f in fronts.values()] if paired is None else [*paired.values()]
    observed = np.array([each.costs for each in paid])
    gaps = observed[:, None] - observed
    widths = np.nan if paired is None else _half_widths(paid, fronts[names[0]], 1 - confidence)
    lower, upper = gaps - widths, gaps + widths
    # A lead may be luck in selecting members. One that is the model's own survives hindsight.
    hindsight = np.array([each.in_hindsight for each in paid])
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
        next((name for name, is_best in zip(names, clear[:, 0], strict=True) if is_best), None),
        _wins(fronts, _beats_all(gaps)[:, 1:], clear[:, 1:]),
        confidence,
        warnings,
    )


def _half_widths(paid: list[PaidCosts], front: FrontRecord, alpha: float) -> Floats | float:
    """Return Student's interval for each difference, from the blocks that all models share."""
    deviations = np.array([each.deviations for each in paid])
    count = deviations.shape[1]
    if count < 2:
        return np.nan
    squares = np.array([((own - deviations) ** 2).sum(axis=1) for own in deviations])
    jumps = PaidCosts.largest_steps(front.reported.effective_rows)
    errors = np.sqrt(squares * count / (count - 1) + UNSEEN_UNITS * jumps**2)
    places = _PLACES_ON_A_CURVE * (len(jumps) // len(CURVE_GRID))
    alphas = np.append(alpha, np.full(len(jumps) - 1, alpha / places))
    return np.asarray(errors * stdtrit(count - 1, 1 - alphas / 2))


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
                "look better than it is. Make both with the same holdout."
            )
        if not np.array_equal(front.reported.support, first.reported.support):
            warnings.append(f"{first_name} and {name} were measured on different rows.")
    return tuple(warnings)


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
