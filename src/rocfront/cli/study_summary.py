"""A study's outcome, as a summary for people and as JSON."""

from collections.abc import Sequence
from pathlib import Path

from rocfront.cli.console import Terminal
from rocfront.problem.errors import counted
from rocfront.problem.types import Json
from rocfront.studies.grid import METHODS
from rocfront.studies.runner import Outcome
from rocfront.studies.summary import CELL, mean_aec


def study_json(outcome: Outcome, warnings: Sequence[str]) -> Json:
    """Return the counts of runs, and each method's mean AEC in each cell of the grid."""
    return {
        "runs": outcome.n_runs,
        "resumed": outcome.n_resumed,
        "failures": outcome.failures,
        "cpu_seconds": outcome.cpu_seconds,
        "means": mean_aec(outcome.results).to_dict("records"),
        "warnings": [*warnings, *outcome.warnings],
    }


def print_study(terminal: Terminal, outcome: Outcome, folder: Path) -> None:
    """Print the mean test AEC, with a column for each method."""
    resumed = f", {outcome.n_resumed:,} of them done earlier" if outcome.n_resumed else ""
    failed = f", {len(outcome.failures):,} failed" if outcome.failures else ""
    terminal.say(
        f"{counted(outcome.n_runs, 'run')}{resumed}{failed}; "
        f"{counted(round(outcome.cpu_seconds), 'second')} of processor time.",
        "bold",
    )
    means = mean_aec(outcome.results)
    methods = [method for method in METHODS if method in set(means["method"])]
    rows = []
    for cell, part in means.groupby(CELL, sort=False):
        costs = dict(zip(part["method"], part["test_aec"], strict=True))
        names = [str(name or "") for name in cell]
        rows.append([*names, *(f"{costs[m]:.4f}" if m in costs else "" for m in methods)])
    terminal.heading("Mean average expected cost on the test rows (lower is better)")
    terminal.table(rows, [*CELL, *methods])
    terminal.heading(f"Open {folder / 'report.html'} for the figures and the significance tests.")
    terminal.say(f"Every run is in {folder / 'results.csv'}.")
