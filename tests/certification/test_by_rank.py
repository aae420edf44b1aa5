import numpy as np
import pytest

from rocfront.certification.by_rank import best_start, certified_ranks
from tests.promises import most_failures

WRONG = np.isin(np.arange(100, 0, -1), [51, 40, 31])


def test_the_walk_stops_for_good_at_its_first_failure():
    # 3 of 70 fail, though 3 of 100 would pass.
    assert certified_ranks(WRONG, 40, 0.1, 0.05) == range(41, 70)
    assert not certified_ranks(WRONG, 28, 0.1, 0.05)
    assert not certified_ranks(WRONG, 101, 0.1, 0.05)


@pytest.mark.parametrize(
    ("cap", "classes", "rows"),
    [(0.1, 1, 29), (0.1, 10, 51), (0.1, 100, 72), (0.05, 10, 103), (0.05, 100, 148)],
)
def test_the_rows_that_a_class_needs_without_an_error(cap, classes, rows):
    assert best_start(0, cap, 1 - 0.95 ** (1 / classes)) == rows


@pytest.mark.parametrize(
    "chances",
    [
        pytest.param([0.201] * 20, id="just over the cap everywhere"),
        pytest.param([0.1, 0.1, 0.15, 0.2, *[0.3] * 16], id="rising"),
        pytest.param([0.25, 0.1, 0.3, 0.1, 0.3, 0.1, 0.3] * 3, id="in and out of the cap"),
        pytest.param([0.8, 0, 0, 0.05, 0.2, 0.2, *[0.21] * 14], id="sure but wrong"),
    ],
)
def test_no_certified_threshold_is_over_the_cap_more_often_than_stated(chances):
    """Doubts are uniform, and each equal stretch of them has its own chance of error."""
    rng, trials, alpha = np.random.default_rng(0), 3_000, 0.1
    grid = np.linspace(0, 1, 4_001)[1:]
    stretch = (np.append(grid[:-1], 0.999) * len(chances)).astype(int)
    is_over = np.cumsum(np.take(chances, stretch)) / np.arange(1, len(grid) + 1) > 0.2
    broken = 0
    for _ in range(trials):
        doubts = np.sort(rng.random(120))
        wrong = rng.random(120) < np.take(chances, (doubts * len(chances)).astype(int))
        ranks = certified_ranks(wrong, best_start(0, 0.2, alpha), 0.2, alpha)
        decided = np.searchsorted(doubts, grid[is_over])
        broken += ((ranks.start <= decided) & (decided < ranks.stop)).any()
    assert 0 < broken <= most_failures(trials, alpha)
