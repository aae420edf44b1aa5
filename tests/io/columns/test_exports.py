"""One frame, saved in the ways that pandas and R offer."""

import json

import numpy as np
import pandas as pd
import pytest

from rocfront import InputError
from rocfront.io.columns import truth_column
from rocfront.io.columns.features import read_features
from rocfront.io.columns.predictions import read_predictions
from tests.io.columns.outputs import Output

MODEL = Output(["cat", "dog", "fox"], rows=60)
FRAME = pd.DataFrame({"truth": MODEL.truth, **MODEL.each("{}")})


@pytest.mark.parametrize("frame", [FRAME, FRAME[:4], FRAME[::-1]], ids=["all", "square", "back"])
@pytest.mark.parametrize("form", ["split", "table", "index", "columns", "feather"])
def test_every_orient_of_json_and_feather_give_the_frame(tmp_path, frame, form):
    if form == "feather":
        frame.to_feather(tmp_path / "saved")
    else:
        frame.to_json(tmp_path / "saved", orient=form)
    file = read_predictions(tmp_path / "saved")
    assert list(file.y_true) == list(frame.truth)
    np.testing.assert_allclose(file.inputs, frame[list(file.inputs)], atol=1e-9)


def test_scores_are_not_read_from_a_sheet_of_training_rows_though_features_are(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
        FRAME.to_excel(book, sheet_name="Train set", index=False)
        FRAME[:30].to_excel(book, sheet_name="test", index=False)
    with pytest.raises(InputError, match="'Train set' is named as training rows"):
        read_predictions(path)
    assert len(read_features(path).y_true) == 60


def test_probabilities_under_other_names_are_pointed_out(tmp_path):
    frame = pd.DataFrame({"y": MODEL.y, **MODEL.each("V{}", keys=[1, 2, 3])})
    frame.to_csv(path := tmp_path / "r.csv", index=False)
    with pytest.raises(InputError, match="--scores CLASS=V1,CLASS=V2,CLASS=V3"):
        read_predictions(path)


def test_a_wide_table_is_not_searched_once_for_each_column(tmp_path, monkeypatch):
    searched, search = [], truth_column.best_families
    monkeypatch.setattr(
        truth_column, "best_families", lambda c, classes: searched.extend(c) or search(c, classes)
    )
    pd.DataFrame([np.arange(500) % 7]).add_prefix("x_").to_csv(tmp_path / "row.csv", index=False)
    with pytest.raises(InputError):
        read_predictions(tmp_path / "row.csv")
    assert len(searched) < 500


def test_rows_nested_in_one_unknown_object_are_refused_at_once(tmp_path):
    (path := tmp_path / "a.json").write_text(json.dumps({"rows": [[0, 0.5]] * 600, "model": "a"}))
    with pytest.raises(InputError, match="a single row, of 1,201 columns"):
        read_predictions(path)
