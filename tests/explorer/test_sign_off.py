"""The page on which a rule is approved."""

import hashlib
import re

import numpy as np
import pytest

import rocfront
from rocfront.explorer.sign_off import render_sign_off
from tests import fronts_to_draw as fronts

CLASSES = ("healthy", "<b>mild</b>", "severe")
TRUTH, SCORES = fronts.scored_rows(CLASSES, 3_000, seed=0, separation=2.2)
SITES = np.array(["<i>north", "south"])[np.arange(len(TRUTH)) % 2]


def pick(**conditions):
    return rocfront.pick(TRUTH, SCORES, classes=CLASSES, **conditions)


def certified():
    return pick(limits={("severe", "healthy"): 0.06}, min_recall={"healthy": 0.7}, subgroup=SITES)


def test_the_page_gives_all_that_an_approver_needs(show, tmp_path):
    choice = certified()
    choice.rule.save(tmp_path / "rule.json")
    report = show(render_sign_off(choice), size=(390, 700))
    text = report.text("body")
    assert report.text(".standing").startswith("Certified: 2 limits in every subgroup, at 95%")
    for expected in (
        choice.rule.describe(),
        choice.fingerprint,
        hashlib.sha256((tmp_path / "rule.json").read_bytes()).hexdigest(),
        *choice.certificate.assumptions,
        *(limit.limit for limit in choice.limits),
        *SITES[:2],
        f"The limits add {choice.price_of_limits.total:#.3g}",
    ):
        assert expected in text
    matrix = (
        report.page.locator("table", has_text="called severe").filter(has_not_text="verdict").first
    )
    counts = matrix.locator("td:not(:first-child)").all_text_contents()
    assert [
        int(count.split()[0].replace(",", "")) for count in counts
    ] == choice.counts.ravel().tolist()
    assert report.page.locator("b, i, script").count() == 0
    assert report.page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_chosen_rule_is_drawn_on_the_safe_side_of_the_limit():
    page = render_sign_off(pick(limits={("severe", "healthy"): 0.04}))
    limit = float(re.search(r'class="limit" d="M([\d.]+) \d+V', page)[1])
    chosen = float(re.search(r'class="chosen" cx="([\d.]+)"', page)[1])
    others = [float(x) for x in re.findall(r'<circle cx="([\d.]+)"', page)]
    assert chosen < limit < max(others)
    assert 'aria-label="cost per row against ' in page


@pytest.mark.parametrize(
    ("conditions", "standing", "chart"),
    [
        ({"min_accuracy": 0.95}, "Certified: 1 limit,", "against share of rows decided"),
        (
            {"min_recall": {"severe": 0.9}, "certify": False},
            "Not certified",
            "cost per row against",
        ),
        ({"costs": {("severe", "healthy"): 5}}, "No limits were set", None),
    ],
)
def test_the_page_says_first_what_is_certified(conditions, standing, chart):
    page = render_sign_off(pick(**conditions))
    assert re.search(r'class="standing[^>]*>([^<]*)', page)[1].startswith(standing)
    assert chart in page if chart else "<svg" not in page


def test_a_member_without_a_rule_can_be_signed_off():
    choice = fronts.counted(3).pick()
    assert f"Member {choice.member}. " in render_sign_off(choice)
