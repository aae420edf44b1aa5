"""The page and Python choose the same member, and the user leaves with that very rule."""

import json
import shlex

import numpy as np
import pytest
from numpy.testing import assert_allclose
from typer.testing import CliRunner

import rocfront
from rocfront.cli.app import app
from tests import fronts_to_draw as fronts

LABELS = {
    "costs": "Cost of calling true {} {}",
    "limits": "Highest {} → {} allowed, in percent",
    "priors": "Share of {} where the rule will be used, in percent",
    "min_recall": "Lowest recall of {} allowed, in percent",
    "min_precision": "Lowest precision of {} allowed, in percent",
}


def type_in(report, conditions):
    for kind, entries in conditions.items():
        for key, value in entries.items():
            label = LABELS[kind].format(*(key if isinstance(key, tuple) else [key]))
            report.type(label, value if kind == "costs" else f"{100 * value:.10g}")


def run_command(report, front, folder, monkeypatch):
    monkeypatch.chdir(folder)
    front.save("front.npz")
    program, *words = shlex.split(report.text(".command"))
    result = CliRunner().invoke(app, words, catch_exceptions=False)
    assert (program, result.exit_code) == ("rocfront", 0), result.output
    return rocfront.load("rule.json")


def random_conditions(classes, rng):
    def some(choices, values):
        return {key: float(rng.choice(values)) for key in choices if rng.random() < 0.25}

    mistakes = [(true, called) for true in classes for called in classes if true != called]
    return {
        "costs": some(mistakes[1:], [0, 0.5, 2, 10]),
        "limits": some(mistakes, [0, 0.1, 0.25]),
        "priors": some(classes[1:3], [0, 0.02, 0.4]),
        "min_recall": some(classes, [0.5, 0.8, 1]),
        "min_precision": some(classes, [0.6, 0.9]),
    }


def as_fragment(classes, conditions):
    size, at = len(classes), classes.index
    mistakes = [(true, called) for true in classes for called in classes if true != called]
    ranges = {
        **{f"cell:{at(t) * size + at(c)}": [None, v] for (t, c), v in conditions["limits"].items()},
        **{f"cell:{at(t) * (size + 1)}": [v, None] for t, v in conditions["min_recall"].items()},
        **{f"precision:{at(c)}": [v, None] for c, v in conditions["min_precision"].items()},
    }
    costs = {mistakes.index(key): cost for key, cost in conditions["costs"].items()}
    priors = {at(name): share for name, share in conditions["priors"].items()}
    return f"costs={json.dumps(costs)}&priors={json.dumps(priors)}&ranges={json.dumps(ranges)}"


@pytest.mark.parametrize("classes", [("no", "yes"), ("healthy", "mild", "severe")])
def test_the_page_and_python_choose_the_same_member(show, classes):
    front, rng = fronts.scored(classes), np.random.default_rng(0)
    report, chosen = show(front), []
    for _ in range(30):
        conditions = random_conditions(classes, rng)
        report.page.evaluate(
            """hash => new Promise(done => {
              addEventListener("hashchange", done, { once: true });
              location.hash = hash;
            })""",
            f"{as_fragment(classes, conditions)}&draw={len(chosen)}",
        )
        report.settle()
        try:
            chosen.append(front.pick(**conditions, certify=False).member)
        except rocfront.InfeasibleError:
            chosen.append(None)
        assert report.member == chosen[-1], conditions
    assert None in chosen
    assert len(set(chosen)) > 5


@pytest.mark.parametrize("classes", [("a:b=1", "any", "-1"), ("a b", "it's", "$HOME; x")])
def test_typed_conditions_give_the_rule_on_screen(show, classes, tmp_path, monkeypatch):
    first, second, third = classes
    conditions = {
        "costs": {(third, first): 8, (second, first): 2.5},
        "priors": {third: 0.1},
        "limits": {(first, second): 0.2},
        "min_recall": {third: 0.7},
        "min_precision": {first: 0.8},
    }
    front = fronts.scored(classes)
    choice = front.pick(**conditions, certify=False)
    report = show(front)
    assert report.member == front.pick().member != choice.member
    type_in(report, conditions)
    assert report.member == choice.member
    assert "--member" not in report.text(".command")
    assert f"costs {choice.expected_cost:#.3g} a row" in report.text(".verdict")

    rule = report.download()
    assert rule.evaluate(*fronts.held_out_rows(classes)).counts.tolist() == report.counts
    assert rule.certificate is None
    picked = run_command(report, front, tmp_path, monkeypatch)
    assert rule.to_json()["policy"] == picked.to_json()["policy"]
    assert set(rule.conditions.limits) == set(picked.conditions.limits)
    assert_allclose(rule.conditions.weights, picked.conditions.weights)


