import inspect

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_array_equal
from sklearn import config_context
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import make_scorer
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, TimeSeriesSplit
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from rocfront import (
    InfeasibleError,
    InputError,
    RocfrontWarning,
    TunedDecisionClassifier,
    cost_scorer,
    pick,
)
from rocfront.datasets import make_three_class

X, y = make_three_class(400)
NEW_X, NEW_Y = make_three_class(2_000, random_state=1)
COSTS = np.array([[0, 1, 1], [1, 0, 1], [1, 10, 0]])


def cost(truth, called):
    return COSTS[truth, called].mean()


@parametrize_with_checks([TunedDecisionClassifier(LogisticRegression())])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("model", [LogisticRegression(), LinearSVC(), KNeighborsClassifier(15)])
def test_it_costs_less_than_the_bare_model(model):
    tuned = TunedDecisionClassifier(model, costs=COSTS).fit(X, y)
    assert cost(NEW_Y, tuned.predict(NEW_X)) < 0.8 * cost(NEW_Y, tuned.estimator_.predict(NEW_X))


def test_a_certified_estimator_never_saw_the_certifying_rows():
    tuned = TunedDecisionClassifier(KNeighborsClassifier(15), min_recall={2: 0.9}).fit(X, y)
    assert tuned.choice_.certified
    assert tuned.estimator_.n_samples_fit_ == 600
    assert sum(tuned.rule_.certificate.rows) <= 600
    assert np.mean(tuned.predict(NEW_X[NEW_Y == 2]) == 2) > 0.9


def test_a_fitted_estimator_is_kept_if_asked_and_never_refitted_in_silence():
    fitted = LogisticRegression().fit(NEW_X, NEW_Y)
    prefit = TunedDecisionClassifier(fitted, costs=COSTS, prefit=True).fit(X, y)
    frozen = TunedDecisionClassifier(FrozenEstimator(fitted), costs=COSTS).fit(X, y)
    assert prefit.estimator_ is fitted
    assert_array_equal(prefit.predict(NEW_X), frozen.predict(NEW_X))
    with pytest.warns(RocfrontWarning, match="prefit=True"):
        TunedDecisionClassifier(fitted).fit(X, y)


def test_in_a_pipeline_and_a_grid_search_with_weights_and_groups():
    frame, names = pd.DataFrame(X, columns=["u", "v"]), np.array(["a", "b", "c"])[y]
    tuned = TunedDecisionClassifier(LogisticRegression(), costs={("c", "b"): 10})
    search = GridSearchCV(
        make_pipeline(StandardScaler(), tuned),
        {"tuneddecisionclassifier__estimator__C": [1e-9, 1]},
        scoring=make_scorer(lambda true, called: np.mean(true == called)),
        cv=GroupKFold(2),
        error_score="raise",
    )
    groups = np.arange(len(y)) // 10
    passed = {"sample_weight": np.linspace(1, 2, len(y)), "groups": groups}
    search.fit(
        frame,
        names,
        groups=groups,
        **{f"tuneddecisionclassifier__{k}": v for k, v in passed.items()},
    )
    assert not search.best_estimator_[-1].choice_.tally.independent
    assert np.mean(search.predict(frame)[y == 2] == "c") > 0.9


@pytest.mark.parametrize("cv", [5, None])
def test_copies_do_not_flatter_the_scores(cv):
    twice, groups = np.tile(np.arange(len(y)), 2), np.tile(np.arange(len(y)), 2)
    tuned = TunedDecisionClassifier(KNeighborsClassifier(1), cv=cv)
    given = tuned.fit(X[twice], y[twice], groups=groups).choice_.expected_cost
    with pytest.warns(RocfrontWarning, match="copies"):
        found = tuned.fit(X[twice], y[twice]).choice_.expected_cost
    leaky = tuned.set_params(independent=True).fit(X[twice], y[twice]).choice_.expected_cost
    assert leaky < 0.1 < min(given, found)


def test_weights_reach_the_last_step_of_a_wrapped_pipeline():
    model = make_pipeline(StandardScaler(), LogisticRegression())
    tuned = TunedDecisionClassifier(model).fit(X, y, sample_weight=np.where(y == 1, 30.5, 1))
    assert np.mean(tuned.estimator_.predict(X) == 1) > 0.7
    with pytest.raises(InputError, match="takes no sample_weight"):
        TunedDecisionClassifier(KNeighborsClassifier()).fit(X, y, sample_weight=y + 1)


