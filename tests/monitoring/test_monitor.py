import json

import numpy as np
import pandas as pd
import pytest

import rocfront
from rocfront import InfeasibleError, InputError, Rule
from tests.io.saved_files import RULES


def draw(n, sick_share, seed, apart=2.4):
    """Return labels, and an overconfident model's probability that each row is sick."""
    rng = np.random.default_rng(seed)
    sick = rng.random(n) < sick_share
    marker = rng.normal(apart * (sick - 0.5))
    return np.where(sick, "sick", "well"), pd.DataFrame({"sick": 1 / (1 + np.exp(-4 * marker))})


LABELLED, COSTS = draw(4000, 0.2, 0), {("sick", "well"): 5}


@pytest.fixture(scope="module")
def rule():
    limits = {
        "min_recall": {"sick": 0.8},
        "min_precision": {"sick": 0.55},
        "max_share": {"sick": 0.35},
    }
    return rocfront.pick(*LABELLED, costs=COSTS, **limits).rule


def verdicts(result):
    return [limit.verdict for limit in result.limits]


@pytest.mark.parametrize(
    ("share", "expected"),
    [(0.22, ["met", "met"]), (0.04, ["broken", "met"]), (0.6, ["met", "broken"])],
)
def test_it_foretells_what_labels_would_show(rule, share, expected):
    y, scores = draw(50_000, share, 1)
    result, truth = rule.monitor(scores), rule.evaluate(y, scores)
    assert result.drift is False
    assert result.priors_lower["sick"] < share < result.priors_upper["sick"]
    assert result.priors["sick"] == pytest.approx(share, abs=0.015)
    assert result.shares["sick"] == np.mean(rule.predict(scores) == "sick")
    assert result.expected_cost == pytest.approx(truth.expected_cost, rel=0.15)
    assert verdicts(result) == ["unmeasured", *expected]
    assert result.limits[1].lower < truth.limits[1].value < result.limits[1].upper
    assert result.limits[2].value == pytest.approx(truth.limits[2].value)


def test_a_changed_model_is_drift_and_leaves_only_counted_limits_judged(rule):
    result = rule.monitor(draw(3000, 0.2, 1, apart=1.7)[1])
    assert result.drift is True
    assert verdicts(result)[:2] == ["unmeasured"] * 2
    assert "no longer hold" in result.warnings[0]
    assert "Expected cost" not in result.summary()


def test_scores_that_are_stuck_are_drift(rule):
    assert all(rule.monitor(np.full(500, score)).drift for score in (0.0, 0.5, 1.0))


def test_a_saved_rule_stays_version_1_and_monitors_alike(tmp_path):
    rule = rocfront.pick(*LABELLED, min_recall={"sick": 0.8}, min_precision={"sick": 0.5}).rule
    rule.save(tmp_path / "rule.json")
    loaded, scores = rocfront.load(tmp_path / "rule.json"), draw(1000, 0.3, 1)[1]
    assert loaded.to_json()["version"] == 1
    assert loaded.certificate == rule.certificate is not None
    assert loaded.monitor(scores).summary() == rule.monitor(scores).summary()


def test_a_released_rule_gets_its_shares_and_the_way_to_the_rest():
    rules = map(rocfront.load, RULES)
    released = next(rule for rule in rules if getattr(rule.model, "layout", None))
    columns = released.model.columns
    scores = pd.DataFrame(
        np.random.default_rng(0).dirichlet(np.ones(9), 50)[:, : len(columns)] * 3 % 1,
        columns=columns,
    )
    result = released.monitor(scores)
    assert sum(result.shares.values()) == pytest.approx(1)
    assert (result.priors, result.expected_cost, result.drift) == (None,) * 3
    assert "pick it again" in result.warnings[0]
    assert result.to_frame()["prior"].isna().all()


def test_other_costs_keep_the_mix_but_not_the_old_rules_cost(rule):
    scores = draw(1000, 0.3, 1)[1]
    result = rule.with_conditions(refer=0.1).monitor(scores)
    assert (result.priors, result.expected_cost) == (rule.monitor(scores).priors, None)
    assert result.to_frame()["name"].tolist() == ["sick", "well", "refer"]


def test_a_fronts_member_is_watched_once_it_has_test_rows():
    front, (y, scores) = rocfront.roc_front(*LABELLED), draw(3000, 0.2, 2)
    new = draw(5000, 0.5, 3)[1]
    assert front.pick(costs=COSTS).rule.monitor(new).priors is None
    result = front.pick(costs=COSTS, test=(y, scores)).rule.monitor(new)
    assert result.priors["sick"] == pytest.approx(0.5, abs=0.03)


def test_rows_that_come_in_groups_count_as_the_groups():
    (y, scores), new = draw(600, 0.3, 0), draw(600, 0.5, 1)[1]
    plain, copies = rocfront.pick(y, scores).rule.monitor(new), np.arange(600).repeat(10)
    rule = rocfront.pick(y[copies], scores.iloc[copies], groups=copies).rule
    grouped = rule.monitor(new.iloc[copies])
    assert grouped.drift is False
    assert grouped.priors_upper == pytest.approx(plain.priors_upper, abs=0.01)


