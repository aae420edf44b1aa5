"""Counting the Bayes rules of many cost matrices."""

import numpy as np
from numpy.typing import ArrayLike

from rocfront.kernels.counting import RiskCounter
from rocfront.problem.errors import InputError, listing, warn_all
from rocfront.problem.frames import aligned, as_pandas
from rocfront.problem.rows import Rows
from rocfront.problem.score_matching import MatchedScores
from rocfront.problem.types import Data, Floats, Ints, Label
from rocfront.rules.score_model import ScoreModel


def confusion_counts(
    y_true: Data,
    y_score: Data,
    costs: ArrayLike,
    *,
    classes: Data = None,
    positive: Label | None = None,
    score_type: str | None = None,
    sample_weight: Data = None,
    n_jobs: int | None = None,
) -> Floats | Ints:
    """Count the Bayes rule of each of many cost matrices, on uncalibrated scores.

    A row is called ``argmin_j sum_k p[k] * cost[k, j]``, and the first of equal risks wins.
    Probabilities are used as given; logits go through a softmax.

    Parameters
    ----------
    y_true : array-like of shape (n,)
        The true classes.
    y_score : array-like of shape (n, Q), frame, or array-like of shape (n,)
        Probabilities or logits. An array's columns are in sorted class order,
        and a frame's are matched by name. For two classes, one column is enough.
    costs : array-like of shape (m, Q, Q) or (Q, Q)
        Rows are true classes, columns the class called.
    classes : sequence or mapping, default None
        The order of an array's columns. A mapping also names the codes in ``y_true``.
    positive : label, default None
        The class that a single column scores. By default the one that it names, else 1 or True.
    score_type : {"probability", "logit"}, default None
        By default guessed from the values.
    sample_weight : array-like of shape (n,), default None
        How many cases each row stands for.
    n_jobs : int, default None
        Threads; by default one for each core. It never changes the result.

    Returns
    -------
    ndarray of the shape of ``costs``
        Rows of each true class by class called: integers, or sums of ``sample_weight``.

    See Also
    --------
    Front.from_counts : Make a front of these counts.
    roc_front : Search the cost matrices, on calibrated scores.

    Examples
    --------
    >>> confusion_counts([0, 0, 1], [0.1, 0.3, 0.8], [[[0, 1], [1, 0]], [[0, 1], [4, 0]]]).tolist()
    [[[2, 0], [0, 1]], [[1, 1], [0, 1]]]
    """
    y_true, y_score, sample_weight = aligned(
        y_true=y_true, y_score=y_score, sample_weight=sample_weight
    )
    matched = MatchedScores.of(y_true, y_score, classes, positive, score_type)
    layout, known = matched.layout, matched.layout.classes
    if known.order is not None:
        raise InputError(
            f"The cost matrices have no names, and their order could be {listing(known.names)} "
            f"or {listing(known.order)}. Say which with classes=[...]."
        )
    rows = Rows.checked(known, y_true, matched.scores, sample_weight)
    warn_all(matched.check_fit(rows))
    model = ScoreModel(layout, None)
    if not model.has_posteriors:
        raise InputError(
            "The Bayes rule needs probabilities or logits, and these look like plain scores. "
            "Say what they are with score_type=, or use roc_front, which calibrates them."
        )
    as_given = layout.score_type == "probability" and len(layout.scored) > 1
    posteriors = rows.inputs if as_given else model.raw_posteriors(rows.inputs)
    losses, size = _checked_costs(costs, len(known)), len(known)
    counter = RiskCounter(rows.y, posteriors, rows.weights, n_jobs)
    counts = counter(losses.reshape(-1, size, size)).reshape(losses.shape)
    if sample_weight is None:
        return counts.astype(np.int64)
    # Equal weights are dropped from the rows, since they change no rate.
    return counts if rows.weights is not None else counts * float(np.max(as_pandas(sample_weight)))


def _checked_costs(costs: ArrayLike, size: int) -> Floats:
    problem = InputError(f"costs must be finite numbers of shape (m, {size}, {size}).")
    try:
        losses = np.asarray(costs, dtype=np.float64)
    except (TypeError, ValueError):
        raise problem from None
    if losses.ndim > 3 or losses.shape[-2:] != (size, size) or not np.isfinite(losses).all():
        raise problem
    return losses
