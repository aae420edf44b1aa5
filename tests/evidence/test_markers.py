import numpy as np
import pandas as pd
import pytest

from rocfront.evidence.markers import fold_column, training_column

CLASSES = ("ill", "well")


def table(**columns):
    return {name: pd.Series(np.repeat(values, 30)).array for name, values in columns.items()}


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("is_train", [True, False]),
        ("isTrain", ["1", "0"]),
        ("in_training_set", [1.0, np.nan]),
        ("is_train", ["TRUE"]),
        ("is_valid", ["False", "True"]),
        ("is_test", [0, 1]),
        ("Partition", ["2_Testing", "1_Training"]),
        ("_PartInd_", [0, 1, 2]),
        ("_ROLE_", ["VALIDATE", "TRAIN"]),
        ("split (labels.csv)", ["train"]),
    ],
)
def test_training_rows_are_found(name, values):
    assert training_column(table(**{name: values}), CLASSES) == name


@pytest.mark.parametrize(
    "columns",
    [
        {"vehicle": ["train", "bus"]},
        {"vehicle": ["train"]},
        {"activity": ["training", "test", "rest"]},
        {"training": [0, 1], "test": [0, 1], "valid": [0, 1]},
        {"is_valid": [True], "is_train": [False]},
        {"is_valid": [1, 0], "is_test": [0, 1]},
        {"_PartInd_": [0, 2], "split": ["val", "test"]},
        {"slice": ["Slice1", "Slice2"], "id": ["Fold01"], "move": ["fold", "call"]},
    ],
)
def test_honest_columns_mark_nothing(columns):
    assert training_column(table(**columns), CLASSES) is fold_column(table(**columns)) is None


def test_a_class_may_be_called_train():
    columns = table(is_train=[0, 1], predicted=["train", "test"])
    assert training_column(columns, ("train", "test")) is None


@pytest.mark.parametrize("pattern", ["Fold0{}", "fold_{}", "Fold{}.Rep1", "Bootstrap0{}"])
def test_values_name_folds_in_any_column(pattern):
    assert fold_column(table(id=[pattern.format(k) for k in (1, 2)])) == "id"
