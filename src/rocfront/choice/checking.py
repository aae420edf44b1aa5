"""Measuring a given rule on new rows."""

import numpy as np

from rocfront.evidence.bounds import checked_confidence
from rocfront.evidence.class_mix import as_measured_on, mixes_differ
from rocfront.evidence.diagnostics import diagnose, rare_classes
from rocfront.evidence.performance import PerformanceRecord
from rocfront.evidence.tally import Tally
from rocfront.problem.conditions import Conditions
from rocfront.problem.errors import listing, warn_all
from rocfront.problem.rows import Rows
from rocfront.problem.types import Data
from rocfront.rules.rule import RuleRecord
from rocfront.rules.score_model import ScoreModel


def evaluate_rule(
    rule: RuleRecord, y_true: Data, rows: Data, sample_weight: Data, groups: Data, confidence: float
) -> PerformanceRecord:
    """Measure a rule on new rows. Unless it was given priors, their own class mix counts."""
    classes = rule.class_set
    sample = Rows.checked(classes, y_true, rule.model.read(rows), sample_weight, groups)
    conditions = rule.conditions or Conditions(1 - np.eye(len(classes)), sample.shares)
    conditions = as_measured_on(conditions, sample)
    tally = Tally.on(sample, rule.count(sample)[None])
    warnings = (*rare_classes(tally, classes), *_other_mix(rule, conditions, sample))
    if absent := [classes.names[k] for k in np.flatnonzero(sample.support == 0)]:
        warnings += (f"The class {listing(absent)} has no rows here, so its rates are unknown.",)
    elif isinstance(rule.model, ScoreModel) and rule.model.pool is None:
        warnings += tuple(
            diagnose(sample, rule.model.ranking(sample.inputs), rule.model.favoured)[1]
        )
    warn_all(warnings)
    level = checked_confidence(confidence)
    return PerformanceRecord(classes, conditions, tally, "held_out", level, warnings)


def _other_mix(rule: RuleRecord, conditions: Conditions, sample: Rows) -> list[str]:
    certificate = rule.certificate
    if certificate is None or conditions.priors_given or not conditions.pools_classes:
        return []
    if not mixes_differ(np.array(certificate.class_mix), sum(certificate.rows), sample):
        return []
    return [
        "These rows have another class mix than the one for which the limits on precision, "
        "shares and any:CLASS were certified."
    ]
