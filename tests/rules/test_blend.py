import copy

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from rocfront import InputError
from rocfront.rules.blend import Blend

RECORD = {
    "output": [[0, 0, 0, 0], [1, -2, 4, 0.5]],
    "curves": [{"input": 1, "knots": [0, 1, 3], "values": [0, 2, 3]}],
    "prototypes": [[2]],
    "trees": [
        {
            "inputs": [0, 1],
            "cuts": [1, 2],
            "below": [2, 3],
            "above": [1, 4],
            "leaves": [[10, 20, 30], [0, 0, 100]],
        }
    ],
}


def test_the_worked_logits():
    blend, _ = Blend.from_json(RECORD, 2, 2)
    # On a cut and on the prototype; between knots; beyond the last knot.
    rows = np.array([[1, 1], [2, 0.5], [2, 9]])
    second = [0.5 + 1 - 2 + 4, 0.5 + 2 - 1 + 4 / np.e, 0.5 + 2 - 18 + 4 / np.e + 100]
    assert_allclose(blend.encode(rows), np.c_[[10, 20, 30], second])
    assert blend.shared_entries() == RECORD


def test_a_row_gets_the_same_logits_alone_as_in_a_batch():
    blend, _ = Blend.from_json(RECORD, 2, 2)
    rows = np.random.default_rng(0).normal(1, 2, (9000, 2))
    alone = [blend.encode(row[None])[0] for row in rows[::90]]
    assert_array_equal(alone, blend.encode(rows)[::90])


def test_a_tree_may_be_one_leaf_and_there_may_be_no_prototype():
    stump = {"inputs": [], "cuts": [], "below": [], "above": [], "leaves": [[1], [2]]}
    record = {"output": [[0, 0], [1, 0]], "curves": [], "prototypes": [], "trees": [stump]}
    blend, _ = Blend.from_json(record, 2, 1)
    assert blend.encode(np.array([[3.0], [4]])).tolist() == [[1, 5], [1, 6]]


@pytest.mark.parametrize(
    ("part", "entry", "value", "message"),
    [
        ("trees", "below", [2, 1], "one earlier split"),
        ("trees", "above", [1, 3], "one earlier split"),
        ("trees", "inputs", [0, 2], "below 2"),
        ("trees", "leaves", [[1, 2], [3, 4]], "2 x 3"),
        ("curves", "knots", [0, 1, 1], "knots that rise"),
        ("curves", "input", -1, "input below 2"),
    ],
)
def test_an_inconsistent_blend_does_not_load(part, entry, value, message):
    record = copy.deepcopy(RECORD)
    record[part][0][entry] = value
    with pytest.raises(InputError, match=message):
        Blend.from_json(record, 2, 2)
