"""Three overlapping classes in the plane, after Ripley's two."""

import numpy as np

from rocfront.problem.arguments import check_count
from rocfront.problem.splits import RandomState, generator
from rocfront.problem.types import Floats, Ints

CENTRES = np.array([[[-0.7, 0.3], [0.3, 0.3]], [[-0.3, 0.7], [0.4, 0.7]], [[1.0, 1.0], [0.0, 1.0]]])
VARIANCE = 0.03


def make_three_class(
    n_per_class: int = 100, *, random_state: RandomState = 0
) -> tuple[Floats, Ints]:
    """Draw three classes, each an equal mixture of two round Gaussians.

    The best possible error is 12.7%, nearly all of it between class 1 and each of the others.

    Parameters
    ----------
    n_per_class : int, default 100
        Rows of each class.
    random_state : int, Generator or None, default 0
        Fixes the rows. With None, every call gives new ones.

    Returns
    -------
    X : ndarray of shape (3 * n_per_class, 2)
        The two features.
    y : ndarray of shape (3 * n_per_class,)
        The classes 0, 1 and 2, in random order.

    See Also
    --------
    make_gaussian_chess : Two classes that no line separates.

    Examples
    --------
    >>> X, y = make_three_class(10)
    >>> X.shape, np.bincount(y).tolist()
    ((30, 2), [10, 10, 10])
    """
    check_count("number of rows in a class", n_per_class)
    rng = generator(random_state)
    y = rng.permutation(np.repeat(np.arange(3), n_per_class))
    centres = CENTRES[y, rng.integers(2, size=len(y))]
    return centres + np.sqrt(VARIANCE) * rng.standard_normal(centres.shape), y
