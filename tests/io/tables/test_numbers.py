import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rocfront.io.tables.numbers import decimal_marks, parse_number, parse_numbers


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        (" .5 ", 0.5),
        ("0,125", 0.125),
        ("-1,5E-3", -0.0015),
        ("1.234,5", 1234.5),
        ("1,234,567", 1234567),
        ("1 234,5", 1234.5),
        ("1\u202f234.5", 1234.5),
        ("1'234.5", 1234.5),
        ("\u22122", -2),
        ("\uff11\uff0e\uff15", 1.5),
        ("$1,200.50", 1200.5),
        ("1.1%", 0.011),
        ("(0.25)", -0.25),
        ("0,25-", -0.25),
    ],
)
@pytest.mark.parametrize("mark", [None, ".", ","])
def test_a_clear_number_reads_the_same_under_any_mark(cell, value, mark):
    assert parse_number(cell, mark) == value


@pytest.mark.parametrize("cell", ["1_000", "1,2,3", "about 5", "<0.01", "#DIV/0!", "1 2", "0x1F"])
def test_a_cell_that_is_no_number_is_not_missing_either(cell):
    assert parse_numbers(["1", cell]).tolist() == [1, math.inf]


def test_the_mark_settles_what_could_be_thousands():
    cells = ["1,234", "1.234"]
    assert parse_numbers(cells, ".").tolist() == [1234, 1.234]
    assert parse_numbers(cells, ",").tolist() == [1.234, 1234]
    assert parse_numbers(cells, None).tolist() == [math.inf, 1.234]


def test_a_column_with_no_sign_of_its_mark_follows_the_others_if_they_agree():
    assert decimal_marks({"a": ["0,5"], "b": ["1,234"]}) == {"a": ",", "b": ","}
    assert decimal_marks({"a": ["0,5"], "b": ["1,234"], "c": ["0.5"]})["b"] is None


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1))
def test_every_route_rounds_alike(values):
    commas = [repr(value).replace(".", ",") for value in values]
    assert parse_numbers(list(map(repr, values))).tolist() == values
    assert parse_numbers(commas, ",").tolist() == values
    np.testing.assert_array_equal(parse_numbers([*commas, "NA"], ","), [*values, np.nan])
