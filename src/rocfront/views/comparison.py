"""A comparison of models, as tables."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from rocfront.views.facts import brief

if TYPE_CHECKING:
    from rocfront.choice.comparison import Comparison


@dataclass(frozen=True)
class Table:
    """Rows of text, with one line on how to read them and sentences that draw conclusions."""

    title: str
    hint: str
    headings: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    sentences: tuple[str, ...] = ()


def comparison_tables(comparison: "Comparison") -> list[Table]:
    order = list(comparison.fronts)
    rows = []
    for (first, second), (gap, lower, upper) in comparison.aec_difference.items():
        if (
            order.index(first) > order.index(second)
            and (second, first) in comparison.aec_difference
        ):
            continue
        rows.append(
            (
                f"{first} against {second}",
                f"{gap:+.3g}",
                "not paired" if not comparison.paired else f"{lower:+.3g} to {upper:+.3g}",
                brief(comparison.delta[first, second]),
                brief(comparison.delta[second, first]),
            )
        )
    return [
        Table(
            "Which is better?",
            "A negative AEC difference favours the first. Delta is the share of outcomes that only "
            "one of the two reaches.",
            ("Pair", "AEC difference", "Paired interval", "Delta, first", "Delta, second"),
            tuple(rows),
            tuple(comparison.verdicts),
        )
    ]
