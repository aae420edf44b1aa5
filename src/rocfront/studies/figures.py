"""The figures of Aler, Handl and Knowles (2013), drawn from a study's results."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from rocfront.plots.style import GRID, INK, MUTED, SMALL, TEXT, new_axes, plain
from rocfront.problem.types import Floats, Ints
from rocfront.studies.curves import CONDITIONS, CurvePair
from rocfront.studies.summary import LEVEL, ROWS
from rocfront.views.palette import class_colours

_PANEL = (2.9, 2.5)
_ROW_WORDS = {"test": "test", "train": "training"}
_DASHES: dict[str, Any] = {"mo": "-", "so": (0, (4, 2)), "single": (0, (1, 1.5)), "logistic": "-"}
_ZOOM = 0.3
_FRONT, _BASELINE = class_colours(2)


def aec_by_size(means: pd.DataFrame, comparisons: pd.DataFrame) -> Figure:
    """Draw mean AEC against model size: a test and a training panel for each data set."""
    cells = list(means.groupby(["dataset", "splits"], sort=False))
    across = min(len(cells), 2)
    figure, axes = _panels(-(-len(cells) // across), 2 * across, extra_height=0.5)
    families = list(dict.fromkeys(map(_family, means.itertuples())))
    colours = dict(zip(families, class_colours(len(families)), strict=True))
    legend: dict[str, Line2D] = {}
    for ((dataset, splits), cell), pair in zip(cells, axes.reshape(-1, 2), strict=False):
        pair[1].sharey(pair[0])
        pair[0].set_ylabel("mean AEC", size=TEXT)
        tests = comparisons[(comparisons["dataset"] == dataset) & (comparisons["splits"] == splits)]
        for ax, rows in zip(pair, _ROW_WORDS, strict=True):
            _label(ax, f"{dataset}, {_ROW_WORDS[rows]}", f"size ({splits} splits)")
            ax.xaxis.set_major_locator(
                MaxNLocator(integer=True, steps=[1, 2, 5, 10], min_n_ticks=1)
            )
            for _, line in cell.groupby(["model", "optimizer", "method"], sort=False):
                first: Any = next(line.itertuples())
                style: dict[str, Any] = {"c": colours[_family(first)], "lw": 1.3}
                style["ls"] = _DASHES[first.method.removesuffix("-smooth")]
                if first.size == 0:
                    ax.axhline(line[ROWS[rows]].iloc[0], **style)
                else:
                    ax.plot(line["size"], line[ROWS[rows]], marker=".", ms=4, **style)
                legend[_line_name(first, means)] = Line2D([], [], **style)
            legend |= _mark_significant(ax, tests[tests["rows"] == rows])
    for ax in axes.flat[2 * len(cells) :]:
        ax.set_visible(False)
    _legend(figure, legend, columns=3 * across)
    return figure


def aec_by_method(means: pd.DataFrame) -> Figure:
    """Draw each method's mean AEC, where there is one size: a panel for each data set."""
    cells = list(means.groupby(["dataset", "splits"], sort=False))
    heights = [0.8 + 0.26 * len(cell) for _, cell in cells]
    figure = Figure(figsize=(2 * _PANEL[0], sum(heights) + 0.3), layout="constrained")
    axes = figure.subplots(len(cells), squeeze=False, height_ratios=heights)[:, 0]
    styles: dict[str, dict[str, Any]] = {
        "test": {"c": _FRONT, "marker": "o", "ls": "", "ms": 6},
        "train": {"c": MUTED, "marker": "o", "ls": "", "ms": 5, "mfc": "none"},
    }
    for ((dataset, splits), cell), ax in zip(cells, axes, strict=True):
        ranked = cell.sort_values("test_aec", kind="stable")
        new_axes(ax, _PANEL).grid(color=GRID, lw=0.6)
        _label(ax, f"{dataset} ({splits} splits)", "mean AEC (lower is better)")
        for rows, style in styles.items():
            ax.plot(ranked[ROWS[rows]], range(len(ranked)), **style)
        names = [_line_name(line, means) for line in ranked.itertuples()]
        ax.set_yticks(range(len(ranked)), names)
        ax.set_ylim(len(ranked) - 0.5, -0.5)
    _legend(
        figure, {f"{_ROW_WORDS[rows]} rows": Line2D([], [], **styles[rows]) for rows in styles}, 2
    )
    return figure


