"""A comparison: in words, as JSON and as columns."""

import math
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from rocfront.comparison.comparison import ComparisonRecord
from rocfront.problem.classes import label_text
from rocfront.problem.limits import percent
from rocfront.problem.types import Json
from rocfront.reporting.blocks import Block, Heading, Paragraph, Table
from rocfront.reporting.numbers import cost_text, strict
from rocfront.reporting.rule import condition_blocks
from rocfront.views.comparison import comparison_table


def comparison_blocks(result: ComparisonRecord) -> Iterator[Block]:
    """Give each model's figures, each pair's, and the conclusions."""
    rows = "Held-out" if result.evaluation == "held_out" else "In-sample"
    yield Heading(f"{rows} figures. Lower average expected cost (AEC) is better.")
    yield Table(
        [
            (name, str(front.aec), str(front.gini), f"{result.win_share[name]:.0%} of costs")
            for name, front in result.fronts.items()
        ],
        ("model", "AEC", "Gini", "cheapest for"),
    )
    table = comparison_table(result)
    yield from (
        Heading(table.title),
        Paragraph(table.hint, True),
        Table(table.rows, table.headings),
    )
    yield Heading("Over all costs")
    yield from map(Paragraph, table.sentences)
    if result.choices:
        yield from _given_costs(result)


def _given_costs(result: ComparisonRecord) -> Iterator[Block]:
    yield Heading("Under your costs and priors")
    yield from condition_blocks(next(iter(result.choices.values())).conditions)
    yield Table(
        [
            (name, cost_text(choice.expected_cost), cost_text(choice.expected_cost_error, 2))
            for name, choice in result.choices.items()
        ],
        ("model", "cost per row", "standard error"),
    )
    rows = []
    for first, second in combinations(result.choices, 2):
        gap, lower, upper = result.cost_difference[first, second]
        interval = (
            "not paired" if math.isnan(lower) else f"{cost_text(lower)} to {cost_text(upper)}"
        )
        cheaper = first if upper < 0 else second if lower > 0 else ""
        rows.append((f"{first} against {second}", cost_text(gap), interval, cheaper))
    interval = f"paired {percent(result.confidence)} interval"
    yield Table(rows, ("pair", "difference", interval, "cheaper beyond chance"))


def comparison_json(result: ComparisonRecord) -> Json:
    """Return the figures of each model and of each ordered pair."""
    pairs = [
        {"first": a, "second": b, "aec_difference": gap, **result.delta[a, b].to_json("delta")}
        | ({"cost_difference": result.cost_difference[a, b]} if result.choices else {})
        for (a, b), gap in result.aec_difference.items()
    ]
    return strict(
        {
            "classes": list(map(label_text, result.classes)),
            "evaluation": result.evaluation,
            "confidence": result.confidence,
            "paired": result.paired,
            "best": result.best,
            "models": {name: _model_figures(result, name) for name in result.fronts},
            "pairs": pairs,
            "wins": result.wins,
            "warnings": result.warnings,
        }
    )


def comparison_columns(result: ComparisonRecord) -> dict[str, list[Any]]:
    """Return a row for each model."""
    rows = [{"model": name, **_model_figures(result, name)} for name in result.fronts]
    return {key: [row[key] for row in rows] for key in rows[0]}


def _model_figures(result: ComparisonRecord, name: str) -> Json:
    front = result.fronts[name]
    figures = {
        "front_size": len(front),
        "auc": front.auc,
        **front.aec.to_json("aec"),
        **front.gini.to_json("gini"),
        "win_share": result.win_share[name],
    }
    if choice := result.choices.get(name):
        figures["expected_cost"] = choice.expected_cost
        figures["expected_cost_error"] = choice.expected_cost_error
    return figures
