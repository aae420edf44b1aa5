"""The views that place the members of all fronts together, in the form that the page reads."""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from operator import call, or_

import numpy as np

from rocfront.explorer.packing import for_drawing
from rocfront.fronts.front import FrontRecord
from rocfront.kernels.threads import map_threads
from rocfront.problem.errors import counted
from rocfront.problem.types import Floats, Json
from rocfront.projections import SelfOrganizingMap, shell_layout, som
from rocfront.views import costs, spaces

# A map of fewer members shows nothing that their lines do not.
_FEWEST_TO_MAP = 8
_SHELL_SAMPLE = 150
_SPACE_TICKS = (0.01, 0.1, 0.25, 0.5, 1, 2)


def shared_maps(fronts: Sequence[FrontRecord], n_jobs: int | None) -> Json:
    """Describe the views that place the members of all fronts together."""
    errors = np.concatenate([front.selection.errors for front in fronts])
    size = len(fronts[0].classes)
    record: Json = {"maps": {}, "flatMaps": [], "som": None}
    if size > 2 and len(errors) >= _FEWEST_TO_MAP:
        record = _projections(fronts, errors, n_jobs)
    if size == 3:
        record["maps"]["space"] = _false_positive_space(errors, fronts[0].class_set.texts)
        record["triangleCells"] = for_drawing(costs.triangle_cells() @ costs.TRIANGLE)
    return record


def _false_positive_space(errors: Floats, classes: Sequence[str]) -> Json:
    # On a linear scale, the good rules would all crowd into one corner.
    points = np.sqrt(spaces.false_positives(errors))
    useful = spaces.better_than_chance(errors)
    reach = float(points[useful].max(initial=0.4))
    names = spaces.false_positive_names(classes)
    note = "Each axis sums two error rates, on a square-root scale."
    if not useful.all():
        note += f" Left out, as no better than chance: {counted((~useful).sum(), 'rule')}."
    return {
        "title": "False-positive space",
        "columns": list(for_drawing(np.where(useful[:, None], points, np.nan)).T),
        "box": {
            "side": reach,
            "names": [name.replace("called ", "called\n", 1) for name in names],
            "ticks": [[tick**0.5, f"{tick:.0%}"] for tick in _SPACE_TICKS if tick**0.5 <= reach],
        },
        "note": note,
    }


def _projections(fronts: Sequence[FrontRecord], errors: Floats, n_jobs: int | None) -> Json:
    def flat_map(name: str) -> Json:
        return {name: _map(spaces.METHODS[name], errors)}

    jobs: list[Callable[[], Json]] = [
        lambda: _shells(fronts),
        lambda: {"som": _som(som(errors))},
        lambda: {"neuroscale3d": _map(spaces.METHODS["neuroscale"], errors, dimensions=3)},
        *(partial(flat_map, name) for name in spaces.METHODS),
    ]
    maps = reduce(or_, map_threads(call, jobs, n_jobs))
    flat = [name for name in spaces.METHODS if name != "neuroscale"]
    return {"som": maps.pop("som"), "maps": maps, "flatMaps": flat}


def _shells(fronts: Sequence[FrontRecord]) -> Json:
    """Peel each front by itself, so that the work grows only in step with their number."""
    if any(front.held_out is None for front in fronts):
        return {}
    layouts = [shell_layout(front.reported.errors, sample_size=_SHELL_SAMPLE) for front in fronts]
    least_faithful = min(layouts, key=lambda layout: layout.faithfulness["dominance_kept"])
    shells = {
        "title": least_faithful.method,
        "columns": list(for_drawing(np.concatenate([layout.coordinates for layout in layouts])).T),
        "shellOf": np.concatenate([np.asarray(layout.groups) for layout in layouts]),
        "note": least_faithful.describe(),
    }
    return {"shells": shells}


def _map(method: spaces.Method, errors: Floats, **options: int) -> Json:
    projection = method.quick(errors, **options)
    return {
        "title": projection.method,
        "columns": list(for_drawing(projection.coordinates).T),
        "frames": spaces.patch_frames(projection),
        "hint": method.hint,
        "note": projection.describe(),
    }


def _som(trained: SelfOrganizingMap) -> Json:
    across, up = trained.positions.T
    return {
        "x": across,
        "y": up,
        "columns": int((up == 0).sum()),
        "unitOf": trained.groups,
        "uMatrix": trained.u_matrix,
        "note": trained.describe(),
        **spaces.unit_categories(trained.weights),
    }
