"""Saving a 3-D plot as a rotating movie."""

import os
import tempfile
from pathlib import Path
from subprocess import CalledProcessError
from typing import Any

from matplotlib.animation import AbstractMovieWriter, FFMpegWriter, PillowWriter
from matplotlib.axes import Axes

from rocfront.io.writing.atomic import replacing
from rocfront.problem.errors import InputError


def save_rotation(
    ax: Axes, path: str | os.PathLike[str], *, frames: int = 72, fps: int = 12, dpi: float = 90
) -> None:
    """Save one full turn of a 3-D plot.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
        From `false_positive_space`, or from `projection` with ``dimensions=3``.
    path : str or path
        A ``.gif``, or an ``.mp4`` if FFmpeg is installed.
    frames : int, default 72
        The number of frames in the turn.
    fps : int, default 12
        Frames in a second.
    dpi : float, default 90
        Pixels in an inch.

    See Also
    --------
    false_positive_space, projection : The 3-D plots.

    Examples
    --------
    >>> import numpy as np
    >>> from rocfront.plots import false_positive_space
    >>> designs = np.random.default_rng(0).dirichlet([1, 1, 1], 60)
    >>> save_rotation(false_positive_space(designs), "turn.gif", frames=3)
    """
    if ax.name != "3d":
        raise InputError("Only a 3-D plot can rotate. Draw it with projection(..., dimensions=3).")
    if frames < 1 or fps < 1:
        raise InputError(f"There are {frames} frames at {fps} a second. Give 1 or more of each.")
    if not dpi > 0:
        raise InputError(f"The dpi is {dpi}. Give a number above 0.")
    suffix = Path(path).suffix.lower()
    writer = _writer(suffix, fps)
    solid: Any = ax
    figure, start = solid.figure.figure, solid.azim
    # FFmpeg's writer trims the figure to an even number of pixels.
    inches = figure.get_size_inches()
    # A layout that followed the turning labels would make the picture shake.
    figure.draw_without_rendering()
    layout = figure.get_layout_engine()
    figure.set_layout_engine("none")
    try:
        with tempfile.TemporaryDirectory() as folder, replacing(path) as stream:
            draft = Path(folder, f"movie{suffix}")
            with writer.saving(figure, draft, dpi):
                for frame in range(frames):
                    solid.azim = start + 360 * frame / frames
                    writer.grab_frame()
            stream.write(draft.read_bytes())
    except CalledProcessError as error:
        raise InputError(
            f"FFmpeg failed ({error.stderr.strip()}). Install one with H.264, or save a .gif."
        ) from error
    finally:
        solid.azim = start
        figure.set_size_inches(inches)
        figure.set_layout_engine(layout)


def _writer(suffix: str, fps: int) -> AbstractMovieWriter:
    if suffix == ".gif":
        return PillowWriter(fps=fps)
    if suffix != ".mp4":
        raise InputError(f"Cannot save a movie as {suffix!r}. End the name in .gif or .mp4.")
    if not FFMpegWriter.isAvailable():
        raise InputError("An .mp4 needs FFmpeg. Install it, or save a .gif.")
    return FFMpegWriter(fps=fps)
