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
from typing import NamedTuple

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


class Usage(NamedTuple):
    """What a process took. On a busy machine, the CPU time is the steadier figure."""

    seconds: float
    cpu_seconds: float
    gigabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s ({self.cpu_seconds:.1f} s CPU), {self.gigabytes:.2f} GB"


def measure(arguments: list[str], repeats: int) -> Usage:
    """Return the quickest of some runs of Python."""
    runs = []
    for _ in range(repeats):
        start = time.perf_counter()
        with subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"This failed: {arguments}")
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
        runs.append(Usage(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak))
    return min(runs)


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
            runs = (analyze, ["-c", PEER, table], apply)
            ours, peer, applied = (measure(run, options.repeats) for run in runs)
            megabytes, ratio = Path(table).stat().st_size / 1e6, ours.seconds / peer.seconds
            print(
                f"| {rows:,} | {megabytes:,.0f} MB | {ours} | {peer} | {ratio:.1f} | {applied} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
