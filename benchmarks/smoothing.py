"""The held-out AEC of the search of prototypes, against the same search without smoothing.

Run as ``python -m benchmarks.smoothing DATA``, where ``DATA/paper`` holds ``blood.csv``,
``diabetes.csv``, ``german_numeric.csv`` and ``estate.csv``.
"""

import argparse
from pathlib import Path

import numpy as np
from scipy.stats import gmean

import rocfront
from rocfront.datasets import make_gaussian_chess, make_irregular_chess
from rocfront.io.columns.features import read_features

REAL = ("blood", "diabetes", "german_numeric", "estate")
CHESS = {"irregular-chess": make_irregular_chess, "gaussian-chess": make_gaussian_chess}
SEARCH = {"model": "prototypes", "rivals": False, "n_jobs": 1}


def cost_ratio(name, X, y, splits):
    """Print both mean costs over stratified halves, and return their ratio."""
    costs = np.array(
        [
            [
                float(rocfront.evolve_front(X, y, smoothing=width, random_state=seed, **SEARCH).aec)
                for width in ("auto", 0)
            ]
            for seed in range(splits)
        ]
    )
    default, plain = costs.mean(axis=0)
    wins, losses = (costs[:, 0] < costs[:, 1]).sum(), (costs[:, 0] > costs[:, 1]).sum()
    print(
        f"{name:16} {default:.4f} against {plain:.4f}, {default / plain - 1:+.1%}; "
        f"lower on {wins} and higher on {losses} of {splits} splits",
        flush=True,
    )
    return default / plain


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--splits", type=int, default=6)
    options = parser.parse_args()
    for name, make in CHESS.items():
        cost_ratio(name, *make(), options.splits)
    files = {name: read_features(options.data / "paper" / f"{name}.csv") for name in REAL}
    ratios = [
        cost_ratio(name, file.inputs, file.y_true, options.splits) for name, file in files.items()
    ]
    print(f"Geometric mean over the real sets: {gmean(ratios) - 1:+.1%}")


if __name__ == "__main__":
    main()
