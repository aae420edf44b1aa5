"""How much of the better-than-random region a front dominates (Everson and Fieldsend 2006)."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from rocfront.kernels.dominance import first_dominators
from rocfront.measures.estimate import Estimate
from rocfront.measures.rates import as_error_rates, class_count
from rocfront.problem.capacity import MAX_SURFACE_CLASSES
from rocfront.problem.errors import InputError
from rocfront.problem.splits import RandomState, generator
from rocfront.problem.types import Bools, Floats, Ints

DRAWS = 100_000
_CELLS_AT_ONCE = 2_000_000
# With fewer hits than this, a share's relative error is above a third.
_FEWEST_HITS = 10
_SCOUTS = 5_000


def gini(rates: ArrayLike, *, draws: int = DRAWS, random_state: RandomState = 0) -> Estimate:
    """Return the share of better-than-random operating points that some member dominates."""
    points = as_error_rates(rates)
    if points.shape[1] == 2:
        return Estimate(_exact_gini(points))
    (hits,) = _dominated([points], draws, random_state)
    return _share(hits, possible=_beats_random(points).any())


def deltas(fronts: Sequence[Floats], draws: int = DRAWS) -> list[list[Estimate]]:
    """Return, for each pair, the share that the first dominates and the second does not."""
    if fronts[0].shape[1] == 2:
        return [
            [Estimate(max(0.0, _exact_gini(np.vstack([b, a])) - _exact_gini(b))) for b in fronts]
            for a in fronts
        ]
    hits = _dominated(fronts, draws, 0)
    return [
        [
            _share(by_a & ~by_b, possible=not np.array_equal(a, b) and _beats_random(a).any())
            for b, by_b in zip(fronts, hits, strict=True)
        ]
        for a, by_a in zip(fronts, hits, strict=True)
    ]


def region_points(n_classes: int, draws: int, rng: np.random.Generator) -> Floats:
    """Draw points uniformly from those in the unit cube whose sum is at most Q - 1."""
    width = n_classes * (n_classes - 1)
    points = np.empty((0, width))
    while len(points) < draws:
        spacings = rng.standard_exponential((int(1.12 * (draws - len(points))) + 8, width + 1))
        drawn = spacings[:, :width] * ((n_classes - 1) / (spacings @ np.ones(width + 1)))[:, None]
        inside = np.delete(drawn, np.flatnonzero(drawn > 1) // width, axis=0)
        points = np.vstack([points, inside]) if len(points) else inside
    return points[:draws]


def dominators(region: Floats, points: Floats, n_jobs: int | None = None) -> Ints:
    """Return, for each draw, the member of least summed error that dominates it, or -1."""
    useful = np.flatnonzero(_beats_random(points))
    useful = useful[np.argsort(_totals(points)[useful], kind="stable")]
    return np.append(useful, -1)[first_dominators(region, points.take(useful, axis=0), n_jobs)]


def within_reach(region: Floats, points: Floats, n_jobs: int | None = None) -> Floats:
    """Drop the draws that some rules would miss even with all their errors cut by a third.

    No like rule will dominate those, and they are the slowest to search.
    """
    some = points[:: 1 + len(points) // _SCOUTS]
    return region[dominators(region, some * (2 / 3), n_jobs) >= 0]


def gini_on(region: Floats, points: Floats, n_jobs: int | None = None) -> float:
    """Return the Gini coefficient from given draws, which two classes do not need."""
    if points.shape[1] == 2:
        return _exact_gini(points)
    return float((dominators(region, points, n_jobs) >= 0).mean())


def _beats_random(points: Floats) -> Bools:
    return _totals(points) < class_count(points.shape[1]) - 1 - 1e-12


def _totals(points: Floats) -> Floats:
    return np.asarray(np.einsum("ij->i", points))  # Several times as fast as `sum`.


def _exact_gini(points: Floats) -> float:
    x, y = points[_beats_random(points)].T
    order = np.lexsort((y, x))
    x, y = x[order], np.minimum.accumulate(y[order])
    # From each point to the next, the dominated strip narrows as the diagonal comes down.
    end = np.minimum(np.append(x[1:], 1), 1 - y)
    return float(((1 - y - x) ** 2 - (1 - y - end) ** 2).sum())


def _batches(n_classes: int, draws: int, rng: np.random.Generator) -> Iterator[Floats]:
    step = _CELLS_AT_ONCE // n_classes**2
    for start in range(0, draws, step):
        yield region_points(n_classes, min(step, draws - start), rng)


def _dominated(fronts: Sequence[Floats], draws: int, random_state: RandomState) -> list[Bools]:
    size = class_count(fronts[0].shape[1])
    if size > MAX_SURFACE_CLASSES:
        raise InputError(
            f"The Gini coefficient covers at most {MAX_SURFACE_CLASSES} classes, not {size}. "
            "Pool some."
        )
    batches = [
        [dominators(region, points) >= 0 for points in fronts]
        for region in _batches(size, draws, generator(random_state))
    ]
    return [np.concatenate(parts) for parts in zip(*batches, strict=True)]


def _share(hits: Bools, possible: bool | np.bool_) -> Estimate:
    from scipy.special import betaincinv

    if not possible:
        return Estimate(0.0)
    count, draws = int(hits.sum()), len(hits)
    share = count / draws
    error = float(np.sqrt(share * (1 - share) / draws))
    if count >= min(_FEWEST_HITS, draws):
        return Estimate(share, error)
    return Estimate(share, error, upper_bound=float(betaincinv(count + 1, draws - count, 0.95)))
