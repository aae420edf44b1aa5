import numpy as np
import pytest

from rocfront import InputError, study
from rocfront.studies.experiment import load_datasets
from rocfront.studies.grid import Settings, runs_of


def test_the_preset_is_the_papers_protocol():
    chess, real = (Settings.chosen("aler2013", built_in, {}) for built_in in (True, False))
    assert (chess.splits, chess.select_features) == (("holdout",), False)
    assert (real.splits, real.select_features) == (("dob-scv",), True)
    assert chess.sizes == real.sizes == (2, 4, 6, 8, 10, 12, 14, 16)
    assert [len(list(runs_of("set", 2, each))) for each in (chess, real)] == [8 * 25, 8 * 20]
    assert Settings.chosen("aler2013", True, {"runs": 1, "sizes": None}).runs == 1


def test_sizes_and_searches_are_never_run_twice():
    given = {"models": ["linear", "prototypes"], "sizes": [8, 2, 4], "repeats": 1}
    settings = Settings.chosen(None, False, given | {"methods": ["so", "mo", "logistic"]})
    runs = [(run.model, run.size, run.search) for run in runs_of("set", 5, settings) if run.fold]
    assert runs == [
        ("prototypes", 5, "plain"),
        ("prototypes", 8, "plain"),
        ("linear", 0, "plain"),
        ("linear", 0, "logistic"),
    ]


def test_the_splits():
    chess = load_datasets("gaussian-chess", None, None)[0]["gaussian-chess"]
    (training,) = chess.training_rows("holdout", 0, 0)
    assert np.bincount(chess.y[training]).tolist() == [1600, 1600]
    assert (training != chess.training_rows("holdout", 1, 0)[0]).any()
    for splits in ("stratified", "dob-scv"):
        first, second = chess.training_rows(splits, 0, 0)
        assert (first != second).all()
        assert np.bincount(chess.y[first]).tolist() == [2000, 2000]


@pytest.mark.parametrize(
    ("tables", "settings", "message"),
    [
        ((), {}, "no data to study"),
        ("three-class", {"preset": "aler"}, "Choose one of 'aler2013'"),
        ("three-class", {"methods": ["mo", "best"]}, "The method is 'best'"),
        ("three-class", {"sizes": []}, "No sizes"),
        ("three-class", {"repeats": 0}, "number of repeats"),
        ("three-class", {"repeats": 10**9}, "limit of 200,000"),
        ("three-class", {"n_jobs": 2, "scheduler": "unused"}, "not both"),
        (["three-class"] * 2, {}, "Two data sets are named"),
        ({"rare": ([[0], [1], [2]], list("aab"))}, {}, "rare: The class 'b' has 1 row"),
        ({"flat": ([[1]] * 4, list("aabb"))}, {}, "flat: No feature varies"),
        ({"many": (np.eye(26), np.arange(26) // 2)}, {}, "many: .* limit of 12"),
        ({"bare": np.eye(3)}, {}, r"\(X, y\)"),
    ],
)
def test_a_bad_study_is_refused_before_any_run(tables, settings, message):
    with pytest.raises(InputError, match=message):
        study(tables, **settings)
