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


def test_sets_and_tags_equal_numpy():
    @numba.njit
    def operate(tiles, numbers, results):
        a, b = lanes.tagged(lanes.load(tiles, (0,)), 3), lanes.tagged(lanes.load(tiles, (1,)), 31)
        lanes.store(results, (0,), lanes.lesser(a, b))
        lanes.store(results, (lanes.opaque(1),), lanes.greater(a, b))
        bits, won = lanes.bits_at_most(a, b), lanes.bits_tagged(lanes.lesser(a, b), 3)
        total = lanes.sum_at_bits(numbers, (0,), bits)
        return bits, won, lanes.count_bits(bits), lanes.lowest_bit(bits), total

    rng = np.random.default_rng(1)
    a, b = tiles = rng.random((2, lanes.LANES), np.float32)
    a[0], a[-1] = 2, 0.001
    numbers, results = rng.integers(2**50, size=(1, lanes.LANES)), lanes.empty_tiles((2,))
    (where,) = np.nonzero(a <= b)
    bits = (2**where).sum()
    expected = bits, bits, len(where), where[0], numbers[0, where].sum()
    assert operate(tiles, numbers, results) == expected
    assert_allclose(results, np.sort(tiles, axis=0), rtol=4e-6)
