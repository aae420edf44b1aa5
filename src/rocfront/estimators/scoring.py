"""The expected cost, as a scikit-learn scorer."""

from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.utils.metadata_routing import UNUSED

from rocfront.estimators.inputs import require_names
from rocfront.estimators.responses import layers
from rocfront.problem.classes import Classes, factorize
from rocfront.problem.conditions import Conditions
from rocfront.problem.decisions import Decisions
from rocfront.problem.errors import InputError, listing
from rocfront.problem.frames import aligned
from rocfront.problem.rows import Rows
from rocfront.problem.types import Data, Ints, Json

_TABLES = ("costs", "priors", "costs_per_amount")


class CostScorer(BaseEstimator):  # type: ignore[misc]
    """What `cost_scorer` returns. Its base class gives it ``set_score_request``."""

    __metadata_request__score: ClassVar = {
        "estimator": UNUSED,
        "sample_weight": True,
        "amount": True,
    }

    def __init__(self, conditions: Json) -> None:
        self.conditions = conditions

    def score(
        self, estimator: Any, X: Data, y: Data, sample_weight: Data = None, amount: Data = None
    ) -> float:
        """Return minus the expected cost of the estimator's decisions."""
        X, y, weights, amount = aligned(X=X, y=y, sample_weight=sample_weight, amount=amount)
        require_names(y, **{name: self.conditions[name] for name in _TABLES})
        classes = _classes(estimator, y)
        rows = Rows.checked(classes, y, _decisions(estimator, X, amount), weights, amount=amount)
        return -mean_cost(rows, Conditions.checked(classes, rows.shares, **self.conditions))

    __call__ = score


def cost_scorer(
    costs: Any = None,
    *,
    priors: Any = None,
    refer: float | None = None,
    actions: Data = None,
    costs_per_amount: Any = None,
) -> CostScorer:
    """Make a scikit-learn scorer that gives minus the expected cost of a row.

    It rates what ``predict`` returns, so it serves any classifier. Under metadata routing it
    requests ``sample_weight`` and ``amount`` by default.

    Parameters
    ----------
    costs : mapping, array of shape (Q, Q) or labelled frame, default=None
        The cost of each (true class, decision). Errors not named cost 1, unless there are actions
        or costs per amount. An array is in the order of the estimator's ``classes_``.
    priors : mapping, default=None
        The class shares where the classifier will work. None takes those of the scored rows.
    refer : float, default=None
        The cost of a referral: a prediction that is no class, such as ``"refer"`` or -1.
    actions : sequence of str, default=None
        The decisions that the estimator predicts, in place of the classes.
    costs_per_amount : mapping, array or labelled frame, default=None
        A row costs ``costs + amount * costs_per_amount``. The scorer then needs ``amount``.

    Returns
    -------
    callable
        ``scorer(estimator, X, y)``, for the ``scoring`` of a search or a cross-validation.

    See Also
    --------
    rocfront.TunedDecisionClassifier : Moves a classifier's decisions to lower this cost.

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> from sklearn.model_selection import GridSearchCV
    >>> from sklearn.naive_bayes import GaussianNB
    >>> data = load_breast_cancer()
    >>> scorer = cost_scorer({("malignant", "benign"): 20})
    >>> search = GridSearchCV(GaussianNB(), {"var_smoothing": [1e-3, 1e-9]}, scoring=scorer)
    >>> search = search.fit(data.data, data.target_names[data.target])
    >>> search.best_params_, round(float(search.best_score_), 2)
    ({'var_smoothing': 1e-09}, -0.86)
    """
    tables = {"costs": costs, "priors": priors, "costs_per_amount": costs_per_amount}
    return CostScorer(tables | {"refer": refer, "actions": actions})


def mean_cost(rows: Rows, conditions: Conditions) -> float:
    """Return the expected cost of a row, where the rows' inputs are their decisions."""
    conditions.check_amounts(rows.amounts)
    cells = rows.y, _positions(rows.inputs, conditions.decisions)
    costs, weights = conditions.costs[cells], rows.row_weights
    if conditions.costs_per_amount is not None and rows.amounts is not None:
        costs = costs + rows.amounts * conditions.costs_per_amount[cells]
    if conditions.priors_given:
        for index in np.flatnonzero((rows.support == 0) & (conditions.priors > 0))[:1]:
            raise InputError(
                f"The class {rows.classes.texts[index]!r} has a prior but no rows to score, so "
                "the expected cost is unknown. Use stratified folds, or fewer."
            )
        weights = weights * conditions.priors[rows.y] / rows.totals[rows.y]
    return float(np.average(costs, weights=weights))


def _positions(predicted: Data, decisions: Decisions) -> Ints:
    """Number the decisions. One that is no class is the referral, whatever its label."""
    codes, distinct = factorize(predicted, "The prediction")
    known = decisions.decode(np.arange(len(decisions))).tolist()
    found = [known.index(label) if label in known else decisions.find(label) for label in distinct]
    if found.count(None) > decisions.refers:
        unknown = (label for label, at in zip(distinct, found, strict=True) if at is None)
        raise InputError(
            f"The estimator predicts {listing(unknown, 4)}, which has no cost. Give the scorer "
            "refer=COST for a referral, or actions=[...]."
        )
    return np.array([len(decisions) - 1 if at is None else at for at in found])[codes]


def _decisions(estimator: Any, X: Data, amount: Data) -> NDArray[Any]:
    """Predict, passing the amounts only to an estimator whose decisions depend on them."""
    if not any(getattr(each, "costs_per_amount", None) is not None for each in layers(estimator)):
        return np.asarray(estimator.predict(X))
    # A search's own predict takes no amounts.
    return np.asarray(getattr(estimator, "best_estimator_", estimator).predict(X, amount=amount))


def _classes(estimator: Any, y: Data) -> Classes:
    """Return the estimator's classes, and any more that the rows hold."""
    if not hasattr(estimator, "classes_"):
        return Classes.of(y)
    known = Classes.of(None, estimator.classes_)
    unseen = [label for label in factorize(y)[1] if known.find(label) is None]
    return Classes.of([*known.names, *unseen]) if unseen else known
