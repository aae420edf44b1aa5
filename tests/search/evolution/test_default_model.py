from itertools import count

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import softmax

import rocfront
from rocfront import evolve_front
from rocfront.datasets import make_gaussian_chess
from rocfront.measures.expected_cost import condition_draws
from rocfront.measures.rates import as_matrices
from rocfront.problem.decisions import Decisions
from rocfront.problem.types import no_progress
from rocfront.rules.policies import LeastRisk
from rocfront.search.blending import fitting, layer
from rocfront.search.blending.folds import CrossValidation
from rocfront.search.evolution.rows import prepare_rows
from tests.search.evolution.test_front import counts_of, ward

QUICK = {"evaluations": 500, "rivals": False}


@pytest.mark.parametrize("n_classes", [2, 3])
def test_every_count_of_rows_is_what_the_saved_rule_decides(n_classes, tmp_path):
    (X, y), (X_test, y_test) = ward(0, n_classes=n_classes), ward(1, n_classes=n_classes)
    evolve_front(X, y, test=(y_test, X_test), **QUICK).save(tmp_path / "front.npz")
    front = rocfront.load(tmp_path / "front.npz")
    for member in np.linspace(0, len(front) - 1, 4).astype(int):
        front[member].save(tmp_path / "rule.json")
        rule = rocfront.load(tmp_path / "rule.json")
        assert_array_equal(counts_of(rule, X_test, y_test), front.held_out_counts[member])
        assert_array_equal(counts_of(rule, X, y), front.training_counts[member])
    assert rule.to_json()["version"] == 2
    assert "chosen by cross-validation" in " ".join(front.notes)
    assert not front.selection.independent


def test_held_out_rows_and_threads_shape_nothing():
    X, y = ward(0)
    one, other = (evolve_front(X, y, test=ward(s)[::-1], n_jobs=s, **QUICK) for s in (1, 2))
    assert one[7].to_json() == other[7].to_json()
    assert_array_equal(one.selection_counts, other.selection_counts)


def test_it_comes_near_the_bayes_rule_of_unequal_gaussians():
    rng, centres = np.random.default_rng(0), np.array([[0, 0], [2, 0], [1, 1.9]])

    def draw(size):
        y = rng.choice(3, size, p=[0.7, 0.2, 0.1])
        return centres[y] + rng.normal(size=(size, 2)), y

    (X, y), (X_test, y_test) = draw(600), draw(3000)
    front = evolve_front(X, y, test=(y_test, X_test), evaluations=2000, rivals=False)
    posteriors = softmax(-((X_test[:, None] - centres) ** 2).sum(axis=2) / 2, axis=1)
    shares = 1 / np.bincount(y_test)[y_test]
    losses = as_matrices(condition_draws(6, 500))
    least = np.mean([loss[y_test, (posteriors @ loss).argmin(axis=1)] @ shares for loss in losses])
    assert float(front.aec) < 1.08 * least
    # The probabilities are calibrated, so the rule can take other costs and priors.
    rule = front.pick().rule.with_conditions(priors={0: 1 / 3, 1: 1 / 3, 2: 1 / 3})
    assert (rule.predict(X_test) == posteriors.argmax(axis=1)).mean() > 0.92


def test_a_rival_that_is_cheaper_or_dearer_beyond_chance_is_shown_so(tmp_path):
    X, y = make_gaussian_chess(60)
    evolve_front(X, y, evaluations=500).save(tmp_path / "front.npz")
    front = rocfront.load(tmp_path / "front.npz")
    assert front.baseline_differences["logistic_regression"].upper < 0
    for name, difference in front.baseline_differences.items():
        assert difference.value == pytest.approx(front.aec.value - front.baselines[name].value)
    linear = evolve_front(X, y, model="linear", evaluations=300, smoothing=0)
    assert linear.baseline_differences["boosting"].lower > 0


def test_noise_among_many_features_does_not_pass_for_skill(tmp_path):
    X, y = np.random.default_rng(0).normal(size=(200, 1500)), np.arange(200) % 2
    front = evolve_front(X, y, holdout=0, **QUICK)
    assert float(front.aec) > 0.22
    assert "of 1,500 inputs" in " ".join(front.notes)
    front[0].save(tmp_path / "rule.json")
    assert (tmp_path / "rule.json").stat().st_size < 200_000


