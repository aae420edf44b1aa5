"""One rule's confusion matrix, and its error rates with their intervals."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array

from rocfront.evidence.performance import PerformanceRecord
from rocfront.fronts.front import FrontRecord
from rocfront.plots import style
from rocfront.problem.limits import percent
from rocfront.views.cloud import error_name
from rocfront.views.confusion import Confusion, confusion_of

_MOST_WITH_INTERVALS = 6
_MOST_WITH_COUNTS = 16
_MOST_NAMED = 40
_MOST_RATES = 12


def confusion_matrix(
    result: PerformanceRecord | FrontRecord, member: int | None = None, *, ax: Axes | None = None
) -> Axes:
    """Draw a rule's counts, each with its rate and interval where there is room.

    Parameters
    ----------
    result : Choice, Performance or Front
        A choice, the result of `rocfront.Rule.evaluate`, or a front.
    member : int, default None
        For a front, the index of the member to draw.
    ax : matplotlib.axes.Axes, default None
        The axes to draw on; by default those of a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    See Also
    --------
    save_choice : The same, beside the choice's place on its front.

    Examples
    --------
    >>> from rocfront import Front
    >>> counts = [[[90, 10], [50, 50]], [[80, 20], [20, 80]], [[40, 60], [10, 90]]]
    >>> front = Front.from_counts(counts, classes=["well", "sick"])
    >>> ax = confusion_matrix(front.pick(costs={("sick", "well"): 5}))
    """
    table = confusion_of(result, member)
    size, width = table.counts.shape
    inches = float(np.clip(1.6 + 0.8 * size, 3.8, 7))
    axes: Axes = style.new_axes(ax, (inches * width / size + 0.3, inches))
    strength = 0.05 + 0.6 * np.sqrt(np.nan_to_num(table.rates))[..., None]
    strength[np.arange(size), np.arange(size)] = 0.1
    colours = to_rgba_array(list(table.palette))[table.colour_index, :3]
    axes.imshow(1 - strength * (1 - colours), interpolation="nearest", aspect="auto")
    if size <= _MOST_WITH_COUNTS:
        _write_cells(axes, table)
        axes.hlines(np.arange(size + 1) - 0.5, -0.5, width - 0.5, color="white", lw=2)
        axes.vlines(np.arange(width + 1) - 0.5, -0.5, size - 0.5, color="white", lw=2)
    step = -(-size // _MOST_NAMED)
    crowded = max(map(len, table.decisions)) * width > 48
    slant: dict[str, Any] = (
        {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
    )
    axes.set_xticks(range(0, width, step), list(map(style.plain, table.decisions[::step])), **slant)
    axes.set_yticks(range(0, size, step), list(map(style.plain, table.classes[::step])))
    axes.tick_params(length=0, labelcolor=style.INK)
    axes.spines[:].set_visible(False)
    axes.set_xlabel("Called", size=style.TEXT)
    axes.set_ylabel("True class", size=style.TEXT)
    detail = ", rates and intervals" if size <= _MOST_WITH_INTERVALS else ""
    title = f"Counts{detail} on {table.rows}"
    axes.set_title(title, loc="left", size=style.TEXT)
    return axes


def _write_cells(ax: Axes, table: Confusion) -> None:
    roomy = len(table.classes) <= _MOST_WITH_INTERVALS
    centred: dict[str, Any] = {"ha": "center", "va": "center"}
    for (true, called), count in np.ndenumerate(table.counts):
        text = f"{count:,.0f}" if count >= 100 or count % 1 == 0 else f"{count:.3g}"
        if not roomy:
            ax.text(
                called, true, text, size=7, color=style.INK if count else style.MUTED, **centred
            )
            continue
        rate, lower, upper = (
            float(each[true, called]) for each in (table.rates, table.lower, table.upper)
        )
        detail = "no rows"
        if not np.isnan(rate):
            detail = f"{_percent(rate)}\n{_percent(lower)[:-1]} to {_percent(upper)}"
        place = {
            "xy": (called, true),
            "textcoords": "offset points",
            "color": style.INK,
            **centred,
        }
        ax.annotate(text, xytext=(0, 10), size=11, weight="bold", **place)
        ax.annotate(detail, xytext=(0, -8), size=7, **place)


def _percent(share: float) -> str:
    """Write one decimal, unless that would pass a rate off as 0% or 100%."""
    if share < 0.001:
        return percent(float(f"{share:.1g}"))
    return f"{share:.1%}" if share <= 0.999 else percent(share)


def draw_error_rates(ax: Axes, table: Confusion) -> None:
    """Draw the largest error rates, each with its interval."""
    style.new_axes(ax, (0, 0))
    wrong = np.nan_to_num(table.rates, nan=-1)
    np.fill_diagonal(wrong, -1)
    cells = np.argsort(-wrong, axis=None, kind="stable")[: min(_MOST_RATES, (wrong >= 0).sum())]
    names = []
    for row, at in enumerate(zip(*np.unravel_index(cells, wrong.shape), strict=True)):
        colour = table.palette[table.colour_index[at]]
        ax.plot([table.lower[at], table.upper[at]], [row, row], c=colour, lw=2.5, alpha=0.45)
        ax.plot(table.rates[at], row, "o", c=colour, ms=6, clip_on=False)
        names.append(style.plain(error_name(table.classes[at[0]], table.decisions[at[1]])))
    ax.set_yticks(range(len(names)), names)
    ax.set(ylim=(len(names) - 0.4, -0.6))
    ax.set_xlim(left=0)
    ax.tick_params(axis="y", length=0, labelcolor=style.INK)
    ax.grid(axis="x", color=style.GRID, linewidth=0.6)
    style.in_percent(ax.xaxis)
    ax.set_xlabel("Error rate, with its interval", size=style.TEXT)
