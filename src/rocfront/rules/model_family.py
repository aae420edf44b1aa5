"""The protocol through which any model can be evolved."""

from abc import abstractmethod
from typing import Protocol, runtime_checkable

from numpy.typing import ArrayLike

from rocfront.problem.types import Floats


@runtime_checkable
class ModelFamily(Protocol):
    """A kind of classifier whose parameters `rocfront.evolve_front` can search.

    Write a class with the methods `bounds` and `logits`, and pass an instance as ``model``.
    It may inherit from this class, but need not. Its rules predict and pickle, but cannot be
    saved or exported, since a rule file holds no code.

    A third method is optional. ``start(X, y, rng)`` gets the prepared training rows (or their
    smoothed copies), their classes as positions from 0, and a `numpy.random.Generator`. It
    returns good parameters to start from, of shape (parameters,) or (m, parameters). With a
    start, the default optimizer is ``es``, which stays near it and gives each member a cost
    matrix. Without one, the search covers the whole of the bounds.

    See Also
    --------
    evolve_front : Evolves a front of such models.

    Examples
    --------
    A family that flags the rows outside an ellipse:

    >>> import numpy as np
    >>> import rocfront
    >>> class Ellipses:
    ...     def bounds(self, n_features, n_classes):
    ...         return np.zeros(n_features), np.full(n_features, 3.0)
    ...
    ...     def logits(self, parameters, X):
    ...         outside = parameters @ (X**2).T - 1
    ...         return np.stack([-outside, outside], axis=-1)
    >>> X = np.random.default_rng(0).normal(size=(400, 2))
    >>> y = np.where(np.hypot(*X.T) > 1.3, "faulty", "correct")
    >>> front = rocfront.evolve_front(
    ...     X, y, model=Ellipses(), evaluations=500, smoothing=0, rivals=False
    ... )
    >>> front.pick().rule.predict([[0.1, 0.2], [2.5, 0.0]]).tolist()
    ['correct', 'faulty']
    """

    @abstractmethod
    def bounds(self, n_features: int, n_classes: int) -> tuple[ArrayLike, ArrayLike]:
        """Return the least and the greatest value of each parameter.

        Parameters
        ----------
        n_features : int
            The columns of the prepared rows. A number is standardised, and a category has a
            column of 0 or 1 for each of its values.
        n_classes : int
            The number of classes.

        Returns
        -------
        lower, upper : array-like of shape (parameters,)
        """

    @abstractmethod
    def logits(self, parameters: Floats, X: Floats) -> ArrayLike:
        """Score every row under each of many parameter vectors. Higher means more likely.

        Parameters
        ----------
        parameters : ndarray of shape (m, parameters)
            One model in each row, within the bounds.
        X : ndarray of shape (rows, n_features)
            Prepared rows. A row's scores must not depend on the other rows.

        Returns
        -------
        array-like of shape (m, rows, n_classes)
            Finite numbers, with the classes in the order of ``front.classes``.
        """
