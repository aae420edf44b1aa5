"""False-positive space, for three classes."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from rocfront.plots import highlights, marks, style
from rocfront.problem.errors import InputError
from rocfront.problem.types import Data
from rocfront.views import spaces
from rocfront.views.cloud import Markable, cloud_of, marked


def false_positive_space(
    front: Data,
    *,
    names: Sequence[object] | None = None,
    choice: Markable = None,
    knees: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Draw, for three classes, how much each member wrongly calls each class.

    Members no better than chance are left out.

    Parameters
    ----------
    front : Front, or array-like of shape (members, 6) or (members, 3)
        Six columns are three classes' error rates, row by row. Three are drawn as they are.
    names : sequence of str, default None
        The names of an array's objectives.
    choice : Choice or int, default None
        A choice, or the index of a member, to mark.
    knees : bool, default True
        Whether to letter the knees: the few members that serve almost any costs.
    ax : matplotlib.axes.Axes, default None
        Axes made with ``projection="3d"``; by default those of a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    See Also
    --------
    projection : A picture for any number of classes.
    save_rotation : Save one turn of this plot.

    Examples
    --------
    >>> from rocfront import Front
    >>> careful = [[70, 20, 10], [5, 75, 20], [1, 4, 95]]
    >>> accurate = [[92, 6, 2], [10, 82, 8], [4, 12, 84]]
    >>> front = Front.from_counts([careful, accurate], classes=["well", "mild", "severe"])
    >>> ax = false_positive_space(front, choice=0)
    """
    cloud = cloud_of(front, names)
    if len(cloud.names) not in (3, 6):
        raise InputError(
            f"False-positive space is for three classes, not {len(cloud.names)} objectives. "
            "For a 3-D picture of this front, use projection(front, dimensions=3)."
        )
    chosen = marked(cloud, choice)
    points, labels = cloud.values, list(cloud.names)
    spot = None if chosen is None else chosen.values
    if len(cloud.names) == 6:
        useful = spaces.better_than_chance(cloud.values)[:, None]
        points = np.where(useful, spaces.false_positives(cloud.values), np.nan)
        spot = None if spot is None else spaces.false_positives(spot)
        classes = ("0", "1", "2") if cloud.front is None else cloud.front.class_set.texts
        labels = spaces.false_positive_names(classes)
    axes = style.new_axes(ax, (6.4, 4.8), solid=True)
    style.style_box(axes, np.ones(3), top_down=False)
    # From here the origin is the far corner, and the surface faces the reader.
    axes.view_init(24, 40)
    marks.scatter_members(axes, cloud, points)
    highlights.mark(axes, points[marks.knees_of(cloud, knees)], spot)
    for axis, label in zip((axes.xaxis, axes.yaxis, axes.zaxis), labels, strict=True):
        axis.set_label_text(style.plain(label), size=style.TEXT)
    axes.set_box_aspect((1, 1, 1), zoom=0.9)
    marks.add_key(axes, cloud, marks.knees_of(cloud, knees), marks.choice_name(chosen), gap=0)
    return axes  # type: ignore[no-any-return]
