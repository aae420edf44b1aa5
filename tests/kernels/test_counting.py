import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from rocfront.kernels.counting import RiskCounter
from rocfront.kernels.risk import least_risk


def oracle_decisions(posteriors, loss):
    risks = sum(posteriors[:, [true]] * loss[true] for true in range(len(loss)))
    return risks.argmin(axis=1)


def oracle_counts(y, posteriors, losses, weights=None):
    _, size, width = losses.shape
    cells = [y * width + oracle_decisions(posteriors, loss) for loss in losses]
    return np.reshape([np.bincount(c, weights, size * width) for c in cells], losses.shape)


POSTERIORS = {
    "smooth": lambda rng, shape: rng.dirichlet(np.ones(shape[1]), shape[0]),
    "extreme": lambda rng, shape: rng.dirichlet(np.full(shape[1], 0.01), shape[0]),
    "votes": lambda rng, shape: rng.multinomial(5, np.ones(shape[1]) / shape[1], shape[0]) / 5,
    "constant": lambda rng, shape: np.full(shape, 1 / shape[1]),
    "late digits": lambda rng, shape: 1 / shape[1] + 1e-13 * rng.standard_normal(shape),
    "signed": lambda rng, shape: rng.standard_normal(shape),
    "tiny": lambda rng, shape: 1e-250 * rng.random(shape),
}
LOSSES = {
    "flat": lambda rng, shape: rng.random(shape) * (1 - np.eye(*shape[1:])),
    "whole": lambda rng, shape: rng.integers(3, size=shape).astype(float),
    "lopsided": lambda rng, shape: np.exp(-100 * rng.random(shape)),
    "signed": lambda rng, shape: rng.standard_normal(shape),
    "nearly equal": lambda rng, shape: -1e6 + 1e-9 * rng.standard_normal(shape),
}


@pytest.mark.parametrize("size", [2, 3, 4, 10])
@pytest.mark.parametrize("posteriors", POSTERIORS)
@pytest.mark.parametrize("losses", LOSSES)
def test_counts_are_exactly_numpys(size, posteriors, losses):
    rng = np.random.default_rng(size)
    y, scores = rng.integers(size, size=6_000), POSTERIORS[posteriors](rng, (6_000, size))
    matrices = LOSSES[losses](rng, (12, size, size))
    assert_array_equal(RiskCounter(y, scores)(matrices), oracle_counts(y, scores, matrices))


@given(
    rows=st.integers(1, 2_500),
    refers=st.booleans(),
    weighting=st.sampled_from(["none", "by row", "by class"]),
    jobs=st.sampled_from([1, 3]),
    seed=st.integers(0, 2**32),
)
def test_any_number_of_rows_with_weights_and_referral(rows, refers, weighting, jobs, seed):
    rng = np.random.default_rng(seed)
    y, scores = rng.choice(3, rows, p=[0.9, 0.1, 0]), POSTERIORS["smooth"](rng, (rows, 3))
    weights = {"none": None, "by row": rng.integers(1, 9, rows) / 4, "by class": y + 2.0}[weighting]
    losses = LOSSES["flat"](rng, (5, 3, 3 + refers))
    counts = RiskCounter(y, scores, weights, jobs)(losses)
    assert_array_equal(counts, oracle_counts(y, scores, losses, weights))


@pytest.mark.parametrize("size", [3, 8, 20, 40])
@pytest.mark.parametrize("posteriors", POSTERIORS)
@pytest.mark.parametrize("losses", LOSSES)
def test_decisions_are_exactly_numpys(size, posteriors, losses):
    rng = np.random.default_rng(0)
    scores, (loss,) = (
        POSTERIORS[posteriors](rng, (3_000, size)),
        LOSSES[losses](rng, (1, size, size)),
    )
    assert_array_equal(least_risk(scores, loss), oracle_decisions(scores, loss))


def test_too_many_classes_for_a_tree():
    rng = np.random.default_rng(0)
    y, scores = rng.integers(40, size=500), POSTERIORS["votes"](rng, (500, 40))
    losses = LOSSES["whole"](rng, (3, 40, 40))
    assert_array_equal(RiskCounter(y, scores)(losses), oracle_counts(y, scores, losses))


def test_the_worked_bayes_rule():
    loss = np.array([[0, 1, 1], [4, 0, 1], [1, 1, 0]])
    assert least_risk(np.array([[0.5, 0.3, 0.2]]), loss).tolist() == [1]


@pytest.mark.parametrize("weighted", [False, True])
def test_a_tree_of_three_levels(weighted):
    rng = np.random.default_rng(0)
    y, scores = rng.choice(3, 70_001, p=[0.9, 0.1, 0]), POSTERIORS["smooth"](rng, (70_001, 3))
    weights = rng.integers(1, 9, len(y)) / 4 if weighted else None
    losses = LOSSES["flat"](rng, (6, 3, 3))
    counts = RiskCounter(y, scores, weights)(losses)
    assert_array_equal(counts, oracle_counts(y, scores, losses, weights))


def test_a_few_rules_are_counted_as_many_are():
    rng = np.random.default_rng(0)
    y, scores = rng.integers(3, size=900), POSTERIORS["votes"](rng, (900, 3))
    count, losses = RiskCounter(y, scores, rng.random(900)), LOSSES["whole"](rng, (9, 3, 4))
    assert_array_equal(count(losses[:2]), count(losses)[:2])
