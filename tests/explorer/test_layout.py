"""What matters is in sight, in any window and with any names."""

import pytest

import rocfront
from tests import fronts_to_draw as fronts

CUT_OFF = """all => all.filter(node => node.scrollWidth > node.clientWidth + 1
  || node.scrollHeight > node.clientHeight + 2).map(node => node.textContent)"""


@pytest.mark.parametrize("size", [(1366, 641), (720, 641)])
def test_a_broken_limit_is_in_sight_in_a_low_window(show, size):
    right = [[100 * (true == called) for called in range(4)] for true in range(4)]
    front = rocfront.Front.from_counts([right], [[[92, 8, 0, 0], *right[1:]]])
    report = show(front, size=size)
    report.type("Highest 0 → 1 allowed, in percent", 5)
    assert "0 → 1 is 8%, past your limit" in report.text(".slipped")
    assert any(report.in_sight(".alert"))
    report.plot("pairs")
    assert any(report.in_sight(".alert"))


@pytest.mark.parametrize("width", [390, 1200])
def test_every_brush_is_listed_in_sight_from_any_view(show, width):
    report = show(fronts.counted(3, 400), size=(width, 800))
    report.drag("parallel", (0.12, 0.9), (0.12, 0.3))
    report.drag("maps", (0.3, 0.3), (0.7, 0.7))
    report.drag("categories", (0.4, 0.5), (0.6, 0.6))
    report.plot("shells")
    assert report.in_sight(".chip") == [True] * 4


@pytest.mark.parametrize("size", [3, 10])
def test_long_names_can_be_told_apart_and_nothing_is_cut(show, size):
    names = [
        f"{'Invasive ductal carcinoma of the left breast, grade':<57}{k:03}" for k in range(size)
    ]
    counted = fronts.counted(size)
    report = show(rocfront.Front.from_counts(counted.selection_counts, classes=names))
    assert report.page.locator(".full-names li").all_text_contents() == names
    assert len(set(report.page.locator(".matrix thead .name").all_text_contents())) == size
    for width in (390, 720, 1200):
        report.page.set_viewport_size({"width": width, "height": 800})
        for view in ("space", "triangle", "pairs") if size == 3 else ("costs", "pairs"):
            plot = report.plot(view).bounding_box()
            for box in report.texts_in(view):
                assert min(box["left"], box["top"]) > -1, box
                assert max(box["right"] - plot["width"], box["bottom"] - plot["height"]) < 1, box
                assert "…" not in box["text"], (width, view, box)
        assert report.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        labels = ".matrix .name, .heading span, .cell, .knee"
        assert report.page.eval_on_selector_all(labels, CUT_OFF) == []
