import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import roc_curve

import rocfront
from benchmarks.gaussians import draw
from rocfront import InputError, RocfrontWarning, roc_front
from rocfront.measures.rates import as_matrices, non_dominated, row_rates
from tests.fronts_to_draw import scored_rows
from tests.tables import TABLE_T, points, table


@pytest.fixture(scope="module")
def rows():
    return draw(1_200, 3, np.random.default_rng(0))


@pytest.fixture(scope="module")
def front(rows):
    return roc_front(*rows)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (TABLE_T, [(0, 1 / 2), (1 / 6, 1 / 4), (1 / 2, 0)]),
        ("y,p / p,.5 / n,.2 / n,.5 / p,.8 / p,.5 / n,.5 / n,.1", [(0, 2 / 3), (1 / 2, 0)]),
        (
            "y,p / n,.9999999999991 / n,.9999999999992 / p,.9999999999993 / p,.9999999999994",
            [(0, 0)],
        ),
        ("y,p / n,0 / n,1e-30 / p,2e-30 / p,3e-30", [(0, 0)]),
        ("y,p / n,-2 / n,-1 / p,-1 / n,.5 / p,1 / p,2", [(0, 1 / 3), (2 / 3, 0)]),
    ],
)
def test_two_class_fronts_are_exact(text, expected):
    y, scores = table(text)
    for order in (slice(None), slice(None, None, -1)):
        assert_allclose(points(roc_front(y[order], scores[order], holdout=0)), expected)


def test_every_corner_of_scikit_learns_curve_is_reached():
    y, scores = draw(500, 2, np.random.default_rng(0))
    fpr, tpr, _ = roc_curve(y, scores[:, 1].round(2), drop_intermediate=False)
    found = points(roc_front(y, scores[:, 1].round(2), holdout=0))
    theirs = np.column_stack([fpr, 1 - tpr])
    assert (found[:, None] <= theirs + 1e-12).all(axis=2).any(axis=0).all()
    assert np.isclose(found[:, None], theirs).all(axis=2).any(axis=1).all()


def test_a_weight_of_0_removes_a_row_and_3_triples_it():
    y, scores = table(TABLE_T + " / p,.05")
    weights = np.array([1, 1, 1, 1, 1, 1, 1, 3, 1, 1, 0])
    small, large = (roc_front(y, scores, sample_weight=weights * k, holdout=0) for k in (1, 1000))
    assert_allclose(points(small), [(0, 1 / 2), (3 / 8, 1 / 4), (5 / 8, 0)])
    assert_array_equal(small.selection_rates, large.selection_rates)
    assert_allclose(small.selection.interval(1), large.selection.interval(1))


def test_members_have_the_counts_that_their_rules_give(rows):
    y, scores = rows
    front = roc_front(y[:600], scores[:600], test=(y[600:], scores[600:]))
    for member in range(0, len(front), 499):
        for part, counts in (
            (np.s_[:600], front.selection_counts),
            (np.s_[600:], front.held_out_counts),
        ):
            called = front[member].predict(scores[part])
            assert_array_equal(
                np.bincount(y[part] * 3 + called, minlength=9), counts[member].ravel()
            )
    assert_array_equal(front.evaluate(y[600:], scores[600:]), front.held_out_rates)
    # The held-out rows play no part in finding the members.
    other = roc_front(y[:600], scores[:600], test=(y[600:], scores[600:][::-1]))
    assert_array_equal(other.selection_counts, front.selection_counts)


def test_no_member_dominates_another(front):
    errors = front.selection.errors
    for point in errors[::40]:
        assert (errors <= point).all(axis=1).sum() == 1


