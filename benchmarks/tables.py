"""Time and peak memory of reading a CSV and of `rocfront apply`, beside pandas.

    python benchmarks/tables.py [--rows 2000000] [--against OTHER_CHECKOUT]

Each figure is of a whole process, from its start to its exit.
"""

import argparse
import os
import tempfile
from pathlib import Path
from unittest import mock

import numpy as np
import pyarrow as pa
import pyarrow.csv
from scaling import measure

import rocfront

CLASSES = ["ash", "elm", "oak"]
READ = """
import sys
try:
    from rocfront.io.columns.predictions import read_predictions
except ImportError:
    from rocfront.files.predictions import read_predictions
read_predictions(sys.argv[1])
"""
PANDAS_READ = "import sys, pandas; pandas.read_csv(sys.argv[1])"
PANDAS_APPLY = """
import sys, pandas
table = pandas.read_csv(sys.argv[1])
table.assign(decision=table.iloc[:, 1:].idxmax(axis=1)).to_csv(sys.argv[2], index=False)
"""
ROWS_AT_ONCE = 100_000


def write_predictions(path: str, rows: int) -> None:
    """Write probabilities with every digit."""
    rng = np.random.default_rng(0)
    with Path(path).open("wb") as stream:
        stream.write(f"truth,{','.join(CLASSES)}\n".encode())
        for start in range(0, rows, ROWS_AT_ONCE):
            scores = rng.dirichlet(np.ones(3), min(ROWS_AT_ONCE, rows - start))
            truth = (scores.cumsum(axis=1) < rng.random((len(scores), 1))).sum(axis=1)
            table = pa.table([pa.array(CLASSES).take(truth), *scores.T], ["truth", *CLASSES])
            options = pyarrow.csv.WriteOptions(include_header=False, quoting_style="none")
            pyarrow.csv.write_csv(table, stream, options)


def main() -> None:
    """Print a Markdown table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=2_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--against", type=Path, help="Another checkout, in place of pandas.")
    options = parser.parse_args()

    print(f"| Work | rocfront | {options.against or 'pandas'} | Ratio of CPU times |")
    print("|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        table, rule, out = (f"{folder}/{name}" for name in ("table.csv", "rule.json", "out.csv"))
        write_predictions(table, options.rows)
        rocfront.Rule.from_costs(classes=CLASSES).save(rule)
        for work, command, peer in [
            ("Reading", ["-c", READ, table], PANDAS_READ),
            ("`apply`", ["-m", "rocfront", "apply", rule, table, "--out", out], PANDAS_APPLY),
        ]:
            ours = measure(command, options.repeats)
            if options.against:
                with mock.patch.dict(os.environ, PYTHONPATH=str(options.against / "src")):
                    other = measure(command, options.repeats)
            else:
                other = measure(["-c", peer, table, out], options.repeats)
            print(f"| {work} | {ours} | {other} | {ours.cpu_seconds / other.cpu_seconds:.2f} |")


if __name__ == "__main__":
    main()
