"""Type aliases shared by every package."""

from collections.abc import Callable
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Bools: TypeAlias = NDArray[np.bool_]
Label: TypeAlias = str | int | float | bool
Json: TypeAlias = dict[str, Any]

# An array, a list, or a pandas or polars frame or series.
Data: TypeAlias = Any

# The rows that a figure comes from.
Evaluation: TypeAlias = Literal["held_out", "out_of_fold", "certifying", "in_sample"]

# Called with the name of a stage of long work and the share of that stage that is done.
Progress: TypeAlias = Callable[[str, float], None]


def no_progress(stage: str, done: float) -> None:
    """Ignore a progress report."""
