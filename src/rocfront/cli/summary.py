"""A front, as a summary for people, as JSON, and as the files of an output folder."""

from pathlib import Path

import numpy as np

from rocfront.cli.console import Terminal, strict
from rocfront.explorer.page import render_report
from rocfront.fronts.front import FrontRecord
from rocfront.io.saved.files import save_front
from rocfront.io.writing.atomic import together, write_text
from rocfront.io.writing.front_table import write_front_table
from rocfront.io.writing.names import refuse_foreign
from rocfront.measures.rates import row_rates
from rocfront.problem.classes import label_text
from rocfront.problem.errors import counted
from rocfront.problem.limits import percent
from rocfront.problem.types import Json
from rocfront.views.facts import BASELINE_NAMES

_MOST_CLASSES_LISTED = 12
_WORST_MISTAKES = 3


def front_files(folder: Path) -> tuple[Path, Path, Path]:
    """Return the paths of the report, the front and its table."""
    return folder / "report.html", folder / "front.npz", folder / "front.csv"


def write_front(front: FrontRecord, folder: Path, title: str, n_jobs: int | None) -> None:
    """Write the report, the front and its table."""
    report, archive, table = front_files(folder)
    refuse_foreign([report, archive, table])
    page = render_report(
        {title: front}, title=title, front_files={title: str(archive)}, n_jobs=n_jobs
    )
    with together():
        save_front(front, archive)
        write_front_table(front, table)
        write_text(report, page)


def front_json(front: FrontRecord) -> Json:
    """Return a front's figures."""
    support = {label_text(name): rows for name, rows in front.support.items()}
    record: Json = {
        "classes": list(support),
        "front_classes": list(front.class_set.texts),
        "rows": sum(support.values()),
        "support": support,
        "held_out_rows": 0 if front.held_out is None else int(front.held_out.support.sum()),
        "front_size": len(front),
        "evaluation": front.evaluation,
        **front.aec.to_json("aec"),
        **front.gini.to_json("gini"),
        "baselines": {name: cost.value for name, cost in front.baselines.items()},
        "baseline_differences": strict(dict(front.baseline_differences)),
        "notes": list(front.notes),
        "warnings": list(front.warnings),
    }
    if (overview := front.overview) is not None:
        record["auc"] = overview.auc
        record["argmax_counts"] = (
            None if overview.confusion is None else overview.confusion.tolist()
        )
    return record


def print_front(terminal: Terminal, front: FrontRecord, title: str) -> None:
    """Summarise a front for someone who has never heard of one."""
    support, size = front.support, len(front.classes)
    terminal.say(
        f"{title}: {counted(sum(support.values()), 'row')}, {len(support):,} classes", "bold"
    )
    if len(support) <= _MOST_CLASSES_LISTED:
        terminal.say(", ".join(f"{label_text(name)} {rows:,}" for name, rows in support.items()))
    terminal.say()
    for name, gap in front.baseline_differences.items():
        if gap.lower > 0:
            terminal.say(
                f"This front costs more than {BASELINE_NAMES.get(name, name)}, beyond chance: by "
                f"{gap.value:.2g} (95% interval {gap.lower:.2g} to {gap.upper:.2g}). Consider "
                "fitting that model, and giving its scores to analyze.\n",
                "bold",
            )
    terminal.say(
        f"The front holds {counted(len(front), 'rule')}: ways of trading the {size * (size - 1)} "
        f"kinds of mistake against each other. {_provenance(front)}"
    )
    tag = "held-out" if front.held_out else "in-sample"
    terminal.heading(f"Average expected cost over all costs of mistakes ({tag}; lower is better)")
    rows = [("the front's rule for each cost", str(front.aec))]
    for name, cost in front.baselines.items():
        rows.append((BASELINE_NAMES.get(name, name), f"{cost.value:#.3g}{_gap(front, name)}"))
    terminal.table(rows)
    raw_bayes = front.baselines.get("raw_bayes")
    if raw_bayes is not None and raw_bayes.value < front.aec.value:
        terminal.say(
            "  Choosing among many rules overfits. For known costs, use pick, as below.", "dim"
        )
    terminal.heading("How well the classes are told apart (1 is perfect)")
    rows = [(f"Gini ({tag}; 0 is chance)", str(front.gini))]
    if front.auc is not None:
        name = "AUC" if len(support) == 2 else "Hand-Till AUC"
        rows.insert(0, (f"{name} (all rows; 0.5 is chance)", f"{front.auc:.3f}"))
    terminal.table(rows)
    if size > 2:
        terminal.say(
            "  Gini falls steeply with more classes; compare it only on the same ones.", "dim"
        )
    if mistakes := worst_mistakes(front):
        terminal.heading("The commonest mistakes of argmax (all rows)")
        terminal.table(
            (f"true {true} called {called}", percent(rate)) for true, called, rate in mistakes
        )


def print_next_steps(terminal: Terminal, front: FrontRecord, folder: Path, *source: object) -> None:
    """Say where the files are, and how to pick a rule from ``source``, a file and its flags."""
    report, archive, table = front_files(folder)
    terminal.heading(f"Open {report} to explore the front.")
    terminal.say(f"Its members are in {archive} and {table}. To get a rule for your costs:")
    true, called, *_ = (*worst_mistakes(front), front.class_set.texts)[0]
    terminal.command("pick", *source, f"--cost={true}:{called}=5", "--out", "rule.json")


def worst_mistakes(front: FrontRecord) -> list[tuple[str, str, float]]:
    """Return argmax's highest error rates, as (true, called, rate)."""
    if front.overview is None or front.overview.confusion is None:
        return []
    rates, names = row_rates(front.overview.confusion), front.overview.classes.texts
    np.fill_diagonal(rates, 0)
    worst = np.argsort(-rates, axis=None, kind="stable")[:_WORST_MISTAKES]
    cells = [divmod(int(cell), len(names)) for cell in worst]
    return [(names[k], names[j], float(rates[k, j])) for k, j in cells if rates[k, j] > 0]


def _gap(front: FrontRecord, baseline: str) -> str:
    gap = front.baseline_differences.get(baseline)
    if gap is None or np.isnan(gap.lower):
        return ""
    return (
        f" (front minus this: {gap.value:+.2g}, 95% interval {gap.lower:+.2g} to {gap.upper:+.2g})"
    )


def _provenance(front: FrontRecord) -> str:
    if front.held_out is None:
        return "They were found and measured on the same rows, so these figures are too good."
    return (
        f"They are measured on {front.held_out.support.sum():,} rows that did not help find them."
    )
