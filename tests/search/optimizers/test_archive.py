import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from rocfront.search.optimizers.archive import Archive


def first_non_dominated(points):
    at_most = (points[:, None] <= points).all(axis=2)
    equal = at_most & at_most.T
    beaten = (at_most & ~equal).any(axis=0) | np.triu(equal, 1).any(axis=0)
    return np.flatnonzero(~beaten)


@given(st.integers(0, 999), st.integers(1, 9), st.integers(2, 12))
def test_the_archive_is_the_first_of_each_non_dominated_point(seed, n_objectives, levels):
    rng = np.random.default_rng(seed)
    points = rng.integers(levels, size=(600, n_objectives)) / 7
    names = np.arange(600.0)[:, None]
    archive = Archive(names[:100], points[:100], rng)
    for start in range(100, 600, 100):
        archive.add(names[start : start + 100], points[start : start + 100])
    members = archive.genomes[:, 0].astype(int)
    assert_array_equal(np.sort(members), first_non_dominated(points))
    assert_array_equal(archive.objectives, points[members])


def test_a_full_archive_keeps_the_best_on_each_objective():
    rng = np.random.default_rng(0)
    points = rng.dirichlet(np.ones(4), 2000)
    archive = Archive(points[:50], points[:50], rng, capacity=100)
    for batch in np.split(points[50:], 39):
        archive.add(batch, batch)
        assert len(archive) <= 100
    assert_array_equal(archive.objectives.min(axis=0), points.min(axis=0))
    assert_array_equal(archive.genomes, archive.objectives)
