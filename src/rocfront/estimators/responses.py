"""Asking a classifier, however it is wrapped, for its scores and for how it takes weights."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn import get_config
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline
from sklearn.utils.metadata_routing import MetadataRouter, get_routing_for_object
from sklearn.utils.validation import has_fit_parameter

from rocfront.problem.errors import InputError
from rocfront.problem.types import Data, Floats, Json

_INNER = ("best_estimator_", "final_estimator_", "estimator_")


def scores_of(estimator: Any, X: Data) -> Floats:
    """Return a classifier's probabilities, or else its decision function."""
    if hasattr(estimator, "predict_proba"):
        return np.asarray(estimator.predict_proba(X), dtype=np.float64)
    if not hasattr(estimator, "decision_function"):
        raise InputError(
            f"{type(estimator).__name__} gives no scores. Use a classifier that has predict_proba "
            "or decision_function."
        )
    # Three classes make three pairs, so the shape of the scores would not give it away.
    if _scores_pairs(estimator) and len(estimator.classes_) > 2:
        raise InputError(
            "The estimator scores pairs of classes, not classes. Set decision_function_shape='ovr'."
        )
    return np.asarray(estimator.decision_function(X), dtype=np.float64)


def _scores_pairs(estimator: Any) -> bool:
    """Tell whether a support vector machine, however wrapped, is set to one against one."""
    return any(getattr(e, "decision_function_shape", None) == "ovo" for e in layers(estimator))


def layers(estimator: Any) -> Iterator[Any]:
    """Yield a fitted estimator, the one whose output it passes on, and so on inwards."""
    yield estimator
    if isinstance(estimator, FrozenEstimator):
        yield from layers(estimator.estimator)
    elif isinstance(estimator, Pipeline):
        yield from layers(estimator[-1])
    elif name := next((name for name in _INNER if hasattr(estimator, name)), None):
        yield from layers(getattr(estimator, name))


def fit_arguments(estimator: Any, weights: Floats | None, groups: Data) -> Json:
    """Return the weights, and under metadata routing any groups, as the estimator takes them."""
    if not get_config()["enable_metadata_routing"]:
        return {} if weights is None else {_weight_name(estimator): weights}
    routing, arguments = get_routing_for_object(estimator), {}
    if groups is not None and routing.consumes("fit", ["groups"]):
        arguments["groups"] = groups
    if weights is None:
        return arguments
    if isinstance(routing, MetadataRouter):
        # Its steps' own requests say where the weights go.
        return arguments | {"sample_weight": weights}
    declines = routing.fit.requests.get("sample_weight") is False
    return arguments if declines else arguments | {_weight_name(estimator): weights}


def _weight_name(estimator: Any) -> str:
    """Return the name under which an estimator, or a pipeline's last step, takes weights."""
    if isinstance(estimator, Pipeline):
        name, last = estimator.steps[-1]
        return f"{name}__{_weight_name(last)}"
    if not has_fit_parameter(estimator, "sample_weight"):
        raise InputError(
            f"{type(estimator).__name__} takes no sample_weight. Fit it yourself, and then pass "
            "the weights with prefit=True."
        )
    return "sample_weight"
