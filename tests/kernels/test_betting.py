import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rocfront.kernels.betting import final_wealth

FORTY = [(0, 2)] * 36 + [(1, 2), (1, 4), (2, 4), (0, 4)]
SIXTY_ROUNDS = [(0, 2), (0, 3), (1, 4), (0, 1), (0, 2)] * 60


@pytest.mark.parametrize(
    ("units", "cap", "wealth"),
    [
        (FORTY, 0.2, 20.349987),
        (FORTY, 0.1, 2.701587),
        (SIXTY_ROUNDS, 0.12, 20.007680),
        (SIXTY_ROUNDS, 0.1, 7.087531),
    ],
)
def test_worked_wealths(units, cap, wealth):
    errors, sizes = np.array(units, dtype=float).T.copy()
    assert final_wealth(errors, sizes, 4.0, cap, 0.05) == pytest.approx(wealth, abs=1e-6)


def oracle(errors, sizes, largest, cap, alpha):
    gains = (cap * sizes - errors) / ((1 - cap) * largest)
    steps = np.arange(1, len(gains) + 1)
    variances = (cap / (4 * (1 - cap)) + np.cumsum(gains**2) - gains**2) / steps
    wealth = 1.0
    for gain, variance, left in zip(gains, variances, steps[::-1], strict=True):
        if wealth < 1 / alpha:
            wealth *= 1 + gain * min(
                0.95, np.sqrt(2 * np.log(1 / alpha / wealth) / left / variance)
            )
    return wealth


@given(st.integers(0, 10**6), st.integers(0, 80), st.floats(0.02, 0.6))
def test_the_kernel_is_its_oracle(seed, units, cap):
    rng = np.random.default_rng(seed)
    sizes = rng.integers(1, 7, units)
    arguments = rng.binomial(sizes, 0.1).astype(float), sizes.astype(float), 6.0, cap, 0.1
    assert final_wealth(*arguments) == pytest.approx(oracle(*arguments))
