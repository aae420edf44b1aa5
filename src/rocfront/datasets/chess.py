"""The two synthetic sets of Aler, Handl and Knowles (2013): eight clusters on a chessboard."""

import numpy as np

from rocfront.problem.arguments import check_count
from rocfront.problem.splits import RandomState, generator
from rocfront.problem.types import Floats, Ints

_IRREGULAR_SIZES = (1400, 800, 1250, 900, 700, 1300, 1040, 1200)


def make_gaussian_chess(
    n_per_cluster: int = 1000, *, random_state: RandomState = 0
) -> tuple[Floats, Ints]:
    """Draw eight round Gaussian clusters on a 4 x 2 board, in alternating classes.

    Parameters
    ----------
    n_per_cluster : int, default 1000
        Rows in each cluster. The centres are 1 apart and the standard deviation is 0.25.
    random_state : int, Generator or None, default 0
        Fixes the rows. With None, every call gives new ones.

    Returns
    -------
    X : ndarray of shape (8 * n_per_cluster, 2)
        The two features.
    y : ndarray of shape (8 * n_per_cluster,)
        The classes 0 and 1, cluster by cluster. Shuffle them before splitting.

    See Also
    --------
    make_irregular_chess : The same board, with clusters of unequal shape and size.

    Examples
    --------
    >>> X, y = make_gaussian_chess()
    >>> X.shape, int(y.sum())
    ((8000, 2), 4000)
    """
    check_count("number of rows in a cluster", n_per_cluster)
    rng = generator(random_state)
    return _on_the_board([rng.normal(0, 0.25, (n_per_cluster, 2)) for _ in range(8)])


def make_irregular_chess(*, random_state: RandomState = 0) -> tuple[Floats, Ints]:
    """Draw eight bent, overlapping clusters of unequal size on a 4 x 2 board.

    The paper's clusters were drawn by hand. These imitate them, with the same 8,590 rows.

    Parameters
    ----------
    random_state : int, Generator or None, default 0
        Fixes the rows. With None, every call gives new ones.

    Returns
    -------
    X : ndarray of shape (8590, 2)
        The two features.
    y : ndarray of shape (8590,)
        The classes 0 and 1, cluster by cluster. Shuffle them before splitting.

    See Also
    --------
    make_gaussian_chess : The same board, with round clusters of one size.

    Examples
    --------
    >>> X, y = make_irregular_chess()
    >>> X.shape, int(y.sum())
    ((8590, 2), 3440)
    """
    rng = generator(random_state)
    clusters = []
    for index, size in enumerate(_IRREGULAR_SIZES):
        length, breadth = 0.25 + 0.05 * (index % 4), 0.12 + 0.06 * (index % 3)
        along = rng.normal(0, length, size)
        across = rng.normal(0, breadth, size) + 0.8 * (-1) ** index * (along**2 - length**2)
        turned = (along + 1j * across) * np.exp(1j * np.radians(50 * index))
        clusters.append(np.column_stack([turned.real, turned.imag]))
    return _on_the_board(clusters)


def _on_the_board(clusters: list[Floats]) -> tuple[Floats, Ints]:
    squares = np.repeat(np.arange(8), [len(cluster) for cluster in clusters])
    centres = np.column_stack([squares % 4, squares // 4])
    return np.vstack(clusters) + centres, centres.sum(axis=1) % 2
