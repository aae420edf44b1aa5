"""The look that all figures share. It is set on each axes, never on Matplotlib as a whole."""

import re
import textwrap
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import Any
from unicodedata import category

import numpy as np
from matplotlib import font_manager, rc_context, rcParams
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cm import ScalarMappable
from matplotlib.lines import Line2D
from matplotlib.ticker import FixedLocator, FuncFormatter

from rocfront.problem.errors import InputError, warn_all
from rocfront.problem.types import Floats

INK = "#181b21"
MUTED = "#636872"
FADED = "#d8d9da"
GRID = "#ebebe8"
SMALL = 8
TEXT = 9
_NOTE_WIDTH = 58
ROOT_TICKS = (0, 0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 1)


def plain(text: object) -> str:
    """Keep Matplotlib from reading a user's text as mathematics, and spell what it cannot draw."""
    undrawn = _undrawn(str(text), rcParams["font.family"])
    if any(map(str.isprintable, undrawn)):
        warn_all(["Letters that the font lacks are drawn as codes. Set Matplotlib's font.family."])
    codes = {ord(letter): f"<U+{ord(letter):04X}>" for letter in undrawn}
    return str(text).translate(codes).replace("$", r"\$")


def fonts_for(text: str) -> AbstractContextManager[Any]:
    """Add, while a figure is made, installed fonts for the letters that the usual one lacks."""
    families = list(rcParams["font.family"])
    lacking = set(filter(str.isprintable, _undrawn(text, families)))
    for font in font_manager.fontManager.ttflist if lacking else ():
        # Matplotlib's last resort has a box for every letter.
        if font.weight == 400 and not font.name.startswith("Last Resort"):
            with suppress(
                OSError, RuntimeError
            ):  # Some fonts, such as those of emoji, do not load.
                if drawn := lacking - _undrawn("".join(lacking), [font.name]):
                    families.append(font.name)
                    lacking -= drawn
    return (
        nullcontext()
        if families == rcParams["font.family"]
        else rc_context({"font.family": families})
    )


def _undrawn(text: str, families: Iterable[str]) -> set[str]:
    letters = {letter for letter in text if not " " <= letter <= "~" and letter != "\n"}
    for family in families if letters else ():
        font = font_manager.get_font(
            font_manager.findfont(font_manager.FontProperties(family=[family]))
        )
        letters = {c for c in letters if category(c) == "Cc" or not font.get_char_index(ord(c))}
    return letters


def new_axes(ax: Axes | None, size: tuple[float, float], *, solid: bool = False) -> Any:
    """Return the axes given, or new ones on a figure of ``size`` inches, in the house style."""
    if ax is None:
        from matplotlib import pyplot

        figure = pyplot.figure(figsize=size, layout="constrained")
        ax = figure.add_subplot(projection="3d" if solid else None)
    if (ax.name == "3d") != solid:
        wanted = 'figure.add_subplot(projection="3d")' if solid else "figure.add_subplot()"
        raise InputError(f"This plot is {'3-D' if solid else 'flat'}. Make its axes with {wanted}.")
    if not solid:
        ax.spines[["top", "right"]].set_visible(False)
        ax.spines[["left", "bottom"]].set(color=MUTED, linewidth=0.6)
        ax.set_axisbelow(True)
    ax.tick_params(labelsize=SMALL, color=MUTED, labelcolor=MUTED, width=0.6)
    return ax


def style_box(ax: Any, spans: Floats, top_down: bool) -> None:
    """Give 3-D axes sides in the proportion of ``spans``, and quiet walls."""
    # Markers are to stay in front of the members, whatever their depth.
    ax.computed_zorder = False
    ax.set_proj_type("ortho")
    ax.set_box_aspect(np.maximum(spans, 0.1 * spans.max() or 1), zoom=1.3 if top_down else 1)
    ax.view_init(*((90, -90) if top_down else (22, -55)))
    ax.margins(0)
    ax.locator_params(nbins=5)
    for axis in (ax.xaxis, ax.yaxis, ax.zaxis):
        axis.set_pane_color("#f8f8f6")
        axis.line.set(color=FADED, linewidth=0.8)
        axis.gridlines.set_alpha(0.25)


def in_percent(*axes: Axis) -> None:
    """Label shares as percentages."""
    for axis in axes:
        axis.set_major_formatter(FuncFormatter(lambda share, _: f"{100 * share:g}%"))


def stretch(ax: Axes, which: str, *, few_ticks: bool = False) -> None:
    """Put the "x" or "y" axis, of shares from 0 to 1, on a square-root scale."""

    def root(shares: Any) -> Any:
        return np.sign(shares) * np.sqrt(np.abs(shares))

    getattr(ax, f"set_{which}scale")("function", functions=(root, lambda at: at * np.abs(at)))
    ticks = (0, 0.1, 0.5) if few_ticks else ROOT_TICKS
    getattr(ax, f"{which}axis").set_major_locator(FixedLocator(ticks))


def dot_area(count: int) -> float:
    """Dots shrink as they crowd."""
    return float(np.clip(6_000 / (count + 1), 2.5, 24))


def dot(colour: str, **style: Any) -> Line2D:
    """Make a legend's mark."""
    usual: dict[str, Any] = {"marker": "o", "linestyle": "", "color": colour, "ms": 5}
    return Line2D([], [], **usual | style)


def add_legend(
    ax: Axes,
    entries: Iterable[tuple[str, Line2D]],
    title: str = "",
    *,
    inside: str | None = None,
    gap: float = 0.02,
) -> None:
    """Add a legend beside the axes, or at the place ``inside`` them, such as "lower right"."""
    listed = list(entries)
    if not listed:
        return
    place: dict[str, Any] = {"loc": inside or "upper left"}
    if inside is None:
        place["bbox_to_anchor"] = (1 + gap, 1)
        # Axes of a fixed shape must shrink towards the legend, or the layout cuts it off.
        ax.set_anchor("E")
    # Matplotlib may drop a label that begins with an underscore, so the texts are set afterwards.
    legend = ax.legend(
        [mark for _, mark in listed],
        ["?"] * len(listed),
        title=title or None,
        frameon=False,
        fontsize=SMALL,
        title_fontsize=SMALL,
        alignment="left",
        handletextpad=0.5,
        borderaxespad=0.3,
        **place,
    )
    for text, (name, _) in zip(legend.get_texts(), listed, strict=True):
        text.set_text(plain(name))


def add_colour_bar(ax: Axes, colours: ScalarMappable, label: str) -> None:
    """Explain a colour scale beside the axes."""
    ax.set_anchor("E")
    bar = ax.figure.colorbar(colours, cax=ax.inset_axes((1.03, 0.25, 0.03, 0.5)))
    bar.set_label(label, size=SMALL)
    bar.ax.tick_params(labelsize=SMALL, color=MUTED, labelcolor=MUTED, width=0.6)
    bar.ax.spines[:].set_visible(False)


def add_note(ax: Axes, text: str) -> None:
    """Put small print under axes that have no ticks."""
    ax.annotate(
        "\n".join(textwrap.fill(part, _NOTE_WIDTH) for part in re.split(r"(?<=[.;]) ", text)),
        (0.5, 0),
        (0, -6),
        xycoords="axes fraction",
        textcoords="offset points",
        ha="center",
        va="top",
        size=SMALL,
        color=MUTED,
    )
