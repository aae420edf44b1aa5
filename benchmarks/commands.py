"""Whole commands, as ratios to an earlier version of rocfront or to a pandas script.

    python -m benchmarks.commands CHECKOUT hpc_cv.csv [--only analyze,pick] [--repeats 3]

The two sides take turns, each with its own cache of kernels. A figure is the least of its runs.
"""

import argparse
import tempfile
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import rocfront
from benchmarks.processes import Usage, measure, write_features, write_predictions

ONE_AUC = """
import sys
import pandas as pd
from sklearn.metrics import roc_auc_score

table = pd.read_csv(sys.argv[1])
print(roc_auc_score(table.pop("truth"), table.to_numpy(), multi_class="ovo"))
"""
TWO_LIMITS = ["--limit", "c0:c1=20%", "--limit", "c2:any=40%"]
COST = ["--cost", "c0:c1=5"]


class Work(NamedTuple):
    """A command. ``warm_up`` is a quicker one that compiles the same kernels."""

    name: str
    words: Callable[[], list[object]]
    warm_up: Callable[[], list[object]] | None = None
    is_cold: bool = False
    peer: str | None = None


def all_work(folder: Path, predictions: Path) -> Iterator[Work]:
    @cache
    def table(rows: int = 3_000, classes: int = 3, model: int = 0) -> Path:
        return write_predictions(folder / f"m{model}-{rows}x{classes}.csv", rows, classes, model)

    def command(name: str, *words: object) -> list[object]:
        out = {"pick": "picked.json", "apply": "decided.csv"}.get(name, name)
        return [name, *words, "--out", folder / out, "--quiet"]

    def evolve() -> list[object]:
        return command("evolve", write_features(folder / "features.csv", 1_000, 10))

    rule = folder / "rule.json"
    rocfront.Rule.from_costs(classes=["c0", "c1", "c2"]).save(rule)
    yield Work("analyze", lambda: command("analyze", predictions))
    yield Work("analyze-cold", lambda: command("analyze", predictions), is_cold=True)
    yield Work("pick", lambda: command("pick", table(), *COST))
    yield Work("pick-limits", lambda: command("pick", table(), *TWO_LIMITS))
    yield Work("pick-limits-cold", lambda: command("pick", table(), *TWO_LIMITS), is_cold=True)
    yield Work(
        "pick-1000-classes",
        lambda: command("pick", table(10_000, 1_000), *COST),
        lambda: command("pick", table(2_000, 40), *COST),
    )
    yield Work("evolve-cold", evolve, is_cold=True)
    yield Work(
        "apply",
        lambda: command("apply", rule, table(2_000_000)),
        lambda: command("apply", rule, table()),
    )
    yield Work(
        "compare",
        lambda: command("compare", *(table(model=model) for model in range(20))),
        lambda: command("analyze", table()),
    )
    yield Work(
        "million",
        lambda: command("analyze", table(1_000_000)),
        lambda: command("analyze", table()),
        peer=ONE_AUC,
    )


def run(source: Path, kernels: Path, words: list[object], peer: str | None = None) -> Usage:
    program = ["-m", "rocfront", *words] if peer is None else ["-c", peer, words[1]]
    return measure(program, {"PYTHONPATH": str(source), "NUMBA_CACHE_DIR": str(kernels)})


def both_sides(work: Work, other: Path, folder: Path, repeats: int) -> list[Usage]:
    """Return what this version took, and what the other version or the peer did."""
    sides = [
        (Path(rocfront.__file__).parents[1], folder / "own-kernels", None),
        (other / "src", folder / "other-kernels", work.peer),
    ]
    words, runs = work.words(), []
    for source, kernels, peer in () if work.is_cold else sides:
        run(source, kernels, (work.warm_up or work.words)(), peer)
    for _ in range(repeats):
        for source, kernels, peer in sides:
            empty = Path(tempfile.mkdtemp(dir=folder))
            runs.append(run(source, empty if work.is_cold else kernels, words, peer))
    return [min(runs[0::2]), min(runs[1::2])]


def main() -> None:
    """Print a Markdown table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("predictions", type=Path)
    parser.add_argument("--only", help="Names of rows, with commas between.")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()

    print("| Work | This version | The other | Ratio of CPU times |\n|---|---|---|--:|")
    with tempfile.TemporaryDirectory() as name:
        for work in all_work(Path(name), options.predictions):
            if options.only is None or work.name in options.only.split(","):
                own, other = both_sides(work, options.checkout, Path(name), options.repeats)
                ratio = own.cpu_seconds / other.cpu_seconds
                print(f"| {work.name} | {own} | {other} | {ratio:.2f} |", flush=True)


if __name__ == "__main__":
    main()
