"""The page and Python choose the same member, and the user leaves with that very rule."""

import json
import re
import shlex
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from typer.testing import CliRunner

import rocfront
from rocfront import Front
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


def cheapest_member(front, conditions):
    """With held-out counts `pick` keeps a margin on limits, which the page leaves to the user."""
    return Front.of(replace(front, held_out=None)).pick(**conditions, certify=False).member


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
        report.go_to(f"{as_fragment(classes, conditions)}&draw={len(chosen)}")
        try:
            chosen.append(cheapest_member(front, conditions))
        except rocfront.InfeasibleError:
            chosen.append(None)
        assert report.member == chosen[-1], conditions
    assert None in chosen
    assert len(set(chosen)) > 5


@pytest.mark.parametrize("classes", [("a:b=1", "any", "-1"), ("a b", "it's", "$HOME; x")])
def test_typed_conditions_give_the_rule_on_screen(show, classes, tmp_path, monkeypatch):
    first, second, third = classes
    conditions = {
        "costs": {(third, first): 8, (third, second): 22.5},
        "priors": {third: 0.1},
        "limits": {(first, second): 0.2},
        "min_recall": {third: 0.7},
        "min_precision": {first: 0.8},
    }
    front = fronts.scored(classes)
    choice = front.pick(**conditions, member=cheapest_member(front, conditions), certify=False)
    report = show(front)
    assert report.member == front.pick().member != choice.member
    type_in(report, conditions)
    assert report.member == choice.member
    assert f"costs {choice.expected_cost:#.3g} per row" in report.text(".verdict")

    rule = report.download()
    assert rule.evaluate(*fronts.held_out_rows(classes)).counts.tolist() == report.counts
    assert rule.certificate is None
    picked = run_command(report, front, tmp_path, monkeypatch)
    assert rule.to_json()["policy"] == picked.to_json()["policy"]
    own, theirs = ({each.describe() for each in r.conditions.limits} for r in (rule, picked))
    assert own == theirs
    assert_allclose(rule.conditions.costs, picked.conditions.costs)
    assert_allclose(rule.conditions.priors, picked.conditions.priors)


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


@pytest.mark.parametrize("priors", [{}, {"severe": 0.02}])
def test_precision_has_its_interval(show, priors):
    front = fronts.scored()
    report = show(front)
    type_in(report, {"priors": priors})
    choice = front.pick(priors=priors or None, member=report.member)
    texts = report.page.locator(".precision .figures span").all_text_contents()
    shown = re.findall(r"[\d.]+", " ".join(texts))
    for text, exact in zip(shown, np.ravel(list(choice.precision.values())), strict=True):
        assert float(text) == round(100 * exact, len(text.partition(".")[2]))


def test_a_costly_mistake_among_ten_classes_falls(show):
    classes = tuple("abcdefghij")
    rows, test = (fronts.scored_rows(classes, size, seed=size) for size in (500, 6_000))
    front = rocfront.roc_front(*rows, test=test)
    report, plain = show(front), front.pick()
    for index in range(0, 90, 7):
        true, called = np.argwhere(1 - np.eye(10))[index]
        report.go_to(f'costs={{"{index}":20}}')
        assert report.member == front.pick(costs={(classes[true], classes[called]): 20}).member
        assert report.counts[true][called] < plain.counts[true, called]


def test_gains_are_costs_and_savings_are_measured_from_the_least_cost(show, tmp_path, monkeypatch):
    front = fronts.scored()
    report = show(front)
    type_in(report, {"costs": {("severe", "healthy"): 6, ("severe", "mild"): 6}})
    member, saving = report.member, report.text(".verdict").rpartition(": ")[2]
    assert re.fullmatch(
        r"\S+% less than argmax .*, and \S+% less than always calling “severe”\.", saving
    )
    # Five less for every decision on a class changes no choice, and no saving.
    costs = {("severe", "healthy"): 1, ("severe", "mild"): 1, ("severe", "severe"): -5}
    type_in(report, {"costs": costs})
    assert (report.member, report.text(".verdict").rpartition(": ")[2]) == (member, saving)
    cost = float(
        re.search(r"costs (\S+) per row", report.text(".verdict"))[1].replace("\N{MINUS SIGN}", "-")
    )
    assert cost == pytest.approx(front.pick(costs=costs).expected_cost, rel=0.01)
    assert report.download().conditions.costs[2].tolist() == [1, 1, -5]
    picked = run_command(report, front, tmp_path, monkeypatch)
    assert picked.to_json()["policy"] == front[member].to_json()["policy"]


