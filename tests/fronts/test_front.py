from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_array_equal, assert_equal

from benchmarks.gaussians import draw
from rocfront import Front, InputError, RocfrontWarning, load, roc_front
from rocfront.evidence.ratios import Bounded

COUNTS = [[[7, 3], [2, 3]], [[9, 1], [2, 3]], [[5, 5], [0, 5]], [[9, 1], [2, 3]]]


def test_dominated_and_repeated_counts_are_dropped_with_their_held_out_twins():
    held_out = np.array([[[k, 4 - k], [1, 1]] for k in range(4)])
    front = Front.from_counts(COUNTS, held_out, classes=["well", "sick"])
    assert front.source_index.tolist() == [1, 2]
    assert_array_equal(front.held_out_counts, held_out[[1, 2]])
    assert_array_equal(front.selection_rates[0], [[0.9, 0.1], [0.4, 0.6]])
    assert front.support == {"well": 14, "sick": 7}
    assert front.evaluation == "held_out"


def test_counts_alone_give_a_member_but_no_rule():
    front = Front.from_counts(COUNTS)
    choice = front.pick(costs={(1, 0): 9})
    assert (choice.member, choice.rule, choice.evaluation) == (1, None, "in_sample")
    with pytest.raises(InputError, match="no rules"):
        front[0]


def test_a_front_cannot_be_changed_through_its_arrays():
    with pytest.raises(ValueError, match="read-only"):
        Front.from_counts(COUNTS).selection_rates[0, 0, 0] = 0


@pytest.mark.parametrize(
    ("counts", "message"),
    [
        (np.transpose(COUNTS, (0, 2, 1)), "may be transposed"),
        ([[[1, 1], [0, 0]]], "'1' has no rows"),
        ([[[1, -1], [0, 1]]], "not negative"),
        ([[1, 2, 3]], "of shape"),
        (np.eye(13)[None], "at most 12 classes"),
    ],
)
def test_impossible_counts_are_refused(counts, message):
    with pytest.raises(InputError, match=message):
        Front.from_counts(counts)


def test_a_member_named_with_another_fronts_fingerprint_is_refused():
    front, other = Front.from_counts(COUNTS), Front.from_counts(COUNTS[::2])
    assert front.fingerprint != other.fingerprint
    named = f"1@{front.fingerprint}"
    assert [front.member_index(member) for member in (1, "1", -1, named)] == [1, 1, 1, 1]
    with pytest.raises(InputError, match="belongs to another front"):
        other.member_index(named)
    for member in (2, "2", "one", 1.0, f"2@{front.fingerprint}"):
        with pytest.raises(InputError, match="numbered from 0 to 1"):
            front.member_index(member)


def test_reused_test_rows_are_not_held_out_saved_or_not(tmp_path):
    rows = draw(200, 2, np.random.default_rng(0))
    with pytest.warns(RocfrontWarning, match="not held out"):
        front = roc_front(*rows, test=rows)
    front.save(tmp_path / "front.npz")
    # As the first release wrote it.
    replace(front, held_out=front.reused, reused=None).save(tmp_path / "older.npz")
    for each in (front, load(tmp_path / "front.npz"), load(tmp_path / "older.npz")):
        assert (each.evaluation, each.held_out_counts) == ("in_sample", None)
        assert each.pick().evaluation == "in_sample"
        assert each.fingerprint == front.fingerprint


def test_differences_from_baselines_are_saved(tmp_path):
    front = Front.from_counts(COUNTS)
    differences = {"a": Bounded(-0.1, -0.2, 0.05), "b": Bounded(0.1, np.nan, np.nan)}
    baselines = dict.fromkeys(differences, front)
    replace(front, baseline_fronts=baselines, baseline_differences=differences).save(tmp_path / "f")
    assert_equal(load(tmp_path / "f").baseline_differences, differences)
