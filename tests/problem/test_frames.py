import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from rocfront import InputError
from rocfront.problem.classes import Classes
from rocfront.problem.frames import aligned, as_pandas, side_columns

NAMED = pd.Series([1, 2, 3], index=["a", "b", "c"])
LABELS = ["no", "yes", "no"]


class Tensor:
    """Refuses what a torch tensor refuses."""

    def __init__(self, values, dtype="bfloat16", requires_grad=True):
        self.values, self.dtype, self.requires_grad = values, dtype, requires_grad

    def detach(self):
        return Tensor(self.values, self.dtype, requires_grad=False)

    def cpu(self):
        return self

    def is_floating_point(self):
        return "float" in self.dtype

    def double(self):
        return Tensor(self.values, "float64", self.requires_grad)

    def numpy(self):
        if self.requires_grad:
            raise RuntimeError("Can't call numpy() on Tensor that requires grad.")
        return np.array(self.values, self.dtype)


def test_indexes_that_name_the_rows_pair_them():
    y, p, w, none = aligned(y=NAMED, p=NAMED[::-1].to_frame(), w=NAMED.iloc[[1, 2, 0]], g=None)
    assert y.tolist() == p[0].tolist() == w.tolist() == [1, 2, 3]
    assert none is None


def test_an_index_of_several_levels_pairs_them_too():
    y = NAMED.set_axis(pd.MultiIndex.from_tuples([("a", 1), ("a", 2), ("b", 1)]))
    assert aligned(y=y, p=y[::-1])[1].tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ([7, 0, 4], range(3)),
        ([7, 0, 4], [0, 2, 5]),
        ([2, 0, 1], [2, 0, 1]),
        ([2, 0, 1], [0, 1, 0]),
        (pd.Index([2, 0, 1], dtype="Int64"), [2, 0, 1]),
        (list("abc"), range(3)),
    ],
)
def test_other_indexes_pair_by_position(first, second):
    y, p = aligned(y=NAMED.set_axis(first), p=NAMED.set_axis(second))
    assert y.tolist() == p.tolist() == [1, 2, 3]


def test_a_frame_without_an_index_pairs_by_position():
    once = aligned(y=NAMED.set_axis([2, 0, 1]), p=pl.LazyFrame({"p": [1, 2, 3]}))
    assert aligned(y=once[0], p=once[1])[1]["p"].to_list() == [1, 2, 3]


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"y": NAMED.set_axis([2, 0, 1]), "p": NAMED.set_axis(range(3))}, "p is numbered"),
        ({"y": NAMED, "p": NAMED[::-1], "w": [1, 2, 3]}, "w lacks"),
        ({"y": NAMED.set_axis(list("aab")), "p": NAMED.set_axis(list("aba"))}, "y repeats"),
    ],
)
def test_two_possible_pairings_are_refused(columns, cause):
    with pytest.raises(InputError, match=cause):
        aligned(**columns)


@pytest.mark.parametrize(
    "labels",
    [
        pa.array(LABELS),
        pa.array(LABELS).dictionary_encode(),
        pa.chunked_array([LABELS[:1], LABELS[1:]]),
        pa.record_batch({"y": LABELS}),
        pl.Series(LABELS, dtype=pl.Categorical),
        pl.LazyFrame({"y": LABELS}),
        pd.Index(LABELS),
        pd.array(LABELS, dtype="string"),
        pd.array([False, True, False], dtype="boolean"),
        pd.DataFrame({"y": [0, 1, 0]}, dtype="Int64"),
        pd.Series([0, 1, 0], dtype="int8[pyarrow]"),
        Tensor([0, 1, 0], "int64"),
        [Tensor(label, "int64") for label in (0, 1, 0)],
    ],
    ids=lambda labels: type(labels).__name__,
)
def test_labels_of_any_library(labels):
    assert Classes.of(labels).encode(labels).tolist() == [0, 1, 0]


@pytest.mark.parametrize(
    "labels",
    [pa.array([0, None, 1]), pl.Series(["a", None, "b"]), pd.array([True, None, False])],
    ids=["arrow", "polars", "pandas"],
)
def test_a_null_label_is_named(labels):
    with pytest.raises(InputError, match=r"missing in 1 row, first at position 1"):
        Classes.of(labels)


def test_a_tensor_in_half_precision_with_a_gradient():
    assert as_pandas(Tensor([[0.25, 0.75]])).tolist() == [[0.25, 0.75]]


@pytest.mark.parametrize("labels", [[[1, 1], [0, 1]], [["a"], ["a", "b"]], pa.array([[1], [1, 2]])])
def test_several_labels_a_row_are_not_told_to_take_the_argmax(labels):
    with pytest.raises(InputError, match="each label on its own"):
        Classes.of(labels)
    with pytest.raises(InputError, match="argmax"):
        Classes.of(np.eye(2))


def test_ordered_categories_are_a_second_order_unless_classes_settles_it():
    names = ["low", "medium", "high"]
    labels = pd.Series(pd.Categorical(names, [*names, "unused"], ordered=True))
    assert Classes.of(labels).order == tuple(names)
    assert Classes.of(pl.Series(names, dtype=pl.Enum(names))).order == tuple(names)
    assert Classes.of(labels, names).order is None
    assert Classes.of(labels.cat.as_unordered()).order is None


def test_true_and_false_are_1_and_0():
    assert Classes((False, True)).encode([1, 0]).tolist() == [1, 0]
    assert Classes((0, 1)).encode([True, False]).tolist() == [1, 0]
    assert Classes((0, 1, 2)).find(True) is None


def test_side_columns_are_the_unused_ones_and_repeated_indexes():
    index = pd.MultiIndex.from_arrays([list("aab"), [1, 2, 3]], names=["patient", "visit"])
    frame = pd.DataFrame({"p": [0.1, 0.2, 0.3], "age": [5, 5, 7]}, index)
    found = side_columns(["p"], frame, NAMED.set_axis([4, 4, 5]))
    assert {name: list(values) for name, values in found.items()} == {
        "age": [5, 5, 7],
        "patient": ["a", "a", "b"],
        "index": [4, 4, 5],
    }
