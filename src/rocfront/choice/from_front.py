"""Picking a member of a front."""

from dataclasses import replace
from typing import Any

import numpy as np

from rocfront.certification.refusals import uncertifiable
from rocfront.choice.checking import scores_of
from rocfront.choice.choice import ChoiceRecord, Picked
from rocfront.choice.limit_prices import meets
from rocfront.choice.referencing import with_reference
from rocfront.choice.request import Request
from rocfront.choice.selection import Planner, Selection, by_meeting, by_testing, with_margin
from rocfront.choice.sources import CountSource, RowSource, Source
from rocfront.choice.vetting import vetted_units
from rocfront.evidence.class_mix import for_test_rows
from rocfront.evidence.outcomes import CountOutcomes, Outcomes
from rocfront.fronts.front import FrontRecord
from rocfront.problem.conditions import Conditions
from rocfront.problem.errors import InputError
from rocfront.problem.limits import Limit
from rocfront.problem.reuse import REPEATED, row_hashes
from rocfront.problem.rows import Rows
from rocfront.problem.splits import SplitError, split
from rocfront.problem.types import Evaluation
from rocfront.rules.family import Extended
from rocfront.rules.policies import LeastRisk, constant_losses
from rocfront.search.candidates import Candidates

_USE_THE_ROWS = "needs the rows, which a front does not hold. Pick from a predictions file"
_SEEN = (
    "The certificate holds only if the limits were fixed before any held-out figure of this "
    "front was seen. If they were not, certify on fresh rows with --test (test=)."
)
_LACKING = (
    "This front's rows had groups or weights, and the test rows have neither. Give theirs with "
    "--group or --weight, or test=(labels, scores, weights, groups). If they are a plain sample "
    "of separate cases, give --independent, or weights of 1."
)
_GIVE_TEST_ROWS = "Give fresh rows with --test (test=), or pick from the predictions."
# A front of fewer members is too likely to have the same counts on other rows.
_FEWEST_WITNESSES, _MOST_WITNESSES = 5, 32
_SHARE_THAT_SIZES_UNITS = 0.1


def front_conditions(front: FrontRecord, **named: Any) -> Conditions:
    """Check conditions against what a front can answer."""
    for name, argument in (("An action", "actions"), ("An amount", "costs_per_amount")):
        if named.get(argument) is not None:
            raise InputError(f"{name} {_USE_THE_ROWS}.")
    conditions = Conditions.checked(front.class_set, front.shares, **named)
    if conditions.decisions.refers:
        raise InputError(f"Referral {_USE_THE_ROWS}.")
    return conditions


def pick_from_front(
    front: FrontRecord, request: Request, member: int | str | None, test: Rows | None
) -> ChoiceRecord:
    """Choose on the selection counts. The held-out counts, or fresh rows, certify and measure."""
    conditions = request.conditions if test is None else request.conditions.for_rows(test)
    selection_rows = front.selection.effective_rows.sum()
    conditions, warnings = for_test_rows(conditions, selection_rows, test or front.held_out)
    request = replace(request, conditions=conditions)
    is_in_sample = test is None and front.held_out is None and front.reused is None
    certifies = bool(conditions.limits) and request.certify and not is_in_sample
    evaluation: Evaluation = front.evaluation
    if test is not None:
        test, dependence = _vetted(front, test, request, certifies)
        evaluation = "held_out" if test.reuse is None else "in_sample"
        warnings += (*test.warnings, *dependence)

    fingerprint, first_member = front.fingerprint, 0
    if member is not None:
        first_member, request = front.member_index(member), replace(request, randomize=False)
        front = _narrowed(front, first_member)
        own = CountOutcomes(front.selection)
        if not certifies and not meets(own, replace(conditions, subgroups=())):
            raise InputError(f"Member {member} breaks the limits. Leave out either.")
    source = CountSource(front.reported) if test is None else RowSource(test, request.n_jobs)
    if certifies:
        picked = _certified(front, source, request)
        warnings += (_SEEN,) * (test is None)
    else:
        keeps_margin = bool(conditions.limits) and not is_in_sample and member is None
        selection, note = _uncertified(front, request, keeps_margin)
        picked = Picked.of(replace(selection, conditions=conditions), source, evaluation, note)
    if member is not None:
        picked = replace(picked, note="This is the member that was asked for.", selection=None)
    if test is not None:
        picked = with_reference(picked, test)
    if front.class_set.pooled:
        pool = front.classes[-1]
        warnings += (f"The rule decides {pool!r} for all the classes that this front pools.",)

    shares: dict[int | str, float] = {first_member: 1.0}
    if picked.selection is not None:
        shares = {_name(front, index): share for index, share in picked.selection.chosen.items()}
    first, *rest = shares
    is_member = isinstance(first, int) and not rest
    return picked.choice(
        request,
        warnings,
        test is not None,
        member=first if is_member else None,
        mixture=None if is_member else shares,
        baseline_outcomes=_stored_baselines(front, source),
        fingerprint=fingerprint,
    )


