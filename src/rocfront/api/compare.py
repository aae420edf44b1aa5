"""Comparing models."""

from collections.abc import Mapping
from typing import Any

from rocfront.api.comparison import Comparison
from rocfront.api.front import Front
from rocfront.api.progress import notebook_progress
from rocfront.comparison.pairing import compare_predictions, compare_saved
from rocfront.evidence.bounds import checked_confidence
from rocfront.problem.errors import InputError, listing, warn_all
from rocfront.problem.predictions import Predictions
from rocfront.problem.splits import RandomState, generator
from rocfront.problem.types import Data, Label


def compare(
    y_true: Data,
    models: Mapping[str, Any],
    *,
    costs: Any = None,
    priors: Any = None,
    classes: Data = None,
    positive: Label | None = None,
    score_type: str | None = None,
    sample_weight: Data = None,
    groups: Data = None,
    independent: bool = False,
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
        The true classes, or None to compare fronts.
    models : mapping
        From each model's name to its scores; or, where ``y_true`` is None, to its `Front`.
        Fronts hold no rows, so their differences have no intervals.
    costs : mapping, array or labelled frame, default None
        The cost of each (true, called) pair. Adds each model's cost under them.
    priors : mapping, default None
        The class shares under which those costs are paid.
    classes : sequence or mapping, default None
        The order of an array's columns. A mapping also names the codes in ``y_true``.
    positive : label, default None
        The class that a single column scores. By default the one that it names, else 1 or True.
    score_type : {"probability", "logit", "score"}, default None
        By default guessed for each model.
    sample_weight : array-like of shape (n,), default None
        How many cases each row stands for. Scaling all weights changes no rate and no interval.
    groups : array-like of shape (n,), default None
        Rows that share a value are not independent, such as one patient's.
    independent : bool, default False
        Declare that rows which look repeated are separate cases.
    holdout : float, default 0.5
        The share of rows that measures. With 0, all figures are in-sample.
    focus : sequence, default None
        The classes that the fronts cover; the rest are pooled. Past 12, the most confused.
    confidence : float, default 0.95
        Of the intervals.
    random_state : int or Generator, default 0
        Fixes the split and the search.
    n_jobs : int, default None
        Threads; by default one for each core. It never changes the result.

    Returns
    -------
    Comparison
        Each model's front and cost, their differences, and the ``best`` model if there is one.

    See Also
    --------
    roc_front : The front of one model.

    Examples
    --------
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> y = rng.integers(2, size=2000)
    >>> models = {"sharp": rng.normal(2 * y, 1), "blurred": rng.normal(2 * y, 3)}
    >>> result = compare(y, models, costs={(1, 0): 5})
    >>> result.best, result.cost_difference["sharp", "blurred"].upper < 0
    ('sharp', True)
    """
    if not isinstance(models, Mapping) or len(models) < 2:
        raise InputError('Give two models or more by name, such as {"forest": a, "logistic": b}.')
    named = {str(name): model for name, model in models.items()}
    level, stated = checked_confidence(confidence), {"costs": costs, "priors": priors}
    if any(isinstance(model, Front) != (y_true is None) for model in named.values()):
        raise InputError("Give the labels and each model's scores, or None and each one's front.")
    reading = {
        "classes": classes,
        "positive": positive,
        "score_type": score_type,
        "sample_weight": sample_weight,
        "groups": groups,
    }
    if y_true is None:
        options = reading | {"focus": focus, "independent": independent or None}
        if unused := [name for name, value in options.items() if value is not None]:
            raise InputError(f"Fronts hold no rows to read. Leave out {listing(unused)}.")
        comparison = compare_saved(named, lambda _: stated, level)
    else:
        predictions, rng = {}, generator(random_state)
        for name, y_score in named.items():
            try:
                predictions[name] = Predictions.checked(
                    y_true, y_score, independent=independent, **reading
                )
            except InputError as error:
                raise InputError(f"{name}: {error}") from None
        with notebook_progress() as progress:
            comparison = compare_predictions(
                predictions, lambda _: stated, holdout, focus, level, rng, n_jobs, progress
            )
    warn_all(comparison.warnings)
    return Comparison.of(comparison)
