"""A click or a drag does what it seems to."""

import rocfront
from tests import fronts_to_draw as fronts


def test_a_click_on_a_knees_letter_chooses_that_knee_in_every_view(show):
    front = fronts.counted(3, 400)
    report, knees = show(front), rocfront.projections.knees(front).tolist()
    for view in ("parallel", "space", "categories", "costs", "triangle", "maps"):
        clicked = 0
        for letter, knee in list(zip("ABCDE", knees, strict=True))[::2]:
            # Letters make way for the chosen rule, so they are looked for afresh.
            for box in (box for box in report.texts_in(view) if box["text"] == letter):
                plot = report.plot(view).bounding_box()
                report.page.mouse.click(plot["x"] + box["left"], plot["y"] + box["top"] + 3)
                report.settle()
                assert report.member == knee, (view, letter)
                clicked += 1
        assert clicked > 1, view
    assert report.remaining == len(front)


def test_a_brush_that_ends_near_the_foot_of_an_axis_keeps_rules_with_no_errors(show):
    counts = [[[10 - k, k, 0], [5 - k, 5 + k, 0], [0, 0, 10]] for k in range(6)]
    report = show(rocfront.Front.from_counts(counts), 'scale="linear"')
    for view, across, foot in (("parallel", 0.12, 12), ("pairs", 0.12, None)):
        height = report.plot(view).bounding_box()["height"]
        if foot:
            start, end = (across, 0.75), (across, 1 - (foot + 3) / height)
        else:
            # The top panel's vertical axis is a rate that is 0 for every rule.
            zero = min(box["top"] for box in report.texts_in(view) if box["text"] == "0") + 4
            start, end = (across, 0.05), (0.01, (zero - 3) / height)
        report.drag(view, start, end)
        lows = report.page.locator(".chip[data-axis] input:first-of-type").all()
        assert {low.input_value() for low in lows} == {""}
        assert 0 < report.remaining < 6
        report.press("Reset")
