"""The candidates of a calibrated model, for any limits."""

from dataclasses import replace

import numpy as np

from rocfront.choice.request import Request
from rocfront.choice.selection import Planner
from rocfront.problem.rows import Rows
from rocfront.problem.splits import thinned
from rocfront.problem.types import Floats
from rocfront.rules.family import RuleFamily
from rocfront.rules.priced import PricedRules
from rocfront.rules.score_model import ScoreModel
from rocfront.search.candidates import Candidates
from rocfront.search.lagrangian import search_multipliers
from rocfront.search.thresholds import softened, takes_thresholds, threshold_rules

_MOST_CUTS, _MOST_CUTS_IN_PAIRS = 4_000, 160
_MOST_PLANNING_CELLS, _FEWEST_PLANNING_ROWS = 150_000, 4_000


def planner_for(model: ScoreModel, rows: Rows, request: Request) -> Planner:
    """Return the search of thresholds where they serve, else that of priced Bayes rules."""
    conditions = request.conditions

    def thresholds(goals: Floats, trust: float) -> tuple[RuleFamily, Candidates]:
        most = _MOST_CUTS_IN_PAIRS if conditions.decisions.refers else _MOST_CUTS
        family = threshold_rules(model, rows, conditions.decisions, most)
        posteriors = model.posteriors(rows.inputs)
        blended = family.tally(rows if trust == 1 else softened(rows, posteriors, trust))
        expected = family.tally(softened(replace(rows, subgroups=None), posteriors, 0.0))
        candidates = Candidates.from_tally(blended, conditions)
        return family, replace(candidates, costs=expected.mean_costs(conditions.regrets))

    def priced(goals: Floats, trust: float) -> tuple[RuleFamily, Candidates]:
        most = max(_MOST_PLANNING_CELLS // len(rows.classes), _FEWEST_PLANNING_ROWS)
        family = PricedRules(model, conditions, rows.shares, np.empty(0))
        part = thinned(rows, most, request.rng)
        return search_multipliers(family, part, goals, trust, request.n_jobs)

    return thresholds if takes_thresholds(conditions) else priced
