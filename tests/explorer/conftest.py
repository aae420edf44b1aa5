import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

import rocfront
from rocfront.explorer.page import render_report

IN_FIREFOX = os.environ.get("ROCFRONT_BROWSER") == "firefox"

# A canvas ignores NaN without a word, so a view that computed one would simply lack its marks.
REFUSE_NAN = """
for (const name of ["arc", "lineTo", "moveTo", "rect", "roundRect", "translate", "fillText"]) {
  const draw = CanvasRenderingContext2D.prototype[name];
  CanvasRenderingContext2D.prototype[name] = function (...values) {
    const isBad = (v) => (typeof v === "string" ? /NaN|undefined/.test(v) : !Number.isFinite(v));
    if (values.some(isBad)) console.error(name, ...values);
    return draw.apply(this, values);
  };
}
"""
# Keeps each canvas's texts, with their boxes on it, until it is cleared.
KEEP_TEXTS = """
const { clearRect, fillText } = CanvasRenderingContext2D.prototype;
Object.assign(CanvasRenderingContext2D.prototype, {
  clearRect(...values) {
    this.canvas.texts = [];
    return clearRect.apply(this, values);
  },
  fillText(text, x, y) {
    const box = this.measureText(text);
    const corners = [-box.actualBoundingBoxLeft, box.actualBoundingBoxRight].flatMap((across) =>
      [-box.actualBoundingBoxAscent, box.actualBoundingBoxDescent].map((down) =>
        this.getTransform().transformPoint({ x: x + across, y: y + down })));
    const [xs, ys] = ["x", "y"].map((axis) => corners.map((corner) => corner[axis]));
    const [left, top] = [Math.min(...xs), Math.min(...ys)];
    this.canvas.texts.push({ text, left, top, right: Math.max(...xs), bottom: Math.max(...ys) });
    return fillText.call(this, text, x, y);
  },
});
"""
IS_IN_SIGHT = """node => {
  const { left, right, top, bottom } = node.getBoundingClientRect();
  const corners = [[left + 4, top + 4], [right - 4, bottom - 4]];
  return corners.every(([x, y]) => node.contains(document.elementFromPoint(x, y)));
}"""
COLOURS = """canvas => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const seen = new Set();
  new Uint32Array(data.buffer).some((pixel) => seen.add(pixel).size > 10);
  return seen.size;
}"""


