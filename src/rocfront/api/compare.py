"""Comparing models."""

from collections.abc import Mapping
from typing import Any

from rocfront.api.comparison import Comparison
from rocfront.api.front import Front
from rocfront.comparison.differences import compare_fronts
from rocfront.comparison.pairing import (
    compare_predictions,
)
from rocfront.evidence.bounds import checked_confidence
from rocfront.problem.errors import InputError, warn_all
from rocfront.problem.predictions import Predictions
from rocfront.problem.splits import RandomState, generator
from rocfront.problem.types import Data, Label


def compare(
    y_true: Data,
    models: Mapping[str, Any],
    *,
    classes: Data = None,
    positive: Label | None = None,
    score_type: str | None = None,
    sample_weight: Data = None,
    groups: Data = None,
    holdout: float = 0.5,
    focus: Data = None,
    confidence: float = 0.95,
    random_state: RandomState = 0,
    n_jobs: int | None = None,
) -> Comparison:
    """Compare two or more models that scored the same rows.

    Each gets its front from the same selection rows and is measured on the same held-out rows,
    so the differences have paired intervals.

    Parameters
    ----------
    y_true : array-like of shape (n,), or None
    models : mapping
        From each model's name to its scores; or, where ``y_true`` is None, to its `Front`.
        Fronts hold no rows, so their differences have no intervals.
    confidence : float
        Of the intervals.
    classes, positive, score_type, sample_weight, groups, holdout, focus, random_state, n_jobs
        As for `roc_front`.

    Examples
    --------
    >>> models = {"good": [0.1, 0.2, 0.8, 0.9], "poor": [0.1, 0.8, 0.2, 0.9]}
    >>> compare([0, 0, 1, 1], models, holdout=0).delta["good", "poor"].value
    0.5
    """
    if not isinstance(models, Mapping) or len(models) < 2:
        raise InputError('Give two models or more by name, such as {"forest": a, "logistic": b}.')
    named = {str(name): model for name, model in models.items()}
    level = checked_confidence(confidence)
    if any(isinstance(model, Front) != (y_true is None) for model in named.values()):
        raise InputError("Give the labels and each model's scores, or None and each one's front.")
    if y_true is None:
        comparison = compare_fronts(named, None, level)
    else:
        predictions = {}
        for name, y_score in named.items():
            try:
                predictions[name] = Predictions.checked(
                    y_true,
                    y_score,
                    classes=classes,
                    positive=positive,
                    score_type=score_type,
                    sample_weight=sample_weight,
                    groups=groups,
                )
            except InputError as error:
                raise InputError(f"{name}: {error}") from None
        rng = generator(random_state)
        comparison = compare_predictions(predictions, holdout, focus, level, rng, n_jobs)
    warn_all(comparison.warnings)
    return Comparison.of(comparison)