def _vetted(
    front: FrontRecord, test: Rows, request: Request, certifies: bool
) -> tuple[Rows, tuple[str, ...]]:
    """Tell, from its marks or some members' counts, whether the front came from these rows."""
    assert front.rules is not None
    test.require_every_class("the test rows")
    had_units = not np.allclose(front.reported.effective_rows, front.reported.support)
    if had_units and test.sampling.weight is test.sampling.group is None and not test.is_vouched:
        test = replace(test, lacking=_LACKING)
    if front.row_marks is not None and front.row_marks.recur_in(row_hashes(test.inputs)):
        test = replace(test, reuse=REPEATED)
    elif len(front) >= _FEWEST_WITNESSES:
        members = np.unique(np.linspace(0, len(front) - 1, _MOST_WITNESSES).astype(np.int64))
        counts = front.rules.take(members).count(test, request.n_jobs)
        plain = front.selection.counts if front.training_counts is None else front.training_counts
        known = (plain[members], plain[members] + front.reported.counts[members])
        if any(np.allclose(counts, each, 1e-9, 0) for each in known):
            test = replace(test, reuse=REPEATED)
    return vetted_units(test, request, certifies, scores_of(front.rules.template.model, test))


def _narrowed(front: FrontRecord, member: int) -> FrontRecord:
    """Return the front of one member."""
    tallies = {name: getattr(front, name) for name in ("selection", "held_out", "reused")}
    return replace(
        front,
        rules=front.rules and front.rules.take(np.array([member])),
        expected_counts=None,
        **{name: tally and tally.take([member]) for name, tally in tallies.items()},
    )


def _planner(front: FrontRecord, request: Request) -> Planner:
    """Return a planner whose candidates are the members, and for a mixture the constant rules.

    A front knows no subgroups, so each is expected to be like the whole.
    """
    conditions, size = replace(request.conditions, subgroups=()), len(front.classes)
    tallies, constants = [front.selection, front.planning], constant_losses(size, size)
    if request.randomize and conditions.limits:
        counts = front.selection.totals[:, np.newaxis] * (1 - constants)
        tallies = [
            replace(tally, counts=np.concatenate([tally.counts, counts])) for tally in tallies
        ]
    observed, copies = (
        Candidates.from_tally(tallies[0], conditions),
        len(request.conditions.subgroups),
    )
    sums = (each.repeat(max(copies, 1), axis=1) for each in (observed.events, observed.conditions))
    candidates = Candidates(tallies[1].mean_costs(conditions.regrets), *sums)
    family = None
    if (rules := front.rules) is not None:
        family = Extended(rules, [replace(rules.template, policy=LeastRisk(c)) for c in constants])
    return lambda goals, trust: (family, candidates)


def _uncertified(front: FrontRecord, request: Request, keeps_margin: bool) -> tuple[Selection, str]:
    planner, own = _planner(front, request), CountSource(front.selection)
    if not keeps_margin:
        return by_meeting(planner, request), "This is the cheapest choice on the selection rows."
    request = replace(request, conditions=replace(request.conditions, subgroups=()))
    planner = _planner(front, request)
    selection, margin = with_margin(
        lambda request: by_testing(planner, own, own, own, request),
        lambda: by_meeting(planner, request),
        request,
    )
    return selection, f"This is the cheapest on the selection rows, with {margin} for chance."


def _certified(front: FrontRecord, source: Source, request: Request) -> Picked:
    conditions, testing = request.conditions, source
    planning: Source = CountSource(front.selection)
    if request.randomize:
        raise InputError(
            f"A certified mixture {_USE_THE_ROWS}, or add --no-certify (certify=False)."
        )
    if not isinstance(source, RowSource):
        if cause := _why_counts_cannot_certify(front):
            raise uncertifiable(f"{cause} {_GIVE_TEST_ROWS}", conditions)
    elif not source.index.is_binomial and not conditions.sampling.equal_groups:
        try:
            sizing, rest = split(source.rows, 1 - _SHARE_THAT_SIZES_UNITS, request.rng)
        except SplitError as error:
            raise uncertifiable(str(error), conditions) from None
        planning, testing = _SizedCounts(front, sizing), RowSource(rest, request.n_jobs)
    selection = by_testing(_planner(front, request), planning, testing, source, request)
    note = "Members were ordered on the selection rows. This is the cheapest that passed."
    return Picked.of(
        selection, testing, "certifying", note, "in an order set on the selection rows"
    )


def _why_counts_cannot_certify(front: FrontRecord) -> str | None:
    if front.reused is not None:
        return "This front's test rows repeat the rows that chose its members."
    if front.dependence is None and not front.reported.independent:
        return "This front's rows had weights or groups, and it holds only their sums."
    return front.dependence


class _SizedCounts(CountSource):
    """A front's selection counts, with some test rows that are set aside to size the units."""

    def __init__(self, front: FrontRecord, sizing: Rows) -> None:
        super().__init__(front.selection)
        self._sizing = RowSource(sizing, None)

    def largest_unit(self, limit: Limit) -> float:
        return self._sizing.largest_unit(limit)


def _stored_baselines(front: FrontRecord, source: Source) -> dict[str, Outcomes]:
    argmax = None if front.overview is None else front.overview.argmax
    if argmax is None or not isinstance(source, CountSource):
        return {}
    return {"argmax": source.counted(argmax)}


def _name(front: FrontRecord, index: int) -> int | str:
    return index if index < len(front) else f"always {front.class_set.texts[index - len(front)]}"
