"""A front's members as coloured points: what nearly every view draws."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import TypeAlias

import numpy as np

from rocfront.choice.choice import ChoiceRecord
from rocfront.fronts.front import FrontRecord
from rocfront.measures.rates import error_rates
from rocfront.problem.errors import InputError, listing
from rocfront.problem.types import Data, Floats, Ints
from rocfront.projections.objectives import as_objectives
from rocfront.projections.shortlist import knees, unit_scaled
from rocfront.views import palette

# A choice, or the index of a member.
Markable: TypeAlias = ChoiceRecord | int | None

MOST_FIRST_AXES = 12


@dataclass(frozen=True, eq=False)
class Cloud:
    """Objective vectors, with the names and colours of their objectives.

    Attributes
    ----------
    values : ndarray of shape (members, objectives)
    names, colours : tuple of str
        One for each objective.
    legend : tuple of (name, colour)
    noun : str
        What a colour stands for, as in "largest error".
    front : Front or None
        Where the values are a front's error rates, that front.
    """

    values: Floats
    names: tuple[str, ...]
    colours: tuple[str, ...]
    legend: tuple[tuple[str, str], ...]
    noun: str
    front: FrontRecord | None = None

    @property
    def legend_title(self) -> str:
        return f"Largest {self.noun}"

    @property
    def reported(self) -> Floats:
        """The values on held-out rows, where there are any."""
        return self.values if self.front is None else self.front.reported.errors

    def comparable(self, vectors: Floats) -> Floats:
        """Put objectives on one scale. Rates already are; others go by their range here."""
        return vectors if self.front is not None else unit_scaled(vectors, self.values)

    @cached_property
    def types(self) -> Ints:
        """Each member's largest objective, which gives it its colour."""
        return np.asarray(self.comparable(self.values).argmax(axis=1))

    @cached_property
    def knees(self) -> Ints:
        return knees(self.values if self.front is None else self.front)

    @cached_property
    def by_size(self) -> list[int]:
        """The objectives, from the one that is typically largest."""
        values = self.comparable(self.values)
        size = np.median(values, axis=0) + 1e-3 * values.mean(axis=0)
        return np.argsort(-size, kind="stable").tolist()  # type: ignore[no-any-return]

    def first_axes(self, most: int = MOST_FIRST_AXES) -> list[int]:
        """Return the objectives to show, in order: where there are too many, the largest."""
        return sorted(self.by_size[:most])

    def axis(self, name: object) -> int:
        """Find an objective by name, by position or, for a front, by (true, called)."""
        if isinstance(name, tuple) and len(name) == 2 and self.front is not None:
            true, called = (self.front.class_set.index(each, "the axes") for each in name)
            name = error_name(self.front.class_set.texts[true], self.front.class_set.texts[called])
        if name in self.names:
            return self.names.index(name)
        if isinstance(name, Integral) and 0 <= int(name) < len(self.names):
            return int(name)
        raise InputError(f"There is no axis {name!r}. The axes are {listing(self.names)}.")


def error_name(true: str, called: str) -> str:
    return f"{true} → {called}"


def shown_rows(front: FrontRecord) -> str:
    """Name the rows that a front's figures come from."""
    return "in-sample" if front.held_out is None else "held out"


def cloud_of(source: FrontRecord | Data, names: Sequence[object] | None = None) -> Cloud:
    """Describe a front, or an array or frame of objective vectors that are all minimised."""
    values = as_objectives(source)
    if isinstance(source, FrontRecord):
        if names is not None:
            raise InputError("A Front names its own axes. Give names only with a plain array.")
        return _cloud_of_front(source, values)
    count = values.shape[1]
    if names is None:
        names = getattr(source, "columns", [f"objective {index}" for index in range(count)])
    texts = tuple(map(str, names))
    if len(texts) != count:
        raise InputError(f"There are {count} objectives but {len(texts)} names. Name each once.")
    if count > palette.MOST_COLOURS:
        return Cloud(values, texts, tuple(palette.class_colours(1)) * count, (), "")
    colours = tuple(palette.class_colours(count))
    return Cloud(values, texts, colours, tuple(zip(texts, colours, strict=True)), "objective")


def _cloud_of_front(front: FrontRecord, values: Floats) -> Cloud:
    classes = front.class_set.texts
    names = tuple(
        error_name(true, called) for true in classes for called in classes if true != called
    )
    colours = tuple(palette.error_colours(len(classes)))
    if len(classes) <= palette.MOST_CLASSES_COLOURED_BY_TYPE:
        legend = tuple(zip(names, colours, strict=True))
        return Cloud(values, names, colours, legend, "error", front)
    legend = tuple(zip(classes, palette.class_colours(len(classes)), strict=True))
    return Cloud(values, names, colours, legend, "error, by true class", front)


@dataclass(frozen=True, eq=False)
class Marked:
    """A choice, as the views mark it.

    Attributes
    ----------
    values : ndarray of shape (objectives,)
        Its place among the cloud's values.
    reported : ndarray of shape (objectives,)
        The rates that are reported for it.
    member : int
        The member that it is or, where it is none, the nearest.
    exact : bool
        Whether it is that member.
    priors : ndarray or None
        The class mix that it was chosen for.
    """

    values: Floats
    reported: Floats
    member: int
    exact: bool
    priors: Floats | None = None


def marked(cloud: Cloud, choice: Markable) -> Marked | None:
    """Locate a `Choice`, or a member given by its index."""
    if choice is None:
        return None
    if isinstance(choice, int | np.integer):
        if not 0 <= int(choice) < len(cloud.values):
            raise InputError(
                f"There is no member {choice}. Give an index below {len(cloud.values):,}."
            )
        return Marked(cloud.values[choice], cloud.reported[choice], int(choice), True)
    front = cloud.front
    if front is None or tuple(getattr(choice, "classes", ())) != front.classes:
        raise InputError("Give as the choice a member's index, or a Choice on the front's classes.")
    member, priors = choice.member, choice.conditions.priors
    counts = front.reported.counts
    if member is not None and member < len(front) and np.array_equal(choice.counts, counts[member]):
        return Marked(cloud.values[member], cloud.reported[member], member, True, priors)
    values = error_rates(choice.rates[:, : len(front.classes)])
    nearest = np.linalg.norm(cloud.reported - values, axis=1).argmin()
    return Marked(values, values, int(nearest), False, priors)
