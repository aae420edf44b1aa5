"""Wording the certificate of a rule that passed."""

from collections.abc import Iterator

from rocfront.evidence.outcomes import Outcomes
from rocfront.evidence.ratio_tests import Betting
from rocfront.evidence.ratios import limit_ratio
from rocfront.problem.classes import label_text
from rocfront.problem.conditions import Conditions
from rocfront.problem.errors import listing
from rocfront.rules.certificate import CLOPPER_PEARSON, ROW, Certificate

_GROUP, _WEIGHTED_ROW = "group", "weighted row"


def certificate_for(
    conditions: Conditions, outcomes: Outcomes, confidence: float, order: str
) -> Certificate:
    """Record a passed test. ``order`` says where its sequence came from."""
    tally, sampling = outcomes.tally, conditions.sampling
    unit = ROW if outcomes.is_binomial else _WEIGHTED_ROW if sampling.group is None else _GROUP
    methods = (limit_ratio(test, outcomes, conditions).method for test in conditions.tests)
    bound = Betting.method if Betting.method in methods else CLOPPER_PEARSON
    largest = tuple(limit.largest for limit in conditions.limits if limit.largest is not None)
    subgroups = tuple(map(label_text, conditions.subgroups))
    return Certificate(
        confidence,
        f"fixed-sequence test of {bound} bounds, {order}",
        tuple(tally.support.tolist()),
        tuple((conditions.priors if conditions.priors_given else tally.shares).tolist()),
        tuple(_assumptions(conditions, unit, largest, subgroups)),
        unit,
        bound,
        largest,
        subgroups,
    )


def _assumptions(
    conditions: Conditions, unit: str, largest: tuple[float, ...], subgroups: tuple[str, ...]
) -> Iterator[str]:
    yield (
        "The scores come from one fitted model, which never saw the certifying rows. Refitting "
        "it, or pooling scores from several folds' models, voids the certificate."
    )
    if unit == ROW:
        yield "The certifying rows are independent, and each class's future rows are drawn alike."
    else:
        yield f"The certifying {unit}s are independent, and future ones are drawn like them."
    if conditions.sampling.equal_groups:
        yield (
            "Each group counts the same: a class's rate is the mean of the groups' own rates, and "
            "in a limit that pools classes, each group's rows share one unit of weight."
        )
    if largest:
        sizes = " or ".join(dict.fromkeys(f"{size:,.6g}" for size in largest))
        in_turn = " (by limit)" * (len(set(largest)) > 1)
        if conditions.sampling.weight is None:
            what = f"A group with more than {sizes}{in_turn} rows in a limit"
        else:
            what = f"A {unit} whose weight in a limit is over {sizes}{in_turn}"
        yield f"{what} counts as one of that size. Far larger ones may be too rare to be seen."
    if subgroups:
        yield f"The limits are certified in each of these subgroups alone: {listing(subgroups)}."
    yield "The limits were fixed before any figure from the certifying rows was seen."
    if conditions.pools_classes:
        yield "Limits that pool classes hold for the stored class mix."
