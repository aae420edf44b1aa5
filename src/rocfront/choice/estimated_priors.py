"""Priors that are estimated from unlabelled scores."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from rocfront.certification.refusals import uncertifiable
from rocfront.choice.request import Request
from rocfront.evidence.reference import MOST_CLASSES
from rocfront.problem.conditions import Conditions
from rocfront.problem.errors import InputError, counted, listing
from rocfront.problem.limits import percent
from rocfront.problem.rows import Rows
from rocfront.problem.sums import total
from rocfront.problem.types import Floats
from rocfront.rules.class_mix import MixSums, reference_of
from rocfront.rules.score_model import ScoreModel

_FLAG = "--priors-from (priors_from=)"
_DRIFT = f"No class mix explains the rows of {_FLAG}: the model or its inputs have changed."
# A prior of 0 would silence a class, so each keeps this part of its upper bound.
_LEAST_PART = 0.1
_MOST_LISTED = 6


def check_estimable(conditions: Conditions, certifies: bool) -> None:
    """Refuse what cannot go with estimated priors."""
    if conditions.priors_stated:
        raise InputError(f"--prior (priors=) and {_FLAG} both set the priors. Give one of them.")
    if len(conditions.priors) > MOST_CLASSES:
        raise InputError(f"{_FLAG} takes at most {MOST_CLASSES} classes. Give --prior (priors=).")
    if certifies and conditions.pools_classes:
        pooled = listing((each.describe() for each in conditions.limits if each.pools_classes), 3)
        raise uncertifiable(
            f"The limit {pooled} depends on the class mix, which {_FLAG} only estimates. To "
            "certify it for a mix that you state, give --prior (priors=) instead.",
            conditions,
        )


def estimated_priors(
    model: ScoreModel, rows: Rows, unlabelled: Iterable[Floats], request: Request, certifies: bool
) -> tuple[Conditions, str, tuple[str, ...]]:
    """Return the conditions at the mix of some chunks of scores, with a note and any warning."""
    reference = reference_of(model, rows)
    assert reference is not None
    sums = total(MixSums.of(model, reference, scores) for scores in unlabelled if len(scores))
    if sums is None or sums.bins.sum() < reference.fewest_new_rows:
        raise InputError(f"{_FLAG} has too few rows. Give at least {reference.fewest_new_rows:,}.")
    mix = sums.estimate(reference, request.confidence)
    if mix.drift and certifies:
        raise uncertifiable(f"{_DRIFT} Label some of them, and pick on those.", request.conditions)
    priors = np.maximum(mix.shares, _LEAST_PART * mix.upper)
    listed = ", ".join(
        f"{rows.classes.texts[k]} {percent(mix.shares[k])} "
        f"({percent(mix.lower[k])[:-1]}-{percent(mix.upper[k])})"
        for k in sorted(np.argsort(-priors)[:_MOST_LISTED])
    )
    note = (
        f"The priors are estimated from {counted(sums.bins.sum(), 'unlabelled row')}: {listed}"
        f"{', and so on' * (len(priors) > _MOST_LISTED)}. The other intervals take them as exact."
    )
    stated = replace(request.conditions, priors_given=True, priors_are_weights=False)
    conditions = replace(stated, priors=priors / priors.sum())
    return (
        conditions,
        note,
        (f"{_DRIFT} Neither these priors nor the figures hold for them.",) * mix.drift,
    )
