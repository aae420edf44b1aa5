"""What calibration costs where the scores are good already.

Run as ``python -m benchmarks.calibration_harm [DATA]``. The first part draws Gaussian classes with
exactly calibrated scores. The second needs ``DATA/scores/credit.csv.gz``.
"""

import argparse
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import softmax

import rocfront

CLASSES, DISTANCES, ROWS, COSTS = (2, 3), (2.5, 4.0, 5.6), (300, 1_500), (1, 30, 1_000)


def draw(rows, size, distance, rng):
    """Return labels and true posteriors of unit Gaussians, all the same distance apart."""
    y, reach = rng.integers(size, size=rows), distance / np.sqrt(2)
    points = reach * np.eye(size)[y] + rng.standard_normal((rows, size))
    return y, softmax(reach * points, axis=1)


def calibrated(y, scores, new):
    # The calibration does not depend on the costs.
    return rocfront.pick(y, scores, n_jobs=1).rule.predict_proba(new)


def gaussian_trials(trials):
    rng = np.random.default_rng(0)
    for size, distance, rows in product(CLASSES, DISTANCES, ROWS):
        truth = draw(100_000, size, distance, rng)[1]
        for _ in range(trials):
            posteriors = calibrated(*draw(rows, size, distance, rng), truth)
            for cost in COSTS:
                costs = 1 - np.eye(size)
                costs[1, 0] = cost
                risks, calls = truth @ costs, (posteriors @ costs).argmin(axis=1)
                ratio = risks[np.arange(len(risks)), calls].sum() / risks.min(axis=1).sum()
                yield {"setting": (size, distance, rows, cost), "ratio": ratio}


def credit(path):
    """Approve, review or decline loans: the first half calibrates, and the second pays."""
    table = pd.read_csv(path)
    first, second = table[: len(table) // 2], table[len(table) // 2 :]
    raw, amounts = second["prob_bad"].to_numpy(), second["amount"].to_numpy()
    ours = calibrated(first["truth"] == "bad", first["prob_bad"].to_numpy(), raw)[:, 1]

    def costs(bad):
        return np.column_stack([0.75 * amounts * bad, 0 * bad + 300, 0.08 * amounts * (1 - bad)])

    bills = costs((second["truth"] == "bad").to_numpy())
    before, after = (bills[np.arange(len(bills)), costs(p).argmin(axis=1)] for p in (raw, ours))
    error = (after - before).std() / np.sqrt(len(bills))
    print(
        f"Credit, the Bayes rule's cost a row: raw {before.mean():.1f}, calibrated "
        f"{after.mean():.1f}; standard error of the difference {error:.1f}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("--trials", type=int, default=40)
    options = parser.parse_args()
    if options.data:
        credit(options.data / "scores/credit.csv.gz")
    runs = pd.DataFrame(gaussian_trials(options.trials))
    ratios, settings = runs["ratio"], runs.groupby("setting")["ratio"].mean()
    print("Calibrated Gaussians: true cost relative to the Bayes rule on the raw scores")
    print(f"mean {ratios.mean():.3f}, worst setting {settings.max():.3f}")
    print(f"worst rule {ratios.max():.2f}; {(ratios > 1.3).sum()} of {len(ratios):,} above 1.3")


if __name__ == "__main__":
    main()
