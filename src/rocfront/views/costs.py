"""Cost curves and the cost triangle: the best member, and its cost, as the weights change."""

from dataclasses import dataclass

import numpy as np

from rocfront.kernels.cheapest import cheapest
from rocfront.measures.cost_curves import cost_curve, rate_ends, with_constants
from rocfront.problem.types import Floats, Ints
from rocfront.views.cloud import Cloud

TRIANGLE = np.array([[0, 0], [1, 0], [0.5, np.sqrt(3) / 2]])
NO_MEMBER = -1

_TRIANGLE_STEPS = 48
_MOST_UNSTRETCHED = 6
_POINTS_PER_PIECE = 16
_KNEE_PLACES = np.linspace(0.03, 0.97, 95)
_KNEE_SPACING = 0.045


@dataclass(frozen=True, eq=False)
class WeightCurve:
    """The cost as one objective's share of the weight goes from 0 to 1; the others weigh alike.

    Attributes
    ----------
    objective : int
    edges : ndarray of shape (pieces + 1,)
    members : ndarray of shape (pieces,)
        The member selected on each piece, or `NO_MEMBER` for a constant rule.
    promised, paid : ndarray of shape (pieces, 2)
        That member's cost at shares 0 and 1, on the selection rows and on the reported rows.
    knee_spots : ndarray of shape (knees, 2)
        The (share, paid cost) at which each knee comes closest to being the best.
    """

    objective: int
    edges: Floats
    members: Ints
    promised: Floats
    paid: Floats
    knee_spots: Floats

    def path(self, ends: Floats) -> Floats:
        """Return points, as (share, cost), along `promised` or `paid`."""
        return path_of(self.edges, ends)


@dataclass(frozen=True, eq=False)
class CostTriangle:
    """For each of the `triangle_cells`: the member selected for that class mix, and its cost.

    ``spots`` holds, for each member that is to be marked, where it comes closest to being the best.
    """

    members: Ints
    costs: Floats
    spots: Floats


def is_stretched(cloud: Cloud) -> bool:
    """Say whether shares go on a square-root scale: among many objectives, a fair one is small."""
    return len(cloud.names) > _MOST_UNSTRETCHED


def path_of(edges: Floats, ends: Floats) -> Floats:
    """Return points along straight pieces: enough of them to follow a stretched scale."""
    shares = np.linspace(np.sqrt(edges[:-1]), np.sqrt(edges[1:]), _POINTS_PER_PIECE, axis=1) ** 2
    costs = (1 - shares) * ends[:, :1] + shares * ends[:, 1:]
    return np.column_stack([shares.ravel(), costs.ravel()])


def candidates(cloud: Cloud) -> tuple[Floats, Floats]:
    """Return the objectives on which members are selected, and those that they then pay."""
    if cloud.front is None:
        return cloud.comparable(cloud.values), cloud.comparable(cloud.values)
    return with_constants(cloud.values), with_constants(cloud.reported)


def weight_curves(cloud: Cloud, objectives: list[int]) -> list[WeightCurve]:
    selection, paid = candidates(cloud)
    shares = _KNEE_PLACES**2 if is_stretched(cloud) else _KNEE_PLACES
    places = np.column_stack([1 - shares, shares])
    curves = []
    for objective in objectives:
        curve = cost_curve(selection, paid, objective, constants=False)
        ends = rate_ends(selection.shape[1], objective)
        promised = selection[curve.members] @ ends
        regrets = selection[cloud.knees] @ ends @ places.T - (promised @ places.T).min(axis=0)
        at = _spread_minima(regrets, _KNEE_PLACES[:, None])
        spots = np.column_stack([shares[at], (paid[cloud.knees] @ ends * places[at]).sum(1)])
        members = np.where(curve.members < len(cloud.values), curve.members, NO_MEMBER)
        curves.append(WeightCurve(objective, curve.breaks, members, promised, curve.paid, spots))
    return curves


def triangle_cells() -> Floats:
    """Cut the triangle of class mixes into small ones, of shape (cells, 3 corners, 3 shares)."""
    size = _TRIANGLE_STEPS
    first, second = np.indices((size, size)).reshape(2, -1)
    origins = np.column_stack([first, second])[:, None]
    upward = (origins + np.array([[0, 0], [1, 0], [0, 1]]))[first + second < size]
    downward = (origins + np.array([[1, 1], [0, 1], [1, 0]]))[first + second < size - 1]
    shares = np.concatenate([upward, downward]) / size
    return np.concatenate([shares, 1 - shares.sum(axis=2, keepdims=True)], axis=2)


def cost_triangle_of(cloud: Cloud, marked: Ints) -> CostTriangle:
    """Weigh each true class's two error rates by its share; or three objectives by one each."""
    selection, paid = candidates(cloud)
    if cloud.front is not None:
        selection = with_constants(cloud.front.planning.errors)
    mixes = triangle_cells().mean(axis=1)
    weights = np.repeat(mixes, selection.shape[1] // 3, axis=1)
    best = cheapest(selection, weights)
    regrets = selection[marked] @ weights.T - (weights * selection[best]).sum(axis=1)
    inner = np.flatnonzero(mixes.min(axis=1) > 0.04)
    places = mixes[inner] @ TRIANGLE
    return CostTriangle(
        np.where(best < len(cloud.values), best, NO_MEMBER),
        (weights * paid[best]).sum(axis=1),
        places[_spread_minima(regrets[:, inner], places / 1.5)],
    )


def _spread_minima(regrets: Floats, places: Floats) -> list[int]:
    """For each row in turn, find the place of least regret that is clear of those taken."""
    free = np.ones(len(places), dtype=bool)
    taken = []
    for row in regrets:
        regret = np.where(free, row, np.inf)
        ties = np.flatnonzero(regret <= regret.min() + 1e-12)
        middle = ties[np.linalg.norm(places[ties] - places[ties].mean(axis=0), axis=1).argmin()]
        free &= np.linalg.norm(places - places[middle], axis=1) > _KNEE_SPACING
        taken.append(int(middle))
    return taken
