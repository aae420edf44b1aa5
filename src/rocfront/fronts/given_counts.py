"""Checking confusion counts that were made elsewhere."""

import numpy as np
from numpy.typing import ArrayLike

from rocfront.evidence.tally import Tally
from rocfront.problem.capacity import MAX_SURFACE_CLASSES
from rocfront.problem.classes import Classes
from rocfront.problem.errors import InputError, listing
from rocfront.problem.types import Data, Floats


def checked_tallies(
    counts: ArrayLike, held_out_counts: ArrayLike | None, classes: Data
) -> tuple[Classes, Tally, Tally | None]:
    """Return the classes, and the selection and held-out counts."""
    selection = _as_stack(counts, "counts")
    size = selection.shape[1]
    known = Classes.of(None, range(size) if classes is None else classes)
    if len(known) != size:
        raise InputError(f"The counts cover {size} classes, but {len(known)} are named.")
    if held_out_counts is None:
        return known, _tally(selection, known, "counts"), None
    held_out = _as_stack(held_out_counts, "held_out_counts")
    if held_out.shape != selection.shape:
        raise InputError(
            f"counts has shape {selection.shape} but held_out_counts {held_out.shape}. "
            "Give both for the same classifiers."
        )
    return known, _tally(selection, known, "counts"), _tally(held_out, known, "held_out_counts")


def check_totals(counts: Floats, classes: Classes, name: str) -> None:
    """Refuse a stack of counts that cannot all come from one set of rows."""
    if not ((counts >= 0) & (counts < 1e200)).all():
        raise InputError(f"{name} must be finite and not negative.")
    totals = counts.sum(axis=2)
    if not np.allclose(totals, totals[0], rtol=1e-9, atol=0):
        raise InputError(
            f"The row totals of {name} differ between classifiers. Count all on the same rows, "
            "with true classes in rows; these may be transposed."
        )
    empty = [classes.names[index] for index in np.flatnonzero(totals[0] == 0)]
    if empty:
        raise InputError(
            f"The class {listing(empty)} has no rows in {name}, so its rates are undefined. "
            "Add rows of it, or leave it out."
        )


def _as_stack(counts: ArrayLike, name: str) -> Floats:
    problem = InputError(f"{name} must be numbers of shape (classifiers, Q, Q).")
    try:
        stack = np.array(counts, dtype=np.float64, ndmin=3)
    except (TypeError, ValueError):
        raise problem from None
    if stack.ndim != 3 or stack.shape[1] != stack.shape[2] or not stack.size:
        raise problem
    if stack.shape[1] > MAX_SURFACE_CLASSES:
        raise InputError(
            f"A front covers at most {MAX_SURFACE_CLASSES} classes, not {stack.shape[1]}. "
            "Pool some."
        )
    return stack


def _tally(counts: Floats, classes: Classes, name: str) -> Tally:
    check_totals(counts, classes, name)
    totals = counts[0].sum(axis=1)
    rows = np.clip(np.rint(totals), 1, 2**53).astype(np.int64)
    return Tally(counts, rows, totals, independent=not (counts % 1).any())
