"""A front, in words and as JSON."""

from collections.abc import Iterator

import numpy as np

from rocfront.fronts.front import FrontRecord
from rocfront.measures.rates import row_rates
from rocfront.problem.classes import label_text
from rocfront.problem.errors import counted
from rocfront.problem.limits import percent
from rocfront.problem.types import Json
from rocfront.reporting.blocks import Block, Heading, Paragraph, Table
from rocfront.reporting.numbers import strict
from rocfront.views.facts import BASELINE_NAMES

_MOST_CLASSES_LISTED = 12
_WORST_MISTAKES = 3


def front_blocks(front: FrontRecord) -> Iterator[Block]:
    """Summarise a front for someone who has never heard of one."""
    support, size = front.support, len(front.classes)
    for name, gap in front.baseline_differences.items():
        if gap.lower > 0:
            yield Heading(
                f"On held-out rows, {BASELINE_NAMES.get(name, name)} costs less than this front, "
                f"beyond chance: by {gap.value:.2g} ({gap.lower:.2g} to {gap.upper:.2g}). "
                "Consider fitting that model, and analysing its scores."
            )
    yield Heading(f"{counted(sum(support.values()), 'row')}, {len(support):,} classes")
    if len(support) <= _MOST_CLASSES_LISTED:
        yield Paragraph(", ".join(f"{label_text(name)} {rows:,}" for name, rows in support.items()))
    yield Paragraph(
        f"The front holds {counted(len(front), 'rule')}: ways of trading the {size * (size - 1)} "
        f"kinds of mistake against each other. {_provenance(front)}"
    )
    if front.baseline_fronts and front.notes:
        yield Paragraph(front.notes[0])  # An evolved front's first note names its model.
    tag = "held-out" if front.held_out else "in-sample"
    yield Heading(f"Average expected cost over all costs of mistakes ({tag}; lower is better)")
    yield _costs(front)
    raw_bayes = front.baselines.get("raw_bayes")
    if raw_bayes is not None and raw_bayes.value < front.aec.value:
        yield Paragraph("  Choosing among many rules overfits. For known costs, use pick.", True)
    yield Heading("How well the classes are told apart (1 is perfect)")
    rows = [(f"Gini ({tag}; 0 is chance)", str(front.gini))]
    if front.auc is not None:
        name = "AUC" if len(support) == 2 else "Hand-Till AUC"
        rows.insert(0, (f"{name} (all rows; 0.5 is chance)", f"{front.auc:.3f}"))
    yield Table(rows)
    if size > 2:
        yield Paragraph(
            "  Gini falls steeply with more classes; compare it on the same ones.", True
        )
    if mistakes := worst_mistakes(front):
        yield Heading("The commonest mistakes of argmax (all rows)")
        yield Table([(f"true {k} called {j}", percent(rate)) for k, j, rate in mistakes])


def _costs(front: FrontRecord) -> Table:
    rows = [("the front's rule for each cost", str(front.aec), "")]
    for name, cost in front.baselines.items():
        gap, paired = front.baseline_differences.get(name), ""
        if gap is not None and not np.isnan(gap.lower):
            paired = f"the front differs by {gap.lower:+.2g} to {gap.upper:+.2g} (paired, 95%)"
        rows.append((BASELINE_NAMES.get(name, name), f"{cost.value:#.3g}", paired))
    return Table(rows)


def _provenance(front: FrontRecord) -> str:
    if front.held_out is None:
        return "They were found and measured on the same rows, so these figures are optimistic."
    return (
        f"They are measured on {front.held_out.support.sum():,} rows that did not help find them."
    )


def worst_mistakes(front: FrontRecord) -> list[tuple[str, str, float]]:
    """Return argmax's highest error rates, as (true, called, rate)."""
    if front.overview is None or front.overview.confusion is None:
        return []
    rates, names = row_rates(front.overview.confusion), front.overview.classes.texts
    np.fill_diagonal(rates, 0)
    worst = np.argsort(-rates, axis=None, kind="stable")[:_WORST_MISTAKES]
    cells = [divmod(int(cell), len(names)) for cell in worst]
    return [(names[k], names[j], float(rates[k, j])) for k, j in cells if rates[k, j] > 0]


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
        "baseline_differences": dict(front.baseline_differences),
        "notes": list(front.notes),
        "warnings": list(front.warnings),
    }
    if (overview := front.overview) is not None:
        record["auc"] = overview.auc
        record["argmax_counts"] = (
            None if overview.confusion is None else overview.confusion.tolist()
        )
    return strict(record)