@pytest.mark.parametrize("power", [1, 1.8], ids=["miscalibrated", "calibrated"])
def test_a_typed_cost_gets_the_bayes_rule_for_it(power):
    y, scores = scored_rows(range(6), 600, seed=0)
    scores = scores**power * np.linspace(2, 1, 6)
    scores /= scores.sum(axis=1, keepdims=True)
    front = roc_front(y, scores)
    for costs in ({(0, 1): 10}, {(5, 2): 3}, {(3, called): 20 for called in (0, 1, 2, 4, 5)}):
        member = front.pick(costs=costs).member
        bayes = front[member].with_conditions(costs=costs)
        assert (front[member].predict(scores) == bayes.predict(scores)).mean() > 0.98
    assert (front[0].model.calibration is None) == (power > 1)
    assert front.expected_counts is not None
    assert len(non_dominated(front.selection.errors)) == len(front)


def test_the_surface_reaches_zero_in_every_rate_without_giving_up(front):
    errors = front.selection.errors
    for rate in range(6):
        assert errors[errors[:, rate] == 0].sum(axis=1).min() < 1.3


def test_the_front_beats_the_plain_ways_of_deciding(front):
    costs = {name: float(cost) for name, cost in front.baselines.items()}
    assert float(front.aec) < costs["raw_bayes"] < costs["argmax"]
    assert costs["best_constant"] == pytest.approx(13 / 81, abs=0.003)
    assert front.gini.monte_carlo_error < front.gini.sampling_error / 3


def test_the_sampling_error_is_the_spread_over_fresh_rows():
    rng = np.random.default_rng(0)
    selection = draw(600, 2, rng)
    fronts = [roc_front(*selection, test=draw(600, 2, rng)) for _ in range(60)]
    for figure in ("aec", "gini"):
        estimates = [getattr(front, figure) for front in fronts]
        stated = np.mean([estimate.sampling_error for estimate in estimates])
        assert stated == pytest.approx(np.std(list(map(float, estimates))), rel=0.25)


@pytest.mark.parametrize(("n_groups", "is_stated"), [(8, False), (24, False), (80, True)])
def test_too_few_held_out_groups_give_no_sampling_error(n_groups, is_stated):
    y, scores = draw(800, 2, np.random.default_rng(0))
    front = roc_front(y, scores, groups=np.arange(800) % n_groups)
    assert (front.aec.sampling_error is not None) == is_stated


def test_the_two_class_raw_bayes_cost_is_its_mean_over_conditions():
    y, scores = draw(300, 2, np.random.default_rng(0))
    x = (np.arange(4_000) + 0.5) / 4_000
    weights = as_matrices(np.column_stack([1 - x, x]))
    counts = rocfront.confusion_counts(y, scores, weights / np.bincount(y)[:, None])
    expected = (row_rates(counts) * weights).sum() / len(x)
    found = roc_front(y, scores, holdout=0).baselines["raw_bayes"]
    assert found.value == pytest.approx(expected, abs=1e-4)


def test_the_number_of_threads_changes_nothing(rows, front):
    assert_array_equal(roc_front(*rows, n_jobs=1).held_out_counts, front.held_out_counts)


@settings(max_examples=5)
@given(seed=st.integers(0, 2**32), size=st.sampled_from([2, 3]))
def test_the_order_of_rows_columns_and_names_changes_no_in_sample_result(seed, size):
    rng = np.random.default_rng(seed)
    y, scores = draw(90, size, rng)
    names, shuffled, columns = (
        rng.permutation(list("abc")[:size]),
        rng.permutation(90),
        rng.permutation(size),
    )
    frame = pd.DataFrame(scores, columns=names).iloc[shuffled, columns]
    plain, mixed = roc_front(y, scores, holdout=0), roc_front(names[y][shuffled], frame, holdout=0)
    back = [mixed.classes.index(name) for name in names]
    counts = mixed.selection_counts[:, back][:, :, back]
    assert_array_equal(np.unique(counts, axis=0), np.unique(plain.selection_counts, axis=0))
    assert mixed.auc == pytest.approx(plain.auc)


def test_frames_go_by_name_and_codes_map_to_names():
    y, scores = draw(60, 2, np.random.default_rng(0))
    plain = roc_front(y, scores, holdout=0)
    columns = {"prob_sick": scores[:, 1], "prob_well": scores[:, 0]}
    for frame in (pd.DataFrame(columns), pl.DataFrame(columns)):
        named = roc_front(y, frame, classes={0: "well", 1: "sick"}, holdout=0)
        assert named.classes == ("well", "sick")
        assert_array_equal(named.selection_counts, plain.selection_counts)
        assert_array_equal(named[3].predict(frame), plain[3].predict(scores))