def test_the_matrix_shows_intervals_and_the_change_from_argmax(show):
    front = fronts.scored()
    report, choice = show(front), front.pick()
    truth, scores = fronts.held_out_rows(front.classes)
    argmax = rocfront.Rule.from_costs(classes=front.classes).evaluate(truth, scores)
    cells = report.page.locator(".matrix .cell")
    changes = [
        int(t.replace("\N{MINUS SIGN}", "-") or 0)
        for t in cells.locator(".change").all_text_contents()
    ]
    assert changes == (choice.counts - argmax.counts).ravel().tolist()
    assert any(changes)
    bounds = [text.split("\N{EN DASH}") for text in cells.locator(".bounds").all_text_contents()]
    expected = 100 * np.column_stack([choice.lower.ravel(), choice.upper.ravel()])
    assert_allclose(np.array(bounds, dtype=float), expected, rtol=0.05, atol=0.05)


def test_a_rule_picked_by_hand_is_named_in_the_command(show, tmp_path, monkeypatch):
    front = fronts.scored()
    report = show(front)
    knees = rocfront.projections.knees(front).tolist()
    knee = next(knee for knee in knees if knee != report.member)
    report.page.locator(".knee").nth(knees.index(knee)).click()
    report.settle()
    assert report.member == knee
    assert report.counts == front.held_out_counts[knee].tolist()
    picked = run_command(report, front, tmp_path, monkeypatch)
    assert picked.to_json()["policy"] == front[knee].to_json()["policy"]
    report.press("Back to cheapest")
    assert report.member == front.pick().member


def test_a_limit_that_slips_on_held_out_rows_is_pointed_out(show):
    front = rocfront.Front.from_counts([[[95, 5], [9, 91]]], [[[92, 8], [9, 91]]], classes="np")
    report = show(front)
    type_in(report, {"limits": {("n", "p"): 0.08}})
    assert report.text(".slipped") == ""
    type_in(report, {"limits": {("n", "p"): 0.05}})
    assert "n → p is 8%, past your limit" in report.text(".slipped")


def test_the_command_is_copied(show):
    report = show(fronts.table_t())
    report.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    report.press("Copy command")
    report.page.get_by_role("button", name="Copied").wait_for()
    copied = report.page.evaluate("navigator.clipboard.readText()")
    assert copied == "rocfront pick front.npz --out rule.json"


def test_small_weights_are_not_shown_as_zero(show):
    weights = np.full(10, 0.001)
    report = show(
        rocfront.roc_front(*fronts.TABLE_T, positive="p", sample_weight=weights, holdout=0)
    )
    assert_allclose(
        report.counts, report.download().evaluate(*fronts.TABLE_T, sample_weight=weights).counts
    )


def test_impossible_conditions_say_the_way_out(show):
    report = show(fronts.table_t())
    type_in(report, {"limits": {("n", "p"): 0.2, ("p", "n"): 0.1}})
    assert (report.member, report.remaining) == (None, 0)
    assert "nearest that p → n can come, given the rest, is 25%" in report.text(".verdict")
    assert report.page.get_by_role("button", name="Download rule").is_disabled()
    report.press("Reset")
    type_in(report, {"priors": {"n": 0.8, "p": 0.8}})
    assert "must add up to 100%" in report.text(".verdict")
    assert report.member is None


@pytest.mark.parametrize("typed", ["-1", "five", "1,000", "5x", "2,000"])
def test_a_cost_that_is_not_plainly_a_number_is_marked_and_not_used(show, typed):
    report, label = show(fronts.table_t()), LABELS["costs"].format("p", "n")
    field = report.page.get_by_label(label)
    field.press_sequentially(typed)
    field.press("Tab")
    assert (field.input_value(), field.get_attribute("aria-invalid")) == (typed, "true")
    assert "--cost" not in report.text(".command")
    report.type(label, "2,5")
    assert "--cost p:n=2.5" in report.text(".command")


@pytest.mark.parametrize("model", ["prototypes", "mlp"])
def test_evolved_rules_and_their_baseline_can_be_downloaded(show, model):
    training, test = (rocfront.datasets.make_three_class(30, random_state=seed) for seed in (0, 1))
    front = rocfront.evolve_front(*training, test=test, model=model, evaluations=600, smoothing=0)
    report = show(front)
    radios = report.page.get_by_role("radio").all()
    assert len(radios) == 2
    for radio in radios:
        radio.check()
        report.settle()
        assert report.download().evaluate(*test[::-1]).counts.tolist() == report.counts
