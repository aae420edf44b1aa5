"""A choice, in words and as JSON."""

import math
from collections.abc import Iterator
from dataclasses import asdict

from rocfront.choice.choice import ChoiceRecord
from rocfront.problem.limits import percent
from rocfront.problem.types import Json
from rocfront.reporting.blocks import Block, Heading, Paragraph, Table
from rocfront.reporting.numbers import cost_text, strict
from rocfront.reporting.performance import performance_blocks, performance_json
from rocfront.reporting.rule import certificate_blocks, deciding_blocks
from rocfront.views.facts import BASELINE_NAMES

PROVENANCE = {
    "held_out": "Held out: {} that played no part in choosing the rule.",
    "out_of_fold": "Out of fold: each of {} was decided by a rule made in the same way without "
    "it. This estimates the procedure, not the saved rule, and the intervals are approximate.",
    "certifying": "Measured on the {} that tested the limits. The same rows choose among the "
    "certified rules, so they are not fully held out; the certificate allows for that.",
    "in_sample": "In-sample: {} that also chose the rule, so the figures are optimistic.",
}


def choice_blocks(choice: ChoiceRecord) -> Iterator[Block]:
    """Give the rule, its figures, its savings and its certificate."""
    if choice.rule is not None:
        yield from deciding_blocks(choice.rule)
    yield from map(Paragraph, origin_sentences(choice))
    yield from performance_blocks(choice, PROVENANCE[choice.evaluation])
    yield from baseline_blocks(choice)
    yield from price_blocks(choice)
    yield from certificate_blocks(choice.certificate, choice.conditions)


def origin_sentences(choice: ChoiceRecord) -> Iterator[str]:
    """Say how the rule was found, and what of a front it is."""
    if choice.mixture is not None:
        parts = (
            f"{percent(share)} {'member ' * isinstance(part, int)}{part}"
            for part, share in choice.mixture.items()
        )
        yield f"The mixture is {', '.join(parts)}."
    member = "" if choice.member is None else f"Member {choice.member}. "
    yield member + choice.notes[-1]


def baseline_blocks(choice: ChoiceRecord) -> Iterator[Block]:
    """Give what the plain ways of deciding cost on the same rows."""
    if math.isnan(choice.expected_cost):
        return
    over_limits, savings = choice.baselines_over_limits, choice.savings
    yield Table(
        [
            (
                BASELINE_NAMES[name],
                cost_text(cost),
                _saving(savings[name]),
                "but it breaks a limit" * (name in over_limits and cost < choice.expected_cost),
            )
            for name, cost in choice.baselines.items()
        ]
    )
    if choice.least_cost:
        yield Paragraph(
            f"  Savings are shares of the cost above {cost_text(choice.least_cost)} per row, which "
            "deciding with every true class known would cost.",
            is_aside=True,
        )
    lead = choice.expected_cost - min(choice.baselines.values())
    if not choice.limits and 0 < lead < 2 * choice.expected_cost_error:
        yield Paragraph("  A gap of under two standard errors may be chance.", is_aside=True)


def price_blocks(choice: ChoiceRecord) -> Iterator[Block]:
    """Say what the limits cost."""
    price = choice.price_of_limits
    if price is None or math.isnan(price.total):
        return
    if not price.total:
        yield Heading("The limits cost nothing over the best rule without them.")
        return
    yield Heading(f"The limits add {cost_text(price.total)} per row to the best rule's cost.")
    if price.margin:
        yield Paragraph(
            f"Of that, {cost_text(price.margin, 2)} is margin for chance. Twice the labels would "
            f"save about {cost_text(price.saved_by_twice_the_labels, 2)}."
        )
    else:
        yield Paragraph(
            "On these rows none of that is margin for chance, which more labels would cut."
        )
    if price.each:
        savings = [(limit, cost_text(cost, 2) if cost else "nothing") for limit, cost in price.each]
        yield Table(savings, ("limit", "dropping it alone saves"))


def _saving(saving: float) -> str:
    if math.isnan(saving):
        return ""
    if abs(saving) < 5e-4:
        return "the same"
    return f"the rule saves {saving:.1%}" if saving > 0 else f"the rule costs {-saving:.1%} more"


def choice_json(choice: ChoiceRecord) -> Json:
    """Return the figures, and what was chosen."""
    chosen = {
        "certified": choice.certified,
        "certificate": None if choice.certificate is None else asdict(choice.certificate),
        "baselines": choice.baselines,
        "savings": choice.savings,
        "price_of_limits": choice.price_of_limits,
        "member": choice.member,
        "mixture": choice.mixture,
    }
    return performance_json(choice) | strict(chosen)
