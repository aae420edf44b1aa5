import numpy as np
import pytest

import rocfront
from rocfront.problem.features import FeatureTable

COLUMNS = {"y_true": [0, 1, 0, 1], "y_score": [0.1, 0.9, 0.3, 0.6], "sample_weight": [1, 2, 1, 2]}


@pytest.mark.parametrize("name", COLUMNS)
def test_a_masked_cell_is_missing(name):
    masked = np.ma.array(COLUMNS[name], mask=[0, 0, 1, 0])
    with pytest.raises(rocfront.InputError, match=r"missing.*position 2"):
        rocfront.roc_front(**COLUMNS | {name: masked}, holdout=0)


def test_a_masked_feature_is_a_gap():
    table = FeatureTable.of(np.ma.masked_equal([[1, -99], [2, 5]], -99))
    np.testing.assert_array_equal(table.values, [[1, np.nan], [2, 5]])
    assert not table.nominal.any()


def test_labels_as_bytes_ask_to_be_decoded():
    with pytest.raises(rocfront.InputError, match="Decode"):
        rocfront.roc_front(np.array([b"n", b"p"]), [0.1, 0.9], holdout=0)


def test_big_endian_arrays_are_read_like_any_others():
    y, score = np.array([0, 1, 0, 1], ">i4"), np.array([0.1, 0.9, 0.3, 0.6], ">f8")
    assert rocfront.roc_front(y, score, groups=y, holdout=0).auc == 1
    assert FeatureTable.of(score[:, None]).values[:, 0].tolist() == score.tolist()


def test_labels_may_be_numpys_strings_of_any_length():
    y = np.array(["n", "p", "n", "p"], np.dtypes.StringDType())
    assert rocfront.roc_front(y, [0.1, 0.9, 0.3, 0.6], positive="p", holdout=0).auc == 1
