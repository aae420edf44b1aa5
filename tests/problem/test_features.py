import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_array_equal

from rocfront import InputError
from rocfront.problem.features import FeatureTable, usable_columns

RNG = np.random.default_rng(0)


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_text_is_nominal_unless_it_is_all_numbers_and_gaps(frame):
    table = FeatureTable.of(frame({"a": ["1.5", "NA", "?"], "b": ["none", None, "full"]}))
    assert table.levels == (None, ("full", "none"))
    assert_array_equal(table.values, [[1.5, 1], [np.nan, np.nan], [np.nan, 0]])


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame({"schema": pd.Categorical([3, 1, None])}),
        pl.DataFrame({"a": ["3", "1", None]}, schema={"a": pl.Categorical}),
        pl.DataFrame({"a": ["3", "1", None]}, schema={"a": pl.Enum(["3", "1"])}),
    ],
)
def test_categories_are_nominal_even_if_they_are_numbers(frame):
    table = FeatureTable.of(frame)
    assert table.levels == (("1", "3"),)
    assert_array_equal(table.values, [[1], [0], [np.nan]])


def test_a_list_of_mixed_rows_is_read_by_column():
    table = FeatureTable.of([[1, "x", True], [None, "y", False]])
    assert (table.names, table.named) == (("x0", "x1", "x2"), False)
    assert_array_equal(table.values, [[1, 0, 1], [np.nan, 1, 0]])


@pytest.mark.parametrize(
    ("X", "message"),
    [
        (pd.DataFrame({"a": [1, np.inf]}), "'a' is not a finite number in 1 row.*position 1"),
        (pd.DataFrame({"day": pd.to_datetime(["2020-01-01"])}), "'day' holds dates"),
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), "named 'a'"),
        (np.zeros(3), r"shape \(3,\)"),
        (np.zeros((3, 0)), "no features"),
        (np.zeros((1, 10_001)), "limit of 10,000"),
    ],
)
def test_bad_tables_are_refused(X, message):
    with pytest.raises(InputError, match=message):
        FeatureTable.of(X)


@pytest.mark.parametrize(
    ("name", "column", "kept", "announced"),
    [
        ("patientID", RNG.integers(1000, size=50), False, True),
        ("who", [f"case {row}" for row in range(50)], False, True),
        ("n", RNG.permutation(50) + 1, False, True),
        ("column_1", RNG.integers(10**6, 10**7, 50), False, True),
        ("income", RNG.integers(10**6, 10**7, 50), True, True),
        ("store_id", RNG.integers(3, size=50), True, True),
        ("patient_id", np.arange(50) % 24, False, True),
        ("__index_level_0__", RNG.integers(99, size=50), False, True),
        ("acid", RNG.integers(9, size=50), True, False),
        ("index", RNG.random(50), True, False),
    ],
)
def test_an_identifier_is_never_used_without_a_word(name, column, kept, announced):
    table = FeatureTable.of(pd.DataFrame({name: column, "size": RNG.random(50)}))
    positions, warnings = usable_columns(table)
    assert (0 in positions) == kept
    assert [name in warning for warning in warnings] == [True] * announced
    assert usable_columns(table, [name]) == ([0], [])


def test_an_unknown_chosen_feature_is_named():
    with pytest.raises(InputError, match=r"no feature 'c'.*'a'"):
        usable_columns(FeatureTable.of(pd.DataFrame({"a": [1.5]})), ["c"])


def test_a_plain_arrays_row_numbers_are_no_feature():
    assert usable_columns(FeatureTable.of(np.c_[np.arange(50), RNG.random(50)]))[0] == [1]


@pytest.mark.parametrize("gap", ["-", ".", "#N/A", "\\N"])
def test_a_sign_for_no_value_leaves_a_column_numeric(gap):
    table = FeatureTable.of(pd.DataFrame({"dose": ["1.5", gap, "2"]}))
    assert_array_equal(table.values[:, 0], [1.5, np.nan, 2])


def test_a_stray_word_among_measurements_is_refused_where_the_column_is_used():
    frame = pd.DataFrame({"dose": [*range(30), "ten"], "size": RNG.random(31)})
    with pytest.raises(InputError, match="'ten' at position 30"):
        FeatureTable.of(frame)
    assert FeatureTable.of(frame, ["size"]).nominal.tolist() == [True, False]
