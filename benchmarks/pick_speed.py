"""The time of `pick` in a warm process, beside a multinomial calibration by scikit-learn.

Run as ``python -m benchmarks.pick_speed``. The peer is one fit of ``LogisticRegression`` to the
logits: a part of what `pick` does, with no folds, search or test.
"""

import resource
import time
import warnings

import numpy as np
from sklearn.linear_model import LogisticRegression

import rocfront

# Rows and classes.
SIZES = [(3_000, 2), (3_000, 3), (3_000, 10), (1_000_000, 3), (50_000, 1_000)]
CONDITIONS = {
    "costs": {"costs": {(1, 0): 5}},
    "two limits": {"min_recall": {1: 0.7}, "limits": {("any", 0): 0.2}},
}


def seconds(work, *arguments, repeats, **options):
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work(*arguments, **options)
        times.append(time.perf_counter() - started)
    return min(times)


def main():
    warnings.simplefilter("ignore")
    for rows, size in SIZES:
        y, logits = np.arange(rows) % size, np.random.default_rng(0).standard_normal((rows, size))
        logits[np.arange(rows), y] += 1.5 + np.log10(size)
        repeats = 3 if rows < 10_000 else 1
        ours = {
            name: seconds(rocfront.pick, y, logits, repeats=repeats, **conditions)
            for name, conditions in CONDITIONS.items()
        }
        gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
        peer = seconds(LogisticRegression().fit, logits, y, repeats=repeats)
        figures = ", ".join(f"{name} {own:.2f} s ({own / peer:.1f}x)" for name, own in ours.items())
        print(
            f"{rows:,} rows, {size:,} classes: {figures}; peak so far {gigabytes:.1f} GB",
            flush=True,
        )


if __name__ == "__main__":
    main()
