"""How much of the true front's hypervolume each optimiser finds on ZDT1, ZDT2 and DTLZ2.

Run as ``python -m benchmarks.hypervolume``.
"""

import argparse

import moocore
import numpy as np

from rocfront.search.optimizers.interface import Problem
from rocfront.search.optimizers.msops import Msops, WeightedSum
from rocfront.search.optimizers.strategy import ArchiveStrategy

REFERENCE = 1.1


def zdt(x, exponent):
    g = 1 + 9 * x[:, 1:].mean(axis=1)
    return np.column_stack([x[:, 0], g * (1 - (x[:, 0] / g) ** exponent)])


def dtlz2(x):
    radius = 1 + ((x[:, 2:] - 0.5) ** 2).sum(axis=1, keepdims=True)
    a, b = x[:, :2].T * np.pi / 2
    return radius * np.column_stack([np.cos(a) * np.cos(b), np.cos(a) * np.sin(b), np.sin(a)])


# The objectives, the number of variables and the true front's hypervolume.
PROBLEMS = {
    "ZDT1": (lambda x: zdt(x, 0.5), 30, 0.21 + 2 / 3),
    "ZDT2": (lambda x: zdt(x, 2), 30, 0.21 + 1 / 3),
    "DTLZ2": (dtlz2, 12, 1.331 - np.pi / 6),
}


def share_found(optimizer, name, evaluations, seed):
    evaluate, n_genes, true_volume = PROBLEMS[name]
    problem = Problem(
        lower=np.zeros(n_genes),
        upper=np.ones(n_genes),
        evaluate=evaluate,
        draw=lambda n, rng: rng.random((n, n_genes)),
        seeds=np.empty((0, n_genes)),
    )
    search = optimizer(problem, np.random.default_rng(seed))
    while search.evaluations < evaluations:
        search.step()
    return moocore.hypervolume(search.archive.objectives, ref=REFERENCE) / true_volume


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--evaluations", type=int, default=100_000)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    for optimizer in (Msops, WeightedSum, ArchiveStrategy):
        for name in PROBLEMS:
            shares = [
                share_found(optimizer, name, options.evaluations, seed)
                for seed in range(options.runs)
            ]
            print(f"{optimizer.__name__:16} {name:6} {min(shares):.2%} to {max(shares):.2%}")


if __name__ == "__main__":
    main()
