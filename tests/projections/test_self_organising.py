import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from rocfront.projections import som
from rocfront.projections.self_organising import batch_epoch, hexagon_centres, neighbouring


def test_a_three_by_three_grid_has_sixteen_pairs_of_neighbours():
    assert neighbouring(hexagon_centres(3, 3)).sum() == 2 * 16


def test_one_epoch_on_two_units():
    influence = np.exp(-np.array([[0, 1], [1, 0]]) / 2)
    weights = batch_epoch(np.array([[0], [0.2], [1]]), np.array([[0.0], [1.0]]), influence)
    assert_allclose(weights.ravel(), [0.3094, 0.5067], atol=1e-4)


def test_a_unit_out_of_reach_keeps_its_weights():
    assert batch_epoch(np.array([[1.0]]), np.array([[0.0], [7.0]]), np.eye(2)).tolist() == [
        [1],
        [7],
    ]


def test_the_map_reports_its_units_errors_and_u_matrix(sheet):
    result = som(sheet, (4, 5))
    gaps = np.linalg.norm(sheet[:, None] - result.weights, axis=2)
    assert_array_equal(result.groups, gaps.argmin(axis=1))
    assert_allclose(result.faithfulness["quantization_error"], gaps.min(axis=1).mean())
    assert result.faithfulness["topographic_error"] < 0.1
    to_neighbours = np.linalg.norm(result.weights[[1, 5]] - result.weights[0], axis=1)
    assert_allclose(result.u_matrix[0], to_neighbours.mean())
