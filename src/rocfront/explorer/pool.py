"""Which members a page holds: all of them, unless it overlays many fronts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rocfront.fronts.front import FrontRecord
from rocfront.kernels.cheapest import cheapest
from rocfront.measures.cost_curves import lower_hull
from rocfront.measures.expected_cost import condition_draws
from rocfront.measures.rates import error_rates
from rocfront.problem.classes import Classes
from rocfront.problem.types import Ints
from rocfront.search.typed_costs import typed_costs
from rocfront.views.names import short_names

# Bytes of the page: for all members, for one of them, and for each rate of one, or of a front.
_BUDGET, _MEMBER, _RATE_OF_A_MEMBER, _RATE_OF_A_FRONT = 8_500_000, 150, 11, 2_000
# Two classes have no maps, which take most of a member's bytes and of the time.
_MOST_MEMBERS, _MOST_THRESHOLDS = 20_000, 200_000
_FEWEST_MEMBERS = 50


@dataclass(frozen=True, eq=False)
class Shown:
    """A front, and the ``part`` of it that is drawn: some ``members``, under short class names."""

    whole: FrontRecord
    members: Ints
    part: FrontRecord


def pool_of(fronts: Sequence[FrontRecord]) -> list[Shown]:
    """Share the page among the fronts. Small ones stay whole, and leave more for the others."""
    classes = fronts[0].class_set.texts
    sizes = np.sort([len(front) for front in fronts])
    shares = (_room(len(classes), len(fronts)) - (np.cumsum(sizes) - sizes)) // np.arange(
        len(sizes), 0, -1
    )
    is_whole = len(fronts) == 1 or (sizes <= shares).all()
    most = sizes[-1] if is_whole else max(_FEWEST_MEMBERS, shares[np.argmax(sizes > shares)])
    pool = []
    for front in fronts:
        members = _most_useful(front, int(most))
        part = replace(front.take(members), class_set=Classes(short_names(classes)))
        pool.append(Shown(front, members, part))
    return pool


def _room(n_classes: int, n_fronts: int) -> int:
    if n_classes == 2:
        return _MOST_THRESHOLDS
    rates = n_classes * (n_classes - 1)
    left = _BUDGET - n_fronts * rates * _RATE_OF_A_FRONT
    return min(_MOST_MEMBERS, left // (_MEMBER + rates * _RATE_OF_A_MEMBER))


def _most_useful(front: FrontRecord, most: int) -> Ints:
    """Keep first the members that costs select, and then a spread of the rest."""
    if len(front) <= most:
        return np.arange(len(front))
    rng, errors = np.random.default_rng(0), front.planning.errors
    if len(front.classes) == 2:
        selected = lower_hull(errors)
    else:
        typed = error_rates(typed_costs(len(front.classes), most // 4, rng) * front.shares[:, None])
        # Equal costs come first, so that the page opens on the rule that `pick` takes.
        typed = np.vstack([typed[:1], rng.permutation(typed)[: most // 2]])
        drawn = condition_draws(errors.shape[1], most // 3, rng)
        selected = cheapest(errors, np.vstack([typed, drawn]))
    ranked = np.concatenate([selected, rng.permutation(len(front))])
    first = np.sort(np.unique(ranked, return_index=True)[1])
    return np.sort(ranked[first[:most]])
