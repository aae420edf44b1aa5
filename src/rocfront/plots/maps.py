"""Projections of a front, flat or solid."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from rocfront.plots import marks, style
from rocfront.problem.errors import InputError, listing
from rocfront.problem.types import Data
from rocfront.projections import Projection
from rocfront.views import spaces
from rocfront.views.cloud import Cloud, Markable, cloud_of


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
    front : Front, or array-like of shape (members, objectives)
        An array may hold any objectives, all minimised.
    method : str or Projection, default "neuroscale"
        "neuroscale", "dominance_map", "pca", "factor_analysis", "ppca_mixture", "gtm" or "lle"; or
        a result of `rocfront.projections` for the same members.
    names : sequence of str, default None
        The names of an array's objectives. They are scaled to their range before projecting.
    dimensions : {2, 3}, default 2
        Three need axes made with ``projection="3d"``.
    top_down : bool, default False
        Look at a 3-D projection from above.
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
    rocfront.projections : The methods, with their settings.

    Examples
    --------
    >>> import numpy as np
    >>> designs = np.random.default_rng(0).dirichlet([1, 1, 1], 60)
    >>> ax = projection(designs, "pca", names=["price", "mass", "noise"])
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
        style.style_box(axes, np.ptp(points, axis=0), top_down)
        axes.tick_params(color="none", label1On=False)
    else:
        axes.set_aspect("equal", adjustable="datalim")
        axes.set_axis_off()
        for left, right, bottom, top in spaces.patch_frames(result):
            box = Rectangle((left, bottom), right - left, top - bottom, fill=False, ec=style.FADED)
            axes.add_patch(box)
    marks.draw_members(axes, cloud, points, choice, knees)
    title = f"{result.method}, from above" if top_down else result.method
    axes.set_title(title, size=style.TEXT, loc="left")
    style.add_note(axes, result.describe())
    return axes  # type: ignore[no-any-return]


def _project(cloud: Cloud, name: str, dimensions: int) -> Projection:
    if name not in spaces.METHODS:
        raise InputError(f"There is no projection {name!r}. Give {listing(spaces.METHODS)}.")
    method, points = spaces.METHODS[name], cloud.comparable(cloud.values)
    if dimensions != 2 and not method.solid:
        raise InputError(f"The projection {name!r} is flat. Give dimensions=2.")
    return method.project(points, dimensions) if method.solid else method.project(points)
