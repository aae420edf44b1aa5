import json

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from rocfront import InputError
from rocfront.problem.features import FeatureTable
from rocfront.problem.preparation import Preparation

TRAINING = pd.DataFrame(
    {"same": 1, "dose": [0, 0, 0, 4, None], "ward": ["b", "7", "b", None, "b"], "empty": np.nan}
)


@pytest.fixture
def preparation():
    fitted = Preparation.fit(FeatureTable.of(TRAINING))
    reloaded = Preparation.from_json(json.loads(json.dumps(fitted.to_json())))
    assert reloaded == fitted
    return reloaded


def test_new_rows_are_scaled_filled_and_coded_as_the_training_rows_were(preparation):
    new = pd.DataFrame({"ward": ["b", "new", 7.0], "other": 0, "dose": ["4", "?", "1"]})
    root = np.sqrt(3)
    assert_allclose(preparation.read(new), [[root, 0, 1], [-1 / root, 0, 0], [0, 1, 0]])
    assert preparation.input_names == ("dose", "ward=7", "ward=b")
    assert preparation.numeric_inputs.tolist() == [True, False, False]


def test_an_array_is_matched_by_position(preparation):
    assert_array_equal(preparation.read(TRAINING.to_numpy()), preparation.read(TRAINING))
    with pytest.raises(InputError, match=r"2 columns.*learnt from 4"):
        preparation.read([[0, "b"]])


def test_a_missing_column_or_a_word_among_numbers_is_named(preparation):
    with pytest.raises(InputError, match="needs the column 'ward'"):
        preparation.read(TRAINING.rename(columns={"ward": "room"}))
    with pytest.raises(InputError, match=r"'dose'.*'high' at position 0"):
        preparation.read(pd.DataFrame({"dose": ["high"], "ward": "b"}))


def test_only_the_training_rows_give_levels():
    table = FeatureTable.of(pd.DataFrame({"ward": ["a", "b", "c"]}))
    assert Preparation.fit(table.take(np.array([0, 2]))).input_names == ("ward=a", "ward=c")


def test_selection_keeps_whole_columns():
    y = np.arange(60) % 2
    frame = pd.DataFrame(
        {"noise": np.random.default_rng(0).random(60), "sign": np.where(y, "+", "-")}
    )
    table = FeatureTable.of(frame)
    assert Preparation.fit(table).selected(table, y).names == ("sign",)


def test_a_table_in_which_nothing_varies_is_refused():
    with pytest.raises(InputError, match="No feature varies"):
        Preparation.fit(FeatureTable.of(np.full((3, 2), 0.1)))


def test_a_scale_of_zero_does_not_load(preparation):
    record = preparation.to_json()
    record["features"][0]["scale"] = 0
    with pytest.raises(InputError, match="'scale'"):
        Preparation.from_json(record)


@pytest.mark.parametrize("frame", [pa.table, pl.LazyFrame])
def test_any_librarys_features_are_matched_by_name(frame):
    learnt = Preparation.fit(FeatureTable.of(frame({"a": [-1, 1], "b": [-2, 2]})))
    assert learnt.read(frame({"b": [6], "a": [5]})).tolist() == [[5, 3]]


def test_numbered_columns_go_by_their_numbers():
    learnt = Preparation.fit(FeatureTable.of(pd.DataFrame([[-1, -2], [1, 2]])))
    assert learnt.read(pd.DataFrame({1: [6], 0: [5]})).tolist() == [[5, 3]]


def test_a_category_is_known_in_another_spelling_but_not_by_a_code():
    learnt = Preparation.fit(FeatureTable.of(pd.DataFrame({"rate": ["high", "very low"]})))
    inputs = learnt.read(pd.DataFrame({"rate": ["High ", "VERY_LOW", "new", None]}))
    assert inputs.tolist() == [[1, 0], [0, 1], [0, 0], [0, 0]]
    with pytest.raises(InputError, match=r"holds '0', '1', but .* 'high', 'very low'"):
        learnt.read(pd.DataFrame({"rate": [0, 1] * 10}))
