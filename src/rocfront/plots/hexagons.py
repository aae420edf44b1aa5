"""The self-organising map, as hexagons."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import LinearSegmentedColormap

from rocfront.plots import highlights, marks, style
from rocfront.problem.errors import InputError
from rocfront.problem.types import Data
from rocfront.projections import SelfOrganizingMap, som
from rocfront.views.cloud import Markable, cloud_of, marked
from rocfront.views.spaces import unit_categories

_ANGLES = np.radians(np.arange(30, 360, 60))
_HEXAGON = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]) / np.sqrt(3)
_GREYS = LinearSegmentedColormap.from_list("greys", [style.GRID, style.INK])


def som_map(
    front: Data,
    by: Literal["worst", "best", "u_matrix"] = "worst",
    *,
    names: Sequence[object] | None = None,
    trained: SelfOrganizingMap | None = None,
    choice: Markable = None,
    knees: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Draw a self-organising map of the members.

    Parameters
    ----------
    front : Front, or array-like of shape (members, objectives)
        An array may hold any objectives, all minimised.
    by : {"worst", "best", "u_matrix"}, default "worst"
        Colour each hexagon by its largest objective, by its smallest, or by its distance from its
        neighbours, which is dark at the borders between clusters.
    names : sequence of str, default None
        The names of an array's objectives. They are scaled to their range before training.
    trained : SelfOrganizingMap, default None
        A map of the same members, for settings other than the defaults.
    choice : Choice or int, default None
        A choice, or the index of a member, to mark.
    knees : bool, default True
        Whether to letter the knees: the few members that serve almost any costs.
    ax : matplotlib.axes.Axes, default None
        The axes to draw on; by default those of a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    See Also
    --------
    rocfront.projections.som : Train such a map.

    Examples
    --------
    >>> import numpy as np
    >>> designs = np.random.default_rng(0).dirichlet([1, 1, 1], 60)
    >>> ax = som_map(designs, names=["price", "mass", "noise"])
    """
    if by not in ("worst", "best", "u_matrix"):
        raise InputError(f"by is {by!r}. Give 'worst', 'best' or 'u_matrix'.")
    cloud = cloud_of(front, names)
    if trained is None:
        trained = som(cloud.comparable(cloud.values))
        weights = trained.weights
    elif len(trained.coordinates) == len(cloud.values):
        weights = cloud.comparable(trained.weights)
    else:
        raise InputError("The map was trained on other members. Train it on the front you draw.")
    chosen, knee_members = marked(cloud, choice), marks.knees_of(cloud, knees)
    name = marks.choice_name(chosen, at_member=True)

    axes: Axes = style.new_axes(ax, (5.8, 4.2))
    hexagons = PolyCollection(list(trained.positions[:, None] + _HEXAGON), ec="white", lw=1)
    axes.add_collection(hexagons)
    if by == "u_matrix":
        hexagons.set(array=trained.u_matrix, cmap=_GREYS)
        style.add_colour_bar(axes, hexagons, "Distance to neighbours")
    else:
        hexagons.set_facecolor([cloud.colours[index] for index in unit_categories(weights)[by]])
        title = cloud.legend_title if by == "worst" else f"Smallest {cloud.noun}"
        entries = [*marks.colour_entries(cloud), *marks.marker_entries(knee_members, name)]
        style.add_legend(axes, entries, title)

    points = trained.coordinates
    highlights.mark(axes, points[knee_members], None if chosen is None else points[chosen.member])
    axes.set_aspect("equal")
    axes.margins(0.01)
    axes.set_axis_off()
    style.add_note(axes, trained.describe())
    return axes