def test_a_rule_reads_only_the_features_and_categories_that_it_uses():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({f"code {i}": rng.integers(45, size=400).astype(str) for i in range(12)})
    X = X.astype("category").assign(dose=rng.normal(size=400))
    y = ((X["dose"] > 0) | (X["code 7"] == "3")).to_numpy()
    front = evolve_front(X[:200], y[:200], test=(y[200:], X[200:]), **QUICK)
    rule = front[len(front) // 2]
    assert len(rule.model.preparation.input_names) < 400
    counts = counts_of(rule, X[200:][list(rule.model.columns)], y[200:])
    assert_array_equal(counts, front.held_out_counts[len(front) // 2])


def test_weights_steer_the_fit_and_groups_are_not_predicted_from_themselves():
    rng = np.random.default_rng(0)
    y, is_heavy = np.arange(300) % 2, rng.random(300) < 0.3
    # The heavy rows, though few, say the opposite of the light ones.
    x = rng.normal(np.where(is_heavy, 2, -2) * (2 * y - 1))[:, None]
    weights = np.where(is_heavy, 100, 1)
    front = evolve_front(x, y, sample_weight=weights, holdout=0, **QUICK)
    assert front.pick().rule.predict([[-2], [2]]).tolist() == [0, 1]
    assert_allclose(front.selection_counts[0].sum(axis=1), np.bincount(y, weights))

    groups = np.arange(300) // 5
    X, y = rng.normal(size=(60, 5))[groups] + rng.normal(0, 0.01, (300, 5)), groups % 2
    assert float(evolve_front(X, y, groups=groups, holdout=0, **QUICK).aec) > 0.2


@pytest.mark.filterwarnings("ignore::rocfront.RocfrontWarning")
@pytest.mark.parametrize(
    ("x", "y"),
    [([0, 1, 0, 1], "abab"), ([0, 0, 0, 0, 1, 1, 1, 1, 2, 2], "aaaabbbbcc"), (range(6), "ababab")],
)
def test_a_tiny_table_gives_a_front(x, y):
    front = evolve_front(np.array(x)[:, None] / 2, list(y), evaluations=100)
    assert len(front.pick().rule.predict([[0.2]])) == 1
    assert np.isnan(front.baseline_differences["boosting"].lower)


@pytest.mark.parametrize("option", [{"size": 4}, {"smoothing": 0}, {"optimizer": "es"}])
def test_an_option_of_the_published_search_selects_prototypes_and_says_so(option):
    X, y = ward(0, n_classes=2)
    automatic, named = (
        evolve_front(X, y, model=m, **option, **QUICK) for m in ("auto", "prototypes")
    )
    assert automatic[1].to_json() == named[1].to_json()
    assert automatic[1].to_json()["version"] == 1
    assert f"prototypes, since {next(iter(option))!r} was given" in " ".join(automatic.notes)


@pytest.mark.parametrize("noise", [0, 0.05], ids=["copies", "an id column"])
def test_repeated_cases_do_not_leak_into_the_held_out_figures(noise):
    rng, cases = np.random.default_rng(0), np.arange(600) // 6
    X = pd.DataFrame(rng.normal(size=(100, 4))[cases] + noise * rng.normal(size=(600, 4)))
    X, y = X.add_prefix("x").assign(**{"patient_id": cases} if noise else {}), cases % 2
    with pytest.warns(rocfront.RocfrontWarning, match="taken as one group"):
        front = evolve_front(X, y, **QUICK)
    assert float(front.aec) > 0.2
    with pytest.raises(rocfront.InfeasibleError, match="--group"):
        front.pick(limits={(0, 1): 0.9})
    assert float(evolve_front(X, y, independent=True, **QUICK).aec) < 0.1


def test_fresh_rows_certify_a_limit_and_the_training_rows_do_not():
    rng, y = np.random.default_rng(0), np.arange(600) % 2
    X, fresh = rng.normal(1.5 * y[:, None], 1, (2, 600, 3))
    groups, limit = np.arange(600) // 3, {"limits": {(1, 0): 0.2}}
    front = evolve_front(X, y, groups=groups, **QUICK)
    assert front.pick(**limit, test=(y, fresh, None, groups)).certified
    with pytest.raises(rocfront.InfeasibleError, match="repeat"):
        front.pick(**limit, test=(y, X))


def test_the_rule_of_a_hard_table_of_twelve_classes_stays_under_200_kb(tmp_path, monkeypatch):
    # Every part is kept at its full size.
    monkeypatch.setattr(fitting, "_LEAST_WEIGHT", -1)
    calls = count()
    monkeypatch.setattr(CrossValidation, "rescaled_log_loss", lambda *_: -next(calls))
    monkeypatch.setattr(layer, "_PENALTIES", [0.01])
    rng, y = np.random.default_rng(0), np.arange(480) % 12
    X = pd.DataFrame(rng.normal(size=(480, 300)) + 0.3 * rng.normal(size=(12, 300))[y])
    rows = prepare_rows(X.add_prefix("a feature with a long name "), y, rng)
    model = fitting.fit_blend(rows.preparation, rows.training, rng, 1, no_progress).model
    rule = rocfront.Rule(Decisions(rows.training.classes), model, LeastRisk(rng.random((12, 12))))
    rule.save(tmp_path / "rule.json")
    assert 140_000 < (tmp_path / "rule.json").stat().st_size < 195_000
