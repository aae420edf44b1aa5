"""Measuring whole processes, and writing the tables that they read."""

import os
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.csv

_CELLS_AT_ONCE = 300_000
# A forked child starts with its parent's peak memory, so a small process starts and measures it.
_METER = """
import os, subprocess, sys
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
sys.exit(bool(status))
"""


class Usage(NamedTuple):
    """What a process took. On a busy machine, the CPU time is the steadier figure."""

    cpu_seconds: float
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.cpu_seconds:.2f} s CPU ({self.seconds:.1f} s), {self.megabytes:,.0f} MB"


def measure(arguments: Sequence[object], environment: Mapping[str, str] | None = None) -> Usage:
    """Run Python with these arguments, from its start to its exit."""
    variables = os.environ | dict(environment or {})
    variables.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
    command = [sys.executable, "-S", "-c", _METER, sys.executable, *map(str, arguments)]
    start = time.perf_counter()
    run = subprocess.run(command, env=variables, capture_output=True, text=True)
    seconds = time.perf_counter() - start
    if run.returncode:
        sys.exit(f"This failed: {arguments}\n{run.stderr}")
    cpu_seconds, peak = map(float, run.stdout.split())
    return Usage(cpu_seconds, seconds, peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024))


def write_predictions(path: Path, rows: int, classes: int = 3, model: int = 0) -> Path:
    """Write the probabilities of a fair model, with every digit. All models share the labels."""
    names = [f"c{index}" for index in range(classes)]
    labels, noise = np.random.default_rng(0), np.random.default_rng([1, model])
    options = pyarrow.csv.WriteOptions(include_header=False, quoting_style="none")
    step = max(1, _CELLS_AT_ONCE // classes)
    with path.open("wb") as stream:
        stream.write(f"truth,{','.join(names)}\n".encode())
        for start in range(0, rows, step):
            truth = labels.integers(classes, size=min(step, rows - start))
            logits = noise.standard_normal((len(truth), classes))
            logits[np.arange(len(truth)), truth] += 1 + np.log(classes) / 2
            odds = np.exp(logits)
            columns = [pa.array(names).take(truth), *(odds.T / odds.sum(axis=1))]
            pyarrow.csv.write_csv(pa.table(columns, ["truth", *names]), stream, options)
    return path


def write_features(path: Path, rows: int, features: int) -> Path:
    """Write three Gaussian classes that differ in their first ten features."""
    rng = np.random.default_rng(0)
    truth, values = rng.integers(3, size=rows), rng.standard_normal((rows, features))
    values[:, :10] += 0.5 * rng.standard_normal((3, min(10, features)))[truth]
    names = [*(f"x{index}" for index in range(features)), "class"]
    columns = [*values.round(5).T, pa.array(["c0", "c1", "c2"]).take(truth)]
    pyarrow.csv.write_csv(pa.table(columns, names), path)
    return path
