"""The class mix from sums, against known truth. `benchmarks/monitoring.py` runs the long trials."""

import numpy as np
import pytest
from scipy.special import softmax

from rocfront.evidence.mix_fit import fit_mix
from rocfront.evidence.posterior_sums import PosteriorSums

SHARES = np.array(
    [
        [0.3, 0.3, 0.25, 0.08, 0.04, 0.02, 0.009, 0.001],
        [0.002, 0.02, 0.1, 0.35, 0.35, 0.1, 0.06, 0.018],
        [0.001, 0.009, 0.04, 0.05, 0.1, 0.2, 0.3, 0.3],
    ]
)


@pytest.mark.parametrize("n_new", [1_000, 1_000_000])
def test_intervals_cover_and_a_new_mix_is_seldom_drift(n_new):
    rng, covered, alarms = np.random.default_rng(0), [], []
    for _ in range(600):
        labelled, mix = rng.multinomial([900, 450, 150], SHARES), rng.dirichlet(np.full(3, 0.7))
        fit = fit_mix(labelled * 1.0, rng.multinomial(n_new, mix @ SHARES) * 1.0)
        lower, upper = fit.interval(0.95)
        covered.append((lower <= mix) & (mix <= upper))
        alarms.append(fit.drifted(0.95))
    assert 0.93 <= np.mean(covered, axis=0).min() < 0.995
    assert np.mean(alarms) <= 0.05


def test_a_trifle_is_no_drift_however_many_rows_show_it():
    wiggle = np.resize([1, -1], 8)
    trifle, change = (
        fit_mix(SHARES * 1e7, 1e7 * SHARES.mean(axis=0) * (1 + size * wiggle))
        for size in (0.01, 0.2)
    )
    assert trifle.p_value < 1e-9
    assert (trifle.drifted(0.95), change.drifted(0.95)) == (False, True)


def test_classes_that_look_alike_get_intervals_that_say_so():
    lower, upper = fit_mix(500 * SHARES[[0, 1, 1]], 3000 * SHARES[[0, 1]].mean(axis=0)).interval(
        0.95
    )
    assert upper[0] - lower[0] < 0.3
    assert (lower[1:] == 0).all()
    assert (upper[1:] >= 0.5).all()


@pytest.mark.parametrize("size", [2, 3, 12])
def test_sums_of_chunks_give_the_mix_of_plain_em(size):
    rng = np.random.default_rng(size)
    trained, y = (
        rng.dirichlet(np.full(size, 5)),
        rng.choice(size, 3000, p=rng.dirichlet(np.ones(size))),
    )
    posteriors = softmax(2 * rng.normal(2 * np.eye(size)[y]) + np.log(trained), axis=1)
    mix = trained
    for _ in range(300):
        shifted = posteriors * mix / trained
        mix = (shifted / shifted.sum(axis=1, keepdims=True)).mean(axis=0)
    first, second = (PosteriorSums.of(part, trained) for part in np.split(posteriors, [700]))
    np.testing.assert_allclose((first + second).likeliest_mix(), mix, atol=1e-3)