class Report:
    """An open page, handled as a user would."""

    def __init__(self, page, downloads):
        self.page, self.downloads = page, downloads

    def settle(self):
        self.page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")

    def type(self, label, text):
        self.page.get_by_label(label, exact=True).fill(str(text))
        self.settle()

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()
        self.settle()

    def text(self, selector):
        return self.page.locator(selector).text_content()

    def plot(self, view):
        """Bring a view's plot into sight, clear of the bars that stay at the top."""
        plot = self.page.locator(f'[data-view="{view}"] .plot:visible')
        plot.evaluate("node => node.scrollIntoView({ block: 'center' })")
        self.settle()
        return plot

    def spot(self, view, across, down):
        box = self.plot(view).bounding_box()
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def click(self, view, *where):
        self.page.mouse.click(*self.spot(view, *where))
        self.settle()

    def drag(self, view, start, end):
        self.page.mouse.move(*self.spot(view, *start))
        self.page.mouse.down()
        self.page.mouse.move(*self.spot(view, *end), steps=3)
        self.page.mouse.up()
        self.settle()

    def texts_in(self, view):
        """Return the texts that a view's plot shows, each with its box on the plot."""
        canvases = self.plot(view).locator("canvas")
        return canvases.evaluate_all("all => all.flatMap(canvas => canvas.texts ?? [])")

    def in_sight(self, selector):
        """Tell, for each element, whether all of it is in the window and under nothing."""
        return [each.evaluate(IS_IN_SIGHT) for each in self.page.locator(selector).all()]

    def go_to(self, fragment):
        self.page.evaluate(
            """hash => new Promise(done => {
              addEventListener("hashchange", done, { once: true });
              location.hash = hash;
            })""",
            fragment,
        )
        self.settle()

    @property
    def can_download(self):
        return self.page.get_by_role("button", name="Download rule").is_enabled()

    @property
    def views(self):
        return self.page.eval_on_selector_all("[data-view]", "all => all.map(v => v.dataset.view)")

    def look_at_plots(self):
        """Scroll through the plots; return how many rules each was drawn with."""
        remaining = {}
        for view in self.views:
            if self.page.locator(f'[data-view="{view}"] .plot').count():
                plot = self.plot(view)
                self.page.wait_for_function("p => p.dataset.remaining", arg=plot.element_handle())
                assert plot.locator("canvas").first.evaluate(COLOURS) > 10, f"{view} is blank"
                remaining[view] = int(plot.get_attribute("data-remaining"))
        return remaining

    @property
    def member(self):
        member = self.page.locator(".verdict").get_attribute("data-member")
        return int(member) if member else None

    @property
    def remaining(self):
        return int(self.text(".remaining b").replace(",", ""))

    @property
    def counts(self):
        cells = self.page.locator(".matrix .cell :is(.count, button)").all_text_contents()
        side = round(len(cells) ** 0.5)
        return np.reshape([float(text.replace(",", "")) for text in cells], (side, side)).tolist()

    def download(self, frame=None, name="Download rule"):
        button = (frame or self.page).get_by_role("button", name=name)
        if not IN_FIREFOX:
            with self.page.expect_download() as download:
                button.click()
            return rocfront.load(download.value.path())
        # Firefox saves the file, but Playwright passes on no event for it.
        path = self.downloads / "rule.json"
        path.unlink(missing_ok=True)
        button.click()
        for _ in range(200):
            if path.exists() and path.read_bytes().endswith(b"}\n"):
                break
            self.page.wait_for_timeout(100)
        return rocfront.load(path)


@pytest.fixture(scope="session")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="session")
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None and not os.environ.get("CI"):
        pytest.skip("Chromium is not installed")
    assert path, "CI must install Chromium"
    return path


@pytest.fixture(scope="module")
def browser(request, downloads):
    """Chromium or, with ROCFRONT_BROWSER=firefox, the system's Firefox by WebDriver BiDi."""
    with sync_playwright() as playwright:
        if IN_FIREFOX:
            path = shutil.which("firefox") or shutil.which("firefox-esr")
            assert path, "Firefox is not installed"
            yield playwright.firefox.launch(
                channel="moz-firefox",
                executable_path=path,
                downloads_path=downloads,
                firefox_user_prefs={"webgl.disabled": True},
            )
        else:
            path = request.getfixturevalue("chromium")
            yield playwright.chromium.launch(executable_path=path, args=["--disable-3d-apis"])


@pytest.fixture
def show(browser, downloads, tmp_path):
    """Open a front's report, or some HTML. Any error or network request then fails the test."""
    context, faults = browser.new_context(viewport={"width": 1366, "height": 768}), []
    context.set_default_timeout(20_000)
    context.add_init_script(f"{REFUSE_NAN}{{{KEEP_TEXTS}}}")
    context.on("console", lambda message: message.type == "error" and faults.append(message.text))
    context.on("weberror", lambda fault: faults.append(fault.error))
    context.on("request", lambda sent: sent.url.startswith("file:") or faults.append(sent.url))

    def open_page(source, fragment="", size=None):
        if not isinstance(source, str):
            source = render_report({"a": source}, title="Test", front_files={"a": "front.npz"})
        path = Path(tmp_path, f"report-{len(context.pages)}.html")
        path.write_text(source, encoding="utf-8")
        page = context.new_page()
        if size:
            page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
        page.goto(f"{path.as_uri()}#{fragment}")
        if "<script" in source or "<iframe" in source:
            page.frames[-1].wait_for_selector("html[data-ready]")
        return Report(page, downloads)

    yield open_page
    context.close()
    assert not faults
