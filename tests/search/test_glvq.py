import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from rocfront.kernels.glvq import glvq_steps
from rocfront.kernels.lanes import LANES, empty_tiles
from rocfront.search.glvq import fit_glvq

ZERO = np.zeros(1, np.int64)


def after_steps(starts, labels, rows, y, order, first_rate, last_rate):
    """Run the kernel from one start, or from one for each lane."""
    prototypes = empty_tiles(starts.shape[-2:])
    prototypes.transpose(2, 0, 1)[:] = starts
    glvq_steps(prototypes, labels, rows, y, order, first_rate, last_rate)
    return prototypes.transpose(2, 0, 1)


def test_the_worked_step():
    start, row = np.array([[0.0, 0.0], [3.0, 0.0]]), np.array([[1.0, 0.0]])
    moved = after_steps(start, np.arange(2), row, ZERO, ZERO, 0.1, 0.1)
    assert_allclose(moved[0], [[0.014642, 0], [3.007321, 0]], atol=1e-6)


def test_a_row_on_both_prototypes_is_skipped():
    ones = np.ones((2, 2))
    assert_array_equal(after_steps(ones, np.arange(2), ones, ZERO, ZERO, 0.1, 0.1), 1)


def test_many_steps_equal_the_plain_rule():
    rng = np.random.default_rng(0)
    rows, y, labels = rng.normal(size=(40, 3)), rng.integers(3, size=40), np.arange(7) % 3
    starts, order = rng.normal(size=(LANES, 7, 3)), rng.permutation(40)
    expected = starts[9].copy()
    for row, rate in zip(order, np.linspace(0.1, 0, 40, endpoint=False), strict=True):
        squares = ((rows[row] - expected) ** 2).sum(axis=1)
        a = np.where(labels == y[row], squares, np.inf).argmin()
        b = np.where(labels != y[row], squares, np.inf).argmin()
        f = 1 / (1 + np.exp(-(squares[a] - squares[b]) / (squares[a] + squares[b])))
        gain = 4 * rate * f * (1 - f) / (squares[a] + squares[b]) ** 2
        expected[a] += gain * squares[b] * (rows[row] - expected[a])
        expected[b] -= gain * squares[a] * (rows[row] - expected[b])
    assert_allclose(after_steps(starts, labels, rows, y, order, 0.1, 0.0)[9], expected, atol=1e-5)


def test_prototypes_take_the_classes_in_turn():
    rng = np.random.default_rng(0)
    y = np.repeat([0, 1, 2], [30, 30, 1])
    runs = fit_glvq(10 * y[:, None] + rng.normal(size=(61, 1)), y, 7, rng)
    assert (np.rint(runs[..., 0] / 10) == [0, 1, 2, 0, 1, 2, 0]).all()
    assert len(np.unique(runs[:, 0])) > len(runs) / 2
