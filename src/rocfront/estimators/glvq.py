"""Nearest prototypes fitted by GLVQ, as a scikit-learn classifier."""

from functools import partial
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import check_is_fitted, validate_data

from rocfront.estimators.inputs import checked_labels
from rocfront.kernels.logits import class_distances
from rocfront.problem.arguments import check_count
from rocfront.problem.errors import InputError
from rocfront.problem.frames import aligned, as_pandas
from rocfront.problem.splits import RandomState, generator
from rocfront.problem.types import Data, Floats, Ints
from rocfront.search.evolution.recipe import Recipe
from rocfront.search.glvq import EPOCHS, LEARNING_RATE, fit_glvq


class GLVQClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Generalised learning vector quantisation (Sato and Yamada 1996).

    A row gets the class of its nearest prototype. Features are numbers without gaps, and are
    first scaled to equal variances that add up to 1, since the learning rate assumes a unit
    scale. Of 32 runs from random starts, the one with the least GLVQ cost is kept.

    Parameters
    ----------
    size : int, default=None
        The prototypes in all, shared evenly among the classes. None takes 8, or two a class if
        that is more.
    epochs : int, default=30
        The passes over the training rows.
    learning_rate : float, default=0.1
        At the start. It falls linearly to zero.
    random_state : int, Generator, RandomState or None, default=0
        Seeds the starts and the order of the rows.

    Attributes
    ----------
    classes_ : ndarray of shape (Q,)
        The sorted labels.
    prototypes_ : ndarray of shape (size, features)
        In the features' own units.
    prototype_labels_ : ndarray of shape (size,)
        Each prototype's class.
    scale_ : ndarray of shape (features,)
        What each feature is divided by in a distance.

    See Also
    --------
    rocfront.ParetoPrototypeClassifier : Prototypes for every trade-off among the mistakes.

    Examples
    --------
    One prototype a species shows the typical petal length of each, in centimetres.

    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> model = GLVQClassifier(size=3).fit(X, y)
    >>> model.prototypes_[:, 2].round().tolist(), model.score(X, y) > 0.85
    ([1.0, 4.0, 6.0], True)
    """

    def __init__(
        self,
        size: int | None = None,
        *,
        epochs: int = EPOCHS,
        learning_rate: float = LEARNING_RATE,
        random_state: RandomState = 0,
    ) -> None:
        self.size = size
        self.epochs = epochs
        self.learning_rate = learning_rate
        self.random_state = random_state

    def fit(self, X: Data, y: Data) -> Self:
        """Start each prototype at a random row of its class, and move them.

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
        check_count("number of epochs", self.epochs)
        rate: Any = self.learning_rate
        if not isinstance(rate, Real) or not 0 < float(rate) < np.inf:
            raise InputError(f"The learning rate is {rate!r}. Give a number above 0.")
        X, y = aligned(X=X, y=y)
        rows = validate_data(self, as_pandas(X), dtype=np.float64, order="C")
        self.classes_, positions = checked_labels(self, rows, y)
        size = Recipe(size=self.size).size_for(len(self.classes_))
        scaler = StandardScaler().fit(rows)
        centre, self.scale_ = scaler.mean_, scaler.scale_ * np.sqrt(rows.shape[1])
        inputs, rng = (rows - centre) / self.scale_, generator(self.random_state)
        runs = fit_glvq(inputs, positions, size, rng, epochs=self.epochs, learning_rate=float(rate))
        best = min(runs, key=partial(_glvq_cost, np.ascontiguousarray(inputs.T), positions))
        self.prototypes_ = centre + best * self.scale_
        self.prototype_labels_ = np.resize(self.classes_, size)
        return self

    def decision_function(self, X: Data) -> Floats:
        """Return minus the distance to each class's nearest prototype.

        Parameters
        ----------
        X : array-like or frame of shape (n, features)
            The features.

        Returns
        -------
        ndarray of shape (n, Q) or (n,)
            For two classes, how much nearer the second class is than the first.
        """
        distances = self._distances(X)
        return np.asarray(distances[0] - distances[1]) if len(distances) == 2 else -distances.T

    def predict(self, X: Data) -> NDArray[Any]:
        """Return the class of each row's nearest prototype.

        Parameters
        ----------
        X : array-like or frame of shape (n, features)
            The features.

        Returns
        -------
        ndarray of shape (n,)
            Of equally near classes, the first.
        """
        nearest = self._distances(X).argmin(axis=0)
        return np.asarray(self.classes_[nearest])

    def _distances(self, X: Data) -> Floats:
        check_is_fitted(self)
        rows = validate_data(self, as_pandas(X), dtype=np.float64, reset=False)
        columns = np.ascontiguousarray((rows / self.scale_).T)
        prototypes = (self.prototypes_ / self.scale_)[np.newaxis]
        return np.asarray(class_distances(columns, prototypes, len(self.classes_))[0])


def _glvq_cost(columns: Floats, y: Ints, prototypes: Floats) -> float:
    squares = class_distances(columns, prototypes[np.newaxis], int(y.max()) + 1)[0] ** 2
    is_own = np.equal.outer(np.arange(len(squares)), y)
    own, other = (np.where(mask, squares, np.inf).min(axis=0) for mask in (is_own, ~is_own))
    return float(np.tanh((own - other) / np.maximum(own + other, 1e-300) / 2).mean())
