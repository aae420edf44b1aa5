"""The figure of one choice."""

import os
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from rocfront.choice.choice import ChoiceRecord
from rocfront.fronts.front import FrontRecord
from rocfront.io.writing.atomic import replacing
from rocfront.plots import style
from rocfront.plots.confusion import confusion_matrix, draw_error_rates
from rocfront.plots.parallel import parallel_coordinates
from rocfront.plots.roc import roc_curve
from rocfront.problem.errors import InputError
from rocfront.views.confusion import confusion_of

FIGURE_FORMATS = ("png", "pdf", "svg")


def figure_format(path: str | os.PathLike[str]) -> str:
    """Return the format that a figure's name asks for."""
    suffix = Path(path).suffix.lower()[1:]
    if suffix not in FIGURE_FORMATS:
        raise InputError(f"Cannot save a figure as {path}. End the name in .png, .pdf or .svg.")
    return suffix


def save_choice(
    choice: ChoiceRecord, path: str | os.PathLike[str], *, front: FrontRecord | None = None
) -> None:
    """Save a choice's place on the front beside its confusion matrix.

    Parameters
    ----------
    choice : Choice
        From `rocfront.pick` or `rocfront.Front.pick`.
    path : str or path
        Ending in ``.png``, ``.pdf`` or ``.svg``.
    front : Front, default None
        Drawn as a ROC curve, or past two classes in parallel coordinates. Without a front of the
        choice's classes, its largest error rates are drawn with their intervals.

    See Also
    --------
    confusion_matrix : The matrix alone, on axes of your own.

    Examples
    --------
    >>> from rocfront import Front
    >>> counts = [[[90, 10], [50, 50]], [[80, 20], [20, 80]], [[40, 60], [10, 90]]]
    >>> front = Front.from_counts(counts, classes=["well", "sick"])
    >>> save_choice(front.pick(costs={("sick", "well"): 5}), "choice.svg", front=front)
    """
    kind = figure_format(path)
    with style.fonts_for("".join(map(str, choice.classes))), replacing(path) as stream:
        _figure(choice, front).savefig(stream, format=kind, dpi=150)


def _figure(choice: ChoiceRecord, front: FrontRecord | None) -> Figure:
    size = len(choice.classes)
    if front is not None and front.classes != tuple(choice.classes):
        front = None
    side = float(np.clip(1.6 + 0.8 * size, 4.2, 6.5))
    wide = side if front is None or size == 2 else min(6.5 + 0.8 * (size - 3) * 3, 9.5)
    figure = Figure((wide + side + 0.3, side), layout="constrained")
    grid = figure.add_gridspec(1, 2, width_ratios=[wide, side])
    left, right = (figure.add_subfigure(grid[column]).add_subplot() for column in (0, 1))
    if front is None:
        draw_error_rates(left, confusion_of(choice))
    elif size == 2:
        roc_curve(front, choice=choice, knees=False, ax=left)
    else:
        parallel_coordinates(front, scale="root", choice=choice, knees=False, ax=left)
    confusion_matrix(choice, ax=right)
    return figure
