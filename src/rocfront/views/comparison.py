"""A comparison of models, in words and as a table."""

from dataclasses import dataclass
from itertools import combinations

from rocfront.comparison.comparison import ComparisonRecord
from rocfront.problem.limits import percent
from rocfront.views.facts import brief


@dataclass(frozen=True)
class ComparisonTable:
    """A row for each pair of models, a line on how to read them, and the conclusions."""

    title: str
    hint: str
    headings: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    sentences: tuple[str, ...]


def _signed(value: float) -> str:
    return f"{value:+.3g}".replace("-", "\N{MINUS SIGN}")


def comparison_table(comparison: ComparisonRecord) -> ComparisonTable:
    def row(first: str, second: str) -> tuple[str, ...]:
        gap, lower, upper = comparison.aec_difference[first, second]
        return (
            f"{first} against {second}",
            _signed(gap),
            f"{_signed(lower)} to {_signed(upper)}" if comparison.paired else "not paired",
            brief(comparison.delta[first, second]),
            brief(comparison.delta[second, first]),
        )

    interval = f"Paired {percent(comparison.confidence)} interval"
    return ComparisonTable(
        "Pair by pair",
        "A negative AEC difference favours the first. Delta is the share of outcomes that only "
        "one of the two reaches.",
        ("Pair", "AEC difference", interval, "Delta, first", "Delta, second"),
        tuple(row(*pair) for pair in combinations(comparison.fronts, 2)),
        comparison.verdicts,
    )
