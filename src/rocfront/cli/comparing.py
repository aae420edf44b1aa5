"""A comparison, for people and as JSON."""

from collections import Counter
from pathlib import Path

from rocfront.cli.console import Terminal, strict
from rocfront.comparison.comparison import ComparisonRecord
from rocfront.problem.classes import label_text
from rocfront.problem.types import Json
from rocfront.views.comparison import comparison_table


def named(sources: list[str]) -> dict[str, str]:
    """Name each model by the shortest part of its path that tells all of them apart."""
    paths = [Path(source) for source in sources]
    for names in ([p.stem for p in paths], [p.parent.name for p in paths], sources):
        if all(names) and len(set(names)) == len(names):
            return dict(zip(names, sources, strict=True))
    seen: Counter[str] = Counter()
    files = {}
    for source in sources:
        seen[source] += 1
        files[f"{source} ({seen[source]})"] = source
    return files


def comparison_json(result: ComparisonRecord) -> Json:
    """Return the figures of each model and of each ordered pair."""
    models = {
        name: {
            "front_size": len(front),
            "auc": front.auc,
            **front.aec.to_json("aec"),
            **front.gini.to_json("gini"),
            "win_share": result.win_share[name],
        }
        for name, front in result.fronts.items()
    }
    pairs = [
        {"first": a, "second": b, "aec_difference": gap, **result.delta[a, b].to_json("delta")}
        for (a, b), gap in result.aec_difference.items()
    ]
    return strict(
        {
            "classes": list(map(label_text, result.classes)),
            "evaluation": result.evaluation,
            "confidence": result.confidence,
            "paired": result.paired,
            "best": result.best,
            "models": models,
            "pairs": pairs,
            "wins": result.wins,
            "warnings": result.warnings,
        }
    )


def print_comparison(terminal: Terminal, result: ComparisonRecord) -> None:
    """Print each model's figures, each pair's, and the conclusions."""
    rows = "Held-out" if result.evaluation == "held_out" else "In-sample"
    terminal.say(f"{rows} figures. Lower average expected cost (AEC) is better.", "bold")
    terminal.table(
        (
            (name, str(front.aec), str(front.gini), f"{result.win_share[name]:.0%} of costs")
            for name, front in result.fronts.items()
        ),
        ("model", "AEC", "Gini", "cheapest for"),
    )
    table = comparison_table(result)
    terminal.heading(table.title)
    terminal.say(table.hint, "dim")
    terminal.table(table.rows, table.headings)
    terminal.say()
    for sentence in table.sentences:
        terminal.say(sentence)