@config_context(enable_metadata_routing=True)
def test_weights_follow_metadata_routing_where_it_is_on():
    model = make_pipeline(
        StandardScaler().set_fit_request(sample_weight=False),
        LogisticRegression().set_fit_request(sample_weight=True),
    )
    tuned = TunedDecisionClassifier(model).fit(X, y, sample_weight=np.where(y == 1, 30.5, 1))
    assert np.mean(tuned.estimator_.predict(X) == 1) > 0.7


def test_scores_of_three_pairs_are_not_taken_for_those_of_three_classes():
    pairwise = SVC(decision_function_shape="ovo")
    search = GridSearchCV(make_pipeline(StandardScaler(), pairwise), {"svc__C": [1]}, cv=2)
    for model in (pairwise, FrozenEstimator(search.fit(X, y))):
        with pytest.raises(InputError, match="pairs of classes"):
            TunedDecisionClassifier(model).fit(X, y)
    assert TunedDecisionClassifier(pairwise).fit(X, y == 2).score(X, y == 2) > 0.8


def test_a_precomputed_kernel_and_referral():
    tuned = TunedDecisionClassifier(SVC(kernel="precomputed"), refer=0.2).fit(X @ X.T, y)
    assert set(tuned.predict(NEW_X @ X.T)) >= {0, 2, "refer"}


def test_a_referral_scores_as_no_right_call_and_limits_may_be_a_series():
    tuned = TunedDecisionClassifier(
        LogisticRegression(), refer=0.3, min_recall=pd.Series({0: 0.3, 2: 0.3})
    )
    decisions = tuned.fit(X, y).predict(X).tolist()
    assert tuned.score(X, y) == np.mean(
        [called == true for called, true in zip(decisions, y, strict=True)]
    )
    assert "refer" in decisions


@pytest.mark.parametrize(
    ("labels", "referral", "kind"), [(y, -1, "i"), (np.array(list("abc"))[y], "ask a person", "U")]
)
def test_a_referral_may_have_a_label_of_the_classes_type(labels, referral, kind):
    tuned = TunedDecisionClassifier(LogisticRegression(), refer=0.2).fit(X, labels)
    usual = tuned.predict(X)
    decisions = tuned.set_params(refer_label=referral).predict(X)
    assert decisions.dtype.kind == kind
    assert_array_equal(decisions, np.where(usual == "refer", referral, usual))
    with pytest.raises(InputError, match="is a class"):
        tuned.set_params(refer_label=labels[0]).fit(X, labels)


def test_given_costs_its_score_is_minus_the_expected_cost():
    tuned = TunedDecisionClassifier(LogisticRegression(), costs=COSTS).fit(X, y)
    assert tuned.score(NEW_X, NEW_Y) == pytest.approx(-cost(NEW_Y, tuned.predict(NEW_X)))


@pytest.mark.filterwarnings("ignore:The groups parameter is ignored")
@pytest.mark.parametrize(("cv", "trained"), [(TimeSeriesSplit(gap=50), 550), (KFold(4), 600)])
def test_a_splitter_says_which_rows_certify(cv, trained):
    order = np.random.default_rng(0).permutation(len(y))
    tuned = TunedDecisionClassifier(KNeighborsClassifier(15), min_recall={2: 0.8}, cv=cv)
    assert tuned.fit(X[order], y[order]).choice_.certified
    assert_array_equal(tuned.estimator_._fit_X, X[order][:trained])
    with pytest.raises(InputError, match="one group on both sides"):
        tuned.fit(X[order], y[order], groups=np.arange(len(y)) % 200)


def test_repeated_patients_certify_nothing_unless_vouched_for():
    patient = np.repeat(np.arange(0, len(y), 10), 10)
    noise = np.random.default_rng(0).normal(0, 0.02, X.shape)
    frame = pd.DataFrame(X[patient] + noise, index=pd.Index(patient, name="patient"))
    tuned = TunedDecisionClassifier(LogisticRegression(), min_recall={2: 0.8})
    with pytest.raises(InfeasibleError, match="'patient'"):
        tuned.fit(frame, y[patient])
    assert tuned.set_params(independent=True).fit(frame, y[patient]).choice_.certified


