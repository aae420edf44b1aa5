import numpy as np
import pytest


@pytest.fixture(scope="package")
def sheet():
    """A curved two-dimensional front among six objectives."""
    rng = np.random.default_rng(0)
    u, v = rng.random((2, 400))
    bent = np.column_stack([u, v, (1 - u) ** 2, (1 - v) ** 2, u * v, (1 - u) * (1 - v)])
    return bent * [1, 0.7, 1, 0.7, 0.5, 0.5] + rng.normal(0, 0.01, bent.shape)
