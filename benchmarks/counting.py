"""`confusion_counts` against one line of NumPy for each cost matrix.

Run as ``python -m benchmarks.counting``. Both sides are timed by the CPU, on one thread. Our time
includes checking the input and building the trees. NumPy's time is scaled up from as many matrices
as it counts in about two seconds, and those counts must equal ours.
"""

import time

import numpy as np
from scipy.special import softmax
from threadpoolctl import threadpool_limits

import rocfront
from rocfront.measures.rates import as_matrices

# Classes, rows, matrices.
WORK = [(3, 10_000, 10_000), (3, 1_000_000, 5_000), (5, 10_000, 10_000), (10, 10_000, 5_000)]


def scores_of_a_fair_model(size, rows, rng):
    y = rng.integers(size, size=rows)
    return y, softmax(2 * np.eye(size)[y] + rng.standard_normal((rows, size)), axis=1)


def with_numpy(y, scores, costs, seconds=2):
    """Return the counts of the first matrices, and the median time of one."""
    size, counts, times = scores.shape[1], [], []
    while sum(times) < seconds and len(counts) < len(costs):
        started = time.process_time()
        called = (scores @ costs[len(counts)]).argmin(axis=1)
        counts.append(np.bincount(y * size + called, minlength=size * size).reshape(size, size))
        times.append(time.process_time() - started)
    return np.array(counts), np.median(times)


def main():
    for size, rows, matrices in WORK:
        rng = np.random.default_rng(0)
        y, scores = scores_of_a_fair_model(size, rows, rng)
        costs = as_matrices(rng.dirichlet(np.ones(size * (size - 1)), matrices))
        rocfront.confusion_counts(y, scores, costs[:10])  # Compiles the kernel.
        times = []
        for _ in range(5):
            started = time.process_time()
            ours = rocfront.confusion_counts(y, scores, costs, n_jobs=1)
            times.append((time.process_time() - started) / matrices)
        theirs, their_time = with_numpy(y, scores, costs)
        np.testing.assert_array_equal(ours[: len(theirs)], theirs)
        our_time = np.median(times)
        print(
            f"{size:2} classes, {rows:9,} rows: {our_time * 1e6:7.1f} us a matrix against "
            f"{their_time * 1e6:8.1f}, {their_time / our_time:5.1f}x"
        )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
