"""Leaving in a picked rule what `monitor` will need."""

from dataclasses import replace

from rocfront.choice.choice import Picked
from rocfront.problem.rows import Rows
from rocfront.rules.class_mix import reference_of


def with_reference(picked: Picked, rows: Rows) -> Picked:
    """Record the scores of some labelled rows, and the rule's outcomes where it was measured."""
    if picked.rule is None or (reference := reference_of(picked.rule.model, rows)) is None:
        return picked
    reference = reference.with_outcomes(picked.outcomes.tally, picked.evaluation == "in_sample")
    return replace(picked, rule=replace(picked.rule, reference=reference))
