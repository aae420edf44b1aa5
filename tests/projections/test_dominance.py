import moocore
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal

from rocfront import InputError
from rocfront.projections import dominance_map, shell_layout
from rocfront.projections.dominance import dominance_distances

tied_points = arrays(
    np.float64,
    st.tuples(st.integers(1, 70), st.integers(2, 4)),
    elements=st.integers(0, 4),
    fill=st.nothing(),
)


def all_distances(points):
    return dominance_distances(points, np.arange(len(points)), np.arange(len(points)))


def dominates(points):
    return (points[:, None] <= points).all(axis=2) & (points[:, None] < points).any(axis=2)


def test_worked_distances():
    points = np.array([[0.1, 0.5, 0.3], [0.2, 0.2, 0.4], [0.6, 0.1, 0.2], [0.3, 0.4, 0.1]])
    assert_allclose(12 * all_distances(points)[np.triu_indices(4, 1)], [7, 10, 8, 8, 8, 7])


@given(tied_points)
def test_distances_follow_their_definition(points):
    signs = np.sign(points[:, None] - points)
    assert_allclose(all_distances(points), (signs[:, None] != signs).mean(axis=(2, 3)))


def test_the_map_ignores_monotone_rescaling(sheet):
    assert_allclose(dominance_map(np.exp(5 * sheet)).coordinates, dominance_map(sheet).coordinates)


@given(tied_points)
def test_shells_are_pareto_ranks_and_the_share_kept_is_true(points):
    result = shell_layout(points, sample_size=5)
    ranks = moocore.pareto_rank(points)
    assert_array_equal(result.groups, ranks - ranks.min() + 1)
    assert_allclose(np.hypot(*result.coordinates.T), result.groups)

    truly, in_plane = dominates(points), dominates(result.coordinates.round(12))
    assert not (in_plane & (result.groups[:, None] == result.groups)).any()
    kept = in_plane[truly].mean() if truly.any() else 1
    assert result.faithfulness["dominance_kept"] == pytest.approx(kept)

    angles = np.arctan2(*result.coordinates.T[::-1])
    for member in np.flatnonzero(result.groups > 1):
        assert angles[member] == pytest.approx(angles[truly[:, member]].mean())


@pytest.mark.parametrize("sample_size", [500, 20])
def test_the_first_shell_of_a_line_keeps_its_order_and_spacing(sample_size):
    along = np.random.default_rng(0).random(40)
    layout = shell_layout(np.column_stack([along, 1 - along]), sample_size=sample_size)
    angles = np.arctan2(*layout.coordinates.T[::-1])
    assert (angles.min(), angles.max()) == pytest.approx((0, np.pi / 2))
    assert abs(np.corrcoef(angles, along)[0, 1]) > (0.9999 if sample_size > 40 else 0.98)


def test_a_lone_member_sits_at_45_degrees():
    assert_allclose(shell_layout([[1, 2]]).coordinates, [[0.5**0.5] * 2])


def test_too_many_members_are_refused():
    with pytest.raises(InputError, match="at most 30,000"):
        shell_layout(np.zeros((30_001, 2)))