def test_for_costs_alone_the_page_also_gives_the_very_rule_of_pick(show, tmp_path):
    classes = ("healthy", "mild", "severe")
    rows, (_, new) = (fronts.scored_rows(classes, 400, seed) for seed in (0, 1))
    rocfront.roc_front(*rows).save(tmp_path / "front.npz")
    report, name = show(rocfront.load(tmp_path / "front.npz")), "Download the exact rule"
    costs = {("severe", "healthy"): 7, ("mild", "mild"): -1}
    for conditions in ({"costs": costs}, {"costs": costs, "priors": {"mild": 0.1, "severe": 0.05}}):
        type_in(report, conditions)
        rule, picked = report.download(name=name), rocfront.pick(*rows, **conditions).rule
        assert (rule.predict(new) == picked.predict(new)).all()
        assert_allclose(rule.conditions.priors, picked.conditions.priors)
    type_in(report, {"min_recall": {"severe": 0.5}})
    assert report.page.get_by_role("button", name=name).count() == 0
    assert "--min-recall severe=50%" in report.text(".from-rows")


def test_a_command_or_an_address_is_refused_with_another_front(show, cli):
    front, other = fronts.scored(("no", "yes")), fronts.table_t()
    report = show(front)
    report.page.locator('.knee[aria-pressed="false"]').last.click()
    report.settle()
    other.save("front.npz")
    result = CliRunner().invoke(app, shlex.split(report.text(".command"))[1:])
    assert result.exit_code == 2
    assert "belongs to another front" in " ".join(result.output.split())

    address = report.page.evaluate("location.hash.slice(1)")
    assert show(front, address).member == report.member
    elsewhere = show(other, address)
    assert (elsewhere.member, elsewhere.can_download) == (None, False)
    assert "belongs to another report" in elsewhere.text(".verdict")
    elsewhere.press("Reset")
    assert elsewhere.member == other.pick().member


def test_a_threshold_near_1_is_shown_with_digits_that_decide_alike(show):
    scores = 1 - np.array([4.1, 3.3, 2.2, 1.7]) * 1e-7 - 1e-5
    report = show(rocfront.roc_front([0, 0, 1, 1], scores, holdout=0))
    threshold = float(re.search(r"is above (\S+)\. ", report.text(".verdict"))[1])
    assert (scores > threshold).tolist() == [False, False, True, True]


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
    assert "No rule on this page" in report.text(".verdict")
    assert report.text(".command").startswith("rocfront pick predictions.csv --limit n:p=20%")
    type_in(report, {"min_recall": {"p": 0.95}})
    assert "is 50%" in report.text(".verdict")
    type_in(report, {"min_recall": {"n": 0.9}})
    assert "Ease n → p to 50% and recall of n to 50%." in report.text(".verdict")
    report.press("Reset")
    type_in(report, {"priors": {"n": 0.8, "p": 0.8}})
    assert "must add up to 100%" in report.text(".verdict")
    assert report.member is None


@pytest.mark.parametrize("model", ["prototypes", "mlp"])
def test_evolved_rules_and_their_baseline_can_be_downloaded(show, model):
    training, test = (rocfront.datasets.make_three_class(30, random_state=seed) for seed in (0, 1))
    front = rocfront.evolve_front(
        *training, test=test, model=model, evaluations=600, smoothing=0, rivals=False
    )
    report = show(front)
    radios = report.page.get_by_role("radio").all()
    assert len(radios) == 2
    for radio in radios:
        radio.check()
        report.settle()
        assert report.download().evaluate(*test[::-1]).counts.tolist() == report.counts
