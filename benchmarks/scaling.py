"""Time and peak memory of whole commands, from each usual size to ten times it.

    python -m benchmarks.scaling [--only analyze,apply] [--factor 10]

Growth is that beyond start-up, which is measured by `apply` on ten rows. The kernels are compiled
by a first run at the usual size.
"""

import argparse
import tempfile
from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice, permutations
from pathlib import Path
from typing import NamedTuple

import rocfront
from benchmarks.processes import Usage, measure, write_features, write_predictions


class Dimension(NamedTuple):
    """What grows, its usual size, and a command's arguments for any size."""

    command: str
    name: str
    usual: int
    words: Callable[[int], list[object]]


def dimensions(folder: Path) -> Iterator[Dimension]:
    @cache
    def table(rows: int, classes: int = 3, model: int = 0) -> Path:
        return write_predictions(folder / f"m{model}-{rows}x{classes}.csv", rows, classes, model)

    def features(rows: int, width: int) -> list[object]:
        return [write_features(folder / "features.csv", rows, width), "--evaluations", 500]

    def limits(count: int) -> list[object]:
        pairs = islice(permutations(range(10), 2), count)
        return [table(20_000, 10), *(f"--limit=c{true}:c{called}=6%" for true, called in pairs)]

    rule, cost = folder / "rule.json", "--cost=c0:c1=5"
    rocfront.Rule.from_costs(classes=["c0", "c1", "c2"]).save(rule)
    yield Dimension("apply", "rows", 200_000, lambda size: [rule, table(size)])
    yield Dimension("analyze", "rows", 100_000, lambda size: [table(size)])
    yield Dimension("analyze", "classes", 3, lambda size: [table(10_000, size)])
    yield Dimension("pick", "rows", 100_000, lambda size: [table(size), cost])
    yield Dimension("pick", "classes", 100, lambda size: [table(10_000, size), cost])
    yield Dimension("pick", "limits", 2, limits)
    yield Dimension("evolve", "rows", 1_000, lambda size: features(size, 20))
    yield Dimension("evolve", "features", 200, lambda size: features(2_000, size))
    yield Dimension(
        "compare", "models", 2, lambda size: [table(3_000, 3, model) for model in range(size)]
    )


def run(dimension: Dimension, size: int, folder: Path) -> Usage:
    command = dimension.command
    out = folder / {"pick": "picked.json", "apply": "decided.csv"}.get(command, command)
    return measure(["-m", "rocfront", command, *dimension.words(size), "--out", out, "--quiet"])


def main() -> None:
    """Print a Markdown table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", help="Commands, with commas between.")
    parser.add_argument("--factor", type=int, default=10)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        listed = list(dimensions(folder))
        start = min(run(listed[0], 10, folder) for _ in range(2))
        print(f"Start-up: {start}\n")
        print("| Command | Size | Usual | Larger | Growth of CPU time | Growth of memory |")
        print("|---|---|---|---|--:|--:|")
        for each in listed:
            if options.only is None or each.command in options.only.split(","):
                sizes = each.usual, each.usual * options.factor
                _, usual, larger = (run(each, size, folder) for size in (each.usual, *sizes))
                cpu, _, memory = (
                    (high - base) / (low - base)
                    for base, low, high in zip(start, usual, larger, strict=True)
                )
                print(
                    f"| `{each.command}` | {sizes[0]:,} to {sizes[1]:,} {each.name} | {usual} | "
                    f"{larger} | {cpu:.1f}x | {memory:.1f}x |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
