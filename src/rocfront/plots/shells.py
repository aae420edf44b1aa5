"""The shell plot."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.patches import Arc

from rocfront.plots import marks, style
from rocfront.problem.types import Data
from rocfront.projections import shell_layout
from rocfront.views import spaces
from rocfront.views.cloud import Markable, cloud_of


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
    members are in the first shell.

    Parameters
    ----------
    front : Front, or array-like of shape (members, objectives)
        An array may hold any objectives, all minimised.
    names : sequence of str, default None
        The names of an array's objectives.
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
    rocfront.projections.shell_layout : The coordinates.

    Examples
    --------
    >>> import numpy as np
    >>> designs = np.random.default_rng(0).random((60, 3))
    >>> ax = shell_plot(designs, names=["price", "mass", "noise"])
    """
    cloud = cloud_of(front, names)
    result = shell_layout(cloud.comparable(cloud.reported))
    axes: Axes = style.new_axes(ax, (5.6, 4.4))
    sizes = spaces.shell_sizes(result)
    count = len(sizes)
    for shell in range(1, count + 1):
        axes.add_patch(Arc((0, 0), 2 * shell, 2 * shell, theta2=90, color=style.GRID, zorder=0))
    marks.draw_members(axes, cloud, result.coordinates, choice, knees)
    reach = (-0.04 * count, 1.04 * count)
    ticks = range(1, count + 1, -(-count // 8))
    axes.set(aspect="equal", xlim=reach, ylim=reach, yticks=[])
    axes.set_xticks(ticks, [f"{shell}\n({sizes[shell - 1]:,})" for shell in ticks])
    axes.spines[:].set_visible(False)
    axes.set_xlabel(f"Shell (members)\n{result.describe()}", size=style.SMALL, color=style.MUTED)
    return axes
