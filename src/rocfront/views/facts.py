"""A front's headline figures, each with its meaning in plain words."""

from dataclasses import dataclass

import numpy as np

from rocfront.fronts.front import FrontRecord
from rocfront.measures.estimate import Estimate
from rocfront.rules.score_model import ScoreModel

BASELINE_NAMES = {
    "argmax": "argmax (the highest score)",
    "raw_bayes": "the Bayes rule on the raw scores",
    "moved_threshold": "one member, with its threshold moved",
    "climbed_weights": "one member, with its class weights moved",
    "logistic_regression": "logistic regression",
    "boosting": "gradient boosting",
    "best_constant": "the best constant decision",
}


@dataclass(frozen=True)
class Fact:
    """One figure. It ``compares`` if it can rank one front against another."""

    name: str
    value: str
    meaning: str
    compares: bool = False


def facts_of(front: FrontRecord) -> list[Fact]:
    rows = "held-out rows" if front.held_out else "rows that chose it, so it is too low"
    others = "; ".join(
        f"{cost.value:#.3g} for {BASELINE_NAMES.get(name, name)}"
        for name, cost in front.baselines.items()
    )
    facts = [
        Fact(
            "Classes",
            _classes(front),
            "Rows of the matrix are true classes; columns are decisions.",
        ),
        _rows(front),
        Fact(
            "AEC",
            brief(front.aec),
            "Average expected cost; lower is better. For each weighting of the mistakes the "
            f"cheapest rule is chosen, and its cost is measured on {rows}.{_errors(front.aec)} "
            f"For comparison: {others}.",
            compares=True,
        ),
        Fact(
            "Gini",
            brief(front.gini),
            "The share of better-than-chance outcomes that some rule beats; 1 is perfect. It takes "
            "the best rule after the fact, and falls steeply with more classes."
            f"{_errors(front.gini)}",
            compares=True,
        ),
    ]
    if front.auc is not None:
        kind = "Area under the ROC curve" if len(front.support) == 2 else "Hand and Till's mean AUC"
        facts.append(Fact("AUC", f"{front.auc:.3f}", f"{kind}, on all rows; 0.5 is chance."))
    return facts


def features_used(front: FrontRecord) -> tuple[str, ...]:
    """Name the features that an evolved front's rules read. Rules on scores read none."""
    model = None if front.rules is None else front.rules.template.model
    return () if model is None or isinstance(model, ScoreModel) else model.columns


def baseline_verdicts(front: FrontRecord) -> list[str]:
    """Say how an evolved front fares against each baseline, the strongest first."""
    names = sorted(front.baseline_fronts, key=lambda name: front.baselines[name].value)
    gaps = front.baseline_differences
    names.sort(key=lambda name: not (name in gaps and gaps[name].lower > 0))
    return [_against(front, name) for name in names]


def _against(front: FrontRecord, name: str) -> str:
    rival, gap = BASELINE_NAMES.get(name, name), front.baseline_differences.get(name)
    costs = f"AEC {front.aec.value:#.3g} against {front.baselines[name].value:#.3g}"
    lead = f"Against {rival}: "
    if front.held_out is None:
        return f"{lead}{costs}, in-sample, which cannot say which is better."
    if gap is None or np.isnan(gap.lower):
        return f"{lead}{costs}, with no paired interval, so the difference may be chance."
    verdict = "the difference may be chance"
    if gap.upper < 0 or gap.lower > 0:
        verdict = f"the evolved front costs {'less' if gap.upper < 0 else 'more'}, beyond chance"
    interval = f"{gap.lower:+.2g} to {gap.upper:+.2g}".replace("-", "\N{MINUS SIGN}")
    return f"{lead}{verdict} ({costs}; paired 95% interval of the difference {interval})."


def brief(estimate: Estimate) -> str:
    """Write an estimate with its sampling error, where that is known."""
    if estimate.below_resolution:
        return "below resolution"
    if not estimate.sampling_error:
        return f"{estimate.value:#.3g}"
    return f"{estimate.value:#.3g} ± {float(f'{estimate.sampling_error:.2g}'):g}"


def _errors(estimate: Estimate) -> str:
    if estimate.upper_bound is not None:
        return f" Here it is under {estimate.upper_bound:.1g}, too small to measure."
    sentences = " The ± is its sampling error." if estimate.sampling_error else ""
    if estimate.monte_carlo_error:
        error = np.format_float_positional(estimate.monte_carlo_error, 1, fractional=False)
        sentences += f" Its Monte Carlo error is {error}."
    return sentences


def _classes(front: FrontRecord) -> str:
    shown, total = len(front.classes), len(front.support)
    return str(shown) if shown == total else f"{shown}, pooled from {total:,}"


def _rows(front: FrontRecord) -> Fact:
    selection = int(front.selection.support.sum())
    if front.reused is not None:
        meaning = "The test rows repeat rows that found the rules, so every figure is optimistic."
        return Fact("Rows", f"{int(front.reused.support.sum()):,} in-sample", meaning)
    if front.held_out is None:
        meaning = "No rows were held out, so every figure is in-sample and better than the truth."
        return Fact("Rows", f"{selection:,} in-sample", meaning)
    held_out = int(front.held_out.support.sum())
    return Fact(
        "Rows",
        f"{selection + held_out:,}",
        f"{selection:,} selection rows found the rules, and place them in the views. "
        f"{held_out:,} held-out rows played no part in that, and fill the matrix.",
    )
