"""Cost curves, and the cost triangle."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.patches import Polygon

from rocfront.measures.cost_curves import rate_ends
from rocfront.plots import highlights, marks, style
from rocfront.problem.errors import InputError
from rocfront.problem.types import Data
from rocfront.views import costs
from rocfront.views.cloud import Cloud, Markable, cloud_of, marked, shown_rows
from rocfront.views.roc import positive_class


def cost_curves(
    front: Data,
    focus: object = None,
    *,
    names: Sequence[object] | None = None,
    choice: Markable = None,
    knees: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Draw the cost of the best member as one objective comes to outweigh all the others.

    Two objectives have one curve, and more have one each. A front's members are selected on the
    selection rows and paid for on the held-out rows.

    Parameters
    ----------
    front : Front, or array-like of shape (members, objectives)
        An array may hold any objectives, all minimised.
    focus : name, position or (true, called), default None
        The objective whose curve stands out, and carries the knees and the choice. By default the
        one that is typically largest.
    names : sequence of str, default None
        The names of an array's objectives. They are scaled to their range before weighting.
    choice : Choice or int, default None
        A choice, or the index of a member, whose cost is drawn as a dashed line.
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
    cost_triangle : The cost under every mix of three classes.
    rocfront.average_expected_cost : The cost averaged over all conditions.

    Examples
    --------
    >>> from rocfront import Front
    >>> careful = [[70, 20, 10], [5, 75, 20], [1, 4, 95]]
    >>> accurate = [[92, 6, 2], [10, 82, 8], [4, 12, 84]]
    >>> front = Front.from_counts([careful, accurate], classes=["well", "mild", "severe"])
    >>> ax = cost_curves(front, focus=("severe", "mild"))
    """
    cloud = cloud_of(front, names)
    chosen, lone = marked(cloud, choice), len(cloud.names) == 2
    if focus is not None:
        main = cloud.axis(focus)
    elif lone:
        main = 1 if cloud.front is None else positive_class(cloud.front)
    else:
        main = cloud.by_size[0]
    others = [] if lone else [axis for axis in range(len(cloud.names)) if axis != main]
    curve, *rest = costs.weight_curves(cloud, [main, *others])
    colour = style.INK if lone else cloud.colours[main]

    axes: Axes = style.new_axes(ax, (5.2 if lone else 6.2, 3.7))
    for other in rest:
        faint = 0.25 if len(rest) > 20 else 0.7
        axes.plot(*other.path(other.paid).T, c=cloud.colours[other.objective], lw=0.8, alpha=faint)
    (paid,) = axes.plot(*curve.path(curve.paid).T, c=colour, lw=2)
    entries = [] if lone else marks.colour_entries(cloud)
    if cloud.front is not None:
        entries.append((shown_rows(cloud.front), paid))
    if cloud.front is not None and cloud.front.held_out is not None:
        entries.append(("selection", axes.plot(*curve.path(curve.promised).T, ":", c=colour)[0]))
    top = 1.15 * axes.get_ylim()[1]
    if costs.is_stretched(cloud):
        style.stretch(axes, "x")
    axes.set(xlim=(0, 1), ylim=(0, top))
    if chosen is not None:
        ends = cloud.comparable(chosen.reported) @ rate_ends(len(cloud.names), main)
        path = costs.path_of(np.array([0.0, 1.0]), ends[None])
        entries.append(("choice", axes.plot(*path.T, "--", c=style.INK, lw=1)[0]))
    if knees:
        highlights.mark(axes, np.where(curve.knee_spots[:, 1:] <= top, curve.knee_spots, np.nan))
    entries += marks.marker_entries(marks.knees_of(cloud, knees), None)
    style.in_percent(axes.xaxis)
    axes.grid(color=style.GRID, linewidth=0.6)
    axes.set_xlabel(style.plain(f"Share of the weight on {cloud.names[main]}"), size=style.TEXT)
    up = "Least weighted share of range" if cloud.front is None else "Normalised expected cost"
    axes.set_ylabel(up, size=style.TEXT)
    if lone:
        style.add_legend(axes, entries, inside="lower center")
    else:
        style.add_legend(axes, entries, cloud.noun.capitalize())
    return axes


