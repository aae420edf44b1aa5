"""A rule's figures, for people and as JSON."""

import math
from collections.abc import Iterable

import numpy as np

from rocfront.choice.choice import ChoiceRecord
from rocfront.cli.console import Terminal, strict
from rocfront.evidence.performance import Bounded, PerformanceRecord
from rocfront.problem.decisions import REFER
from rocfront.problem.errors import counted
from rocfront.problem.limits import percent
from rocfront.problem.types import Json
from rocfront.views.facts import BASELINE_NAMES

_SOURCES = {
    "held_out": "Held out: {} that played no part in choosing the rule.",
    "out_of_fold": "Out of fold: each of {} was decided by a rule made in the same way without "
    "it. This estimates the procedure, not the saved rule, and the intervals are approximate.",
    "certifying": "Measured on the {} that tested the limits. They also settled how bold the "
    "rule could be, so they are not fully held out; the bounds on the limits allow for that.",
    "in_sample": "In-sample: {} that also chose the rule, so the figures are too good.",
}
_TAKEN_AS_NEW = (
    "Measured on {}. If any of them helped to choose the rule, the figures are too good."
)
_MOST_CLASSES_IN_A_MATRIX, _MOST_LISTED = 6, 15


def performance_json(result: PerformanceRecord) -> Json:
    """Return the figures, with null for any that no rows show."""
    names, referred = result.class_set.texts, result.referred
    return strict(
        {
            "classes": names,
            "decisions": _decisions(result),
            "rows": int(result.tally.support.sum()),
            "evaluation": result.evaluation,
            "confidence": result.confidence,
            **{key: getattr(result, key).tolist() for key in ("counts", "rates", "lower", "upper")},
            "recall": dict(zip(names, result.recall.values(), strict=True)),
            "precision": dict(zip(names, result.precision.values(), strict=True)),
            "referred": referred,
            "costs": result.conditions.costs.tolist(),
            "priors": dict(zip(names, result.priors.values(), strict=True)),
            "expected_cost": result.expected_cost,
            "expected_cost_error": result.expected_cost_error,
            "limits": result.limits,
            "warnings": result.warnings,
        }
    )


def choice_json(choice: ChoiceRecord) -> Json:
    """Return the figures, and what was chosen."""
    chosen = {
        "certified": choice.certified,
        "certificate": None if choice.certificate is None else choice.certificate.to_json(),
        "baselines": choice.baselines,
        "savings": choice.savings,
        "member": choice.member,
        "mixture": choice.mixture,
    }
    return performance_json(choice) | strict(chosen)


def print_performance(terminal: Terminal, result: PerformanceRecord) -> None:
    """Print the conditions, the counts, and how each limit fared."""
    terminal.say(f"Costs: {'; '.join(result.conditions.describe_costs(result.class_set))}.")
    if len(result.classes) <= _MOST_LISTED:
        source = "fixed" if result.conditions.priors_given else "the class shares"
        terminal.say(f"Priors ({source}): {_shares(result, result.conditions.priors)}.")
    provenance = _SOURCES[result.evaluation] if isinstance(result, ChoiceRecord) else _TAKEN_AS_NEW
    terminal.say(provenance.format(counted(result.tally.support.sum(), "row")))
    method = "Clopper-Pearson" if result.tally.independent else "approximate"
    terminal.heading(f"Counts and rates ({percent(result.confidence)} {method} intervals)")
    (_print_matrix if len(result.classes) <= _MOST_CLASSES_IN_A_MATRIX else _print_mistakes)(
        terminal, result
    )
    _print_classes(terminal, result)
    if result.referred is not None:
        terminal.say(f"  Referred: {_bounded(result.referred)} of all rows.")
    if result.limits:
        terminal.heading(f"Limits (one-sided {percent(result.confidence)} bounds)")
        rows = []
        for limit, fared in zip(result.conditions.limits, result.limits, strict=True):
            bound = (
                f"at least {_share(fared.lower)}"
                if limit.is_floor
                else f"at most {_share(fared.upper)}"
            )
            rows.append((fared.limit, _share(fared.value), bound, fared.verdict))
        terminal.table(rows, ("limit", "observed", "bound", "verdict"))
    cost, error = result.expected_cost, result.expected_cost_error
    if math.isnan(cost):
        terminal.heading("The expected cost is unknown, since a class has no rows.")
    else:
        terminal.heading(f"Expected cost a row: {cost:#.3g} (standard error {error:.2g})")


