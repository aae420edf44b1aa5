"""What is typed is read as it was meant, or else no rule is offered. And it can be undone."""

from tests import fronts_to_draw as fronts

COST = "Cost of calling true p n"
READ = {
    **dict.fromkeys(["1,000", "1 000", "1'000", "1e3", "1,000.00", "1.000,00", " £1000 "], "1000"),
    "$500": "500",
    "2,5": "2.5",
    "0,125": "0.125",
    "1.250": "1.25",
    "12 €": "12",
    "1,000,000": "1000000",
    "1.000.000": "1000000",
    "-$5": "-5",
    "\N{MINUS SIGN}5": "-5",
}


def test_a_cost_is_read_however_it_is_written(show):
    report = show(fronts.table_t())
    for typed, cost in READ.items():
        report.type(COST, typed)
        assert f"--cost p:n={cost} " in report.text(".command"), typed


def test_a_mark_before_three_digits_is_not_guessed_where_decimal_commas_are_used(show):
    report = show(fronts.table_t())
    report.page.evaluate("Object.defineProperty(navigator, 'language', { value: 'de-DE' })")
    for typed, is_read in {"1,250": False, "1.250": False, "1,25": True}.items():
        report.type(COST, typed)
        assert report.can_download == is_read


def test_text_that_is_no_number_stops_the_download_until_it_is_fixed(show):
    report = show(fronts.table_t())
    limit, share = "Highest p → n allowed, in percent", "Share of p where"
    for label, typed in [
        *((COST, text) for text in ("five", "5x", "0x10", "5%", "1,2,3", "1 5", "1e99")),
        (limit, "101"),
        (limit, "-1"),
        (share, "$5"),
    ]:
        field = report.page.get_by_label(label)
        field.press_sequentially(typed)
        field.press("Tab")
        report.settle()
        assert (field.input_value(), field.get_attribute("aria-invalid")) == (typed, "true")
        assert (report.member, report.can_download) == (None, False)
        assert f"“{typed}” cannot be used" in report.text(".slipped")
        field.fill("")
    report.settle()
    assert report.can_download


def test_such_text_in_a_cell_that_was_closed_is_not_forgotten(show):
    report = show(fronts.counted(5))
    cells = report.page.locator(".matrix button")
    cells.nth(1).click()
    report.type("Cost of calling true 0 1", "lots")
    cells.nth(2).click()
    report.settle()
    assert report.member is None
    report.page.locator(".matrix .unread button").click()
    report.settle()
    assert report.page.get_by_label("Cost of calling true 0 1").input_value() == "lots"


def test_back_and_undo_bring_back_the_earlier_conditions(show):
    report = show(fronts.table_t())
    seen = [report.text(".command")]
    for change in (
        lambda: report.type(COST, 25),
        lambda: report.drag("roc", (0.2, 0.1), (0.9, 0.5)),
        lambda: report.press("Reset"),
    ):
        change()
        seen.append(report.text(".command"))
    assert len(set(seen)) == 3
    report.press("Undo")
    assert report.text(".command") == seen[2]
    for earlier in reversed(seen):
        report.page.evaluate(
            "new Promise(done => { onhashchange = done; history.back() }).then(() => {})"
        )
        report.settle()
        assert report.text(".command") == earlier
        assert report.page.get_by_label(COST).input_value() == ("25" if "=25" in earlier else "")
