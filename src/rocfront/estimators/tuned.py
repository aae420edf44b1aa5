"""Any classifier, with its decisions tuned to costs, priors and limits."""

from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin, MetaEstimatorMixin
from sklearn.frozen import FrozenEstimator
from sklearn.utils import Tags, get_tags, indexable
from sklearn.utils.validation import check_is_fitted, column_or_1d

from rocfront.api.choice import Choice
from rocfront.api.pick import pick
from rocfront.estimators.inputs import checked_labels, require_names
from rocfront.estimators.recoding import NamesClasses
from rocfront.estimators.responses import scores_of
from rocfront.estimators.scoring import mean_cost
from rocfront.estimators.training import FOLDS, Training
from rocfront.problem.classes import Classes
from rocfront.problem.decisions import REFER
from rocfront.problem.errors import InfeasibleError
from rocfront.problem.frames import aligned, as_pandas, side_columns
from rocfront.problem.rows import Rows
from rocfront.problem.splits import RandomState, generator
from rocfront.problem.types import Data, Floats, Json, Label
from rocfront.rules.score_model import ScoreModel

_LIMITS = ("limits", "min_recall", "min_precision", "max_share")
_BY_CLASS = ("costs", "costs_per_amount", "priors", *_LIMITS)
_OPTIONS = (
    *("min_accuracy", "refer", "actions", "equal_groups", "independent"),
    *("confidence", "certify", "randomize", "n_jobs"),
)
_HELD_OUT_ONLY = (
    "These counts are of the share {:.2g} of the rows that the estimator does not train on, so "
    "scale them up; or fit it on other rows, and pass prefit=True."
)