def test_a_group_stays_on_one_side():
    rng = np.random.default_rng(0)
    y, scores = draw(700, 2, rng)
    front = roc_front(y, scores, groups=np.arange(700) // 100)
    assert front.held_out.support.sum() % 100 == 0
    assert front.held_out.effective_rows.max() <= 4


def test_a_class_too_rare_to_split_is_named():
    y, scores = table("y,a,b,c / a,.8,.1,.1 x40 / b,.1,.8,.1 x40 / c,.2,.2,.6")
    with pytest.raises(InputError, match="'c' has 1 row"):
        roc_front(y, scores)


def test_scores_of_exactly_zero_give_every_row_a_class():
    y, scores = table("y,a,b,c / a,1,0,0 / b,0,1,0 / c,0,0,1 / c,0,1,0")
    front = roc_front(y, scores, holdout=0)
    assert (front.selection_counts.sum(axis=2) == [1, 1, 2]).all()
    assert front.pick().expected_cost == pytest.approx(1 / 4)


def test_ten_classes_have_ninety_rates():
    y = np.repeat(np.arange(10), 4)
    scores = 0.05 + 0.5 * np.eye(10)[(y + np.tile([0, 0, 0, 1], 10)) % 10]
    choice = roc_front(y, scores, holdout=0).pick()
    assert choice.expected_cost == pytest.approx(0.25)
    assert_allclose(choice.rates, 0.75 * np.eye(10) + 0.25 * np.roll(np.eye(10), 1, axis=1))


def test_many_classes_are_pooled_around_the_focus():
    rng = np.random.default_rng(0)
    y = np.repeat(np.arange(15), 60)
    logits = 3 * np.eye(15)[y] + rng.standard_normal((900, 15))
    with pytest.warns(RocfrontWarning, match="other 14 classes are pooled"):
        front = roc_front(y, logits, focus=[4])
    assert front.classes == (4, "other")
    assert len(front.support) == 15
    assert set(front[len(front) // 2].predict(logits)) == {4, "other"}
    with pytest.raises(InputError, match="pooled into 'other' here, so it needs the rows"):
        front.pick(costs={(7, 4): 3})


@pytest.mark.parametrize(
    ("change", "message"),
    [(lambda s: -s, "worse than chance"), (lambda s: s[:, [1, 0, 2]], "fit the classes '1', '0'")],
)
def test_inverted_or_swapped_scores_are_refused(rows, change, message):
    with pytest.raises(InputError, match=message):
        rocfront.pick(rows[0], change(rows[1]))


@pytest.mark.parametrize(
    ("y", "scores", "options", "message"),
    [
        ([0, 0], [0.1, 0.2], {}, "a single class"),
        ([0, 1], [0.1, np.nan], {}, "missing or infinite"),
        ([0, 1], pd.DataFrame({0: [1, 0], 1: pd.array([0, None])}), {}, "missing or infinite"),
        ([0, 1, 1], [0.1, 0.2], {}, "3 labels but 2 rows"),
        ([[0, 1], [1, 1]], [0.1, 0.2], {}, "Multi-label"),
        ([0, 1, None], [0.1, 0.2, 0.3], {}, "missing in 1 row"),
        (["a", "b"], [0.1, 0.2], {}, "positive"),
        ([0, 1], [[0.1, 0.2, 0.7]] * 2, {}, "3 columns"),
        ([0, 1], [0.1, 0.2], {"holdout": 1}, "The holdout is 1"),
        ([0, 1], [0.1, 0.2], {"sample_weight": [1, -1]}, "negative"),
        ([0, 1], [0.1, 2], {"score_type": "probability"}, "outside 0 to 1"),
    ],
)
def test_bad_input_is_refused(y, scores, options, message):
    with pytest.raises(InputError, match=message):
        roc_front(y, scores, **options)
