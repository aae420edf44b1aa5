"""Parallel coordinates, with constraints."""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patheffects import withStroke

from rocfront.plots import highlights, marks, style
from rocfront.problem.errors import InputError
from rocfront.problem.limits import SLACK
from rocfront.problem.types import Bools, Data, Floats, Ints
from rocfront.views.cloud import Cloud, Markable, cloud_of, marked


def parallel_coordinates(
    front: Data,
    *,
    names: Sequence[object] | None = None,
    order: Sequence[object] | None = None,
    limits: Mapping[Any, float] | None = None,
    scale: Literal["linear", "root"] = "linear",
    choice: Markable = None,
    knees: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Draw one axis for each objective and one line for each member.

    Parameters
    ----------
    front : Front, or array-like of shape (members, objectives)
        An array may hold any objectives, all minimised.
    names : sequence of str, default None
        The names of an array's objectives.
    order : sequence, default None
        The axes to draw, each a name, a position or a pair (true, called). By default all, or the
        twelve that are typically largest.
    limits : mapping, default None
        Axes mapped to their highest allowed values. Members that break one turn grey, and the title
        counts those left.
    scale : {"linear", "root"}, default "linear"
        A square-root scale spreads out the small values.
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
    pairwise : A panel for each pair of objectives.

    Examples
    --------
    >>> from rocfront import Front
    >>> careful = [[70, 20, 10], [5, 75, 20], [1, 4, 95]]
    >>> accurate = [[92, 6, 2], [10, 82, 8], [4, 12, 84]]
    >>> front = Front.from_counts([careful, accurate], classes=["well", "mild", "severe"])
    >>> ax = parallel_coordinates(front, limits={("severe", "mild"): 0.05}, scale="root")
    """
    if scale not in ("linear", "root"):
        raise InputError(f"The scale is {scale!r}. Give 'linear' or 'root'.")
    cloud = cloud_of(front, names)
    shown = cloud.first_axes() if order is None else [cloud.axis(name) for name in order]
    if len(shown) < 2:
        raise InputError("Parallel coordinates need two axes or more. Add some to order.")
    bounds = _bounds(cloud, limits)
    chosen = marked(cloud, choice)
    axes: Axes = style.new_axes(ax, (max(6.5, 2 + 0.62 * len(shown)), 3.4))

    def height(vectors: Floats) -> Floats:
        shares = np.clip(cloud.comparable(vectors), 0, 1)[..., shown]
        return np.sqrt(shares) if scale == "root" else shares

    heights = height(cloud.values)
    allowed = (cloud.values[:, list(bounds)] <= np.array([*bounds.values()]) + SLACK).all(axis=1)
    _draw_lines(axes, cloud, heights, allowed)
    _draw_axes(axes, cloud, shown, scale)
    for position, axis in enumerate(shown):
        if axis in bounds:
            top = height(np.full(len(cloud.names), bounds[axis]))[position]
            axes.plot(position, top, "v", color=style.INK, mec="white", mew=0.6, ms=8, zorder=9)
    if bounds:
        left = f"{allowed.sum():,} of {len(allowed):,} members meet the limits"
        axes.set_title(left, loc="left", size=style.TEXT, pad=4 if cloud.front is not None else 14)
    knee_members = marks.knees_of(cloud, knees)
    _draw_knees(axes, np.where(allowed[:, None], heights, np.nan), knee_members)
    if chosen is not None:
        halo = [withStroke(linewidth=3.6, foreground="white")]
        axes.plot(
            height(chosen.values), "o-", c=style.INK, lw=1.8, ms=4, path_effects=halo, zorder=8
        )
    entries = [*marks.colour_entries(cloud), *marks.marker_entries(knee_members, None)]
    if chosen is not None:
        name = "choice" if chosen.exact else "choice, as reported"
        entries.append((name, style.dot(style.INK, linestyle="-", lw=1.8, ms=4)))
    style.add_legend(axes, entries, cloud.legend_title, gap=0)
    return axes


def _bounds(cloud: Cloud, limits: Mapping[Any, float] | None) -> dict[int, float]:
    if limits is not None and not hasattr(limits, "items"):
        raise InputError('limits must be a mapping, such as {("sick", "well"): 0.05}.')
    given = {} if limits is None else dict(limits.items())
    for name, bound in given.items():
        is_number = isinstance(bound, Real) and np.isfinite(float(bound))
        if not is_number or (cloud.front is not None and not 0 <= bound <= 1):
            wanted = "a finite number" if cloud.front is None else "a share from 0 to 1"
            raise InputError(f"The limit on {name!r} is {bound!r}. Give {wanted}.")
    return {cloud.axis(name): float(bound) for name, bound in given.items()}


def _draw_lines(ax: Axes, cloud: Cloud, heights: Floats, allowed: Bools) -> None:
    order = marks.mixed_order(len(heights))
    lines = np.stack(np.broadcast_arrays(np.arange(heights.shape[1]), heights), axis=-1)
    for members, grey in ((order[~allowed[order]], True), (order[allowed[order]], False)):
        collection = LineCollection(
            list(lines[members]),
            colors=style.FADED if grey else marks.colours_of(cloud)[members],
            linewidths=1 if len(members) < 150 else 0.45,
            alpha=float(np.clip(13 * (len(members) + 1) ** -0.56, 0.04, 0.85)),
            rasterized=len(members) > marks.MOST_VECTOR_MARKS,
        )
        ax.add_collection(collection)


def _draw_axes(ax: Axes, cloud: Cloud, shown: list[int], scale: str) -> None:
    positions = range(len(shown))
    ax.vlines(positions, 0, 1, color=style.MUTED, linewidth=0.7, zorder=5)
    ax.set(xlim=(-0.3, len(shown) - 0.7), ylim=(-0.03, 1.03))
    ax.spines[:].set_visible(False)
    labels = [style.plain(cloud.names[axis]) for axis in shown]
    if cloud.front is not None:
        labels = [label.replace(" → ", "\n→ ", 1) for label in labels]
    longest = max(len(line) for label in labels for line in label.splitlines())
    slant: dict[str, Any] = {}
    if longest * len(shown) > 100:
        labels = [label.replace("\n", " ") for label in labels]
        slant = {
            "rotation": 35 if len(shown) <= 24 else 90,
            "ha": "right",
            "rotation_mode": "anchor",
        }
    ax.set_xticks(positions, labels, **slant)
    ax.tick_params(length=0)
    ax.tick_params(axis="x", labelcolor=style.INK, pad=4 if cloud.front is not None else 14)
    if cloud.front is not None:
        ticks = np.array(style.ROOT_TICKS) if scale == "root" else np.linspace(0, 1, 5)
        ax.set_yticks(np.sqrt(ticks) if scale == "root" else ticks, [f"{t:.0%}" for t in ticks])
        ax.set_ylabel("Error rate, selection rows", size=style.TEXT)
        ax.grid(axis="y", color=style.GRID, linewidth=0.6)
        return
    ax.set_yticks([])
    small: dict[str, Any] = {"ha": "center", "size": style.SMALL, "color": style.MUTED}
    for position, values in enumerate(cloud.values[:, shown].T):
        ax.text(position, -0.025, _brief(values.min()), va="top", **small)
        ax.text(position, 1.02, _brief(values.max()), va="bottom", **small)


def _brief(value: float) -> str:
    return f"{value:,.0f}" if 1e3 <= abs(value) < 1e7 else f"{value:.3g}"


def _draw_knees(ax: Axes, heights: Floats, knees: Ints) -> None:
    positions = np.arange(heights.shape[1])
    spots = np.zeros((len(knees), 2))
    for rank, member in enumerate(knees):
        ax.plot(heights[member], color=style.INK, linewidth=0.6, alpha=0.7, zorder=6)
        # Each letter sits at its own distance along the picture, so that none hides another.
        gap, share = divmod((rank + 0.5) / len(knees) * positions[-1], 1)
        across = gap + 0.2 + 0.6 * share
        spots[rank] = across, np.interp(across, positions, heights[member])
    highlights.mark(ax, spots)
