"""Comparing models under one set of costs and priors."""

import math
from collections.abc import Mapping
from dataclasses import replace
from itertools import permutations

import numpy as np
from scipy.special import stdtrit

from rocfront.choice.choice import ChoiceRecord
from rocfront.comparison.comparison import ComparisonRecord
from rocfront.evidence.cost_errors import mean_cost_error
from rocfront.evidence.outcomes import RowOutcomes
from rocfront.evidence.ratios import Bounded


def with_choices(
    comparison: ComparisonRecord, choices: Mapping[str, ChoiceRecord]
) -> ComparisonRecord:
    """Add each model's rule, measured on the same rows, and how the costs of each pair differ."""
    differences = {
        (first, second): _difference(choices[first], choices[second], comparison.confidence)
        for first, second in permutations(choices, 2)
    }
    return replace(comparison, choices=dict(choices), cost_difference=differences)


def _difference(first: ChoiceRecord, second: ChoiceRecord, confidence: float) -> Bounded:
    gap, ours, theirs = first.expected_cost - second.expected_cost, first.outcomes, second.outcomes
    has_rows = first.evaluation == "held_out"
    if not (has_rows and isinstance(ours, RowOutcomes) and isinstance(theirs, RowOutcomes)):
        return Bounded(gap, math.nan, math.nan)
    (costs, reaches), (other_costs, other_reaches) = (
        o.row_costs(first.conditions) for o in (ours, theirs)
    )
    reaches = np.maximum(reaches, other_reaches)
    error = mean_cost_error(ours.index, costs - other_costs, reaches, first.conditions)
    freedom = max(ours.index.rows.effective_rows.max() - 1, 1)
    width = float(error * stdtrit(freedom, (1 + confidence) / 2))
    return Bounded(gap, gap - width, gap + width)
