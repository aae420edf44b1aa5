import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier

from rocfront.rules.architectures import Linear, Neighbours, Network, Prototypes

RNG = np.random.default_rng(0)
ROWS = RNG.normal(size=(600, 4))


def logits(architecture, parameters, rows=ROWS):
    return architecture.logits(np.array([parameters], float), architecture.encode(rows))[0]


def test_the_worked_prototype_scores():
    scores = logits(Prototypes(2, 2, 2), [0, 0, 4, 0], np.array([[1.0, 0], [0, 3], [3, 0]]))
    assert (scores[:, 1] - scores[:, 0]).tolist() == [-2, -2, 2]


def test_prototypes_take_the_classes_in_turn():
    points = RNG.normal(size=(7, 4))
    expected = [cdist(ROWS, points[j::3]).min(axis=1) for j in range(3)]
    assert_allclose(-logits(Prototypes(3, 4, 7), points.ravel()).T, expected)


def test_layers_equal_matrix_products():
    hidden, output = RNG.normal(size=(3, 5)), RNG.normal(size=(2, 4))
    sums = ROWS @ hidden[:, :4].T + hidden[:, 4]
    assert_allclose(logits(Linear(3, 4, 0), hidden.ravel()), sums)
    expected = np.tanh(sums) @ output[:, :3].T + output[:, 3]
    assert_allclose(logits(Network(2, 4, 3), np.append(hidden, output)), expected)


@pytest.mark.parametrize("architecture", [Prototypes(3, 4, 5), Linear(3, 4, 0), Network(3, 4, 6)])
def test_a_row_gets_the_same_logits_alone_as_in_a_batch(architecture):
    parameters = RNG.normal(size=architecture.n_parameters)
    alone = [logits(architecture, parameters, row[None])[0] for row in ROWS]
    assert_array_equal(alone, logits(architecture, parameters))


def test_neighbours_vote_as_scikit_learns_do():
    known, y = RNG.normal(size=(90, 4)), np.arange(90) % 3
    architecture, peer = Neighbours(3, 4, 20, known, y), KNeighborsClassifier(7).fit(known, y)
    parameters = np.array([6.6, np.log(2)])
    assert_allclose(logits(architecture, parameters), 2 * peer.predict_proba(ROWS))
    without_itself = architecture.logits(parameters[None], architecture.encode_known(None))[0]
    assert_allclose(without_itself, 2 * np.eye(3)[y[peer.kneighbors()[1]]].mean(axis=1))


def test_a_known_row_has_no_neighbour_in_its_own_group():
    architecture = Neighbours(2, 1, 1, np.array([[0.0], [0], [5], [5]]), np.array([0, 0, 1, 1]))
    assert architecture.encode_known(None).argmax(axis=1).tolist() == [0, 0, 1, 1]
    assert architecture.encode_known(architecture.y).argmax(axis=1).tolist() == [1, 1, 0, 0]
