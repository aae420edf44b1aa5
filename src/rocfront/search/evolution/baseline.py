"""The papers' baseline: one member of a front, with its threshold or class weights moved."""

from dataclasses import replace

import numpy as np

from rocfront.kernels.threads import map_threads
from rocfront.measures.expected_cost import condition_draws
from rocfront.measures.rates import as_matrices
from rocfront.problem.decisions import Decisions
from rocfront.problem.rows import Rows
from rocfront.problem.splits import thinned
from rocfront.problem.types import Floats
from rocfront.rules.feature_model import FeatureModel, HighestLogit
from rocfront.rules.policies import Thresholds
from rocfront.rules.rule import RuleRecord
from rocfront.rules.rule_set import RuleSet
from rocfront.search.climbing import climb_class_weights
from rocfront.search.evolution.genomes import constant_offsets
from rocfront.search.sweep import every_cut

N_CLIMBS = 300
_CLIMBED_ROWS = 6_000


def moved(model: FeatureModel, rows: Rows, rng: np.random.Generator, n_jobs: int | None) -> RuleSet:
    """Return every threshold for two classes; for more, a hill-climb for each of many conditions.

    ``rows`` are as the model's architecture encodes them.
    """
    logits = model.logits_of(rows.inputs)
    if len(rows.classes) == 2:
        cuts = every_cut(logits[1] - logits[0])
        template = RuleRecord(Decisions(rows.classes), model, Thresholds(np.zeros(1), (0, 1)))
        return RuleSet(template, {"policy.cuts": cuts[:, np.newaxis]})
    offsets = _climbs(thinned(replace(rows, inputs=logits.T), _CLIMBED_ROWS, rng), rng, n_jobs)
    return RuleSet(
        RuleRecord(Decisions(rows.classes), model, HighestLogit(offsets[0])),
        {"policy.offsets": offsets},
    )


def _climbs(rows: Rows, rng: np.random.Generator, n_jobs: int | None) -> Floats:
    size, logits = len(rows.classes), np.ascontiguousarray(rows.inputs.T)
    shares = (1.0 if rows.weights is None else rows.weights) / rows.totals[rows.y]
    conditions = as_matrices(condition_draws(size * (size - 1), N_CLIMBS, rng))
    log_weights = map_threads(
        lambda costs: climb_class_weights(logits, rows.y, shares, costs), list(conditions), n_jobs
    )
    return np.vstack([np.zeros(size), -np.array(log_weights), constant_offsets(size)])
