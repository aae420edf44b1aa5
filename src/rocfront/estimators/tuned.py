"""Any classifier, with its decisions tuned to costs, priors and limits."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin
from sklearn.frozen import FrozenEstimator
from sklearn.utils import Tags, get_tags, indexable
from sklearn.utils.validation import check_is_fitted, column_or_1d

from rocfront.api.choice import Choice
from rocfront.api.pick import pick
from rocfront.estimators.inputs import checked_labels
from rocfront.estimators.training import FOLDS, Training, scores_of
from rocfront.problem.errors import InfeasibleError
from rocfront.problem.splits import RandomState, generator
from rocfront.problem.types import Data, Floats, Json
from rocfront.rules.calibration.maps import row_sums

_CONDITIONS = ("costs", "priors", "limits", "min_recall", "min_precision", "max_share", "refer")
_HELD_OUT_ONLY = (
    "These counts are of the share {:g} of the rows that the estimator does not train on, so scale "
    "them up; or fit it on other rows, and pass prefit=True."
)


class TunedDecisionClassifier(ClassifierMixin, MetaEstimatorMixin, BaseEstimator):  # type: ignore[misc]
    """A classifier whose `predict` follows the rule that `rocfront.pick` finds for its scores.

    Without limits to certify, the rule is made from out-of-fold scores and the estimator is then
    fitted on all rows. With them, the estimator is fitted once, on one part of the rows; the rule
    is certified on the rest, and nothing is refitted.

    Parameters
    ----------
    estimator : classifier
        With ``predict_proba`` or ``decision_function``.
    costs, priors, limits, min_recall, min_precision, max_share, refer, confidence, certify
        As for `rocfront.pick`.
    prefit : bool
        Take the estimator as it was fitted, on other rows, and use all rows for the rule. Inside
        a grid search, which clones, wrap it in ``sklearn.frozen.FrozenEstimator`` instead.
    cv : int, splitter or iterable
        The folds for out-of-fold scores. A number keeps classes even and groups whole.
    holdout : float
        Where limits are certified, the share of rows kept from the estimator for the rule.
    random_state : int or Generator
    n_jobs : int, optional
        Threads for finding the rule.

    Attributes
    ----------
    estimator_ : classifier
    rule_ : Rule
        It reads the estimator's scores.
    choice_ : Choice
        The rule's figures, and any certificate.
    classes_ : ndarray

    Examples
    --------
    >>> from sklearn.linear_model import LogisticRegression
    >>> from rocfront.datasets import make_three_class
    >>> X, y = make_three_class(200)
    >>> tuned = TunedDecisionClassifier(LogisticRegression(), costs={(2, 1): 20}).fit(X, y)
    >>> int(tuned.estimator_.predict([[0, 0.75]])[0]), int(tuned.predict([[0, 0.75]])[0])
    (1, 2)
    """

    def __init__(
        self,
        estimator: Any,
        *,
        costs: Any = None,
        priors: Any = None,
        limits: Any = None,
        min_recall: Any = None,
        min_precision: Any = None,
        max_share: Any = None,
        refer: float | None = None,
        confidence: float = 0.95,
        certify: bool = True,
        prefit: bool = False,
        cv: Any = FOLDS,
        holdout: float = 0.5,
        random_state: RandomState = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.estimator = estimator
        self.costs = costs
        self.priors = priors
        self.limits = limits
        self.min_recall = min_recall
        self.min_precision = min_precision
        self.max_share = max_share
        self.refer = refer
        self.confidence = confidence
        self.certify = certify
        self.prefit = prefit
        self.cv = cv
        self.holdout = holdout
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Data, y: Data, sample_weight: Data = None, groups: Data = None) -> Self:
        """Fit the estimator, unless it is given fitted, and find the rule.

        Rows that share a value of ``groups`` stay on one side of every split.
        """
        (X,) = indexable(X)
        classes, positions = checked_labels(self, X, y)
        y = classes[positions]
        training = Training(self.estimator, X, y, sample_weight, groups)
        rng = generator(self.random_state)
        limits = (self.limits, self.min_recall, self.min_precision, self.max_share)
        certifies = self.certify and any(len(given) for given in limits if given is not None)
        if self.prefit or isinstance(self.estimator, FrozenEstimator):
            self.estimator_, rows, scores = training.as_fitted()
        elif certifies:
            self.estimator_, rows, scores = training.once(self.holdout, rng)
        else:
            self.estimator_, rows, scores = training.out_of_fold(self.cv, rng)
        self.classes_ = self.estimator_.classes_
        for name in ("n_features_in_", "feature_names_in_"):
            if hasattr(self.estimator_, name):
                setattr(self, name, getattr(self.estimator_, name))
        kept, columns = training.evidence(rows)
        try:
            self.choice_ = self._pick(y[rows][kept], scores[kept], columns, rng)
        except InfeasibleError as error:
            if certifies and self.estimator_ is not self.estimator:
                error.args = (f"{error}\n{_HELD_OUT_ONLY.format(self.holdout)}",)
            raise
        assert self.choice_.rule is not None
        self.rule_ = self.choice_.rule
        return self

    def _pick(self, y: Data, scores: Floats, columns: Json, rng: np.random.Generator) -> Choice:
        return pick(
            y,
            scores,
            **{name: getattr(self, name) for name in _CONDITIONS},
            **columns,
            confidence=self.confidence,
            certify=self.certify,
            classes=self.classes_,
            positive=self.classes_[1] if len(self.classes_) == 2 else None,
            score_type="probability" if hasattr(self.estimator_, "predict_proba") else "logit",
            random_state=rng,
            n_jobs=self.n_jobs,
        )

    def predict(self, X: Data) -> NDArray[Any]:
        """Return the rule's decisions."""
        check_is_fitted(self, "rule_")
        decisions = self.rule_.predict(scores_of(self.estimator_, X))
        return (
            decisions if self.rule_.decision_set.actions else decisions.astype(self.classes_.dtype)
        )

    def predict_proba(self, X: Data) -> Floats:
        """Return the rule's calibrated class probabilities, under the priors."""
        check_is_fitted(self, "rule_")
        model, conditions = self.rule_.model, self.choice_.conditions
        posteriors = model.posteriors(model.read(scores_of(self.estimator_, X)))
        if conditions.priors_given and model.trained_priors is not None:
            posteriors = posteriors * (conditions.priors / model.trained_priors) + 1e-300
        return posteriors / row_sums(posteriors)

    def score(self, X: Data, y: Data, sample_weight: Data = None) -> float:
        """Return the share of rows that is called right. A referral is not.

        Accuracy ignores the costs, so give a grid search a scorer that knows them.
        """
        right = self.predict(X).astype(object) == column_or_1d(y).astype(object)
        return float(np.average(right, weights=sample_weight))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags = get_tags(self.estimator).input_tags
        return tags
