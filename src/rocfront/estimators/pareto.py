"""An evolved front of prototype classifiers, as one scikit-learn classifier."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from rocfront.api.front import Front
from rocfront.api.rule import Rule
from rocfront.estimators.inputs import checked_labels, checked_table, require_names
from rocfront.estimators.recoding import NamesClasses
from rocfront.estimators.scoring import mean_cost
from rocfront.fronts.assembly import assemble
from rocfront.problem.conditions import Conditions
from rocfront.problem.errors import warn_all
from rocfront.problem.frames import aligned
from rocfront.problem.rows import Rows
from rocfront.problem.splits import RandomState, generator
from rocfront.problem.types import Data
from rocfront.search.candidates import first_cheapest
from rocfront.search.evolution.engine import evolve
from rocfront.search.evolution.recipe import EVALUATIONS, Recipe, Smoothing
from rocfront.search.evolution.rows import prepare_rows


class ParetoPrototypeClassifier(ClassifierMixin, NamesClasses):  # type: ignore[misc]
    """Evolve a front of nearest-prototype classifiers once, then predict under any costs.

    Every row trains. A frame may hold text and categories, and any table may have gaps.

    Parameters
    ----------
    size : int, default=None
        The prototypes in all, shared evenly among the classes. None takes 8, or two a class if
        that is more.
    costs : mapping, array of shape (Q, Q) or labelled frame, default=None
        The cost of each (true, called) pair. Errors not named cost 1.
    priors : mapping, default=None
        The class shares where the classifier will work. None takes those of the training rows.
        Costs and priors play no part in `fit`, so ``set_params`` changes them at once.
    optimizer : {"msops", "es", "weighted-sum"}, default=None
        None takes ``msops`` for two classes and ``weighted-sum`` for more.
    evaluations : int, default=100_000
        How many classifiers the search tries.
    smoothing : float or "auto", default="auto"
        The width of the noise that blurs the training rows, against overfitting. 0 turns it off.
    offsets : bool, default=False
        Also evolve an offset to each class's distance.
    select_features : bool, default=False
        First keep only the features that `CFSSelector` would.
    random_state : int, Generator, RandomState or None, default=0
        Seeds the search.
    n_jobs : int, default=None
        Threads. None takes one for each core. It never changes the result.

    Attributes
    ----------
    classes_ : ndarray of shape (Q,)
        The sorted labels.
    front_ : Front
        Its counts are those that the search saw, of the training rows or their smoothed copies.
        Measure it on other rows with ``front_.evaluate``.
    smoothing_ : float
        The width that was used.

    See Also
    --------
    rocfront.evolve_front : The front itself, with other models and held-out figures.
    rocfront.GLVQClassifier : One set of prototypes, fitted for accuracy.

    Examples
    --------
    One fit serves any costs: the more a missed tumour costs, the more rows are called malignant.

    >>> from sklearn.datasets import load_breast_cancer
    >>> data = load_breast_cancer()
    >>> X, y = data.data[:, :2], data.target_names[data.target]
    >>> model = ParetoPrototypeClassifier(2, evaluations=500, smoothing=0).fit(X, y)
    >>> wary = model.predict(X, costs={("malignant", "benign"): 20})
    >>> bool((wary == "malignant").sum() > (model.predict(X) == "malignant").sum())
    True
    """

    def __init__(
        self,
        size: int | None = None,
        *,
        costs: Any = None,
        priors: Any = None,
        optimizer: str | None = None,
        evaluations: int = EVALUATIONS,
        smoothing: Smoothing = "auto",
        offsets: bool = False,
        select_features: bool = False,
        random_state: RandomState = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.size = size
        self.costs = costs
        self.priors = priors
        self.optimizer = optimizer
        self.evaluations = evaluations
        self.smoothing = smoothing
        self.offsets = offsets
        self.select_features = select_features
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Data, y: Data) -> Self:
        """Evolve the front.

        Parameters
        ----------
        X : array-like or frame of shape (n, features)
            The features.
        y : array-like of shape (n,)
            The true classes.

        Returns
        -------
        self
        """
        X, y = aligned(X=X, y=y)
        recipe = Recipe(
            "prototypes", self.size, self.optimizer, self.evaluations, self.smoothing, self.offsets
        )
        table, rng = checked_table(self, X, reset=True), generator(self.random_state)
        self.classes_, positions = checked_labels(self, table, y)
        require_names(y, costs=self.costs, priors=self.priors)
        names = self._class_names(self.classes_, self.costs, self.priors)
        rows = prepare_rows(
            table,
            self.classes_[positions],
            rng,
            classes=names,
            select_features=self.select_features,
        )
        warn_all(rows.warnings)
        found = evolve(recipe, rows.preparation, rows.training, rng, self.n_jobs)
        selection = found.tally(found.front)
        self.front_ = Front.of(
            assemble(found.front.rules, selection, None, self.n_jobs, notes=rows.notes)
        )
        self.smoothing_ = found.width
        return self

    def rule(self, *, costs: Any = None, priors: Any = None) -> Rule:
        """Return the member that is cheapest on the training rows.

        Parameters
        ----------
        costs : mapping, array of shape (Q, Q) or labelled frame, default=None
            In place of the classifier's own.
        priors : mapping, default=None
            In place of the classifier's own.

        Returns
        -------
        Rule
            It reads raw features, and can be saved.
        """
        check_is_fitted(self)
        front = self.front_
        conditions = Conditions.checked(
            front.class_set,
            front.shares,
            costs=self.costs if costs is None else costs,
            priors=self.priors if priors is None else priors,
        )
        member = first_cheapest(
            conditions.expected_cost(front.selection_rates), np.ones(len(front), np.bool_)
        )
        assert member is not None
        return replace(front[member], conditions=conditions)

    def predict(self, X: Data, *, costs: Any = None, priors: Any = None) -> NDArray[Any]:
        """Decide by the member that is cheapest on the training rows.

        Parameters
        ----------
        X : array-like or frame of shape (n, features)
            The features.
        costs : mapping, array of shape (Q, Q) or labelled frame, default=None
            In place of the classifier's own.
        priors : mapping, default=None
            In place of the classifier's own.

        Returns
        -------
        ndarray of shape (n,)
            A class for each row.
        """
        rule = self.rule(costs=costs, priors=priors)
        return rule.predict(checked_table(self, X, reset=False)).astype(self.classes_.dtype)

    def score(self, X: Data, y: Data, sample_weight: Data = None) -> float:
        """Rate the decisions, so that a grid search prefers the cheapest.

        Parameters
        ----------
        X : array-like or frame of shape (n, features)
            The features.
        y : array-like of shape (n,)
            The true classes.
        sample_weight : array-like of shape (n,), default=None
            Each row's weight.

        Returns
        -------
        float
            With ``costs``, minus the expected cost of a row. Without, the accuracy.
        """
        X, y, sample_weight = aligned(X=X, y=y, sample_weight=sample_weight)
        if self.costs is None:
            return float(super().score(X, y, sample_weight))
        rule = self.rule()
        assert rule.conditions is not None
        rows = Rows.checked(rule.class_set, y, self.predict(X), sample_weight)
        return -mean_cost(rows, rule.conditions)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
