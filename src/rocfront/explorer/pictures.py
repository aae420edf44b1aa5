"""The views' records, in the form that the page reads."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from rocfront.data.errors import counted
from rocfront.data.types import Floats, Ints, Json
from rocfront.fronts.front import Front
from rocfront.fronts.overview import CURVE_GRID
from rocfront.kernels.threads import map_threads
from rocfront.projections import SelfOrganizingMap, shell_layout, som
from rocfront.views import costs, spaces
from rocfront.views.cloud import Cloud
from rocfront.views.roc import roc_of

# A map of fewer members shows nothing that their lines do not.
_FEWEST_TO_MAP = 8
_SHELL_SAMPLE = 150
_SPACE_TICKS = (0.01, 0.1, 0.25, 0.5, 1, 2)


def for_drawing(values: Floats) -> NDArray[np.float32]:
    return np.asarray(values, dtype=np.float32)


def front_pictures(cloud: Cloud, front: Front, start: int, positive: int) -> Json:
    """Describe the views that belong to one front, whose members are numbered from ``start``."""
    size = len(front.classes)
    objectives = [positive] if size == 2 else list(range(len(cloud.names)))
    record: Json = {
        "knees": (cloud.knees + start).tolist(),
        "stretchedCurves": costs.is_stretched(cloud),
        "curves": [_curve(curve, front, start) for curve in costs.weight_curves(cloud, objectives)],
    }
    if size == 2:
        roc = roc_of(cloud.values, front.reported.errors, positive)
        record |= {"hull": {"x": roc.hull[:, 0], "y": roc.hull[:, 1]}, "sweep": roc.sweep + start}
    if size == 3:
        triangle = costs.cost_triangle_of(cloud, cloud.knees)
        record["triangle"] = {
            "members": _numbered(triangle.members, start),
            "costs": for_drawing(triangle.costs),
            "kneeSpots": triangle.spots.tolist(),
        }
    return record


def _numbered(members: Ints, start: int) -> Ints:
    return np.where(members == costs.NO_MEMBER, members, members + start)


def _curve(curve: costs.WeightCurve, front: Front, start: int) -> Json:
    def ends(values: Floats) -> Json:
        return {"start": values[:, 0].round(6).tolist(), "end": values[:, 1].round(6).tolist()}

    raw = None if front.overview is None else front.overview.raw_bayes_curves
    return {
        "error": curve.objective,
        "edges": curve.edges.round(6).tolist(),
        "members": _numbered(curve.members, start).tolist(),
        "promised": ends(curve.promised),
        "paid": ends(curve.paid),
        "peak": max(curve.path(each)[:, 1].max() for each in (curve.promised, curve.paid)),
        "kneeSpots": curve.knee_spots.round(6).tolist(),
        "rawBayes": None
        if raw is None
        else np.c_[CURVE_GRID, raw[curve.objective]].round(5).tolist(),
    }


def shared_pictures(fronts: Sequence[Front], n_jobs: int | None) -> Json:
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
    note = "Each axis sums two error rates, on a square-root scale."
    if not useful.all():
        note += f" Left out, as no better than chance: {counted((~useful).sum(), 'rule')}."
    return {
        "title": "False-positive space",
        "columns": list(for_drawing(np.where(useful[:, None], points, np.nan)).T),
        "box": {
            "side": reach,
            "names": spaces.false_positive_names(classes),
            "ticks": [[tick**0.5, f"{tick:.0%}"] for tick in _SPACE_TICKS if tick**0.5 <= reach],
        },
        "note": note,
    }


def _projections(fronts: Sequence[Front], errors: Floats, n_jobs: int | None) -> Json:
    neuroscale = spaces.METHODS["neuroscale"]
    jobs: dict[str, Callable[[], Json]] = {
        "som": lambda: _som(som(errors)),
        "neuroscale3d": lambda: _map(neuroscale, errors, dimensions=3),
        **{name: partial(_map, method, errors) for name, method in spaces.METHODS.items()},
    }
    if all(front.held_out is not None for front in fronts):
        jobs = {"shells": lambda: _shells(fronts), **jobs}
    maps = dict(zip(jobs, map_threads(lambda job: job(), list(jobs.values()), n_jobs), strict=True))
    flat = [name for name, method in spaces.METHODS.items() if method is not neuroscale]
    return {"som": maps.pop("som"), "maps": maps, "flatMaps": flat}


def _shells(fronts: Sequence[Front]) -> Json:
    """Peel each front by itself, so that the work grows only in step with their number."""
    layouts = [shell_layout(front.reported.errors, sample_size=_SHELL_SAMPLE) for front in fronts]
    least_faithful = min(layouts, key=lambda layout: layout.faithfulness["dominance_kept"])
    return {
        "title": least_faithful.method,
        "columns": list(for_drawing(np.concatenate([layout.coordinates for layout in layouts])).T),
        "shellOf": np.concatenate([np.asarray(layout.groups) for layout in layouts]),
        "note": least_faithful.describe(),
    }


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
