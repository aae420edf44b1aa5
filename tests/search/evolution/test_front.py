import multiprocessing
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import rocfront
from rocfront import InputError, evolve_front
from rocfront.datasets import make_gaussian_chess, make_irregular_chess, make_three_class
from rocfront.search.evolution.front import front_of
from rocfront.search.evolution.recipe import Recipe
from rocfront.search.evolution.rows import prepare_rows

QUICK = {"evaluations": 300, "smoothing": 0, "rivals": False}
PROTOTYPES = {"model": "prototypes", "rivals": False}


def ward(seed, size=120, n_classes=3):
    """A table with gaps, a nominal column and a constant one."""
    rng = np.random.default_rng(seed)
    y = np.arange(size) % n_classes
    dose = np.where(rng.random(size) < 0.1, np.nan, 100 + 10 * (2 * y + rng.normal(size=size)))
    unit = rng.choice(np.array(["east", "west", None]), size)
    frame = pd.DataFrame({"dose": dose, "unit": unit, "year": 2020, "age": rng.random(size)})
    return frame, np.array(["low", "mid", "high"])[y]


def counts_of(rule, X, y):
    decisions = rule.predict(X)
    return [[((y == k) & (decisions == j)).sum() for j in rule.classes] for k in rule.classes]


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"offsets": True, "optimizer": "weighted-sum"},
        {"optimizer": "es", "objectives": "false-positives"},
        {"model": "linear"},
        {"model": "mlp", "optimizer": "msops", "size": 3},
        {"model": "knn"},
    ],
    ids=str,
)
def test_every_count_is_what_the_saved_rule_decides(settings, n_classes, tmp_path):
    (X, y), (X_test, y_test) = ward(0, n_classes=n_classes), ward(1, n_classes=n_classes)
    evolve_front(X, y, test=(y_test, X_test), **QUICK, **settings).save(tmp_path / "front.npz")
    loaded = rocfront.load(tmp_path / "front.npz")
    for front in (loaded, *map(rocfront.Front.of, loaded.baseline_fronts.values())):
        for member in np.linspace(0, len(front) - 1, 3).astype(int):
            front[member].save(tmp_path / "rule.json")
            rule = rocfront.load(tmp_path / "rule.json")
            assert_array_equal(counts_of(rule, X_test, y_test), front.held_out_counts[member])
            if settings.get("model") != "knn":
                assert_array_equal(counts_of(rule, X, y), front.selection_counts[member])
    assert float(loaded.aec) < float(loaded.baselines["best_constant"])


@pytest.mark.parametrize(("n_classes", "optimizer"), [(2, "msops"), (3, "weighted-sum")])
def test_the_default_optimiser_follows_the_number_of_classes(n_classes, optimizer):
    X, y = ward(0, n_classes=n_classes)
    default, named = (evolve_front(X, y, optimizer=each, **QUICK) for each in (None, optimizer))
    assert_array_equal(default.selection_counts, named.selection_counts)


def test_held_out_rows_shape_nothing():
    X, y = ward(0, n_classes=2)
    settings = {"evaluations": 300, "select_features": True, **PROTOTYPES}
    one, other = (evolve_front(X, y, test=ward(s, n_classes=2)[::-1], **settings) for s in (1, 2))
    assert [rule.to_json() for rule in one] == [rule.to_json() for rule in other]
    assert (one.held_out_counts != other.held_out_counts).any()


def test_noise_is_no_better_than_chance_on_held_out_rows():
    X, y = np.random.default_rng(0).normal(size=(400, 10)), np.arange(400) % 2
    front = evolve_front(X, y, evaluations=5000, smoothing=0, **PROTOTYPES)
    assert float(rocfront.average_expected_cost(front.selection_rates)) < 0.22
    assert float(front.aec) > 0.24


def test_with_few_prototypes_the_front_beats_a_moved_threshold_on_irregular_chess():
    front = evolve_front(
        *make_irregular_chess(), size=4, evaluations=10_000, smoothing=0, **PROTOTYPES
    )
    assert float(front.aec) < 0.9 * float(front.baselines["moved_threshold"])


