import pytest

from rocfront.studies.report import write_report
from rocfront.studies.runner import Outcome
from tests.explorer.conftest import IN_FIREFOX
from tests.studies.test_summary import results

BRIGHTNESS = "body => Number(getComputedStyle(body).backgroundColor.match(/\\d+/)[0])"


@pytest.fixture
def report(show, tmp_path):
    # The front leads on the training rows, and trails on the test rows.
    write_report(
        tmp_path, Outcome({}, results("set", {4: -1}), [], {}, 20, 0, 0, ()), with_claims=False
    )
    return show((tmp_path / "report.html").read_text("utf-8"), size=(390, 700))


def test_a_studys_page_opens_with_the_winner_on_the_test_rows(report):
    page = report.page
    assert report.text("li") == "set (dob-scv splits): so wins, perhaps by chance."
    assert report.in_sight("li") == [True]
    tests = page.locator("table").last.locator("td:nth-child(7)").all_text_contents()
    assert tests == ["test", "train"]
    picture = page.get_by_alt_text("Mean AEC of each method")
    assert picture.bounding_box()["width"] < 390
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.skipif(IN_FIREFOX, reason="Playwright cannot set its colour scheme")
def test_it_follows_a_dark_system_but_prints_on_white(report):
    body = report.page.locator("body")
    assert body.evaluate(BRIGHTNESS) > 200
    report.page.emulate_media(color_scheme="dark")
    assert body.evaluate(BRIGHTNESS) < 50
    report.page.emulate_media(media="print")
    assert body.evaluate(BRIGHTNESS) > 200
