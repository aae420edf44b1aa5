import numpy as np
import pytest
from numpy.testing import assert_allclose

from rocfront import Front
from rocfront.views import costs
from rocfront.views.cloud import cloud_of
from tests import fronts_to_draw as fronts


def two_class_counts(points):
    return [[[100 - a, a], [b, 100 - b]] for a, b in points]


def test_the_area_under_the_paid_curve_is_the_worked_aec():
    selection, paid = [(10, 50), (20, 20), (60, 10)], [(15, 55), (25, 30), (60, 15)]
    front = Front.from_counts(two_class_counts(selection), two_class_counts(paid))
    (curve,) = costs.weight_curves(cloud_of(front), [1])
    assert_allclose(curve.edges, [0, 1 / 6, 1 / 4, 4 / 5, 1])
    assert curve.members.tolist() == [costs.NO_MEMBER, 0, 1, costs.NO_MEMBER]
    for ends, area in ((curve.paid, 9853 / 48000), (curve.promised, 191 / 1200)):
        shares, heights = curve.path(ends).T
        assert np.trapezoid(heights, shares) == pytest.approx(area)


@pytest.mark.parametrize("size", [3, 4])
def test_a_curve_is_the_least_cost_as_one_rate_gains_weight(size):
    cloud = cloud_of(fronts.counted(size))
    (curve,) = costs.weight_curves(cloud, [2])
    shares, heights = curve.path(curve.promised).T
    weights = np.repeat((1 - shares[:, None]) / (len(cloud.names) - 1), len(cloud.names), axis=1)
    weights[:, 2] = shares
    assert_allclose(heights, (weights @ costs.candidates(cloud)[0].T).min(axis=1), atol=1e-12)


def test_the_triangle_holds_what_pick_would_choose_and_pay():
    front = fronts.counted(3)
    triangle = costs.cost_triangle_of(cloud_of(front), np.array([0]))
    mixes = costs.triangle_cells().mean(axis=1)
    inner = np.flatnonzero(triangle.members != costs.NO_MEMBER)[::97]
    assert len(inner) > 10
    for cell in inner:
        choice = front.pick(priors=mixes[cell])
        assert choice.member == triangle.members[cell]
        assert choice.expected_cost == pytest.approx(triangle.costs[cell])


def test_objectives_in_other_units_give_the_same_triangle():
    points = np.random.default_rng(0).dirichlet(np.ones(3), 30) ** 2
    own, rescaled = (
        costs.cost_triangle_of(cloud_of(each), np.array([0]))
        for each in (points, points * [8, 1, 512])
    )
    assert own.members.tolist() == rescaled.members.tolist()
    assert_allclose(own.costs, rescaled.costs)
