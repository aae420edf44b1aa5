"""The convex hull of a front, and its cost curves (Drummond and Holte 2006)."""

from dataclasses import dataclass

import numpy as np

from rocfront.kernels.hull import convex_chain
from rocfront.measures.rates import class_count, constant_points
from rocfront.problem.types import Floats, Ints


def lower_hull(points: Floats) -> Ints:
    """Return the points, of shape (m, 2), that are cheapest for some cost, by rising first rate.

    >>> lower_hull(np.array([[0.6, 0.1], [0.1, 0.5], [0.4, 0.4], [0.2, 0.2]])).tolist()
    [1, 3, 0]
    """
    order = np.lexsort((points[:, 1], points[:, 0]))
    second = points[order, 1]
    order = order[second < np.minimum.accumulate(np.append(np.inf, second[:-1]))]
    hull: Ints = order[convex_chain(points[order, 0], points[order, 1])]
    return hull


@dataclass(frozen=True, eq=False)
class CostCurve:
    """The cost paid at each condition x from 0 to 1, by the member selected for it.

    Attributes
    ----------
    breaks : ndarray of shape (k + 1,)
        Piece i runs from ``breaks[i]`` to ``breaks[i + 1]``. The curve can jump there.
    members : ndarray of shape (k,)
        The member selected on each piece. Past the last member come the constant rules.
    paid : ndarray of shape (k, 2)
        On piece i the cost is ``(1 - x) * paid[i, 0] + x * paid[i, 1]``.
    """

    breaks: Floats
    members: Ints
    paid: Floats

    @property
    def area(self) -> float:
        """The mean cost over all conditions."""
        middles = (self.breaks[:-1] + self.breaks[1:]) / 2
        return float(np.diff(self.breaks) @ self(middles))

    def __call__(self, x: Floats) -> Floats:
        piece = np.searchsorted(self.breaks[1:-1], x, side="left")
        return np.asarray((1 - x) * self.paid[piece, 0] + x * self.paid[piece, 1])


def with_constants(points: Floats) -> Floats:
    """Append the constant rules to error rates of shape (members, D)."""
    return np.vstack([points, constant_points(class_count(points.shape[1]))])


def curve_rates(n_rates: int) -> range:
    """List the rates with a cost curve. Of two, the first's only mirrors the second's."""
    return range(1 if n_rates == 2 else 0, n_rates)


def rate_ends(n_rates: int, rate: int) -> Floats:
    """Return the weights, of shape (D, 2), between which one rate's cost curve runs.

    At x = 1 only that rate costs anything; at x = 0 all the others cost alike.
    """
    ends = np.zeros((n_rates, 2))
    ends[:, 0] = 1 / (n_rates - 1)
    ends[rate] = 0, 1
    return ends


def cost_curve(
    selection: Floats, paid: Floats, rate: int = 1, *, constants: bool = True
) -> CostCurve:
    """Select on one set of error rates and pay another, as the weight of ``rate`` grows.

    For two classes and ``rate=1``, this is the usual cost curve.
    """
    if constants:
        selection, paid = with_constants(selection), with_constants(paid)
    ends = rate_ends(selection.shape[1], rate)
    projected = selection @ ends
    hull = lower_hull(projected)
    rise, fall = np.diff(projected[hull, 0]), -np.diff(projected[hull, 1])
    return CostCurve(np.concatenate([[0], rise / (rise + fall), [1]]), hull, paid[hull] @ ends)
