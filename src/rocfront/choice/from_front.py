"""Picking a member of a front."""

import operator
from dataclasses import replace
from typing import Any

import numpy as np

from rocfront.choice.candidates import Candidates, Lots, cheapest_within, meets_limits
from rocfront.choice.certifying import NOT_INDEPENDENT, Examiner
from rocfront.choice.choice import ChoiceRecord, plain_counts
from rocfront.choice.finding import Request
from rocfront.choice.ordering import Forecast, safest_first
from rocfront.evidence.class_mix import as_measured_on, for_test_rows
from rocfront.evidence.diagnostics import rare_classes
from rocfront.evidence.tally import Tally
from rocfront.fronts.front import FrontRecord
from rocfront.measures.cost_curves import lower_hull
from rocfront.problem.conditions import Conditions
from rocfront.problem.errors import InputError, warn_all
from rocfront.problem.reuse import REPEATED
from rocfront.problem.rows import Rows
from rocfront.problem.types import Data, Evaluation, Floats
from rocfront.rules.certificate import Certificate
from rocfront.rules.mixture import Mixture
from rocfront.rules.model import Model, Policy
from rocfront.rules.policies import bayes_policy, constant_losses
from rocfront.rules.rule import RuleRecord
from rocfront.rules.score_model import ScoreModel

_METHOD = "fixed-sequence test of Clopper-Pearson bounds, in an order set on the selection rows"
_USE_THE_ROWS = "needs the rows, which a front does not hold. Pick from a predictions file"
_SEEN = (
    "The certificate holds only if the limits were fixed before any held-out figure of this "
    "front was seen. If they were not, certify on fresh rows with --test (test=)."
)
# A front of fewer members is too likely to have the same counts on other rows.
_FEWEST_WITNESSES, _MOST_WITNESSES = 5, 32


def pick_member(
    front: FrontRecord,
    member: int | None,
    test: tuple[Data, ...] | None,
    confidence: float,
    certify: bool,
    randomize: bool,
    **conditions: Any,
) -> ChoiceRecord:
    """Check the arguments of `Front.pick`, and pick."""
    request = Request.checked(front_conditions(front, **conditions), confidence, certify, randomize)
    test_rows = None if test is None else front.more_rows(test)
    choice = pick_from_front(front, request, member, test_rows)
    warn_all(choice.warnings)
    return choice


def front_conditions(front: FrontRecord, *, refer: float | None, **named: Any) -> Conditions:
    """Check conditions against what a front can answer."""
    if refer is not None:
        raise InputError(f"Referral {_USE_THE_ROWS}.")
    return Conditions.checked(front.class_set, front.shares, **named)


def pick_from_front(
    front: FrontRecord, request: Request, member: int | None, test: Rows | None
) -> ChoiceRecord:
    """Choose on the selection counts. The held-out counts, or fresh rows, certify and measure."""
    conditions, other_mix = for_test_rows(
        request.conditions, front.selection.effective_rows.sum(), test or front.held_out
    )
    request = replace(request, conditions=conditions)
    if test is not None and _were_counted_before(front, test, request.n_jobs):
        test = replace(test, reuse=REPEATED)
    measured = _Measured(front, test, request.n_jobs)
    evaluation: Evaluation = "in_sample" if test is None and front.held_out is None else "held_out"
    certificate, warnings = None, []
    wants_certificate = bool(conditions.limits) and request.certify and evaluation == "held_out"
    if wants_certificate and measured.independent:
        lots, certificate = _certified(front, measured, request, member)
        evaluation, warnings = "certifying", [_SEEN] if test is None else []
        note = "Members were ordered on the selection rows. This is the cheapest that passed."
    else:
        lots = _chosen(front, request, member)
        warnings = [NOT_INDEPENDENT] if wants_certificate else []
        note = "This is the cheapest choice on the selection rows."
    warnings += conditions.idle_limits(front.class_set)
    if test is not None and test.reuse is not None:
        evaluation, warnings = "in_sample", [test.reuse, *warnings]
    if front.class_set.pooled:
        pool = front.classes[-1]
        warnings.append(f"The rule decides {pool!r} for all the classes that this front pools.")
    tally, single = measured.tally(lots), min(lots) if len(lots) == 1 else len(front)
    return ChoiceRecord(
        front.class_set,
        as_measured_on(conditions, test),
        tally,
        evaluation,
        request.confidence,
        (*rare_classes(tally, front.class_set), *other_mix, *warnings),
        _rule(front, lots, conditions, certificate),
        certificate,
        single if single < len(front) else None,
        None if single < len(front) else {_name(front, i): share for i, share in lots.items()},
        measured.baselines(conditions),
        (note if member is None else f"This is member {single}, as asked.",),
    )