def test_the_cost_counts_amounts():
    (y, scores), (new_y, new) = draw(20_000, 0.3, 0), draw(20_000, 0.5, 1)
    amounts = np.random.default_rng(2).uniform(0, 100, 20_000)
    stated = {"costs": {("well", "sick"): 10}, "costs_per_amount": {("sick", "well"): 1}}
    rule = rocfront.pick(y, scores, amount=amounts, **stated).rule
    paid = rule.evaluate(new_y, new, amount=amounts).expected_cost
    assert rule.monitor(new, amount=amounts).expected_cost == pytest.approx(paid, rel=0.15)
    with pytest.raises(InputError, match="--amount"):
        rule.monitor(new)


def test_no_rows_are_refused(rule):
    with pytest.raises(InputError, match="no rows"):
        rule.monitor(np.empty(0))


def test_the_command_streams_to_the_same_result_and_exits_with_3(cli, rule, monkeypatch):
    monkeypatch.setattr("rocfront.io.tables.table._PART_CELLS", 1000)
    rule.save("rule.json")
    weeks = {
        "calm": draw(3500, 0.2, 1),
        "sicker": draw(3500, 0.6, 1),
        "new": draw(3500, 0.2, 1, 1.5),
    }
    for name, (_, scores) in weeks.items():
        scores.to_parquet(f"{name}.parquet")
    printed, result = (
        cli.json("monitor", "rule.json", "calm.parquet"),
        rule.monitor(weeks["calm"][1]),
    )
    for key in ("shares", "priors", "priors_lower", "priors_upper", "expected_cost", "drift"):
        assert printed[key] == pytest.approx(getattr(result, key))
    assert cli("monitor", "rule.json", "calm.parquet").stdout.split() == result.summary().split()
    assert (
        "break 'all rows called sick"
        in cli("monitor", "rule.json", "sicker.parquet", code=3).stderr
    )
    assert json.loads(cli("monitor", "rule.json", "new.parquet", "--json", code=3).stdout)["drift"]


def test_priors_from_new_scores_give_the_rule_for_their_mix():
    y, scores = draw(20_000, 0.7, 1)
    choice = rocfront.pick(*LABELLED, priors_from=scores)
    assert choice.priors["sick"] == pytest.approx(0.7, abs=0.02)
    told, untold = (rocfront.pick(*LABELLED, priors=p).rule for p in ({"sick": 0.7}, None))
    errors = [np.mean(rule.predict(scores) != y) for rule in (choice.rule, told, untold)]
    assert errors[0] < 1.02 * errors[1] < 0.8 * errors[2]


def test_a_class_that_seems_absent_is_not_silenced():
    choice = rocfront.pick(*LABELLED, priors_from=draw(2000, 0, 1)[1])
    assert 0 < choice.priors["sick"] < 0.01


def test_the_certifying_rows_have_no_part_in_estimated_priors():
    new, asked = draw(2000, 0.5, 1)[1], {"min_recall": {"sick": 0.8}}
    first, second = (
        rocfront.pick(*LABELLED, priors_from=new, test=draw(2000, 0.2, s), **asked) for s in (2, 3)
    )
    assert first.priors == second.priors
    divided = rocfront.pick(*LABELLED, priors_from=new, **asked)
    assert sum(divided.certificate.rows) == pytest.approx(0.7 * 4000, abs=2)


def test_no_certificate_rests_on_estimated_priors():
    stated = {"priors_from": draw(2000, 0.5, 1)[1], "min_precision": {"sick": 0.8}}
    with pytest.raises(InfeasibleError, match="only estimates"):
        rocfront.pick(*LABELLED, **stated)
    assert not rocfront.pick(*LABELLED, certify=False, **stated).certified
    with pytest.raises(InputError, match="Give one of them"):
        rocfront.pick(*LABELLED, priors={"sick": 0.5}, **stated)


def test_no_certificate_is_given_for_scores_that_have_drifted():
    with pytest.raises(InfeasibleError, match="No class mix explains"):
        rocfront.pick(*LABELLED, priors_from=draw(3000, 0.5, 1, 1)[1], min_recall={"sick": 0.8})


def test_the_flag_reads_a_file_and_warns_of_drift(cli):
    LABELLED[1].assign(truth=LABELLED[0]).to_csv("labelled.csv", index=False)
    draw(3000, 0.5, 1)[1].to_csv("new.csv", index=False)
    draw(3000, 0.5, 1, apart=1)[1].to_csv("drifted.csv", index=False)
    printed = cli.json("pick", "labelled.csv", "--priors-from", "new.csv")
    assert printed["priors"]["sick"] == pytest.approx(0.5, abs=0.03)
    assert not printed["warnings"]
    assert (
        "No class mix explains"
        in cli("pick", "labelled.csv", "--priors-from", "drifted.csv").stderr
    )


def test_the_classifier_estimates_priors_from_features():
    from sklearn.linear_model import LogisticRegression

    tuned = rocfront.TunedDecisionClassifier(LogisticRegression())
    tuned.fit(LABELLED[1], LABELLED[0], priors_from=draw(3000, 0.5, 1)[1])
    assert tuned.choice_.priors["sick"] == pytest.approx(0.5, abs=0.03)


def test_a_damaged_reference_is_refused(rule):
    record = rule.to_json()
    record["reference"]["counts"].pop()
    with pytest.raises(InputError, match="'counts'"):
        Rule.from_json(record)