def test_the_logistic_front_of_three_classes_has_thousands_of_members():
    X, y = make_three_class()
    front = evolve_front(X, y, model="linear", evaluations=30_000, smoothing=0, holdout=0)
    assert len(front) > 3000
    # Another draw of the 300 rows moves it by about 0.05.
    assert float(front.gini) == pytest.approx(0.72, abs=0.12)


def test_false_positive_objectives_keep_far_fewer_members():
    X, y = make_three_class()
    settings = {"model": "linear", "evaluations": 5000, "smoothing": 0, "rivals": False}
    pooled = evolve_front(X, y, objectives="false-positives", **settings)
    assert len(pooled) < len(evolve_front(X, y, **settings)) / 2


def test_smoothing_lowers_the_held_out_cost_of_a_small_wide_table():
    rng, y = np.random.default_rng(0), np.arange(3000) % 2
    X = rng.normal(size=(3000, 10)) + 0.4 * y[:, None]
    plain, smooth = (
        evolve_front(X, y, holdout=0.96, evaluations=3000, smoothing=s, **PROTOTYPES)
        for s in (0, "auto")
    )
    assert float(smooth.aec) < 0.95 * float(plain.aec)
    assert not smooth.selection.independent
    assert smooth.held_out.independent


def test_naming_the_chosen_width_repeats_the_search():
    X, y = ward(0, n_classes=2)
    chosen = evolve_front(X, y, evaluations=200, **PROTOTYPES)
    width = float(" ".join(chosen.notes).split("at width ")[1].split(",")[0])
    named = evolve_front(X, y, evaluations=200, smoothing=width, **PROTOTYPES)
    assert_array_equal(named.selection_counts, chosen.selection_counts)


def test_without_held_out_rows_a_smoothed_front_counts_real_ones():
    X, y = ward(0, n_classes=2)
    front = evolve_front(X, y, evaluations=200, smoothing=0.5, holdout=0)
    assert front.evaluation == "in_sample"
    assert_array_equal(counts_of(front[2], X, y), front.selection_counts[2])


def test_weights_and_groups_reach_the_counts_and_survive_saving(tmp_path):
    X, y = ward(0, n_classes=2)
    weights = np.random.default_rng(0).uniform(1, 3, len(y))
    front = evolve_front(
        X,
        y,
        sample_weight=weights,
        groups=np.arange(len(y)) // 6,
        evaluations=200,
        smoothing=0.4,
        rivals=False,
    )
    front.save(tmp_path / "front.npz")
    loaded = rocfront.load(tmp_path / "front.npz")
    totals = (loaded.selection_counts + loaded.held_out_counts).sum(axis=2)
    assert_allclose(totals[-1], [weights[y == name].sum() for name in front.classes])
    assert loaded.held_out.support.sum() % 6 == 0


def fingerprint(n_jobs, seed=0):
    X, y = make_gaussian_chess(800)
    front = evolve_front(X, y, size=16, n_jobs=n_jobs, random_state=seed, **QUICK)
    return front.held_out_counts.tobytes()


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_the_seed_alone_fixes_the_result_in_any_thread_and_after_a_fork():
    threads, expected = threading.active_count(), fingerprint(1)
    assert fingerprint(1, seed=1) != expected
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(fingerprint, [1, 2, 3])) == [expected] * 3
    assert threading.active_count() <= threads
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(fingerprint, [2]).get(timeout=60) == expected


@pytest.mark.parametrize("model", ["auto", "prototypes"])
def test_the_order_of_the_rows_changes_no_in_sample_result(model):
    X, y = make_three_class(40)
    X[::7, 0], weights = np.nan, np.arange(120) % 3 + 1.0
    first, second = (
        evolve_front(
            X[rows], y[rows], sample_weight=weights[rows], model=model, evaluations=500, holdout=0
        )
        for rows in (np.arange(120), np.random.default_rng(0).permutation(120))
    )
    assert_array_equal(first.reported.counts, second.reported.counts)
    assert first[1].to_json() == second[1].to_json()


