"""The ROC curve of two classes."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from matplotlib.axes import Axes

from rocfront.plots import highlights, marks, style
from rocfront.problem.errors import InputError
from rocfront.problem.types import Data, Floats
from rocfront.views.cloud import Markable, cloud_of, marked
from rocfront.views.roc import positive_class, roc_of


def roc_curve(
    front: Data,
    form: Literal["roc", "errors"] = "roc",
    *,
    names: Sequence[object] | None = None,
    choice: Markable = None,
    knees: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Draw a two-class front, its convex hull, and the same members on the held-out rows.

    Parameters
    ----------
    front : Front, or array-like of shape (members, 2)
        An array holds false positive and false negative rates.
    form : {"roc", "errors"}, default "roc"
        Whether the true positive rate or the false negative rate runs up the page.
    names : sequence of str, default None
        The names of an array's objectives.
    choice : Choice or int, default None
        A choice, or the index of a member, to mark at the rates that are reported for it.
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
    cost_curves : The same front as costs.
    parallel_coordinates : For more classes.

    Examples
    --------
    >>> from rocfront import Front
    >>> counts = [[[90, 10], [50, 50]], [[80, 20], [20, 80]], [[40, 60], [10, 90]]]
    >>> front = Front.from_counts(counts, classes=["well", "sick"])
    >>> ax = roc_curve(front, choice=front.pick(costs={("sick", "well"): 5}))
    """
    if form not in ("roc", "errors"):
        raise InputError(f"The form is {form!r}. Give 'roc' or 'errors'.")
    cloud = cloud_of(front, names)
    if len(cloud.names) != 2 or cloud.values.min() < 0 or cloud.values.max() > 1:
        raise InputError(
            "A ROC curve needs two error rates from 0 to 1. For other fronts, use "
            "parallel_coordinates or pairwise."
        )
    source, chosen = cloud.front, marked(cloud, choice)
    positive = 1 if source is None else positive_class(source)
    roc = roc_of(cloud.values, cloud.reported, positive)

    def place(errors: Floats) -> Floats:
        return np.array([0, 1]) + errors * np.array([1, -1]) if form == "roc" else errors

    axes: Axes = style.new_axes(ax, (4.4, 4.2))
    axes.plot(*place(np.array([[0, 1], [1, 0]])).T, "--", c=style.FADED, lw=1)
    lines = [("convex hull", axes.plot(*place(roc.hull).T, c=style.MUTED, lw=0.8)[0])]
    if source is not None and source.held_out is not None:
        lines.append(
            ("held out", axes.plot(*place(roc.reported[roc.sweep]).T, ":", c=style.INK)[0])
        )
    marks.scatter_members(axes, cloud, place(roc.selection), scale=0.6)
    knee_members = marks.knees_of(cloud, knees)
    spot = None if chosen is None else place(chosen.reported[[1 - positive, positive]])
    highlights.mark(axes, place(roc.selection[knee_members]), spot)

    alarm, miss = cloud.names[1 - positive], cloud.names[positive]
    across, up = (
        "False positive rate",
        "True positive rate" if form == "roc" else "False negative rate",
    )
    if source is not None or names is not None:
        across += f" ({alarm})"
        if form == "errors":
            up += f" ({miss})"
        elif source is not None:
            up += f" (recall of {source.class_set.texts[positive]})"
    axes.set(aspect="equal", xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    axes.set_xlabel(style.plain(across), size=style.TEXT)
    axes.set_ylabel(style.plain(up), size=style.TEXT)
    axes.grid(color=style.GRID, linewidth=0.6)
    style.in_percent(axes.xaxis, axes.yaxis)
    dots = [(f"mostly {name}", dot) for name, dot in marks.colour_entries(cloud) if source or names]
    entries = [*dots, *lines, *marks.marker_entries(knee_members, marks.choice_name(chosen))]
    style.add_legend(axes, entries, inside="lower right" if form == "roc" else "upper right")
    return axes
