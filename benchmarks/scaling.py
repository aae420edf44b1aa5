"""Time and peak memory of `rocfront analyze` as the rows grow, beside a pandas script.

    python benchmarks/scaling.py [--rows 100000 1000000 10000000] [--classes 3]

Each figure is of a whole process, from its start to its exit, with the kernels already compiled.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import softmax

PEER = """
import sys
import pandas as pd
from sklearn.metrics import roc_auc_score

table = pd.read_csv(sys.argv[1])
truth, scores = table.pop("truth"), table.to_numpy()
print(roc_auc_score(truth, scores if scores.shape[1] > 2 else scores[:, 1], multi_class="ovo"))
"""
ROWS_AT_ONCE = 100_000


def write_predictions(path: Path, rows: int, classes: int) -> None:
    """Write the probabilities of a fair model, with every digit, as `to_csv` does."""
    rng = np.random.default_rng(0)
    names = np.array([f"c{index:03}" for index in range(classes)])
    for start in range(0, rows, ROWS_AT_ONCE):
        truth = rng.integers(classes, size=min(ROWS_AT_ONCE, rows - start))
        logits = rng.normal(size=(len(truth), classes)) + 1.5 * np.eye(classes)[truth]
        table = pd.DataFrame(softmax(logits, axis=1), columns=names)
        table.insert(0, "truth", names[truth])
        table.to_csv(path, mode="a" if start else "w", header=not start, index=False)


def measure(arguments: list[str], repeats: int) -> tuple[float, float]:
    """Return the least seconds of some runs of Python, and the most gigabytes."""
    seconds, gigabytes = [], []
    for _ in range(repeats):
        start = time.perf_counter()
        with subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"This failed: {arguments}")
        seconds.append(time.perf_counter() - start)
        gigabytes.append(usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e9 / 1024))
    return min(seconds), max(gigabytes)


def main() -> None:
    """Print a Markdown table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[100_000, 1_000_000, 10_000_000])
    parser.add_argument("--classes", type=int, default=3)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()

    print("| Rows | File | `analyze` | pandas script | Ratio of times | `apply` |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        table, rule, out = (f"{folder}/{name}" for name in ("table.csv", "rule.json", "out.csv"))
        command = ["-m", "rocfront"]
        analyze = [*command, "analyze", table, "--out", folder, "--quiet"]
        apply = [*command, "apply", rule, table, "--out", out, "--quiet"]
        save_rule = "import sys, rocfront; rocfront.load(sys.argv[1])[0].save(sys.argv[2])"
        for rows in options.rows:
            write_predictions(Path(table), rows, options.classes)
            if rows == options.rows[0]:
                measure(analyze, 1)
                measure(["-c", save_rule, f"{folder}/front.npz", rule], 1)
            results = [
                measure(run, options.repeats) for run in (analyze, ["-c", PEER, table], apply)
            ]
            ours, peer, applied = (f"{time:.1f} s, {size:.2f} GB" for time, size in results)
            megabytes, ratio = Path(table).stat().st_size / 1e6, results[0][0] / results[1][0]
            print(
                f"| {rows:,} | {megabytes:,.0f} MB | {ours} | {peer} | {ratio:.1f} | {applied} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
