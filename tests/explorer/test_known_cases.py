"""Tiny fronts whose pages can be worked out by hand."""

import numpy as np

from tests import fronts_to_draw as fronts


def test_an_exact_value_can_be_selected_and_reused_as_a_limit(show):
    report = show(fronts.table_t())
    assert report.views == ["roc", "costs", "knees", "pairs", "figures"]
    assert report.page.locator(".matrix thead .name").all_text_contents() == ["n", "p"]
    assert report.page.locator(".matrix tbody .name").all_text_contents() == ["n", "p"]
    assert report.page.locator(".corner span").all_text_contents() == ["called →", "true ↓"]
    assert report.counts == [[6, 0], [2, 2]]
    assert report.download().evaluate(*fronts.TABLE_T).counts.tolist() == [[6, 0], [2, 2]]

    report.page.get_by_label("Add a range").select_option(label="p → n")
    report.type("p → n from, in percent", 25)
    report.type("p → n to, in percent", 25)
    assert report.remaining == 1
    assert report.look_at_plots() == {"roc": 1, "costs": 1, "pairs": 1}
    assert report.counts == [[5, 1], [1, 3]]
    assert report.download().evaluate(*fronts.TABLE_T).counts.tolist() == [[5, 1], [1, 3]]
    assert "is above 0.575." in report.text(".verdict")

    report.type("p → n from, in percent", 0)
    assert report.remaining == 2
    assert report.look_at_plots() == {"roc": 2, "costs": 2, "pairs": 2}
    assert report.page.get_by_label("Highest p → n allowed, in percent").input_value() == "25"
    assert "--limit p:n=25%" in report.text(".command")


def test_awkward_names_and_a_one_point_front(show):
    report = show(fronts.one_point())
    assert report.page.locator(".matrix thead .name").all_text_contents() == fronts.AWKWARD_NAMES
    assert list(report.download().classes) == fronts.AWKWARD_NAMES
    assert report.page.evaluate("document.createElement('canvas').getContext('webgl')") is None
    assert report.look_at_plots() == dict.fromkeys(
        ["parallel", "space", "costs", "triangle", "pairs"], 1
    )
    assert "NaN" not in report.text("#page")


def test_ninety_rates_stay_legible(show):
    report = show(fronts.ring_of_ten())
    assert report.counts == (3 * np.eye(10) + np.roll(np.eye(10), 1, axis=1)).tolist()
    assert "costs 0.250 per row" in report.text(".verdict")
    cut_short = "spans => spans.filter(span => span.scrollWidth > span.clientWidth).length"
    for shown in (12, 90):
        assert report.page.locator(".heading").count() == shown
        assert report.page.eval_on_selector_all(".heading span", cut_short) == 0
        assert report.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert "parallel" in report.look_at_plots()
        report.page.locator(".picker").evaluate("picker => picker.open = true")
        report.press("All")

    report.page.get_by_role("button", name="c3 → c4: 1").click()
    report.type("Highest c3 → c4 allowed, in percent", 0)
    assert report.counts[3][4] == 0
