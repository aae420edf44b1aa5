"""Pooling classes, so that a surface covers only those that matter."""

from dataclasses import replace

import numpy as np

from rocfront.measures.rates import row_rates
from rocfront.problem.capacity import MAX_SURFACE_CLASSES
from rocfront.problem.classes import Classes, label_text
from rocfront.problem.errors import InputError, listing
from rocfront.problem.rows import Rows
from rocfront.problem.types import Data

# With the pool that makes six, about the most for which the Gini coefficient is resolved.
_DEFAULT_FOCUS = 5


class Focus:
    """The classes of a surface: those in focus, then the rest as one.

    Attributes
    ----------
    classes : Classes
    pool : tuple of int, or None
        Each original class's position among them; None where nothing is pooled.
    notice : tuple of str
    """

    def __init__(self, selection: Rows, focus: Data) -> None:
        every = selection.classes
        kept = _kept(selection, focus)
        self.classes, self.pool = every, None
        self.notice: tuple[str, ...] = ()
        if len(kept) + 1 >= len(every) <= MAX_SURFACE_CLASSES:
            return
        rest = sorted(set(range(len(every))) - set(kept))
        name = "other"
        while every.find(name) is not None:
            name = f"({name})"
        self.classes = Classes(
            (*(every.names[k] for k in kept), name),
            None if every.codes is None else (*(every.codes[k] for k in kept), name),
            tuple(
                dict.fromkeys(label_text(s[k]) for s in (every.names, every.labels) for k in rest)
            ),
        )
        self.pool = tuple(kept.index(k) if k in kept else len(kept) for k in range(len(every)))
        why = "" if focus is not None else " (the most confused; choose others with --focus)"
        self.notice = (
            f"The surface covers {listing(self.classes.names[:-1])}{why}. The other "
            f"{len(rest):,} classes are pooled as {name!r}, and mistakes among them do not count.",
        )

    def __call__(self, rows: Rows) -> Rows:
        """Return the rows with their classes pooled."""
        if self.pool is None:
            return rows
        return replace(rows, classes=self.classes, y=np.array(self.pool)[rows.y])


def _kept(selection: Rows, focus: Data) -> list[int]:
    size = len(selection.classes)
    if focus is None:
        return list(range(size)) if size <= MAX_SURFACE_CLASSES else _most_confused(selection)
    names = [focus] if np.ndim(focus) == 0 and not isinstance(focus, set) else focus
    kept = sorted({selection.classes.index(name, "the focus") for name in names})
    if not kept or min(len(kept) + 1, size) > MAX_SURFACE_CLASSES:
        raise InputError(
            f"The focus names {len(kept)} classes. A surface covers at most "
            f"{MAX_SURFACE_CLASSES}, counting the pool of the rest, so name from 1 to "
            f"{MAX_SURFACE_CLASSES - 1}."
        )
    return kept


def _most_confused(selection: Rows) -> list[int]:
    """Start from the pair that argmax confuses most; add the class most confused with those."""
    rates = row_rates(selection.count(selection.inputs.argmax(axis=1)))
    np.fill_diagonal(rates, 0)
    mutual = rates + rates.T
    kept = [int(mutual.max(axis=1).argmax())]
    while len(kept) < _DEFAULT_FOCUS:
        pull = mutual[kept].sum(axis=0) + mutual.max(axis=1) / 2
        pull[kept] = -1
        kept.append(int(pull.argmax()))
    return sorted(kept)
