"""The marks that look the same in every plot: lettered knees, and the ring round a choice."""

from itertools import product
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.text import Annotation
from mpl_toolkits.mplot3d.proj3d import proj_transform

from rocfront.plots.style import INK
from rocfront.problem.types import Floats

# In points, between the centres of two markers.
_CLEARANCE = 11.5
_STEPS_AWAY = (1.5, 2.5, 3.5)
_BEARINGS = np.radians([90, 30, 150, 330, 210, 270])
# A 3-D mark has no place until it is drawn, so the layout must not make room for it.
_DISC: dict[str, Any] = {"marker": "o", "linestyle": "", "clip_on": False, "in_layout": False}


def knee_letter(rank: int) -> str:
    return chr(ord("A") + rank)


def mark(ax: Axes, knees: Floats, chosen: Floats | None = None, *, small: bool = False) -> None:
    """Letter the points ``knees`` in order, and ring the point ``chosen``. NaN is left out."""
    if chosen is not None and not np.isfinite(chosen).all():
        chosen = None
    if chosen is not None:
        _ring(ax, chosen, 7 if small else 12.5)
    ranks = np.flatnonzero(np.isfinite(knees).all(axis=1))
    if not len(ranks):
        return
    ax.plot(*knees[ranks].T, ms=3.5, mfc="white", mec=INK, mew=0.7, zorder=20, **_DISC)
    if not small:
        ax.add_artist(_Spreader([_letter(ax, int(rank)) for rank in ranks], knees[ranks], chosen))


def _ring(ax: Axes, point: Floats, size: float) -> None:
    where = point[:, None]
    for colour, width in (("white", 3.2), (INK, 1.5)):
        ax.plot(*where, ms=size, mfc="none", mec=colour, mew=width, zorder=10, **_DISC)
    ax.plot(*where, ms=size / 3.5, c=INK, mec="white", mew=0.4, zorder=11, **_DISC)


def _letter(ax: Axes, rank: int) -> Annotation:
    return ax.annotate(
        knee_letter(rank),
        (0, 0),
        (0, 0),
        textcoords="offset points",
        bbox={"boxstyle": "circle,pad=0.22", "fc": "white", "ec": INK, "lw": 0.7},
        arrowprops={"arrowstyle": "-", "color": INK, "lw": 0.6, "shrinkA": 0, "shrinkB": 1.5},
        annotation_clip=False,
        ha="center",
        va="center_baseline",
        size=6.5,
        weight="bold",
        color=INK,
        zorder=21,
        in_layout=False,
    )


class _Spreader(Artist):
    """Moves letters clear of each other. Only at drawing time is it known which ones collide."""

    def __init__(self, letters: list[Annotation], points: Floats, ring: Floats | None) -> None:
        super().__init__()
        self.set_in_layout(False)
        self._letters = letters
        self._points = points if ring is None else np.vstack([points, ring])

    def draw(self, renderer: RendererBase) -> None:
        ax: Any = self.axes
        flat = self._points
        if ax.name == "3d":
            flat = np.column_stack(proj_transform(*flat.T, ax.M)[:2])
        spots = ax.transData.transform(flat) / renderer.points_to_pixels(1)
        taken = list(spots[len(self._letters) :])
        for letter, point, spot in zip(self._letters, flat, spots, strict=False):
            taken.append(_clear_place(spot, taken, spots))
            letter.xy, letter.xyann = tuple(point), tuple(taken[-1] - spot)


def _clear_place(spot: Floats, taken: list[Floats], spots: Floats) -> Floats:
    """Return ``spot`` if it is free, or else a place near it that hides no other."""

    def is_clear(place: Floats, others: list[Floats]) -> bool:
        return all(np.hypot(*(place - other)) >= _CLEARANCE for other in others)

    if is_clear(spot, taken):
        return spot
    places = (
        spot + steps * _CLEARANCE * np.array([np.cos(bearing), np.sin(bearing)])
        for steps, bearing in product(_STEPS_AWAY, _BEARINGS)
    )
    return next((place for place in places if is_clear(place, [*taken, *spots])), spot)