class TunedDecisionClassifier(ClassifierMixin, MetaEstimatorMixin, NamesClasses):  # type: ignore[misc]
    """A classifier that decides by the cheapest rule for your costs, priors and limits.

    Without limits to certify, the rule is made from out-of-fold scores and the estimator is then
    fitted on all rows. With them, the estimator is fitted once, on one part of the rows; the rule
    is certified on the rest, and nothing is refitted.

    Parameters
    ----------
    estimator : classifier
        Any that has ``predict_proba`` or ``decision_function``.
    costs : mapping, array of shape (Q, Q) or labelled frame, default=None
        The cost of each (true class, decision); a gain is negative. Errors not named cost 1,
        unless there are actions or costs per amount.
    costs_per_amount : mapping, array or labelled frame, default=None
        A row costs ``costs + amount * costs_per_amount``. `fit` and `predict` then need ``amount``.
    priors : mapping, default=None
        The class shares where the classifier will work. None takes those of the training rows.
    limits : mapping, default=None
        The highest rate of each (true, called) pair. Either may be ``"any"``.
    min_recall : mapping, default=None
        The lowest recall of each class named.
    min_precision : mapping, default=None
        The lowest precision of each class named. The key ``"any"`` asks it of every class, and
        refers those that cannot reach it.
    min_accuracy : float, default=None
        The lowest share of the decided rows that is right. The other rows are referred.
    max_share : mapping, default=None
        The largest share of all rows that may get each decision named.
    refer : float, default=None
        Adds the option to refer a row to a person, at this cost.
    refer_label : label, default="refer"
        What `predict` returns for a referral. Among integer labels, -1 keeps the array's type.
    actions : sequence of str, default=None
        The decisions that `predict` returns, in place of the classes.
    confidence : float, default=0.95
        Of the certificate, and of every interval.
    certify : bool, default=True
        If False, the rule has no certificate, and is made from out-of-fold scores.
    randomize : bool, default=False
        Allow a random mixture of rules, which can meet limits more cheaply.
    equal_groups : bool, default=False
        With ``groups``, count each group the same, whatever its size.
    independent : bool, default=False
        Declare that rows which look like repeats of one case are separate cases.
    prefit : bool, default=False
        Take the estimator as it was fitted, on other rows, and use all rows for the rule. Inside
        a grid search, which clones, wrap it in ``sklearn.frozen.FrozenEstimator`` instead.
    cv : int, splitter or iterable, default=5
        The folds for out-of-fold scores. A number keeps classes even and groups whole. A splitter
        also says which rows certify: those of its last test folds, such as the latest in time.
    holdout : float, default=0.5
        Where limits are certified, about the share of rows kept from the estimator for the rule.
    random_state : int, Generator, RandomState or None, default=0
        Seeds the splits and the search.
    n_jobs : int, default=None
        Threads for finding the rule. None takes one for each core.

    Attributes
    ----------
    estimator_ : classifier
        The fitted estimator.
    rule_ : Rule
        It reads that estimator's scores, and can be saved.
    choice_ : Choice
        The rule's figures, and any certificate.
    classes_ : ndarray of shape (Q,)
        The sorted labels.

    See Also
    --------
    rocfront.pick : The same for scores that you already have.
    rocfront.cost_scorer : Ranks any classifiers by their expected cost.

    Examples
    --------
    Missing a malignant tumour costs twenty times as much as a false alarm.

    >>> from sklearn.datasets import load_breast_cancer
    >>> from sklearn.model_selection import train_test_split
    >>> from sklearn.naive_bayes import GaussianNB
    >>> data = load_breast_cancer()
    >>> X, new_X, y, new_y = train_test_split(
    ...     data.data, data.target_names[data.target], random_state=0
    ... )
    >>> tuned = TunedDecisionClassifier(GaussianNB(), costs={("malignant", "benign"): 20})
    >>> tuned = tuned.fit(X, y)
    >>> malignant = new_X[new_y == "malignant"]
    >>> plain, wary = (np.sum(m.predict(malignant) == "benign") for m in (tuned.estimator_, tuned))
    >>> int(plain), bool(wary < plain)
    (5, True)
    """

    __metadata_request__fit: ClassVar = dict.fromkeys(
        ("sample_weight", "groups", "subgroup", "amount"), True
    )
    __metadata_request__predict: ClassVar = {"amount": True}
    __metadata_request__score: ClassVar = {"sample_weight": True, "amount": True}

    def __init__(
        self,
        estimator: Any,
        *,
        costs: Any = None,
        costs_per_amount: Any = None,
        priors: Any = None,
        limits: Any = None,
        min_recall: Any = None,
        min_precision: Any = None,
        min_accuracy: float | None = None,
        max_share: Any = None,
        refer: float | None = None,
        refer_label: Label = REFER,
        actions: Any = None,
        confidence: float = 0.95,
        certify: bool = True,
        randomize: bool = False,
        equal_groups: bool = False,
        independent: bool = False,
        prefit: bool = False,
        cv: Any = FOLDS,
        holdout: float = 0.5,
        random_state: RandomState = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.estimator = estimator
        self.costs = costs
        self.costs_per_amount = costs_per_amount
        self.priors = priors
        self.limits = limits
        self.min_recall = min_recall
        self.min_precision = min_precision
        self.min_accuracy = min_accuracy
        self.max_share = max_share
        self.refer = refer
        self.refer_label = refer_label
        self.actions = actions
        self.confidence = confidence
        self.certify = certify
        self.randomize = randomize
        self.equal_groups = equal_groups
        self.independent = independent
        self.prefit = prefit
        self.cv = cv
        self.holdout = holdout
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(
        self,
        X: Data,
        y: Data,
        sample_weight: Data = None,
        groups: Data = None,
        *,
        subgroup: Data = None,
        amount: Data = None,
        priors_from: Data = None,
    ) -> Self:
        """Fit the estimator, unless it is given fitted, and find the rule.

        Under scikit-learn's metadata routing, every optional argument is requested by default.

        Parameters
        ----------
        X : array-like or frame of n rows
            The features, as the estimator takes them.
        y : array-like of shape (n,)
            The true classes.
        sample_weight : array-like of shape (n,), default=None
            For the rule and the estimator. Whole weights with a mean of at most 10 count as
            repeats of a row, but narrow no interval.
        groups : array-like of shape (n,), default=None
            Rows that share a value, such as one patient's, stay on one side of every split.
        subgroup : array-like of shape (n,) or frame, default=None
            Every limit must hold for each value of each column. `predict` does not need them.
        amount : array-like of shape (n,), default=None
            Each row's amount, for ``costs_per_amount``.
        priors_from : array-like or frame, default=None
            Unlabelled features from where it will work, from which to estimate the priors.

        Returns
        -------
        self

        Raises
        ------
        InfeasibleError
            If the limits cannot be met or certified.
        """
        X, y, *sides = aligned(
            X=X, y=y, sample_weight=sample_weight, groups=groups, subgroup=subgroup, amount=amount
        )
        (X,) = indexable(X)
        classes, positions = checked_labels(self, X, y)
        require_names(y, **{name: getattr(self, name) for name in _BY_CLASS})
        rng = generator(self.random_state)
        training = Training(
            self.estimator,
            X,
            classes[positions],
            *sides,
            equal_groups=self.equal_groups,
            others=None if self.independent else side_columns((), X, y),
        )
        limits = (getattr(self, name) for name in _LIMITS)
        has_limits = any(len(given) for given in limits if given is not None)
        has_limits |= self.min_accuracy is not None
        certifies = self.certify and has_limits
        if self.prefit or isinstance(self.estimator, FrozenEstimator):
            self.estimator_, rows, scores = training.as_fitted()
        elif certifies:
            self.estimator_, rows, scores = training.once(self.holdout, self.cv, rng)
        else:
            self.estimator_, rows, scores = training.out_of_fold(self.cv, rng)
        self.classes_ = self.estimator_.classes_
        for name in ("n_features_in_", "feature_names_in_"):
            if hasattr(self.estimator_, name):
                setattr(self, name, getattr(self.estimator_, name))
        if certifies:
            training.require_independence(rows, scores)
        new = None if priors_from is None else scores_of(self.estimator_, *aligned(X=priors_from))
        try:
            self.choice_ = self._pick(training.evidence(rows, scores) | {"priors_from": new}, rng)
        except InfeasibleError as error:
            if error.shortfalls and certifies and self.estimator_ is not self.estimator:
                error.args = (f"{error}\n{_HELD_OUT_ONLY.format(len(rows) / len(positions))}",)
            raise
        if training.has_counts and not has_limits:
            # Counts must give the rule that repeated rows would, though they narrow no interval.
            evidence = training.evidence(rows, scores, separate_counts=True)
            repeated = self._pick(evidence | {"independent": True, "priors_from": new}, rng)
            self.choice_ = replace(self.choice_, rule=repeated.rule)
        rule = self.choice_.rule
        assert rule is not None
        assert isinstance(rule.model, ScoreModel)
        # The scores are always the estimator's own, so no batch of them is on another scale.
        model = replace(rule.model, layout=replace(rule.model.layout, unit_share=1))
        self.rule_ = replace(rule, model=model)
        rule.decision_set.decode(np.arange(0), self.refer_label)  # It must be no class.
        return self

    def _pick(self, evidence: Json, rng: np.random.Generator) -> Choice:
        conditions = {name: getattr(self, name) for name in _BY_CLASS}
        options = {name: getattr(self, name) for name in _OPTIONS}
        classes = self._class_names(self.classes_, *conditions.values())
        return pick(
            **(conditions | options | evidence),
            classes=classes,
            positive=Classes.of(None, classes).names[1] if len(classes) == 2 else None,
            score_type="probability" if hasattr(self.estimator_, "predict_proba") else "logit",
            random_state=rng,
        )

    def _scores(self, X: Data) -> Floats:
        check_is_fitted(self, "rule_")
        return scores_of(self.estimator_, *aligned(X=X))

    def predict(self, X: Data, *, amount: Data = None) -> NDArray[Any]:
        """Decide each row.

        Parameters
        ----------
        X : array-like or frame of n rows
            The features.
        amount : array-like of shape (n,), default=None
            Each row's amount, for ``costs_per_amount``.

        Returns
        -------
        ndarray of shape (n,)
            A class or ``refer_label`` for each row; with ``actions``, one of them.
        """
        X, amount = aligned(X=X, amount=amount)
        scores = self._scores(X)
        decisions = self.rule_.predict(scores, amount=amount, refer_label=self.refer_label)
        only_classes = not self.rule_.decision_set.actions
        return decisions.astype(self.classes_.dtype) if only_classes else decisions

    def predict_proba(self, X: Data) -> Floats:
        """Give the rule's calibrated class probabilities, under the priors.

        Parameters
        ----------
        X : array-like or frame of n rows
            The features.

        Returns
        -------
        ndarray of shape (n, Q)
            In the order of ``classes_``. `predict` need not call the likeliest class.
        """
        scores = self._scores(X)
        return self.rule_.predict_proba(scores)

    def score(self, X: Data, y: Data, sample_weight: Data = None, *, amount: Data = None) -> float:
        """Rate the decisions, so that a grid search prefers the cheapest.

        Parameters
        ----------
        X : array-like or frame of n rows
            The features.
        y : array-like of shape (n,)
            The true classes.
        sample_weight : array-like of shape (n,), default=None
            Each row's weight.
        amount : array-like of shape (n,), default=None
            Each row's amount, for ``costs_per_amount``.

        Returns
        -------
        float
            Given any costs, minus the expected cost of a row under the priors. Without, the share
            of rows that is called right, which a referral is not.
        """
        X, y, weights, amount = aligned(X=X, y=y, sample_weight=sample_weight, amount=amount)
        decisions = self.predict(X, amount=amount)
        if self.costs is None and self.costs_per_amount is None:
            right = decisions.astype(object) == column_or_1d(as_pandas(y)).astype(object)
            return float(np.average(right, weights=as_pandas(weights)))
        conditions = self.choice_.conditions
        rows = Rows.checked(conditions.classes, y, decisions, weights, amount=amount)
        return -mean_cost(rows, conditions)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags = get_tags(self.estimator).input_tags
        return tags
