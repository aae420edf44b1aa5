"""The shortlist of knees."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from rocfront.plots import style
from rocfront.plots.highlights import knee_letter
from rocfront.problem.types import Data
from rocfront.views.cloud import Markable, cloud_of, marked, shown_rows


def shortlist(
    front: Data,
    *,
    names: Sequence[object] | None = None,
    choice: Markable = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the knees side by side, with a bar for each objective.

    A front's bars are held-out rates, where it has them; past twelve, only the largest are drawn.

    Parameters
    ----------
    front : Front, or array-like of shape (members, objectives)
        An array may hold any objectives, all minimised.
    names : sequence of str, default None
        The names of an array's objectives. Their bars are shares of their range.
    choice : Choice or int, default None
        A choice, or the index of a member, to draw after the knees.
    ax : matplotlib.axes.Axes, default None
        The axes to draw on; by default those of a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    See Also
    --------
    rocfront.projections.knees : The knees' indices.

    Examples
    --------
    >>> from rocfront import Front
    >>> careful = [[70, 20, 10], [5, 75, 20], [1, 4, 95]]
    >>> accurate = [[92, 6, 2], [10, 82, 8], [4, 12, 84]]
    >>> front = Front.from_counts([careful, accurate], classes=["well", "mild", "severe"])
    >>> ax = shortlist(front)
    """
    cloud = cloud_of(front, names)
    values = cloud.comparable(cloud.reported)
    bars = {f"{knee_letter(rank)}\n({knee})": values[knee] for rank, knee in enumerate(cloud.knees)}
    if (chosen := marked(cloud, choice)) is not None:
        bars["choice"] = cloud.comparable(chosen.reported)
    shown = cloud.first_axes()
    axes: Axes = style.new_axes(ax, (7, 3.1))
    offsets = 0.8 * ((np.arange(len(shown)) + 0.5) / len(shown) - 0.5)
    colours = [cloud.colours[axis] for axis in shown]
    for position, heights in enumerate(bars.values()):
        axes.bar(position + offsets, heights[shown], 0.7 / len(shown), color=colours)
    axes.set_xticks(range(len(bars)), list(bars))
    axes.tick_params(axis="x", length=0, labelcolor=style.INK)
    axes.grid(axis="y", color=style.GRID, linewidth=0.6)
    axes.set_ylim(bottom=0)
    style.in_percent(axes.yaxis)
    label = "Share of range" if cloud.front is None else f"Error rate, {shown_rows(cloud.front)}"
    axes.set_xlabel("Knee (member)", size=style.TEXT)
    axes.set_ylabel(label, size=style.TEXT)
    style.add_legend(axes, [(cloud.names[axis], style.dot(cloud.colours[axis])) for axis in shown])
    return axes
