"""The kernels that work on a front's points, each against a slow and obvious version."""

from unittest import mock

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from rocfront.kernels import hull, pricing
from rocfront.kernels.cheapest import cheapest
from rocfront.kernels.dominance import first_dominators
from rocfront.kernels.pricing import priced_totals

SEEDS = st.integers(0, 2**32)


@given(
    members=st.integers(0, 200) | st.integers(1_020, 2_100),
    width=st.integers(1, 12),
    levels=st.sampled_from([3, 999]),
    seed=SEEDS,
)
def test_first_dominators(members, width, levels, seed):
    rng = np.random.default_rng(seed)
    front, points = (rng.integers(levels + 1, size=(n, width)) / levels for n in (members, 300))
    dominates = (front <= points[:, None]).all(axis=2)
    expected = [row.argmax() if row.any() else -1 for row in dominates]
    assert_array_equal(first_dominators(points, front), expected)


@given(members=st.integers(1, 60), width=st.integers(1, 7), seed=SEEDS)
def test_cheapest_takes_the_first_of_equals(members, width, seed):
    rng = np.random.default_rng(seed)
    points, weights = rng.integers(4, size=(members, width)), rng.integers(4, size=(300, width))
    assert_array_equal(cheapest(points, weights), (weights @ points.T).argmin(axis=1))


@given(options=st.integers(1, 5), limits=st.integers(1, 4), sets=st.integers(1, 70), seed=SEEDS)
def test_priced_totals(options, limits, sets, seed):
    rng = np.random.default_rng(seed)
    risks, charges = (
        rng.integers(5, size=(50, options)),
        rng.integers(3, size=(50, options, limits)),
    )
    figures, prices = rng.random((50, options, 3)), rng.integers(4, size=(sets, limits)) / 2
    taken = [(risks + charges @ price).argmin(axis=1) for price in prices]
    expected = [figures[np.arange(50), own].sum(axis=0) for own in taken]
    by_arrays = priced_totals(risks, charges, figures, prices)
    assert_allclose(by_arrays, expected)
    with mock.patch.object(pricing, "_FEW_CHARGES", 0):
        assert_array_equal(priced_totals(risks, charges, figures, prices), by_arrays)


def test_the_compiled_hull_equals_the_interpreted(monkeypatch):
    x, y = np.sort(np.random.default_rng(0).random((2, 300)) ** 3)
    few = hull.convex_chain(x, y[::-1])
    monkeypatch.setattr(hull, "_FEW_POINTS", 0)
    assert 2 < len(few) < 300
    assert_array_equal(hull.convex_chain(x, y[::-1]), few)


@given(scale=st.sampled_from([1e-200, 1, 1e200]), offset=st.sampled_from([0, -3, 1e6]), seed=SEEDS)
def test_cheapest_tells_apart_what_float32_cannot(scale, offset, seed):
    rng = np.random.default_rng(seed)
    points = scale * (offset + rng.random((3, 5)).repeat(30, axis=0) + 1e-9 * rng.random((90, 5)))
    weights = rng.standard_normal((70, 5))
    costs = sum(np.outer(*pair) for pair in zip(weights.T, points.T, strict=True))
    assert_array_equal(cheapest(points, weights), costs.argmin(axis=1))
