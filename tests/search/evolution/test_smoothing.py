import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from rocfront.datasets.chess import make_gaussian_chess
from rocfront.problem.classes import Classes
from rocfront.problem.rows import Rows
from rocfront.search.evolution.smoothing import choose_width, smoothed

CLASSES = Classes((0, 1))


def two_blobs(rng, width):
    y = np.repeat([0, 1], [160, 40])
    return Rows(CLASSES, y, rng.normal(size=(200, width)) + 0.6 * y[:, None])


def test_copies_keep_totals_means_pooled_spread_and_nominal_inputs():
    rng = np.random.default_rng(0)
    sample = two_blobs(rng, 3)
    sample.inputs[:, 2] = sample.inputs[:, 2] > 0
    copies = smoothed(sample, np.array([True, True, False]), 0.7, rng)
    assert_allclose(copies.totals, [160, 40])
    assert_array_equal(np.unique(copies.inputs[:, 2]), [0, 1])
    assert len(np.unique(copies.inputs[:, 0])) == len(copies)
    variances = np.empty((2, 2, 3))
    for code in (0, 1):
        before, after = sample.inputs[sample.y == code], copies.inputs[copies.y == code]
        assert_allclose(after.mean(axis=0), before.mean(axis=0))
        variances[code] = before.var(axis=0), after.var(axis=0)
    before, after = np.average(variances, axis=0, weights=[160, 40])
    assert_allclose(after, before, rtol=0.04)


def test_the_width_is_large_for_plain_blobs_and_small_for_a_chessboard():
    rng = np.random.default_rng(0)
    assert choose_width(two_blobs(rng, 6), np.ones(6, bool), rng) >= 0.6
    X, y = make_gaussian_chess(150)
    assert choose_width(Rows(CLASSES, y, X), np.ones(2, bool), rng) <= 0.1


def test_repeats_within_a_group_do_not_narrow_the_width():
    rng = np.random.default_rng(0)
    blobs, twice, numeric = two_blobs(rng, 6), np.tile(np.arange(200), 2), np.ones(6, bool)
    assert choose_width(blobs.take(twice), numeric, rng) < 0.2
    assert (
        choose_width(Rows(CLASSES, blobs.y[twice], blobs.inputs[twice], None, twice), numeric, rng)
        >= 0.6
    )
