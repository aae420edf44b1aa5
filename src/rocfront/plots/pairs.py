"""Pairwise plots."""

from collections.abc import Sequence
from itertools import combinations
from typing import Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from rocfront.plots import highlights, marks, style
from rocfront.problem.errors import InputError
from rocfront.problem.types import Data
from rocfront.views.cloud import MOST_FIRST_AXES, Markable, cloud_of, marked
from rocfront.views.parameters import parameters_of

_GAP = 0.14


def pairwise(
    front: Data,
    *,
    names: Sequence[object] | None = None,
    of: Literal["objectives", "parameters"] = "objectives",
    order: Sequence[object] | None = None,
    choice: Markable = None,
    knees: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Draw a scatter plot of each pair of objectives, or of the rules' parameters.

    The panels are the ``child_axes`` of the axes returned. Past two classes, a front's rates are
    on a square-root scale.

    Parameters
    ----------
    front : Front, or array-like of shape (members, objectives)
        An array may hold any objectives, all minimised.
    names : sequence of str, default None
        The names of an array's objectives.
    of : {"objectives", "parameters"}, default "objectives"
        Parameters need a front with rules. A lone parameter is drawn against the rates.
    order : sequence, default None
        The objectives to draw, each a name, a position or a pair (true, called): by default all or,
        past twelve, the six that are typically largest. Or the positions of the parameters, by
        default six.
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
    parallel_coordinates : All the objectives in one panel.

    Examples
    --------
    >>> import numpy as np
    >>> designs = np.random.default_rng(0).dirichlet([1, 1, 1], 60)
    >>> ax = pairwise(designs, names=["price", "mass", "noise"])
    """
    cloud = cloud_of(front, names)
    chosen = marked(cloud, choice)
    if of == "objectives":
        first = cloud.first_axes() if len(cloud.names) <= MOST_FIRST_AXES else cloud.first_axes(6)
        shown = first if order is None else [cloud.axis(name) for name in order]
        labels, values = [cloud.names[axis] for axis in shown], cloud.values[:, shown]
        spot = None if chosen is None else chosen.values[shown]
    elif of == "parameters":
        parameters = None if cloud.front is None else parameters_of(cloud.front, order)
        if parameters is None:
            raise InputError("Only a Front that holds its rules has parameters to draw.")
        labels, values = list(parameters.names), parameters.values
        if len(labels) == 1:
            labels, values = labels + list(cloud.names[:2]), np.c_[values, cloud.values[:, :2]]
        spot = None if chosen is None else values[chosen.member]
    else:
        raise InputError(f"of is {of!r}. Give 'objectives' or 'parameters'.")
    if len(labels) < 2:
        raise InputError("Pairwise plots need two axes or more. Add some to order.")

    side = len(labels) - 1
    inches = max(4.0, min(1.3 * side, 11.0))
    frame: Axes = style.new_axes(ax, (inches + (1.5 if side == 1 else 0.3), inches))
    frame.set_axis_off()
    knee_members = marks.knees_of(cloud, knees)
    step = 1 / (side - _GAP)
    for across, up in combinations(range(len(labels)), 2):
        bounds = (across * step, (side - up) * step, (1 - _GAP) * step, (1 - _GAP) * step)
        panel = style.new_axes(frame.inset_axes(bounds), (0, 0))
        points = values[:, [across, up]]
        marks.scatter_members(panel, cloud, points, scale=max(0.3, 1 / side))
        ring = None if spot is None else spot[[across, up]]
        highlights.mark(panel, points[knee_members], ring, small=side > 2)
        panel.tick_params(labelbottom=up == side, labelleft=across == 0, labelsize=7, length=2)
        for name, axis, index, outer in (
            ("x", panel.xaxis, across, up == side),
            ("y", panel.yaxis, up, not across),
        ):
            is_rate = cloud.front is not None and labels[index] in cloud.names
            axis.set_major_locator(MaxNLocator(2 if side > 2 else 5, steps=[1, 2, 5, 10]))
            if is_rate and side > 1 and of == "objectives":
                style.stretch(panel, name, few_ticks=True)
            if is_rate:
                style.in_percent(axis)
            if outer:
                text = labels[index].replace(" → ", "\n→ ") if side > 2 else labels[index]
                axis.set_label_text(style.plain(text), size=style.SMALL)
    ring_name = marks.choice_name(chosen, at_member=of == "parameters")
    entries = [*marks.colour_entries(cloud), *marks.marker_entries(knee_members, ring_name)]
    style.add_legend(frame, entries, cloud.legend_title, inside="upper right" if side > 1 else None)
    return frame
