import numba
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from rocfront.kernels import lanes


def test_each_operation_equals_numpy():
    @numba.njit
    def operate(tiles, results):
        a, b = lanes.load(tiles, (0,)), lanes.load(tiles, (1,))
        lanes.store(results, (0,), (a + 2) * b - 1.5 / a)
        lanes.store(results, (1,), lanes.multiply_add(a, 3, lanes.sqrt(b)))
        lanes.store(results, (2,), lanes.if_less(a, b, lanes.fill(7), a))
        lanes.store(results, (3,), lanes.maximum(a, b) - lanes.minimum(a, 1.5))
        return lanes.total(a), lanes.any_at_most(a, 1.0), lanes.any_at_most(b, 1.0)

    a, b = tiles = np.random.default_rng(0).uniform(1.1, 2, (2, lanes.LANES)).astype(np.float32)
    a[-1] = 1.0
    results = lanes.empty_tiles((4,))
    total, in_a, in_b = operate(tiles, results)
    assert_allclose(results[0], (a + 2) * b - 1.5 / a, rtol=1e-6)
    assert_allclose(results[1], 3 * a + np.sqrt(b), rtol=1e-6)
    assert_array_equal(results[2], np.where(a < b, 7, a))
    assert_array_equal(results[3], np.maximum(a, b) - np.minimum(a, 1.5))
    assert_allclose(total, a.sum(), rtol=1e-6)
    assert (in_a, in_b) == (True, False)


def test_tiles_start_on_a_cache_line():
    allocated = [lanes.empty_tiles((size, 2)) for size in range(1, 9)]
    assert {tiles.ctypes.data % 64 for tiles in allocated} == {0}
    assert allocated[2].shape == (3, 2, lanes.LANES)
