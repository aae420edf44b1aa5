"""Correlation-based feature selection, as a scikit-learn transformer."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted

from rocfront.estimators.inputs import checked_labels, checked_table
from rocfront.problem.features import FeatureTable
from rocfront.problem.frames import aligned
from rocfront.problem.selection import select_features
from rocfront.problem.types import Bools, Data


class CFSSelector(SelectorMixin, BaseEstimator):  # type: ignore[misc]
    """Keep the features that tell much about the class and little about each other (Hall 1999).

    Discretisation, search and the adding of locally predictive features follow Weka's defaults.
    A frame's text and category columns are nominal, and a gap counts as a value of its own.
    Features that inform only together, as on a chessboard, are missed.

    Attributes
    ----------
    support_ : ndarray of bool, of shape (features,)
        At least one feature is always kept.
    scores_ : ndarray of shape (features,)
        Each feature's symmetric uncertainty with the class, from 0 to 1.
    merit_ : float
        That of the best subset found before the locally predictive features, as Weka prints it.

    See Also
    --------
    rocfront.evolve_front : Selects in the same way with ``select_features=True``.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> CFSSelector().fit(*load_iris(return_X_y=True)).get_support(indices=True).tolist()
    [2, 3]
    """

    def fit(self, X: Data, y: Data) -> Self:
        """Choose the features.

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
        table = FeatureTable.of(checked_table(self, X, reset=True))
        _, positions = checked_labels(self, table.values, y)
        selection = select_features(table.values, positions, table.nominal)
        self.support_: Bools = np.isin(np.arange(len(table.names)), selection.columns)
        self.scores_, self.merit_ = selection.relevance, selection.merit
        return self

    def _get_support_mask(self) -> Bools:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
