"""A whole prototype search against pymoo's NSGA-II with SciPy's cdist, at equal evaluations.

Run as ``python -m benchmarks.evolve_speed DATA``, where ``DATA/paper`` holds ``diabetes.csv`` and
``estate.csv``. Both searches use the same rows and the same box; pymoo has one thread, and ours is
timed on one and on all. pymoo is given our GLVQ seeds for free, and its AEC is that of every
classifier that it rated.
"""

import argparse
import time
from functools import partial
from pathlib import Path

import numpy as np
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.core.problem import Problem
from pymoo.optimize import minimize
from scipy.spatial.distance import cdist
from threadpoolctl import threadpool_limits

import rocfront
from rocfront.io.columns.features import read_features
from rocfront.rules.architectures import Prototypes
from rocfront.search.evolution.families import PrototypeFamily
from rocfront.search.evolution.rows import prepare_rows

POPULATION = 100


class PrototypeErrors(Problem):
    """The false positive and false negative rates of a set of prototypes."""

    def __init__(self, rows, y, lower, upper):
        super().__init__(n_var=len(lower), n_obj=2, xl=lower, xu=upper)
        self.rows, self.is_positive, self.rated = rows, y == 1, []

    def _evaluate(self, genomes, out):
        out["F"] = np.array([self._errors(genome) for genome in genomes])
        self.rated.append(out["F"])

    def _errors(self, genome):
        squares = cdist(genome.reshape(-1, self.rows.shape[1]), self.rows, "sqeuclidean")
        called = squares[1::2].min(axis=0) < squares[::2].min(axis=0)
        return called[~self.is_positive].mean(), 1 - called[self.is_positive].mean()


def with_pymoo(X, y, size, evaluations, seed):
    rng = np.random.default_rng(seed)
    rows = prepare_rows(X, y, rng).training
    start = PrototypeFamily().start(Prototypes(2, rows.inputs.shape[1], size), rows, len(rows), rng)
    drawn = rng.uniform(*start.drawn, (POPULATION - len(start.seeds), start.seeds.shape[1]))
    problem = PrototypeErrors(rows.inputs, rows.y, *start.searched)
    algorithm = NSGA2(POPULATION, sampling=np.vstack([start.seeds, drawn]).clip(*start.searched))
    started = time.perf_counter()
    minimize(problem, algorithm, ("n_eval", evaluations), seed=seed, copy_algorithm=False)
    seconds = time.perf_counter() - started
    return seconds, float(rocfront.average_expected_cost(np.vstack(problem.rated)))


def with_rocfront(X, y, size, evaluations, seed, n_jobs=1):
    settings = {
        "model": "prototypes",
        "size": size,
        "evaluations": evaluations,
        "random_state": seed,
    }
    started = time.perf_counter()
    front = rocfront.evolve_front(X, y, smoothing=0, holdout=0, n_jobs=n_jobs, **settings)
    seconds = time.perf_counter() - started
    for member in (1, len(front) // 2):
        decisions = front[member].predict(X)
        right = [(decisions[y == name] == name).sum() for name in front.classes]
        assert right == front.selection_counts[member].diagonal().tolist()
    return seconds, float(front.aec)


def training_part(name, folder):
    """Return the share of the rows that the paper trains on, and the number of prototypes."""
    if name == "irregular-chess":
        (X, y), share, size = rocfront.datasets.make_irregular_chess(), 0.4, 12
    else:
        file = read_features(folder / "paper" / f"{name}.csv")
        X, y, share, size = file.inputs.to_numpy(), np.asarray(file.y_true), 0.5, 8
    rows = np.random.default_rng(0).permutation(len(y))[: round(share * len(y))]
    return X[rows], y[rows], size


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", default="irregular-chess,diabetes,estate")
    parser.add_argument("--evaluations", type=int, default=100_000)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    for name in options.sets.split(","):
        X, y, size = training_part(name, options.data)
        with_rocfront(X, y, size, 1000, 0)  # Loads the compiled kernels.
        with threadpool_limits(1):
            runs = [
                [
                    search(X, y, size, options.evaluations, s)
                    for search in (with_rocfront, partial(with_rocfront, n_jobs=None), with_pymoo)
                ]
                for s in range(options.runs)
            ]
        (our_time, our_aec), (all_cores, _), (their_time, their_aec) = np.mean(runs, axis=0)
        print(
            f"{name} ({X.shape[0]:,} x {X.shape[1]}, {size} prototypes): {our_time:.2f} s against "
            f"{their_time:.1f} s, {their_time / our_time:.1f}x; "
            f"on all cores {all_cores:.2f} s, {their_time / all_cores:.1f}x; "
            f"training AEC {our_aec:.4f} against {their_aec:.4f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
