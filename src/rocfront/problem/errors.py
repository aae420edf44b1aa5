"""The errors and the warning that users meet, and help with wording them."""

import inspect
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any


class InputError(ValueError):
    """The input cannot be used. The message says why, and how to fix it.

    It is a ``ValueError``. The command line prints the message and exits with 2.

    See Also
    --------
    InfeasibleError : The input is sound, but its limits cannot be met.

    Examples
    --------
    >>> import rocfront
    >>> rocfront.datasets.make_three_class(0)
    Traceback (most recent call last):
    rocfront.problem.errors.InputError: The number of rows in a class is 0. Give a ...
    """


class InfeasibleError(Exception):
    """The limits cannot be met, or cannot be certified with these rows.

    The message says what would pass. The command line prints it and exits with 3.

    Attributes
    ----------
    shortfalls : tuple of dict
        One for each limit that failed, with the keys ``limit`` (in words), ``asked``,
        ``tightest`` (the tightest value within reach), ``rows`` (how many of the given rows
        concern it) and ``rows_needed``. A figure that does not exist is None.

    See Also
    --------
    pick : Its ``certify=False`` gives a rule without a certificate.

    Examples
    --------
    Fifty sick patients are too few to show that at most 1% are missed:

    >>> import numpy as np, rocfront
    >>> sick = np.arange(200) < 50
    >>> marker = np.random.default_rng(0).normal(3 * sick, 1)
    >>> try:
    ...     rocfront.pick(sick, marker, min_recall={True: 0.99})
    ... except rocfront.InfeasibleError as error:
    ...     print(error.shortfalls[0]["rows_needed"] > 50)
    True
    """

    def __init__(self, message: str, shortfalls: Iterable[Mapping[str, Any]] = ()) -> None:
        super().__init__(message)
        self.shortfalls = tuple(dict(shortfall) for shortfall in shortfalls)

    @staticmethod
    def shortfall(
        limit: str,
        asked: float,
        tightest: float | None,
        rows: int | None = None,
        rows_needed: int | None = None,
    ) -> dict[str, Any]:
        """Return one entry of ``shortfalls``."""
        figures = {"tightest": tightest, "rows": rows, "rows_needed": rows_needed}
        return {"limit": limit, "asked": asked, **figures}


class RocfrontWarning(UserWarning):
    """There is a result, but something about the input weakens it.

    The result's ``warnings`` hold the same text.

    See Also
    --------
    InputError : The input cannot be used at all.

    Examples
    --------
    Make a pipeline stop at any such warning:

    >>> import warnings
    >>> warnings.simplefilter("error", RocfrontWarning)
    """


def warn_all(messages: Iterable[str]) -> None:
    """Issue each message as a warning, attributed to the first caller outside this package."""
    package = str(Path(__file__).parents[1])
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_code.co_filename.startswith(package):
        frame, level = frame.f_back, level + 1
    for message in messages:
        warnings.warn(message, RocfrontWarning, stacklevel=level)


def listing(items: Iterable[object], most: int = 12) -> str:
    """Quote the items for a message, cutting a long list short.

    >>> listing(["a", "b", 3], most=2)
    "'a', 'b' and 1 more"
    """
    quoted = [repr(str(item)) for item in items]
    rest = f" and {len(quoted) - most} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest


def counted(number: float, noun: str) -> str:
    """Put a number before a noun that takes a plain -s.

    >>> counted(1, "row"), counted(1200, "row")
    ('1 row', '1,200 rows')
    """
    return f"{number:,.0f} {noun}{'' if number == 1 else 's'}"
