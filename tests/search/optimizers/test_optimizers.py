import numpy as np
import pytest
from numpy.testing import assert_array_equal

from benchmarks.hypervolume import share_found
from rocfront.search.optimizers.interface import Problem
from rocfront.search.optimizers.msops import Msops, WeightedSum
from rocfront.search.optimizers.strategy import ArchiveStrategy


@pytest.mark.parametrize(
    ("optimizer", "name", "least"),
    [
        (Msops, "ZDT1", 0.97),
        (Msops, "ZDT2", 0.96),
        (Msops, "DTLZ2", 0.94),
        (WeightedSum, "ZDT1", 0.97),
        (ArchiveStrategy, "DTLZ2", 0.85),
    ],
)
def test_a_quarter_of_the_usual_effort_finds_most_of_the_true_front(optimizer, name, least):
    assert least < share_found(optimizer, name, 25_000, seed=0) < 1


def recording_problem(batches, n_dials=0):
    def evaluate(genomes):
        batches.append(genomes.copy())
        return np.column_stack([genomes.sum(axis=1), ((1 - genomes) ** 2).sum(axis=1)])

    seeds = np.array([[0.2, 0.4, 0.6, 0.8]])
    return Problem(
        np.zeros(4), np.ones(4), evaluate, lambda n, rng: rng.random((n, 4)), seeds, n_dials
    )


@pytest.mark.parametrize("optimizer", [Msops, WeightedSum, ArchiveStrategy])
def test_a_search_starts_from_its_seeds_counts_its_work_and_repeats(optimizer):
    def run():
        batches = []
        search = optimizer(recording_problem(batches), np.random.default_rng(3))
        for _ in range(5):
            search.step()
        assert search.evaluations == sum(map(len, batches)) == 600
        return np.vstack(batches)

    genomes = run()
    assert genomes[0].tolist() == [0.2, 0.4, 0.6, 0.8]
    assert genomes.min() >= 0
    assert genomes.max() <= 1
    assert_array_equal(genomes, run())


def test_the_strategy_rates_one_parameter_vector_under_many_dials():
    batches = []
    ArchiveStrategy(recording_problem(batches, n_dials=1), np.random.default_rng(0)).step()
    for batch in batches:
        assert len(np.unique(batch[:, :3], axis=0)) == 1
        assert len(np.unique(batch[:, 3])) == 100
    assert (batches[0][0, :3] != batches[1][0, :3]).any()
