import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from rocfront.kernels.msops import first_of_their_kind, fitness, select, spread_targets, vary


def test_the_worked_ranking():
    points = np.array([[0.1, 0.8], [0.4, 0.4], [0.9, 0.2], [0.5, 0.6]])
    targets = np.array([[1.0, 2.0], [2.0, 1.0]]) / np.sqrt(5)
    assert_allclose(fitness(points, targets, False), [1, 0.888889, 1.125, 1.25], atol=1e-6)


@pytest.mark.parametrize("weighted_sum", [False, True])
def test_fitness_equals_the_plain_formula(weighted_sum):
    rng = np.random.default_rng(0)
    points, targets = rng.random((37, 5)), rng.random((11, 5))
    scores = points @ targets.T if weighted_sum else (points[:, None] / targets).max(axis=2)
    least, second = np.sort(scores, axis=0)[:2]
    expected = (scores / np.where(scores == least, second, least)).min(axis=1)
    assert_allclose(fitness(points, targets, weighted_sum), expected)


def test_a_lone_point_has_fitness_zero():
    assert fitness(np.ones((1, 2)), np.ones((3, 2)), False).tolist() == [0]


def test_targets_are_the_first_directions_then_the_farthest():
    points = np.random.default_rng(1).random((60, 3))
    directions = points / np.linalg.norm(points, axis=1, keepdims=True)
    chosen = [0, 1, 2]
    while len(chosen) < 10:
        chosen.append((directions @ directions[chosen].T).max(axis=1).argmin())
    assert_allclose(spread_targets(points, 3, 10), directions[chosen])


def test_no_direction_is_a_target_twice():
    points = np.array([[1.0, 2.0], [1.0, 2.0], [2.0, 4.0], [3.0, 1.0]])
    assert len(spread_targets(points, 2, 50)) == 2


def test_only_repeats_are_unmarked():
    points = np.array([[1.0, 2], [1, 3], [1, 2], [0, 3], [1, 3]])
    assert_array_equal(first_of_their_kind(points), [True, True, False, True, False])


def test_the_fittest_survive_and_a_child_displaces_its_equal():
    points = np.array([[0.1, 0.8], [0.4, 0.4], [0.9, 0.2], [0.5, 0.6]])
    pool, names = 10 * points[[3, 1, 2, 1, 0, 3]] + 1, np.arange(6.0)[:, None]
    targets, scale = np.array([[1.0, 2.0], [2.0, 1.0]]), (np.ones(2), np.full(2, 10.0))
    genomes, objectives = select(names[:3], names[3:], pool, *scale, targets, False)
    assert genomes[:, 0].tolist() == [1, 4, 2]
    assert_array_equal(objectives, pool[[1, 4, 2]])


def test_children_step_between_near_members_and_stay_in_the_box():
    rng = np.random.default_rng(0)
    # Two far clusters of 50: a step between near members cannot leave its cluster.
    population = np.repeat([[0.0], [9.0]], 50, axis=0) + rng.random((100, 6))
    lower, upper = np.zeros(6), np.full(6, 10.0)
    children = vary(population, population[:1], lower, upper, 20, 0.5, 0.0, rng)
    assert ((children < 2).all(axis=1) | (children > 8).all(axis=1)).all()
    assert children.min() >= 0
    assert children.max() <= 10
    from_archive = (children[50:] < 2).all(axis=1)
    assert 4 < from_archive.sum() < 18
    changed = children[50:][~from_archive] != population[50:][~from_archive]
    assert changed.any(axis=1).all()
    assert changed.mean() == pytest.approx(0.5 + 0.5 / 6, abs=0.12)


def test_a_population_of_copies_still_mutates():
    population, box = np.full((100, 4), 0.5), (np.zeros(4), np.ones(4))
    children = vary(population, population[:1], *box, 20, 0.5, 0.9, np.random.default_rng(0))
    changed = (children != 0.5).sum(axis=1)
    assert 80 < np.count_nonzero(changed) < 100
    assert changed.max() > 1
