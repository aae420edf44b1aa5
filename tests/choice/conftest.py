import numpy as np
import pytest

from benchmarks.worlds import THREE, World


@pytest.fixture(scope="session")
def three_classes():
    return World(3_000, THREE).draw(np.random.default_rng(0))[:2]
