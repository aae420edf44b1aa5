"""The CPU time of `pick` in a warm process, beside a multinomial calibration by scikit-learn.

Run as ``python -m benchmarks.pick_speed``. The peer is one fit of ``LogisticRegression`` to the
logits: a part of what `pick` does, with no folds, search or test.
"""

import resource
import time
import warnings
from contextlib import suppress

import numpy as np
from sklearn.linear_model import LogisticRegression

import rocfront

# Rows, classes and groups.
SIZES = [
    (3_000, 2, None),
    (3_000, 3, None),
    (3_000, 10, None),
    (10_000, 100, None),
    (1_000_000, 3, None),
    (1_000_000, 3, 100_000),
]
CONDITIONS = {
    "costs": {"costs": {(1, 0): 5}},
    "two limits": {"min_recall": {1: 0.7}, "limits": {("any", 0): 0.2}},
    "accuracy": {"min_accuracy": 0.8},
    "each precision": {"min_precision": {"any": 0.7}},
}


def seconds(work, *arguments, repeats, **options):
    times = []
    for _ in range(repeats):
        started = time.process_time()
        with suppress(rocfront.InfeasibleError):
            work(*arguments, **options)
        times.append(time.process_time() - started)
    return min(times)


def main():
    warnings.simplefilter("ignore")
    for rows, size, n_groups in SIZES:
        rng = np.random.default_rng(0)
        y, logits = np.arange(rows) % size, rng.standard_normal((rows, size))
        logits[np.arange(rows), y] += 1.5 + np.log10(size)
        groups = None if n_groups is None else rng.integers(n_groups, size=rows)
        repeats = 3 if rows * size <= 10**6 else 1
        ours = {
            name: seconds(rocfront.pick, y, logits, repeats=repeats, groups=groups, **conditions)
            for name, conditions in CONDITIONS.items()
        }
        gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
        peer = seconds(LogisticRegression().fit, logits, y, repeats=repeats)
        figures = ", ".join(f"{name} {own:.2f} s ({own / peer:.1f}x)" for name, own in ours.items())
        print(
            f"{rows:,} rows, {size:,} classes, {n_groups or 0:,} groups: {figures}; "
            f"peak so far {gigabytes:.1f} GB",
            flush=True,
        )


if __name__ == "__main__":
    main()