def print_choice(terminal: Terminal, choice: ChoiceRecord) -> None:
    """Print the rule, its figures, its savings and its certificate."""
    if choice.rule is not None:
        terminal.say(choice.rule.describe(), "bold")
    if choice.mixture is not None:
        parts = (
            f"{percent(share)} {'member ' * isinstance(part, int)}{part}"
            for part, share in choice.mixture.items()
        )
        terminal.say(f"The mixture is {', '.join(parts)}.")
    member = "" if choice.member is None else f"Member {choice.member}. "
    terminal.say(member + choice.notes[-1])
    print_performance(terminal, choice)
    over_limits = choice.baselines_over_limits
    terminal.table(
        (
            BASELINE_NAMES[name],
            f"{cost:#.3g}",
            _saving(choice.savings[name]),
            "but it breaks a limit" * (name in over_limits and choice.savings[name] < 0),
        )
        for name, cost in choice.baselines.items()
    )
    leads = [choice.expected_cost - cost for cost in choice.baselines.values()]
    if not choice.limits and 0 < max(leads) < 2 * choice.expected_cost_error:
        terminal.say("  A gap of under two standard errors may be chance.", "dim")
    if choice.certificate is not None:
        terminal.heading(f"Certified at {percent(choice.confidence)}, provided that:")
        for assumption in choice.certificate.assumptions:
            terminal.say(f"- {assumption}", "dim")
        if choice.conditions.pools_classes and len(choice.classes) <= _MOST_LISTED:
            terminal.say(f"  That mix is {_shares(choice, choice.certificate.class_mix)}.", "dim")
    elif choice.limits:
        terminal.heading("Not certified: the limits may not hold on new rows.")


def _shares(result: PerformanceRecord, shares: Iterable[float]) -> str:
    named = zip(result.class_set.texts, shares, strict=True)
    return ", ".join(f"{name} {percent(share)}" for name, share in named)


def _decisions(result: PerformanceRecord) -> tuple[str, ...]:
    return (*result.class_set.texts, REFER)[: len(result.decisions)]


def _called(result: PerformanceRecord) -> list[str]:
    return [*(f"called {name}" for name in result.class_set.texts), "referred"][
        : len(result.decisions)
    ]


def _print_matrix(terminal: Terminal, result: PerformanceRecord) -> None:
    rows = []
    for true, name in enumerate(result.class_set.texts):
        cells = range(len(result.decisions))
        rows.append((f"true {name}", *(_count(result.counts[true, cell]) for cell in cells)))
        rows.append(("", *(_rate(result, true, cell) for cell in cells)))
    terminal.table(rows, ("", *_called(result)))


def _print_mistakes(terminal: Terminal, result: PerformanceRecord) -> None:
    rates = np.nan_to_num(result.rates) * (1 - np.eye(*result.rates.shape))
    worst = np.argsort(-rates, axis=None, kind="stable")[
        : min(_MOST_LISTED, np.count_nonzero(rates))
    ]
    names, called = result.class_set.texts, _called(result)
    terminal.table(
        (f"true {names[k]} {called[j]}", _count(result.counts[k, j]), _rate(result, k, j))
        for k, j in zip(*np.unravel_index(worst, rates.shape), strict=True)
    )
    terminal.say("  These are the commonest mistakes; --json gives every cell.", "dim")


def _print_classes(terminal: Terminal, result: PerformanceRecord) -> None:
    rows = list(
        zip(result.class_set.texts, result.recall.values(), result.precision.values(), strict=True)
    )
    under_priors = " under the priors (cautious interval)" * result.conditions.priors_given
    many = len(rows) > _MOST_LISTED
    if many:
        rows = sorted(rows, key=lambda row: np.nan_to_num(row[1].value, nan=2))[:_MOST_LISTED]
    terminal.say()
    terminal.table(
        ((name, _bounded(recall), _bounded(precision)) for name, recall, precision in rows),
        ("least recalled" if many else "class", "recall", f"precision{under_priors}"),
    )


def _rate(result: PerformanceRecord, true: int, called: int) -> str:
    return _bounded(Bounded(*(m[true, called] for m in (result.rates, result.lower, result.upper))))


def _bounded(figure: Bounded) -> str:
    if math.isnan(figure.value):
        return "no rows"
    return f"{_share(figure.value)} ({_share(figure.lower)[:-1]}-{_share(figure.upper)})"


def _share(share: float) -> str:
    return "unknown" if math.isnan(share) else percent(share)


def _count(count: float) -> str:
    return f"{count:,.0f}" if count % 1 == 0 else f"{count:,.5g}"


def _saving(saving: float) -> str:
    if math.isnan(saving):
        return ""
    if abs(saving) < 5e-4:
        return "the same"
    return f"the rule saves {saving:.1%}" if saving > 0 else f"the rule costs {-saving:.1%} more"