def single_runs(pairs: Sequence[CurvePair]) -> Figure:
    """Draw the two runs in which the front leads most: near one axis, and near the other."""
    leads = np.array([pair.lead_near_axes("train") for pair in pairs])
    shown = [pairs[index] for index in dict.fromkeys(leads.argmax(axis=0).tolist())]
    figure, axes = _panels(len(shown), 4, extra_height=0.4)
    styles: dict[str, dict[str, Any]] = {
        "front": {"c": _FRONT, "lw": 1.1, "marker": "D", "ms": 3.5, "mfc": "none", "mew": 0.8},
        "baseline": {"c": _BASELINE, "lw": 1.1, "ls": _DASHES["so"], "marker": ".", "ms": 4},
    }
    for pair, (roc, errors, *cost_axes) in zip(shown, axes, strict=True):
        _label(roc, f"ROC: {pair.label}", "false positive rate", "true positive rate")
        _label(errors, "The same, as error rates", "false positive rate", "false negative rate")
        roc.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
        for name, style in styles.items():
            curve = getattr(pair, name)
            fpr, fnr = curve.rates["train"].T
            roc.plot(fpr, 1 - fnr, **style)
            errors.plot(fpr, fnr, **style)
            for ax, rows in zip(cost_axes, _ROW_WORDS, strict=True):
                ax.plot(CONDITIONS, curve.costs(rows), **style | {"marker": ""})
        if pair.front.rates["train"].max(axis=1).min() < _ZOOM / 2:
            errors.set(xlim=(0, _ZOOM), ylim=(0, _ZOOM))
        cost_axes[1].sharey(cost_axes[0])
        for ax, rows in zip(cost_axes, _ROW_WORDS, strict=True):
            _label(ax, f"Cost curve, {_ROW_WORDS[rows]}", "operating condition", "expected cost")
            ax.set_xlim(0, 1)
    marks = [Line2D([], [], **style) for style in styles.values()]
    _legend(figure, dict(zip(["MO: the front", "SO: threshold moved"], marks, strict=True)), 2)
    return figure


def scatter_plots(sets: Mapping[str, tuple[Floats, Ints]]) -> Figure:
    """Draw data sets of two features, coloured by class."""
    figure = Figure(figsize=(5.6 * len(sets), 3.3), layout="constrained")
    for ax, (name, (rows, y)) in zip(
        figure.subplots(1, len(sets), squeeze=False)[0], sets.items(), strict=True
    ):
        order = np.random.default_rng(0).permutation(len(y))
        colours = np.array(class_colours(int(y.max()) + 1))[y[order]]
        new_axes(ax, _PANEL).scatter(*rows[order].T, s=3, c=colours, lw=0, alpha=0.7)
        ax.set_aspect("equal", adjustable="datalim")
        _label(ax, name, "")
    return figure


def _family(line: Any) -> tuple[str, str, bool]:
    """The lines that share a colour."""
    return line.model, line.optimizer, line.method.endswith("-smooth")


def _line_name(line: Any, means: pd.DataFrame) -> str:
    if line.method == "logistic":
        return "logistic"
    evolved = means[means["method"] != "logistic"]
    varied = [getattr(line, key) for key in ("model", "optimizer") if evolved[key].nunique() > 1]
    return ", ".join([line.method, *varied])


def _mark_significant(ax: Axes, tests: pd.DataFrame) -> dict[str, Line2D]:
    """Ring the front where it differs from its own baseline."""
    own = tests[tests["rival"].isin(["so", "so-smooth"]) & (tests["size"] > 0)]
    marks: dict[str, tuple[str, dict[str, Any]]] = {
        "p_paired": ("differs, paired test", {"marker": "o", "ms": 7.5, "mfc": "none", "mew": 0.7}),
        "p_corrected": ("differs, corrected test", {"marker": "o", "ms": 3.5}),
    }
    for column, (_, style) in marks.items():
        found = own[own[column] < LEVEL]
        ax.plot(found["size"], found["aec"], ls="", c=INK, **style)
    return {name: Line2D([], [], ls="", c=INK, **style) for name, style in marks.values()}


def _panels(down: int, across: int, extra_height: float) -> tuple[Figure, Any]:
    size = (_PANEL[0] * across, _PANEL[1] * down + extra_height)
    figure = Figure(figsize=size, layout="constrained")
    axes = figure.subplots(down, across, squeeze=False)
    for ax in axes.flat:
        new_axes(ax, _PANEL).grid(color=GRID, lw=0.6)
    return figure, axes


def _label(ax: Axes, title: str, x: str, y: str = "") -> None:
    ax.set_title(plain(title), size=TEXT, loc="left", color=INK)
    ax.set_xlabel(x, size=SMALL, color=MUTED)
    ax.set_ylabel(y or ax.get_ylabel(), size=SMALL, color=MUTED)


def _legend(figure: Figure, marks: Mapping[str, Line2D], columns: int) -> None:
    figure.legend(
        marks.values(),
        marks,
        loc="outside lower center",
        ncols=columns,
        frameon=False,
        fontsize=SMALL,
    )
