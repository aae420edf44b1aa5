"""DOB-SCV, as a scikit-learn splitter."""

from collections.abc import Iterator

import numpy as np
from sklearn.model_selection import BaseCrossValidator

from rocfront.estimators.inputs import checked_labels
from rocfront.problem.arguments import check_count
from rocfront.problem.dob_scv import dob_folds
from rocfront.problem.errors import InputError, counted, warn_all
from rocfront.problem.features import FeatureTable
from rocfront.problem.frames import aligned
from rocfront.problem.splits import RandomState, generator
from rocfront.problem.types import Data, Ints


class DOBStratifiedKFold(BaseCrossValidator):  # type: ignore[misc]
    """Stratified folds that part each row from its nearest classmates (Moreno-Torres et al. 2012).

    Every fold then covers the same regions, so estimates vary less. They also flatter flexible
    models, since each test row has its nearest classmate among the training rows.

    Parameters
    ----------
    n_splits : int, default=5
        At least 2. A class's fold sizes differ by at most 1.
    random_state : int, Generator, RandomState or None, default=0
        Seeds the row from which each chain of neighbours starts.

    See Also
    --------
    sklearn.model_selection.StratifiedKFold : Random folds, whose estimates are unbiased.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> from sklearn.model_selection import cross_val_score
    >>> from sklearn.naive_bayes import GaussianNB
    >>> scores = cross_val_score(GaussianNB(), *load_wine(return_X_y=True), cv=DOBStratifiedKFold())
    >>> len(scores), bool(scores.min() > 0.9)
    (5, True)
    """

    def __init__(self, n_splits: int = 5, *, random_state: RandomState = 0) -> None:
        check_count("number of splits", n_splits, least=2)
        self.n_splits = n_splits
        self.random_state = random_state

    def split(self, X: Data, y: Data = None, groups: Data = None) -> Iterator[tuple[Ints, Ints]]:
        """Yield the training and test rows of each fold.

        Parameters
        ----------
        X : array-like or frame of shape (n, features)
            The features, which may hold text and gaps.
        y : array-like of shape (n,), default None
            The true classes, which must be given.
        groups : None, default None
            Groups are refused, since these folds would split them.

        Yields
        ------
        training, test : ndarray
            The positions of the rows.
        """
        if groups is not None:
            raise InputError(
                "DOBStratifiedKFold would part the rows of a group. Use StratifiedGroupKFold, "
                "or leave the groups out."
            )
        X, y = aligned(X=X, y=y)
        table = FeatureTable.of(X)
        sizes = np.bincount(positions := checked_labels(self, table.values, y)[1])
        if sizes.max() < self.n_splits:
            raise InputError(
                f"No class has the {self.n_splits} rows that would fill every fold. "
                "Ask for fewer splits."
            )
        if sizes.min() < self.n_splits:
            warn_all([f"A class has only {counted(sizes.min(), 'row')}, so some folds lack it."])
        folds = dob_folds(table, positions, self.n_splits, generator(self.random_state))
        for fold in range(self.n_splits):
            yield np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)

    def get_n_splits(self, X: Data = None, y: Data = None, groups: Data = None) -> int:
        """Return the number of folds.

        Parameters
        ----------
        X, y, groups : object, default None
            Ignored. scikit-learn passes them to every splitter.

        Returns
        -------
        int
        """
        return self.n_splits
