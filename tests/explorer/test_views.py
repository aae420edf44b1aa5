"""The views draw, follow each other, and answer the keyboard."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import rocfront
from rocfront.evidence.performance import Bounded
from rocfront.explorer.page import render_report
from tests import fronts_to_draw as fronts

MAPS = {"parallel", "categories", "neuroscale", "u-matrix", "costs", "pairs", "maps", "shells"}
CHECKSUMS = """all => all.map(canvas => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return new Int32Array(data.buffer).reduce((sum, pixel) => (Math.imul(sum, 31) + pixel) | 0);
})"""


@pytest.mark.parametrize(
    ("size", "plots"),
    [(2, {"roc", "costs"}), (3, MAPS | {"space", "triangle"}), (4, MAPS), (10, MAPS)],
)
def test_every_view_that_means_something_draws_in_each_of_its_forms(show, size, plots):
    front = fronts.counted(size)
    report = show(front)
    assert report.look_at_plots() == dict.fromkeys(plots, len(front))
    assert all(report.page.locator(".card .hint").all_text_contents())
    report.press("Switch to the dark theme")
    for switch in report.page.locator('.card header [aria-pressed="false"]').element_handles():
        switch.dispatch_event("click")
    assert report.look_at_plots().keys() == plots


def test_each_map_says_how_faithful_it_is(show):
    report = show(fronts.counted(3))
    menu, pictures = report.page.get_by_label("Projection", exact=True), set()
    for option in menu.locator("option").all_text_contents():
        menu.select_option(label=option)
        pictures.add(report.plot("maps").locator("canvas").first.evaluate("c => c.toDataURL()"))
        assert "% of near neighbours" in report.text('[data-view="maps"] .note')
    assert len(pictures) == 6


def test_a_brush_is_read_as_numbers_and_every_view_follows(show):
    front = fronts.scored()
    report = show(front)
    report.drag("parallel", (0.12, 0.8), (0.12, 0.5))
    low, high = (float(end.input_value()) / 100 for end in report.page.locator(".chip input").all())
    rates = front.selection_rates[:, 0, 1]
    within = (rates >= low - 1e-12) & (rates <= high + 1e-12)
    assert 0 < within.sum() < len(front)
    assert within[report.member]
    assert set(report.look_at_plots().values()) == {report.remaining} == {within.sum()}


@pytest.fixture
def report(show):
    return show(fronts.counted(3, 400))


def test_boxes_and_hexagons_narrow_the_front(report):
    everything = report.remaining
    for view, start, end in [
        ("maps", (0.3, 0.3), (0.7, 0.7)),
        ("pairs", (0.1, 0.07), (0.2, 0.16)),
        ("categories", (0.25, 0.2), (0.75, 0.8)),
    ]:
        report.drag(view, start, end)
        assert 0 < report.remaining < everything, view
        report.press("Reset")
        assert report.remaining == everything


def test_the_triangle_sets_the_priors_and_the_cost_curve_sets_the_costs(show):
    report = show(fronts.scored())
    report.click("triangle", 0.5, 0.25)
    shares = [field.input_value() for field in report.page.get_by_label("Share of").all()]
    assert float(shares[0]) == pytest.approx(float(shares[1]), abs=1)
    assert float(shares[0]) < 20

    report = show(fronts.table_t())
    report.click("costs", 0.9, 0.5)
    assert "--cost p:n=" in report.text(".command")
    assert report.counts == [[3, 3], [0, 4]]


def test_the_state_lives_in_the_fragment(report):
    report.type("Cost of calling true 2 0", 9)
    report.drag("parallel", (0.12, 0.99), (0.12, 0.6))
    report.drag("space", (0.5, 0.5), (0.7, 0.6))
    report.page.wait_for_url("**spaceAngles**")
    report.page.wait_for_timeout(400)

    def seen():
        picture = report.plot("space").locator("canvas").first.evaluate("c => c.toDataURL()")
        return report.member, report.remaining, picture

    before = seen()
    report.page.reload()
    report.page.wait_for_selector("html[data-ready]")
    assert seen() == before
    assert report.page.get_by_label("Cost of calling true 2 0").input_value() == "9"


def test_a_view_that_was_changed_is_the_same_as_one_drawn_afresh(show):
    """Plots keep what they can between scenes, so each must know all that it depends on."""

    def pictures(report):
        report.page.set_viewport_size({"width": 700, "height": 7_000})
        report.settle()
        return report.page.eval_on_selector_all(".plot:visible canvas", CHECKSUMS)

    page = render_report({"a": fronts.counted(3, 20), "b": fronts.counted(3, 10)}, title="")
    fragment = 'ranges={"cell:1":[0,0.1]}'
    report = show(page, fragment)
    pictures(report)
    for change in (
        '&scale="linear"&spaceAngles=[9,9]&map="pca"&categories="best"&curve=1&triangle="rule"',
        '&colour="type"&axes=[3,1,0]&front=1',
    ):
        fragment += change
        report.page.evaluate("fragment => location.hash = fragment", fragment)
        report.settle()
        assert pictures(report) == pictures(show(page, fragment))


def test_a_plot_catches_up_as_it_comes_out_from_under_the_top_bar(report):
    plot = report.plot("parallel")
    plot.evaluate("plot => scrollBy(0, plot.getBoundingClientRect().bottom - 50)")
    report.type("Highest 0 → 1 allowed, in percent", 10)
    report.page.evaluate("scrollBy(0, -200)")
    report.settle()
    assert int(plot.get_attribute("data-remaining")) == report.remaining < 400


def test_a_damaged_fragment_is_ignored(show):
    front = fronts.counted(3)
    report = show(front, 'costs={"01":3}&ranges={"cell:99":[0,1]}&pinned=1e9&axes=[0,0]&front={')
    assert (report.member, report.remaining) == (front.pick().member, len(front))


def test_the_keyboard_moves_axes_and_steps_through_rules(report):
    report.page.locator(".heading").first.press("ArrowRight")
    report.settle()
    assert report.page.locator(".heading").all_text_contents()[:3] == ["0→ 2", "0→ 1", "1→ 0"]
    rates, before = fronts.counted(3, 400).selection_rates[:, 0, 2], report.member
    report.plot("parallel").press("ArrowUp")
    report.settle()
    order = np.argsort(rates, kind="stable").tolist()
    assert report.member == order[order.index(before) + 1]
    report.plot("categories").press("Enter")
    report.settle()
    assert 0 < report.remaining < len(rates)


def test_compared_models_are_overlaid_and_each_gives_its_own_rule(show):
    truth, strong = fronts.scored_rows(("no", "yes"), 600, seed=0, separation=2.5)
    _, weak = fronts.scored_rows(("no", "yes"), 600, seed=0, separation=0.5)
    comparison = rocfront.compare(truth, {"strong": strong, "weak": weak})
    files = {"strong": "a.npz", "weak": "b.npz"}
    report = show(
        render_report(comparison.fronts, title="Both", front_files=files, comparison=comparison)
    )
    assert "strong costs least on average" in report.text('[data-view="fronts"]')
    assert "strong against weak" in report.text('[data-view="comparison"]')
    for name, front in comparison.fronts.items():
        report.page.get_by_role("radio", name=name).check()
        report.settle()
        assert report.counts == front.pick().counts.tolist()
        assert files[name] in report.text(".command")
        (other,) = (each.pick() for each in comparison.fronts.values() if each is not front)
        beside = report.page.locator(".rule .rival b").all_text_contents()
        assert list(map(int, beside)) == other.counts.ravel().tolist()
        costs = report.page.locator(".rule .rivals td:nth-child(2)").all_text_contents()
        assert costs == [f"{each.expected_cost:#.3g}" for each in (front.pick(), other)]

    report.page.locator('.knee[aria-pressed="false"]').last.click()
    report.settle()
    # The other model's rule follows: it is the one that is least above this in any error rate.
    strong, picked = comparison.fronts["strong"], front.selection.errors[report.member]
    nearest = (strong.selection.errors - picked).max(axis=1).argmin()
    beside = report.page.locator(".rule .rival b").all_text_contents()
    assert list(map(int, beside)) == strong.held_out_counts[nearest].ravel().tolist()


def test_an_evolved_fronts_report_gives_its_features_and_whether_it_wins(show):
    X, y = rocfront.datasets.make_three_class(30, random_state=0)
    table = pd.DataFrame(X, columns=["width", "<b>depth"])
    front = rocfront.evolve_front(
        table, y, model="prototypes", evaluations=300, smoothing=0, rivals=False
    )
    baseline = next(iter(front.baseline_fronts.values()))
    gaps = {"a": Bounded(-2, -3, -1), "b": Bounded(0, -1, 1), "c": Bounded(2, 1, 3)}
    baselines = dict.fromkeys(gaps, baseline)
    report = show(replace(front, baseline_fronts=baselines, baseline_differences=gaps))
    assert report.page.locator(".features li").all_text_contents() == list(table.columns)
    verdicts = report.page.locator('[data-view="evolved"] .sentences li').all_text_contents()
    assert [verdict.partition(" (")[0] for verdict in verdicts] == [
        "Against c: the evolved front costs more, beyond chance",
        "Against a: the evolved front costs less, beyond chance",
        "Against b: the difference may be chance",
    ]


def test_a_front_that_pools_classes_shows_the_matrix_of_all(show):
    truth, scores = fronts.scored_rows(tuple("abcde"), 400, seed=0)
    report = show(rocfront.roc_front(truth, scores, focus=["b"]))
    counts = rocfront.Rule.from_costs(classes=list("abcde")).evaluate(truth, scores).counts
    first = report.page.locator('[data-view="all-classes"] tbody tr').first.locator("td")
    name, count, _ = first.all_text_contents()
    true, called = ("abcde".index(letter) for letter in name.split(" → "))
    assert int(count) == counts[true, called] == (counts * (1 - np.eye(5))).max()


def test_two_explorers_in_a_notebook_stay_apart(show):
    cell = fronts.table_t().explore()._repr_html_()
    style = "<style>b { display: none }</style>"
    report = show(f"<!doctype html><meta charset=utf-8>{style}{cell}{cell}")
    first, second = report.page.frames[1:]
    first.get_by_label("Highest p → n allowed, in percent").fill("0")
    first.get_by_text("1 of 3 rules remains").wait_for()
    assert second.locator(".remaining").inner_text() == "3 of 3 rules remain"
    rule = report.download(first)
    assert rule.evaluate(*fronts.TABLE_T).counts.tolist() == [[3, 3], [0, 4]]


def test_names_cannot_become_markup(show):
    names = ["</script><script>console.error(1)</script>", "<img src=x onerror=console.error(2)>"]
    front = rocfront.Front.from_counts([[[9, 1], [2, 8]]], classes=names)
    report = show(render_report({names[0]: front}, title=f"</title>{names[1]} $data"))
    assert report.page.locator(".full-names li").all_text_contents() == names
    assert report.text("h1") == f"</title>{names[1]} $data"
    assert report.page.locator("img").count() == 0
