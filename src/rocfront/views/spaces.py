"""The spaces in which members are drawn, besides that of their rates."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from rocfront import projections
from rocfront.problem.types import Bools, Floats, Ints
from rocfront.projections import Projection


@dataclass(frozen=True)
class Method:
    """A projection, as it is offered to a reader."""

    project: Callable[..., Projection]
    hint: str
    solid: bool = True
    # A report's settings, under which all its maps together take about a second.
    quick_options: Mapping[str, int] = field(default_factory=dict)

    def quick(self, points: Floats, **options: int) -> Projection:
        return self.project(points, **self.quick_options, **options)


METHODS = {
    "neuroscale": Method(
        projections.neuroscale,
        "Rules that make similar mistakes lie close together; the axes have no units.",
        quick_options={"sample_size": 250, "steps": 80},
    ),
    "dominance_map": Method(
        projections.dominance_map,
        "Rules lie close together if they beat, and lose to, the same other rules.",
        quick_options={"sample_size": 150},
    ),
    "pca": Method(
        projections.pca,
        "The flat view that spreads the rules most; a curved front overlaps itself.",
    ),
    "factor_analysis": Method(
        projections.factor_analysis,
        "The two hidden factors that best explain how the rates move.",
    ),
    "ppca_mixture": Method(
        projections.ppca_mixture,
        "The curved front cut into flat patches; compare places within a patch only.",
        solid=False,
        quick_options={"sample_size": 1_000},
    ),
    "gtm": Method(
        projections.gtm,
        "A square sheet bent through the front, then laid flat; neighbours are similar rules.",
        solid=False,
        quick_options={"sample_size": 400, "steps": 25},
    ),
    "lle": Method(
        projections.lle,
        "The front unrolled so that neighbours stay neighbours; long distances mean little.",
        quick_options={"sample_size": 300},
    ),
}


def patch_frames(projection: Projection) -> list[list[float]]:
    """Return [left, right, bottom, top] round each patch of a mixture, all of one size."""
    if projection.groups is None:
        return []
    patches = [projection.coordinates[projection.groups == g] for g in np.unique(projection.groups)]
    half = 0.54 * np.max([np.ptp(patch, axis=0) for patch in patches], axis=0)
    centres = [(patch.min(axis=0) + patch.max(axis=0)) / 2 for patch in patches]
    return [np.column_stack([centre - half, centre + half]).ravel().tolist() for centre in centres]


def shell_sizes(layout: Projection) -> list[int]:
    """Count the members of each shell, from the innermost."""
    return np.bincount(np.asarray(layout.groups))[1:].tolist()  # type: ignore[no-any-return]


def false_positives(errors: Floats) -> Floats:
    """Sum three classes' six error rates by the class that is wrongly called."""
    return errors[..., [2, 0, 1]] + errors[..., [4, 5, 3]]


def better_than_chance(errors: Floats) -> Bools:
    """Say which three-class members beat every rule that ignores its input."""
    return np.asarray(errors.sum(axis=-1) < 2 - 1e-9)


def false_positive_names(classes: Sequence[str]) -> list[str]:
    return [f"wrongly called {name}" for name in classes]


def unit_categories(weights: Floats) -> dict[str, Ints]:
    """Return the objective at which each unit of a map is best, and that at which it is worst."""
    return {"best": weights.argmin(axis=1), "worst": weights.argmax(axis=1)}
