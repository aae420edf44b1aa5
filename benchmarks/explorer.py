"""The explorer's size and speed in Chromium, beside plotly's parallel coordinates.

Run as ``python -m benchmarks.explorer``.
"""

import argparse
import shutil
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

import rocfront
from rocfront.explorer.page import render_report

WINDOW = {"width": 1440, "height": 900}
# The ends of each drag, as shares of the plot's width and height.
DRAGS = {
    "parallel": ((0.1, 0.95), (0.1, 0.1)),
    "pairs": ((0.07, 0.17), (0.22, 0.02)),
    "maps": ((0.1, 0.1), (0.9, 0.9)),
}
# Resolves once the frame that is being prepared has been painted.
PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
MARK_READY = "document.documentElement.dataset.ready = 1"
# Records, for each move of a drag, the time from the event to the end of the frame that shows it.
TIME_STEPS = f"""() => {{
  window.steps = [];
  addEventListener("pointermove", async (event) => {{
    await {PAINTED};
    if (event.buttons) steps.push(performance.now() - event.timeStamp);
  }});
}}"""


def front_of(n_classes, rows=20_000):
    rng = np.random.default_rng(0)
    true = rng.integers(n_classes, size=rows)
    logits = rng.normal(size=(rows, n_classes)) + 2 * np.eye(n_classes)[true]
    return rocfront.roc_front(true, logits, score_type="logit")


def write_report(front, path):
    """Return the seconds that the report adds to an analysis, which needs the figures anyway."""
    _ = front.aec, front.gini, front.baselines
    start = time.perf_counter()
    path.write_text(render_report({"front": front}, title="Benchmark"), encoding="utf-8")
    return time.perf_counter() - start


def write_plotly(front, path):
    import plotly.graph_objects as go

    errors = front.selection.errors
    axes = [{"label": str(index), "values": rates} for index, rates in enumerate(errors.T)]
    figure = go.Figure(go.Parcoords(dimensions=axes, line={"color": errors.argmax(axis=1)}))
    figure.write_html(path, post_script=MARK_READY)


def open_page(browser, path):
    """Return a fresh page, and the seconds from its request until its first drawing is painted."""
    page = browser.new_page(viewport=WINDOW)
    page.goto(path.as_uri(), wait_until="commit")
    page.wait_for_selector("html[data-ready]", state="attached", timeout=120_000)
    return page, page.evaluate(f"{PAINTED}.then(() => performance.now())") / 1000


def processor_seconds(page):
    """Return what the page's process has used, which a busy machine changes little."""
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable")
    metrics = session.send("Performance.getMetrics")["metrics"]
    return next(metric["value"] for metric in metrics if metric["name"] == "ProcessTime")


def brush(page, view, start, end, steps=30):
    """Drag across a view, and return the milliseconds of each step."""
    plot = page.locator(f'[data-view="{view}"] .plot')
    plot.scroll_into_view_if_needed()
    page.wait_for_timeout(1_500)
    box = plot.bounding_box()
    path = np.linspace(start, end, steps + 1) * [box["width"], box["height"]] + [box["x"], box["y"]]
    page.mouse.move(*path[0])
    page.evaluate(TIME_STEPS)
    page.mouse.down()
    for point in path[1:]:
        page.mouse.move(*point)
        page.evaluate(PAINTED)
    page.mouse.up()
    if page.locator(".chip[data-axis]").count() == 0:
        raise RuntimeError(f"The drag across {view} set no range.")
    return np.array(page.evaluate("steps"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--no-plotly", action="store_true", help="Leave out the slow peer.")
    options = parser.parse_args()
    repeats = range(options.repeats)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))

        def measure(name, path):
            times = []
            for _ in repeats:
                page, seconds = open_page(browser, path)
                times.append((seconds, processor_seconds(page)))
                page.close()
            wall, processor = np.median(times, axis=0)
            size = path.stat().st_size / 1e6
            print(
                f"  {name}: {size:.1f} MB, drawn in {wall:.2f} s ({processor:.2f} s of processor)"
            )
            return wall

        ours, theirs = Path(folder, "report.html"), Path(folder, "plotly.html")
        for n_classes in (3, 10):
            front = front_of(n_classes)
            written = np.median([write_report(front, ours) for _ in repeats])
            print(f"{n_classes} classes, {len(front):,} members: written in {written:.2f} s")
            drawn = measure("explorer", ours)
            for view, ends in DRAGS.items():
                page, _ = open_page(browser, ours)
                steps = brush(page, view, *ends)
                median, worst = np.percentile(steps, [50, 100])
                print(f"  brush step in {view}: median {median:.0f} ms, worst {worst:.0f} ms")
                page.close()
            if n_classes == 3 and not options.no_plotly:
                write_plotly(front, theirs)
                print(f"  explorer / plotly: {drawn / measure('plotly', theirs):.2f}")


if __name__ == "__main__":
    main()