@pytest.mark.parametrize("model", ["linear", "mlp"])
def test_a_model_of_probabilities_takes_other_costs_for_the_training_mix(model):
    def draw(size, rng):
        y = (rng.random(size) < 0.2).astype(int)
        return rng.normal(1.5 * y, 1)[:, None], y

    rng = np.random.default_rng(0)
    front = evolve_front(*draw(1_500, rng), model=model, holdout=0, **QUICK)
    member = rocfront.Rule.from_json(front[front.pick(costs={(1, 0): 4}).member].to_json())
    X, y = draw(20_000, rng)
    # The Bayes rule cuts at 1.67 for equal costs, and at 0.14 where a miss costs 10.
    for miss, least in [(1, 0.1515), (10, 0.5293)]:
        cost = member.with_conditions(costs={(1, 0): miss}).evaluate(y, X).expected_cost
        assert cost == pytest.approx(least, rel=0.1)
    assert "refer" in member.with_conditions(refer=0.2).predict(X)


@pytest.mark.parametrize(
    "recipe", [{}, {"model": "knn"}, {"model": "linear", "optimizer": "msops"}]
)
def test_other_models_refuse_other_costs(recipe):
    member = evolve_front(*make_three_class(20), **recipe, **QUICK)[0]
    with pytest.raises(InputError, match="Pick again"):
        member.with_conditions(costs={(1, 0): 2})


def test_labels_that_differ_only_in_case_or_spaces_are_pointed_out():
    X, y = make_three_class(20)
    with pytest.warns(rocfront.RocfrontWarning, match="'Ill ', 'ill' differ only in case"):
        evolve_front(X, np.array(["well", "ill", "Ill "])[y], **QUICK)


def test_an_interrupt_keeps_the_front_so_far():
    def press_control_c(stage, done):
        if stage == "Evolving" and done == 0.05:
            signal.raise_signal(signal.SIGINT)

    rng = np.random.default_rng(0)
    rows = prepare_rows(*ward(0, n_classes=2), rng, holdout=0.5)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    front = front_of(Recipe(evaluations=10_000, smoothing=0), rows, rng, 1, press_control_c)
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler
    assert "interrupted after 500 evaluations" in front.warnings[-1]
    assert list(front.baseline_fronts) == ["moved_threshold"]
    short = evolve_front(*ward(0, n_classes=2), evaluations=500, smoothing=0, rivals=False)
    assert_array_equal(front.held_out_counts, short.held_out_counts)


def test_what_happened_to_the_columns_is_said():
    X, y = ward(0, n_classes=2)
    with pytest.warns(rocfront.RocfrontWarning, match="'patient_id' as an identifier"):
        front = evolve_front(X.assign(patient_id=range(len(y))), y, select_features=True, **QUICK)
    notes = " ".join(front.notes)
    assert "do not vary among the training rows: 'year'" in notes
    assert "missing values" in notes
    assert "CFS kept 1 of 3 features: 'dose'" in notes
    assert len(front[1].predict(X[["dose"]])) == len(y)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"model": "forest"}, "Choose one of 'auto', 'prototypes'"),
        ({"model": object()}, "methods bounds and logits"),
        ({"optimizer": ""}, "Choose one of 'msops'"),
        ({"objectives": "sum"}, "Choose one of 'all'"),
        ({"size": 2}, "at least 3"),
        ({"size": 10**9}, "limit of 250,000"),
        ({"size": 4, "model": "linear"}, "has no size"),
        ({"evaluations": 1.5}, "whole number"),
        ({"smoothing": 2}, "width from 0 to 1"),
        ({"smoothing": 0.5, "model": "knn"}, "takes no smoothing"),
        ({"offsets": True, "model": "mlp"}, "Offsets go with prototypes"),
        ({"features": ["weight"]}, "no feature 'weight'"),
        ({"test": ward(1), "holdout": 0}, "only one of them"),
        ({"test": ward(1, n_classes=2)}, "'high' has no rows in the test rows"),
        ({"classes": ["low", "mid", "high", *"abcdefghij"]}, "limit of 12"),
        ({"n_jobs": 0}, "number of jobs"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        evolve_front(*ward(0), **settings)
