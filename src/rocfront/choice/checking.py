"""Measuring a given rule on new rows."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from rocfront.choice.reconditioning import conditions_of
from rocfront.choice.vetting import doubts_about
from rocfront.evidence.class_mix import mixes_differ
from rocfront.evidence.diagnostics import rare_classes
from rocfront.evidence.independence import dependence, with_repeats_grouped
from rocfront.evidence.outcomes import RowOutcomes
from rocfront.evidence.performance import PerformanceRecord, measure
from rocfront.evidence.units import UnitIndex
from rocfront.problem.assignment import check_assignment
from rocfront.problem.classes import label_text
from rocfront.problem.conditions import Conditions
from rocfront.problem.errors import listing
from rocfront.problem.frames import side_columns
from rocfront.problem.rows import OtherColumns, Rows, Sampling, aligned_parts
from rocfront.problem.types import Data, Floats
from rocfront.rules.model import Model
from rocfront.rules.rule import RuleRecord
from rocfront.rules.score_model import ScoreModel


def labelled_rows(
    rule: RuleRecord,
    given: tuple[Data, ...],
    *,
    equal_groups: bool | None = None,
    independent: bool = False,
    others: OtherColumns | None = None,
    assigned: bool = False,
) -> Rows:
    """Check new rows for a rule: labels and inputs, then any side columns.

    Groups count as they did when it was picked, unless ``equal_groups`` says otherwise. For a
    file, ``assigned`` says that the user paired its columns with the classes.
    """
    model, given = rule.model, aligned_parts(given)
    if equal_groups is None:
        has_groups = len(given) > 3 and given[3] is not None
        equal_groups = has_groups and conditions_of(rule).sampling.equal_groups
    others = others or partial(side_columns, model.columns, given[1], given[0])
    options = {"equal_groups": equal_groups, "independent": independent, "others": others}
    rows = Rows.of_test(rule.class_set, given, model.read, **options)
    if isinstance(model, ScoreModel) and model.pool is None and not assigned:
        check_assignment(rows, model.layout)
    return rows


def check_rule(rule: RuleRecord, rows: Rows, confidence: float) -> PerformanceRecord:
    """Measure a rule on new rows. Unless it was given priors, their own class mix counts."""
    decisions, classes = rule.decision_set, rule.class_set
    picked_for = conditions_of(rule)
    conditions = picked_for.measured_on(rows).without_largest_units()
    rows, repeats = with_repeats_grouped(rows, dependence(rows, scores_of(rule.model, rows)))
    chances, branches = rule.policy.branches(rule.model, rows.inputs, rows.amounts)
    outcomes = RowOutcomes(UnitIndex(rows), len(decisions), branches, chances)

    warnings = [*rare_classes(rows, classes), *rows.warnings, *repeats]
    warnings += (*_missing_columns(picked_for, rows.sampling), *_other_mix(rule, conditions, rows))
    warnings += _absent_subgroups(rule, conditions)
    if absent := [classes.names[k] for k in np.flatnonzero(rows.support == 0)]:
        warnings.append(f"The class {listing(absent)} has no rows here, so its rates are unknown.")
    warnings += doubts_about(rule.model, rows)
    return measure(conditions, outcomes, "held_out", confidence, tuple(warnings))


def scores_of(model: Model, rows: Rows) -> Floats | None:
    """Return the scores of a model that reads features. Other rows hold their own."""
    return None if isinstance(model, ScoreModel) else model.posteriors(rows.inputs)


def _missing_columns(conditions: Conditions, given: Sampling) -> Iterator[str]:
    """Say where these rows lack a side column that the rule was picked with."""
    picked = conditions.sampling
    if picked.weight is not None and given.weight is None and not conditions.priors_given:
        yield (
            "The rule was picked with row weights, and these rows have none, so they measure it "
            "only if they are a plain sample of its population. If not, give --weight "
            "(sample_weight=)."
        )
    if picked.group is not None and given.group is None:
        yield (
            "The rule was picked with groups, and these rows have none, so the intervals hold "
            "only if each row is a case of its own. If not, give --group (groups=)."
        )
    if picked.subgroups and not given.subgroups and conditions.limits:
        yield (
            "The rule's limits are for each subgroup, and these rows have none, so only the "
            "average is checked. Give --subgroup (subgroup=)."
        )


def _absent_subgroups(rule: RuleRecord, conditions: Conditions) -> Iterator[str]:
    present = set(map(label_text, conditions.subgroups))
    certified = rule.certificate.subgroups if rule.certificate and present else ()
    if absent := [name for name in certified if name not in present]:
        yield f"The subgroup {listing(absent)} has no rows here, so no verdict covers it."


def _other_mix(rule: RuleRecord, conditions: Conditions, rows: Rows) -> Iterator[str]:
    certificate = rule.certificate
    if (
        conditions.priors_given
        and conditions.pools_classes
        and mixes_differ(conditions.priors, np.inf, rows)
    ):
        yield (
            "These rows have another class mix than the rule's priors, and limits that pool "
            "classes are judged at the priors. If the rows are a plain sample of where the rule "
            "works, those verdicts do not hold there: pick again, with a new --prior (priors=)."
        )
    is_own_mix = np.allclose(conditions.priors, rows.shares)
    if certificate is None or not is_own_mix or not conditions.pools_classes:
        return
    if mixes_differ(np.array(certificate.class_mix), sum(certificate.rows), rows):
        yield (
            "These rows have another class mix than the one for which the limits that pool "
            "classes, such as a precision or a share, were certified."
        )
