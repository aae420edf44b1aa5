import numpy as np
import pytest
from numpy.testing import assert_array_equal

from rocfront import Front, InputError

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
