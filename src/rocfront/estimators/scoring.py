"""The expected cost, as a scikit-learn scorer."""

from typing import Any, ClassVar

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.metadata_routing import UNUSED

from rocfront.estimators.inputs import require_names
from rocfront.problem.classes import Classes, factorize
from rocfront.problem.conditions import Conditions
from rocfront.problem.errors import InputError, listing
from rocfront.problem.frames import aligned
from rocfront.problem.rows import Rows
from rocfront.problem.types import Data, Ints


class CostScorer(BaseEstimator):  # type: ignore[misc]
    """What `cost_scorer` returns. Its base class gives it ``set_score_request``."""

    __metadata_request__score: ClassVar = {"estimator": UNUSED, "sample_weight": True}

    def __init__(self, costs: Any, priors: Any, refer: float | None) -> None:
        self.costs = costs
        self.priors = priors
        self.refer = refer

    def score(self, estimator: Any, X: Data, y: Data, sample_weight: Data = None) -> float:
        """Return minus the expected cost of the estimator's decisions."""
        X, y, sample_weight = aligned(X=X, y=y, sample_weight=sample_weight)
        require_names(y, costs=self.costs, priors=self.priors)
        classes = Classes.of(y) if not hasattr(estimator, "classes_") else _classes(estimator, y)
        called = self._positions(estimator.predict(X), classes)
        rows = Rows.checked(classes, y, called, sample_weight)
        conditions = Conditions.checked(
            classes, rows.shares, costs=self.costs, priors=self.priors, refer=self.refer
        )
        return -mean_cost(rows, conditions)

    __call__ = score

    def _positions(self, decisions: Data, classes: Classes) -> Ints:
        """Number the decisions. One that is no class is the referral, whatever its label."""
        codes, distinct = factorize(decisions, "The prediction")
        found = [classes.find(label) for label in distinct]
        if found.count(None) > (self.refer is not None):
            unknown = (label for label, at in zip(distinct, found, strict=True) if at is None)
            raise InputError(
                f"The estimator predicts {listing(unknown, 4)}, which is no class. If that is a "
                "referral, give its cost: cost_scorer(costs, refer=COST)."
            )
        return np.array([len(classes) if at is None else at for at in found])[codes]


def cost_scorer(costs: Any, *, priors: Any = None, refer: float | None = None) -> CostScorer:
    """Make a scikit-learn scorer that gives minus the expected cost of a row.

    It rates what ``predict`` returns, so it serves any classifier. Under metadata routing it
    requests ``sample_weight`` by default.

    Parameters
    ----------
    costs : mapping, array of shape (Q, Q) or labelled frame
        The cost of each (true, called) pair. Errors not named cost 1. An array is in the order
        of the estimator's ``classes_``.
    priors : mapping, default=None
        The class shares where the classifier will work. None takes those of the scored rows.
    refer : float, default=None
        The cost of a referral: a prediction that is no class, such as ``"refer"`` or -1.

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
    return CostScorer(costs, priors, refer)


def mean_cost(rows: Rows, conditions: Conditions) -> float:
    """Return the expected cost of a row, where the rows' inputs are their decisions' positions."""
    costs, weights = conditions.costs[rows.y, rows.inputs], rows.row_weights
    if conditions.priors_given:
        for index in np.flatnonzero((rows.support == 0) & (conditions.priors > 0))[:1]:
            raise InputError(
                f"The class {rows.classes.texts[index]!r} has a prior but no rows to score, so "
                "the expected cost is unknown. Use stratified folds, or fewer."
            )
        weights = weights * conditions.priors[rows.y] / rows.totals[rows.y]
    return float(np.average(costs, weights=weights))


def _classes(estimator: Any, y: Data) -> Classes:
    """Return the estimator's classes, and any more that the rows hold."""
    known = Classes.of(None, estimator.classes_)
    unseen = [label for label in factorize(y)[1] if known.find(label) is None]
    return Classes.of([*known.names, *unseen]) if unseen else known
