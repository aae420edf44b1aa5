import numpy as np
import pytest
from scipy.spatial.distance import pdist

from rocfront.projections import neuroscale, pca
from rocfront.projections.shadow_targets import train


@pytest.mark.parametrize(("dimensions", "least"), [(3, 0), (2, 3 - 2 * np.sqrt(2))])
def test_four_equidistant_points(dimensions, least):
    starts = np.random.default_rng(0).normal(size=(10, 4, dimensions))
    placed = [train(np.eye(4), 1 - np.eye(4), start) for start in starts]
    assert min(((pdist(points) - 1) ** 2).sum() for points in placed) == pytest.approx(
        least, abs=1e-6
    )


def test_the_stated_stress_is_true_and_beats_pca():
    points = np.random.default_rng(0).dirichlet(np.ones(6), 150)

    def stress(result):
        return ((pdist(points) - pdist(result.coordinates)) ** 2).sum() / (pdist(points) ** 2).sum()

    flat, solid = neuroscale(points), neuroscale(points, 3)
    assert flat.faithfulness["stress"] == pytest.approx(stress(flat))
    assert stress(solid) < stress(flat) < 0.7 * stress(pca(points))


def test_sammon_weighting_lowers_sammon_stress():
    points = np.random.default_rng(1).dirichlet(np.full(6, 0.3), 60)

    def sammon_stress(result):
        return ((pdist(points) - pdist(result.coordinates)) ** 2 / pdist(points)).sum()

    assert sammon_stress(neuroscale(points, sammon=True)) < sammon_stress(neuroscale(points))
