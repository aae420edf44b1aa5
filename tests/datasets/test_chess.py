import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from rocfront.datasets.chess import make_gaussian_chess, make_irregular_chess

CENTRES = [(0, 0), (1, 0), (2, 0), (3, 0), (0, 1), (1, 1), (2, 1), (3, 1)]
CLASSES = [0, 1, 0, 1, 1, 0, 1, 0]


def test_gaussian_clusters_alternate_on_the_board():
    X, y = make_gaussian_chess()
    assert_allclose(X.reshape(8, 1000, 2).mean(axis=1), CENTRES, atol=0.03)
    assert_allclose(X.reshape(8, 1000, 2).std(axis=1), 0.25, atol=0.02)
    assert_array_equal(y, np.repeat(CLASSES, 1000))


def test_irregular_clusters_are_sized_turned_and_bent():
    X, y = make_irregular_chess()
    sizes = [1400, 800, 1250, 900, 700, 1300, 1040, 1200]
    assert_array_equal(y, np.repeat(CLASSES, sizes))
    clusters = np.split(X, np.cumsum(sizes)[:-1])
    assert_allclose([cluster.mean(axis=0) for cluster in clusters], CENTRES, atol=0.04)
    along, across = (clusters[3] - CENTRES[3]).T
    turned_back = (along + 1j * across) * np.exp(-1j * np.radians(150))
    assert_allclose(np.polyfit(turned_back.real, turned_back.imag, 2)[0], -0.8, atol=0.06)
    assert (make_irregular_chess(random_state=1)[0] != X).all()
