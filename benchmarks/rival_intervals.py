"""How often the paired intervals beside an evolved front miss the true differences.

Run as ``python -m benchmarks.rival_intervals``. Three threshold rules read three noisy scores of
the same rows, so their error rates are known. A trial fails if either of the first rule's two
intervals misses; they are stated to hold together 95% of the time.
"""

import argparse

import numpy as np
from scipy.special import ndtr

from rocfront.problem.classes import Classes
from rocfront.problem.rows import Rows
from rocfront.search.evolution.differences import blocks_of, paired_differences

# Rows, the share of positives, rows to a group, the heavy weight, and each rule's separation.
CASES = {
    "plain": (400, 0.5, 1, 1, (1.0, 1.0, 0.7)),
    "20 positives, seldom missed": (400, 0.05, 1, 1, (2.0, 1.5, 2.5)),
    "40 groups": (400, 0.5, 10, 1, (1.0, 1.0, 0.7)),
    "12 groups": (360, 0.5, 30, 1, (1.0, 1.0, 0.7)),
    "weights of 1 or 8": (400, 0.5, 1, 8, (1.0, 1.0, 0.7)),
}


def missed(rng, n_rows, share, group_size, heavy, separations):
    y, groups = (rng.random(n_rows) < share).astype(int), np.arange(n_rows) // group_size
    weights = np.where(rng.random(n_rows) < 0.2, heavy, 1.0)
    # Each score's noise is shared with the other scores, within a group and class, or with none.
    of_group = rng.normal(size=(3, n_rows, 2))[:, groups, y]
    noise = (
        0.5 * rng.normal(size=n_rows) + 0.7 * of_group + 0.26**0.5 * rng.normal(size=(3, n_rows))
    )
    wrong = noise > np.array(separations)[:, None]
    rows = Rows.checked(Classes((0, 1)), y, noise.T, weights, groups)
    blocks = blocks_of(rows)
    own, *others = (
        np.array([np.bincount(y[b], (rows.row_weights * each)[b], 2) / 2 for b in blocks])
        for each in wrong
    )
    found = paired_differences(own, dict(enumerate(others)), rows, blocks).values()
    rates = ndtr(-np.array(separations))
    truths = rates[0] - rates[1:]
    return any(t < d.lower or t > d.upper for t, d in zip(truths, found, strict=True))


def miss_rate(case, trials):
    rng = np.random.default_rng(0)
    return np.mean([missed(rng, *CASES[case]) for _ in range(trials)])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=2000)
    trials = parser.parse_args().trials
    for case in CASES:
        print(f"{case:30} {miss_rate(case, trials):.1%} of {trials:,} trials missed")


if __name__ == "__main__":
    main()