def _were_counted_before(front: FrontRecord, test: Rows, n_jobs: int | None) -> bool:
    """Tell, from some members' counts, whether these are the rows that the front came from."""
    if front.rules is None or len(front) < _FEWEST_WITNESSES:
        return False
    members = np.unique(np.linspace(0, len(front) - 1, _MOST_WITNESSES).astype(np.int64))
    counts = front.rules.take(members).count(test, n_jobs)
    selection, reported = front.selection.counts[members], front.reported.counts[members]
    return any(np.allclose(counts, known, 1e-9, 0) for known in (selection, selection + reported))


class _Measured:
    """The counts that figures come from. Past the last member come the constant rules."""

    def __init__(self, front: FrontRecord, test: Rows | None, n_jobs: int | None) -> None:
        self._front, self._test, self._n_jobs = front, test, n_jobs
        size = len(front.classes)
        self._like = front.reported if test is None else Tally.on(test, test.count(test.y)[None])
        self._constants = self._like.totals[:, None] * np.eye(size)[:, None, :]
        self.independent, self.rows = self._like.independent, self._like.effective_rows

    def members(self, members: list[int]) -> Tally:
        if self._test is None or self._front.rules is None:
            return self._like.take(members)
        rules = self._front.rules.take(np.array(members))
        return replace(self._like, counts=rules.count(self._test, self._n_jobs))

    def tally(self, lots: Lots) -> Tally:
        size = len(self._front)
        parts = [
            self.members([i]).counts[0] if i < size else self._constants[i - size] for i in lots
        ]
        return replace(self._like, counts=np.tensordot([list(lots.values())], parts, axes=1))

    def baselines(self, conditions: Conditions) -> dict[str, Floats]:
        rules, overview = self._front.rules, self._front.overview
        if self._test is None:
            return (
                {} if overview is None or overview.argmax is None else {"argmax": overview.argmax}
            )
        model = None if rules is None else rules.template.model
        return plain_counts(model, self._test, conditions) if isinstance(model, ScoreModel) else {}


def _chosen(front: FrontRecord, request: Request, member: int | None) -> Lots:
    rates, conditions = front.selection.rates, request.conditions
    if member is not None:
        index = _checked_member(front, member)
        if not meets_limits(rates[index], conditions):
            raise InputError(f"Member {index} breaks the limits. Leave out the one or the other.")
        return {index: 1.0}
    usable = np.arange(len(front))
    if request.randomize and conditions.limits:
        size = len(front.classes)
        rates = np.concatenate([rates, 1 - constant_losses(size, size)])
        usable = lower_hull(front.selection.errors) if size == 2 else usable
        usable = np.append(usable, len(front) + np.arange(size))
    candidates = Candidates.from_rates(rates[usable], conditions)
    lots = cheapest_within(candidates, conditions, front.class_set, request.randomize)
    return {int(usable[index]): share for index, share in lots.items()}


def _certified(
    front: FrontRecord, measured: _Measured, request: Request, member: int | None
) -> tuple[Lots, Certificate | None]:
    conditions = request.conditions
    if request.randomize:
        raise InputError(
            f"A certified mixture {_USE_THE_ROWS}, or add --no-certify (certify=False)."
        )
    if member is None:
        forecast = Forecast.of(
            conditions, front.selection.effective_rows, measured.rows, request.risk
        )
        candidates = Candidates.from_rates(front.selection.rates, conditions)
        order = [min(lots) for lots in safest_first(candidates, forecast)]
    else:
        order = [_checked_member(front, member)]
    examiner, counted = Examiner(front.class_set, conditions, request.risk), measured.members(order)
    best, tally = examiner.last_to_pass((m, counted.take([i])) for i, m in enumerate(order))
    return {best: 1.0}, examiner.certificate(tally, request.confidence, _METHOD)


def _checked_member(front: FrontRecord, member: int) -> int:
    try:
        return range(len(front))[operator.index(member)]
    except (IndexError, TypeError):
        raise InputError(
            f"There is no member {member!r}. They are numbered from 0 to {len(front) - 1}."
        ) from None


def _name(front: FrontRecord, index: int) -> int | str:
    return index if index < len(front) else f"always {front.class_set.texts[index - len(front)]}"


def _rule(
    front: FrontRecord, lots: Lots, conditions: Conditions, certificate: Certificate | None
) -> RuleRecord | None:
    if front.rules is None:
        return None
    template, size, shared = front.rules.template, len(front.classes), front.rules.share_a_model

    def part(index: int) -> tuple[Policy, Model | None]:
        if index >= len(front):
            return bayes_policy(
                template.model, constant_losses(size, size)[index - len(front)]
            ), None
        member = front[index]
        return member.policy, None if shared else member.model

    parts = tuple(map(part, lots))
    policy, model = parts[0]
    if len(parts) > 1:
        policy, model = Mixture(np.array(list(lots.values())), parts), None
    return RuleRecord(
        template.decision_set, model or template.model, policy, conditions, certificate
    )
