"""The views of a single front, in the form that the page reads."""

import numpy as np

from rocfront.explorer.packing import for_drawing
from rocfront.fronts.front import FrontRecord
from rocfront.problem.types import Floats, Ints, Json
from rocfront.views import costs
from rocfront.views.cloud import Cloud
from rocfront.views.roc import roc_of


def front_pictures(cloud: Cloud, front: FrontRecord, start: int, positive: int) -> Json:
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


def _curve(curve: costs.WeightCurve, front: FrontRecord, start: int) -> Json:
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
        "rawBayes": None if raw is None else for_drawing(raw[curve.objective]),
    }