def cost_triangle(
    front: Data,
    by: Literal["cost", "member"] = "cost",
    *,
    names: Sequence[object] | None = None,
    choice: Markable = None,
    knees: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Draw, for every mix of three classes, the best member or its cost. Each error costs 1.

    Parameters
    ----------
    front : Front, or array-like of shape (members, 6) or (members, 3)
        Six columns are three classes' error rates, row by row. Three get a corner each.
    by : {"cost", "member"}, default "cost"
        Colour each point by the least cost there, or by the member that has it.
    names : sequence of str, default None
        The names of an array's objectives. They are scaled to their range before weighting.
    choice : Choice or int, default None
        A choice is marked at its priors, and a member where it comes closest to being the best.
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
    cost_curves : Costs for any number of classes.

    Examples
    --------
    >>> from rocfront import Front
    >>> careful = [[70, 20, 10], [5, 75, 20], [1, 4, 95]]
    >>> accurate = [[92, 6, 2], [10, 82, 8], [4, 12, 84]]
    >>> front = Front.from_counts([careful, accurate], classes=["well", "mild", "severe"])
    >>> ax = cost_triangle(front, by="member")
    """
    cloud = cloud_of(front, names)
    if len(cloud.names) not in (3, 6):
        raise InputError(
            f"The cost triangle is for three classes, not {len(cloud.names)} objectives. "
            "Use cost_curves."
        )
    if by not in ("cost", "member"):
        raise InputError(f"by is {by!r}. Give 'cost' or 'member'.")
    chosen = marked(cloud, choice)
    lettered = marks.knees_of(cloud, knees).tolist()
    located = list(dict.fromkeys(lettered if chosen is None else [*lettered, chosen.member]))
    triangle = costs.cost_triangle_of(cloud, np.array(located, dtype=np.int64))
    axes: Axes = style.new_axes(ax, (5.8, 4))
    cells = PolyCollection(list(costs.triangle_cells() @ costs.TRIANGLE), ec="face", lw=0.7)
    axes.add_collection(cells)
    if by == "cost":
        cells.set(array=triangle.costs, cmap="Blues")
        rows = "" if cloud.front is None else f", {shown_rows(cloud.front)}"
        style.add_colour_bar(axes, cells, f"Least cost{rows}")
    else:
        # Neighbouring members of one type differ in tint, so that their borders show.
        tint = 0.4 * (triangle.members[:, None] * 0.618034 % 1)
        faces = (1 - tint) * marks.colours_of(cloud)[triangle.members] + tint
        faces[triangle.members == costs.NO_MEMBER] = to_rgba(style.FADED)
        cells.set_facecolor(faces.clip(0, 1).tolist())
        marks.add_key(
            axes, cloud, marks.knees_of(cloud, knees), marks.choice_name(chosen), gap=-0.05
        )
    axes.add_patch(Polygon(costs.TRIANGLE, fill=False, ec=style.MUTED, lw=0.6))
    for corner, name, rise in zip(
        costs.TRIANGLE, _corner_names(cloud), (-0.05, -0.05, 0.04), strict=True
    ):
        axes.text(
            corner[0],
            corner[1] + rise,
            style.plain(f"all {name}"),
            ha="center",
            va="center",
            size=style.TEXT,
        )
    ring = None
    if chosen is not None and chosen.priors is not None:
        ring = chosen.priors @ costs.TRIANGLE
    elif chosen is not None:
        ring = triangle.spots[located.index(chosen.member)]
    highlights.mark(axes, triangle.spots[: len(lettered)], ring)
    axes.set(aspect="equal", xlim=(-0.04, 1.04), ylim=(-0.08, 0.94))
    axes.set_axis_off()
    return axes


def _corner_names(cloud: Cloud) -> Sequence[str]:
    if cloud.front is not None:
        return cloud.front.class_set.texts
    return cloud.names if len(cloud.names) == 3 else ("class 0", "class 1", "class 2")
