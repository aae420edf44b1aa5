"""Redraw the pictures of the gallery and of the explorer: ``python docs/make_gallery.py``.

A gallery picture is the figure left by the example above it, so the two cannot drift apart.
The explorer's need Playwright and Chromium.
"""

import io
import json
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

import matplotlib
from matplotlib import pyplot
from PIL import Image
from playwright.sync_api import sync_playwright

DOCS = Path(__file__).resolve().parent
EXAMPLE = re.compile(r"```python\n(.*?)```\s*(?:!\[[^\]]*\]\((\S+)\))?", re.DOTALL)
DEMO_CONDITIONS = {"costs": {4: 10, 5: 3}, "ranges": {"cell:1": [None, 0.15]}}


def save_small(figure, path):
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=90)
    with Image.open(buffer) as image:
        # Refining by k-means keeps both the rare colours and the near-whites.
        small = image.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=8)
    small.save(path, optimize=True)


def draw_gallery():
    matplotlib.use("agg")
    namespace = {}
    for code, image in EXAMPLE.findall((DOCS / "gallery.md").read_text(encoding="utf-8")):
        exec(code, namespace)
        if image:
            save_small(pyplot.gcf(), DOCS / image)
        pyplot.close("all")


def photograph_explorer():
    subprocess.run([sys.executable, "-m", "rocfront", "demo", "--quiet"], check=True)
    fragment = "&".join(f"{key}={json.dumps(value)}" for key, value in DEMO_CONDITIONS.items())
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1400, "height": 984}, device_scale_factor=1.5)
        page.goto(f"{Path('rocfront-demo/report.html').resolve().as_uri()}#{fragment}")
        remaining = page.locator(".remaining b").text_content().replace(",", "")
        page.wait_for_selector(f'canvas[data-lines="{remaining}"]')
        page.screenshot(path=DOCS / "images" / "explorer.png")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        draw_gallery()
        photograph_explorer()
