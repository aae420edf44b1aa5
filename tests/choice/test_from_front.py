from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from benchmarks.gaussians import TWO_LIMITS, draw
from rocfront import Front, InfeasibleError, InputError, RocfrontWarning, roc_front

B = Front.from_counts([[[9, 1], [5, 5]], [[8, 2], [2, 8]], [[4, 6], [1, 9]]])


@pytest.fixture(scope="module")
def front():
    return roc_front(*draw(3_000, 3, np.random.default_rng(0)))


@pytest.mark.parametrize(
    ("limit", "mixture", "missed"),
    [(0.15, {0: 0.5, 1: 0.5}, 0.35), (0.05, {0: 0.5, "always 0": 0.5}, 0.75)],
)
def test_the_worked_hybrids(limit, mixture, missed):
    choice = B.pick(costs={(0, 1): 0}, limits={(0, 1): limit}, randomize=True)
    assert choice.mixture == pytest.approx(mixture)
    assert (choice.rates[0, 1], choice.rates[1, 0]) == pytest.approx((limit, missed))


def test_nothing_is_mixed_by_default():
    assert B.pick(limits={(0, 1): 0.15}).member == 0
    with pytest.raises(InfeasibleError, match="tightest within reach is 10%"):
        B.pick(limits={(0, 1): 0.05})


def test_it_chooses_on_selection_counts_and_reports_held_out_ones(front):
    choice = front.pick(costs={(2, 0): 6}, limits={(1, 0): 0.1}, certify=False)
    assert 0.06 < front.selection_rates[choice.member, 1, 0] < 0.09
    other_rows = replace(
        front, held_out=replace(front.held_out, counts=front.held_out.counts[::-1])
    )
    again = other_rows.pick(costs={(2, 0): 6}, limits={(1, 0): 0.1}, certify=False)
    assert again.member == choice.member
    assert_array_equal(choice.counts, front.held_out_counts[choice.member])
    assert choice.rule.to_json()["policy"] == front[choice.member].to_json()["policy"]
    assert (choice.evaluation, choice.certified) == ("held_out", False)


def test_held_out_counts_certify_with_a_word_of_caution(front):
    with pytest.warns(RocfrontWarning, match="fixed before any held-out figure"):
        choice = front.pick(limits=TWO_LIMITS)
    assert choice.rule.certificate.rows == tuple(front.held_out.support)
    assert all(result.upper <= result.asked for result in choice.limits)


def test_fresh_rows_certify_without_it(front):
    fresh = draw(4_000, 3, np.random.default_rng(1))
    choice = front.pick(limits=TWO_LIMITS, test=fresh)
    assert (choice.certified, choice.warnings) == (True, ())
    assert_array_equal(choice.counts, choice.rule.evaluate(*fresh).counts)


def test_a_mixture_of_members_runs(front):
    fresh = draw(500, 3, np.random.default_rng(1))
    choice = front.pick(limits={(2, "any"): 0.101}, randomize=True, certify=False, test=fresh)
    assert len(choice.mixture) == 2
    assert choice.counts == pytest.approx(choice.rule.evaluate(*fresh).counts)


def test_a_member_can_be_named(front):
    assert front.pick(member=7).member == 7


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"refer": 0.2}, "Referral needs the rows"),
        ({"limits": TWO_LIMITS, "randomize": True}, "certified mixture needs the rows"),
        ({"member": 10**6}, "numbered from 0"),
    ],
)
def test_what_a_front_cannot_do_is_refused(front, arguments, message):
    with pytest.raises(InputError, match=message):
        front.pick(**arguments)
