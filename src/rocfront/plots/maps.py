"""Projections of a front, flat or solid."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Arc, Rectangle

from rocfront.data.errors import InputError, listing
from rocfront.data.types import Data, Floats
from rocfront.plots import highlights, marks, style
from rocfront.projections import Projection, shell_layout
from rocfront.views import spaces
from rocfront.views.cloud import Cloud, Markable, cloud_of, marked


def projection(
    front: Data,
    method: str | Projection = "neuroscale",
    *,
    names: Sequence[object] | None = None,
    dimensions: int = 2,
    top_down: bool = False,
    choice: Markable = None,
    knees: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Draw a projection of the members, and say under it how faithful it is.

    Parameters
    ----------
    front : Front or array-like of shape (members, objectives)
    method : str or Projection
        "neuroscale", "dominance_map", "pca", "factor_analysis", "ppca_mixture", "gtm" or "lle";
        or a result of `rocfront.projections` for the same members.
    names : sequence of str, optional
        The names of an array's objectives. They are scaled to their range before projecting.
    dimensions : {2, 3}
        Three need axes made with ``projection="3d"``.
    top_down : bool
        Look at a 3-D projection from above.
    choice : Choice or int, optional
    knees : bool
    ax : matplotlib.axes.Axes, optional
    """
    cloud = cloud_of(front, names)
    result = method if isinstance(method, Projection) else _project(cloud, method, dimensions)
    points = result.coordinates
    if len(points) != len(cloud.values):
        raise InputError(
            f"The projection has {len(points):,} members and the front {len(cloud.values):,}. "
            "Project the front that you draw."
        )
    solid = points.shape[1] == 3
    if top_down and not solid:
        raise InputError("Only a 3-D projection has a top-down view. Give dimensions=3.")
    axes = style.new_axes(ax, (6, 4.7 if solid else 4.4), solid=solid)
    if solid:
        _style_box(axes, np.ptp(points, axis=0), top_down)
        axes.tick_params(color="none", label1On=False)
    else:
        axes.set_aspect("equal", adjustable="datalim")
        axes.set_axis_off()
        for left, right, bottom, top in spaces.patch_frames(result):
            box = Rectangle((left, bottom), right - left, top - bottom, fill=False, ec=style.FADED)
            axes.add_patch(box)
    _draw(axes, cloud, points, choice, knees)
    title = f"{result.method}, from above" if top_down else result.method
    axes.set_title(title, size=style.TEXT, loc="left")
    style.add_note(axes, result.describe())
    return axes  # type: ignore[no-any-return]


def shell_plot(
    front: Data,
    *,
    names: Sequence[object] | None = None,
    choice: Markable = None,
    knees: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Draw the non-dominated members on an inner arc, and each later shell further out.

    A front is drawn by its held-out rates, where it has them: on the rows that found it, all its
    members are in the first shell. The parameters are those of `projection`.
    """
    cloud = cloud_of(front, names)
    result = shell_layout(cloud.comparable(cloud.reported))
    axes: Axes = style.new_axes(ax, (5.6, 4.4))
    sizes = spaces.shell_sizes(result)
    count = len(sizes)
    for shell in range(1, count + 1):
        axes.add_patch(Arc((0, 0), 2 * shell, 2 * shell, theta2=90, color=style.GRID, zorder=0))
    _draw(axes, cloud, result.coordinates, choice, knees)
    reach = (-0.04 * count, 1.04 * count)
    ticks = range(1, count + 1, -(-count // 8))
    axes.set(aspect="equal", xlim=reach, ylim=reach, yticks=[])
    axes.set_xticks(ticks, [f"{shell}\n({sizes[shell - 1]:,})" for shell in ticks])
    axes.spines[:].set_visible(False)
    axes.set_xlabel(f"Shell (members)\n{result.describe()}", size=style.SMALL, color=style.MUTED)
    return axes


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
    front : Front or array-like of shape (members, 6) or (members, 3)
        Six columns are three classes' error rates, row by row. Three are drawn as they are.
    names : sequence of str, optional
        The names of an array's objectives.
    choice : Choice or int, optional
    knees : bool
    ax : matplotlib.axes.Axes, optional
        Made with ``projection="3d"``.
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
    _style_box(axes, np.ones(3), top_down=False)
    # From here the origin is the far corner, and the surface faces the reader.
    axes.view_init(24, 40)
    marks.scatter_members(axes, cloud, points)
    highlights.mark(axes, points[marks.knees_of(cloud, knees)], spot)
    for axis, label in zip((axes.xaxis, axes.yaxis, axes.zaxis), labels, strict=True):
        axis.set_label_text(style.plain(label), size=style.TEXT)
    axes.set_box_aspect((1, 1, 1), zoom=0.9)
    marks.add_key(axes, cloud, marks.knees_of(cloud, knees), marks.choice_name(chosen), gap=0)
    return axes  # type: ignore[no-any-return]


def _project(cloud: Cloud, name: str, dimensions: int) -> Projection:
    if name not in spaces.METHODS:
        raise InputError(f"There is no projection {name!r}. Give {listing(spaces.METHODS)}.")
    method, points = spaces.METHODS[name], cloud.comparable(cloud.values)
    if dimensions != 2 and not method.solid:
        raise InputError(f"The projection {name!r} is flat. Give dimensions=2.")
    return method.project(points, dimensions) if method.solid else method.project(points)


def _draw(ax: Axes, cloud: Cloud, points: Floats, choice: Markable, knees: bool) -> None:
    chosen, knee_members = marked(cloud, choice), marks.knees_of(cloud, knees)
    marks.scatter_members(ax, cloud, points)
    highlights.mark(ax, points[knee_members], None if chosen is None else points[chosen.member])
    marks.add_key(ax, cloud, knee_members, marks.choice_name(chosen, at_member=True))


def _style_box(ax: Any, spans: Floats, top_down: bool) -> None:
    # Markers are to stay in front of the members, whatever their depth.
    ax.computed_zorder = False
    ax.set_proj_type("ortho")
    ax.set_box_aspect(np.maximum(spans, 0.1 * spans.max() or 1), zoom=1.3 if top_down else 1)
    ax.view_init(*((90, -90) if top_down else (22, -55)))
    ax.margins(0)
    ax.locator_params(nbins=5)
    for axis in (ax.xaxis, ax.yaxis, ax.zaxis):
        axis.set_pane_color("#f8f8f6")
        axis.line.set(color=style.FADED, linewidth=0.8)
        axis.gridlines.set_alpha(0.25)
