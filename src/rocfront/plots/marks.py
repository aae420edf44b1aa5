"""Members as coloured dots, and the key that goes with them."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.lines import Line2D

from rocfront.plots import highlights, style
from rocfront.problem.types import Floats, Ints
from rocfront.views.cloud import Cloud, Markable, Marked, marked

# Past this many marks, a PDF or SVG holds them as an image, and stays small.
MOST_VECTOR_MARKS = 2_000


def colours_of(cloud: Cloud) -> Floats:
    """Return each member's colour, as red, green, blue and alpha."""
    return np.asarray(to_rgba_array(list(cloud.colours))[cloud.types])


def mixed_order(size: int) -> Ints:
    """Return an order of drawing in which no colour hides another."""
    return np.random.default_rng(0).permutation(size)


def scatter_members(ax: Any, cloud: Cloud, points: Floats, *, scale: float = 1) -> None:
    """Draw a dot for each member whose point is finite, on flat or 3-D axes."""
    order = mixed_order(len(points))
    order = order[np.isfinite(points[order]).all(axis=1)]
    depth = {"depthshade": False} if points.shape[1] == 3 else {}
    ax.scatter(
        *points[order].T,
        c=colours_of(cloud)[order],
        s=scale * style.dot_area(len(order)),
        linewidths=0,
        alpha=0.85,
        in_layout=False,
        rasterized=len(order) > MOST_VECTOR_MARKS,
        **depth,
    )


def knees_of(cloud: Cloud, wanted: bool) -> Ints:
    return cloud.knees if wanted else np.zeros(0, dtype=np.int64)


def marker_entries(knees: Ints, choice: str | None) -> Iterator[tuple[str, Line2D]]:
    """Yield the legend's entries for the knees, and for the choice under the name given."""
    if len(knees):
        yield "knee", style.dot("white", mec=style.INK, mew=0.7, ms=7)
    if choice:
        yield choice, style.dot("white", mec=style.INK, mew=1.6, ms=8.5)


def choice_name(chosen: Marked | None, *, at_member: bool = False) -> str | None:
    """Name the ring, which in some plots can only be put on a member."""
    if chosen is None:
        return None
    return "nearest to the choice" if at_member and not chosen.exact else "choice"


def colour_entries(cloud: Cloud) -> list[tuple[str, Line2D]]:
    return [(name, style.dot(colour)) for name, colour in cloud.legend]


def add_key(ax: Axes, cloud: Cloud, knees: Ints, choice: str | None, *, gap: float = 0.02) -> None:
    """Add the legend of colours and markers."""
    entries = [*colour_entries(cloud), *marker_entries(knees, choice)]
    style.add_legend(ax, entries, cloud.legend_title, gap=gap)


def draw_members(ax: Axes, cloud: Cloud, points: Floats, choice: Markable, knees: bool) -> None:
    """Draw each member at its point, with the knees, the choice and the key."""
    chosen, knee_members = marked(cloud, choice), knees_of(cloud, knees)
    scatter_members(ax, cloud, points)
    highlights.mark(ax, points[knee_members], None if chosen is None else points[chosen.member])
    add_key(ax, cloud, knee_members, choice_name(chosen, at_member=True))