def test_labels_are_paired_with_features_by_their_index():
    frame = pd.DataFrame(X, index=[f"case {k}" for k in range(len(y))])
    labels = pd.Series(y, frame.index).sample(frac=1, random_state=0)
    assert TunedDecisionClassifier(LogisticRegression()).fit(frame, labels).score(X, y) > 0.7


@config_context(enable_metadata_routing=True)
def test_groups_are_routed_to_it_and_on_to_a_search_inside_it():
    search = GridSearchCV(LogisticRegression(), {"C": [1]}, cv=GroupKFold(2))
    model = make_pipeline(StandardScaler(), TunedDecisionClassifier(search, cv=2))
    model.fit(X, y, groups=np.arange(len(y)) % 40)
    assert not model[-1].choice_.tally.independent


def test_a_lazy_frame_and_nullable_labels():
    tuned = TunedDecisionClassifier(LogisticRegression(), cv=2)
    tuned.fit(pl.LazyFrame(X), pd.Series(y, dtype="Int64"))
    assert tuned.predict(pl.LazyFrame(X)).dtype == np.int64


def test_a_bare_cost_matrix_is_ambiguous_beside_ordered_categories():
    labels = pd.Categorical.from_codes(y, ["low", "medium", "high"], ordered=True)
    with pytest.raises(InputError, match="costs has no class names"):
        TunedDecisionClassifier(LogisticRegression(), costs=COSTS).fit(X, labels)


def test_it_takes_every_condition_that_pick_does():
    about_scores = {"y_true", "y_score", "classes", "positive", "score_type", "test"}
    taken = {*inspect.signature(TunedDecisionClassifier.fit).parameters}
    taken |= {*TunedDecisionClassifier(LogisticRegression()).get_params()}
    assert set(inspect.signature(pick).parameters) - about_scores - taken == set()


def test_it_automates_at_a_certified_accuracy():
    tuned = TunedDecisionClassifier(LogisticRegression(), min_accuracy=0.85, refer_label=-1)
    decisions = tuned.fit(X, y).predict(NEW_X)
    assert tuned.choice_.certified
    assert 0.2 < np.mean(decisions >= 0) < 1
    assert np.mean((decisions == NEW_Y)[decisions >= 0]) > 0.85


def test_limits_are_certified_by_group_in_each_subgroup():
    tuned = TunedDecisionClassifier(LogisticRegression(), min_recall={2: 0.6}, equal_groups=True)
    site = pd.Series(np.arange(len(y)) % 2, name="site").map({0: "east", 1: "west"})
    choice = tuned.fit(X, y, groups=np.arange(len(y)) // 3, subgroup=site).choice_
    assert choice.certified
    assert list(choice.subgroups) == ["east", "west"]
    with pytest.raises(InputError, match="needs --group"):
        tuned.fit(X, y)


def test_repeated_patients_are_kept_in_one_fold():
    patient = np.repeat(np.arange(0, len(y), 5), 5)
    noise = np.random.default_rng(0).normal(0, 0.002, X.shape)
    frame = pd.DataFrame(X[patient] + noise, index=patient)
    tuned = TunedDecisionClassifier(KNeighborsClassifier(7))
    with pytest.warns(RocfrontWarning, match="one group"):
        honest = tuned.fit(frame, y[patient]).choice_.expected_cost
    assert (
        honest
        > 1.5 * tuned.set_params(independent=True).fit(frame, y[patient]).choice_.expected_cost
    )


@config_context(enable_metadata_routing=True)
def test_amounts_are_routed_through_a_search_and_a_pipeline():
    money = {
        "actions": ["pay", "check"],
        "costs": {("any", "check"): 10, ("any", "any"): 0},
        "costs_per_amount": {(True, "pay"): 1},
    }
    fraud, amount = y == 2, np.random.default_rng(0).lognormal(3, 1, len(y))
    model = make_pipeline(StandardScaler(), TunedDecisionClassifier(LogisticRegression(), **money))
    own, scored = (
        GridSearchCV(model, {}, scoring=scoring, cv=2, error_score="raise").fit(
            X, fraud, amount=amount
        )
        for scoring in (None, cost_scorer(**money))
    )
    assert own.best_score_ == pytest.approx(scored.best_score_)
    decisions = own.best_estimator_.predict(X, amount=amount)
    spent = np.where(decisions == "check", 10, fraud * amount).mean()
    assert cost_scorer(**money)(own, X, fraud, amount=amount) == pytest.approx(-spent)
    assert set(decisions[amount < 10]) == {"pay"} != set(decisions)
