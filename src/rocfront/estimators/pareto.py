"""An evolved front of prototype classifiers, as one scikit-learn classifier."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from rocfront.api.front import Front
from rocfront.api.rule import Rule
from rocfront.choice.candidates import first_cheapest
from rocfront.estimators.inputs import checked_labels, checked_table
from rocfront.fronts.assembly import assemble
from rocfront.problem.conditions import Conditions
from rocfront.problem.errors import warn_all
from rocfront.problem.splits import RandomState, generator
from rocfront.problem.types import Data
from rocfront.search.evolution.engine import evolve
from rocfront.search.evolution.recipe import EVALUATIONS, Recipe, Smoothing
from rocfront.search.evolution.rows import prepare_rows


class ParetoPrototypeClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Evolve a front of nearest-prototype classifiers once, then predict under any costs.

    Every row trains. A frame may hold text and categories, and any table may have gaps.

    Parameters
    ----------
    size, optimizer, evaluations, smoothing, offsets, select_features, random_state, n_jobs
        As in `rocfront.evolve_front`.
    costs : mapping, array of shape (Q, Q) or labelled frame, optional
        The cost of each (true, called) pair. Errors not named cost 1.
    priors : mapping, optional
        The class shares where the classifier will work; by default, those of the training rows.
        These two play no part in `fit`, so ``set_params`` changes them at once.

    Attributes
    ----------
    classes_ : ndarray of shape (Q,)
    front_ : Front
        Its counts are those that the search saw, of the training rows or their smoothed copies.
        Measure it on other rows with ``front_.evaluate``.
    smoothing_ : float
        The width that was used.

    Examples
    --------
    >>> X, y = [[0], [1], [2], [3], [4], [5]], ["well", "well", "sick", "well", "sick", "sick"]
    >>> model = ParetoPrototypeClassifier(2, evaluations=500, smoothing=0).fit(X, y)
    >>> model.predict([[2], [3]], costs={("sick", "well"): 9}).tolist()
    ['sick', 'sick']
    >>> model.predict([[2], [3]], costs={("well", "sick"): 9}).tolist()
    ['well', 'well']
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
        """Evolve the front."""
        recipe = Recipe(
            "prototypes", self.size, self.optimizer, self.evaluations, self.smoothing, self.offsets
        )
        table, rng = checked_table(self, X, reset=True), generator(self.random_state)
        self.classes_, positions = checked_labels(self, table, y)
        rows = prepare_rows(
            table, self.classes_[positions], rng, select_features=self.select_features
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
        """Return the member that is cheapest under these conditions, or else under its own."""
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
        """Decide by the member that `rule` returns."""
        rule = self.rule(costs=costs, priors=priors)
        return rule.predict(checked_table(self, X, reset=False)).astype(self.classes_.dtype)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
