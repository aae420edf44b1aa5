"""A progress bar for long calls in a notebook."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from typing import Any

from rocfront.problem.types import Progress, no_progress

_SECONDS_BEFORE_SHOWING, _SECONDS_BETWEEN_UPDATES = 1.0, 0.2


@contextmanager
def notebook_progress() -> Iterator[Progress]:
    """Show a bar once the block has run for a while in a notebook, and remove it at the end."""
    ipython = sys.modules.get("IPython")
    if ipython is None or not hasattr(ipython.get_ipython(), "kernel"):
        yield no_progress
        return
    handle: Any = None
    due = time.monotonic() + _SECONDS_BEFORE_SHOWING

    def show(stage: str, done: float) -> None:
        nonlocal handle, due
        if time.monotonic() < due:
            return
        due = time.monotonic() + _SECONDS_BETWEEN_UPDATES
        bar = {"text/html": f'<progress value="{done:.3f}"></progress> {escape(stage)}'}
        if handle is None:
            handle = ipython.display.display(bar, raw=True, display_id=True)
        else:
            handle.update(bar, raw=True)

    try:
        yield show
    finally:
        if handle is not None:
            handle.update({"text/html": ""}, raw=True)
