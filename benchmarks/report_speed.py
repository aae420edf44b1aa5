"""Whole commands that end in a report, relative to another version of rocfront.

Run as ``python -m benchmarks.report_speed PREDICTIONS OTHER``, where ``OTHER`` is the ``src``
folder of that version. The versions take turns, after one run each to fill their caches.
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

import rocfront

MODELS, ROWS, CLASSES = 20, 3_000, list("abc")


def write_models(folder):
    rng = np.random.default_rng(0)
    y = rng.integers(len(CLASSES), size=ROWS)
    for model in range(MODELS):
        skill = (1.3 + model / MODELS) * np.eye(len(CLASSES))[y]
        odds = np.exp(rng.normal(size=skill.shape) + skill)
        frame = pd.DataFrame(odds / odds.sum(axis=1, keepdims=True), columns=CLASSES)
        frame.assign(truth=np.array(CLASSES)[y]).to_csv(folder / f"m{model}.csv", index=False)
    return sorted(folder.glob("m*.csv"))


def run(source, *words):
    """Return the seconds of wall and processor time, and the megabytes of memory and of page."""
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "rocfront", *words, "--out", out, "--quiet"]
        environment, start = os.environ | {"PYTHONPATH": str(source)}, time.perf_counter()
        with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
            usage = os.wait4(process.pid, 0)[2]
        wall, page = time.perf_counter() - start, Path(out, "report.html").stat().st_size
    return wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e3, page / 1e6


def report(title, sources, words, repeats):
    own, other = np.median([[run(s, *words) for s in sources] for _ in range(repeats)], axis=0)
    figures = {"this": own, "other": other, "ratio": own / other}
    index = ["wall, s", "processor, s", "memory, MB", "page, MB"]
    print(title, pd.DataFrame(figures, index).round(2).to_string(), sep="\n", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("predictions", type=Path)
    parser.add_argument("other", type=Path)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--no-compare", action="store_true", help="Leave out the long part.")
    options = parser.parse_args()
    sources = [Path(rocfront.__file__).parents[1], options.other]
    for source in sources:
        run(source, "analyze", options.predictions)
    report("analyze", sources, ["analyze", options.predictions], options.repeats)
    if not options.no_compare:
        with tempfile.TemporaryDirectory() as folder:
            files = write_models(Path(folder))
            for source in sources:
                run(source, "compare", *files[:2])
            report(f"compare, {MODELS} models", sources, ["compare", *files], 1)


if __name__ == "__main__":
    main()
