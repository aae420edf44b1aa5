"""Sphinx settings for ``make docs``. The source folder is the repository's root.

The pages are plain Markdown, so that they also read well in a repository browser. Navigation and
the reference are added here, at build time.
"""

import shutil
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT))

from docs.site.reference import link_public_names, write_reference  # noqa: E402

# The pages of docs/, in order. One that is left out fails the build.
NAVIGATION = {
    "Start": "tutorial",
    "Guides": "choosing groups automation money comparing scikit-learn deploy explorer evolve",
    "Reference": "api commands options input output formats evolve-reference explorer-reference "
    "gallery",
    "Methods": "methods certificates calibration independence benchmarks speed study",
    "Project": "architecture ../CHANGELOG",
}

project = html_title = "rocfront"
root_doc = "README"
include_patterns = ["README.md", "CHANGELOG.md", "docs/*.md", "docs/reference/*"]
exclude_patterns = [".*", "node_modules", "site"]
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]

myst_heading_anchors = 4
smartquotes = False  # They would turn --flag into a dash.
default_role = "py:obj"
autodoc_typehints = "none"
napoleon_use_param = napoleon_use_rtype = False
napoleon_custom_sections = [("Attributes", "params_style")]
maximum_signature_line_length = 200
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_theme_options = {"light_css_variables": {"code-font-size": "0.72rem"}}  # Fits 100 columns.
html_copy_source = html_show_copyright = html_show_sphinx = html_use_index = False


def toctree(pages, caption=""):
    options = [":hidden:", ":glob:", *([f":caption: {caption}"] if caption else [])]
    return "\n".join(["", "```{toctree}", *options, *pages, "```", ""])


def add_navigation(app, page, source):
    if page == root_doc:
        for caption, pages in NAVIGATION.items():
            paths = [f"docs/{name}" for name in pages.split()]
            source[0] += toctree([p for p in paths if (ROOT / f"{p}.md").exists()], caption)
    elif page == "docs/api":
        source[0] = link_public_names(source[0]) + toctree(["reference/rocfront.*"])
    elif page == "docs/commands":
        source[0] += toctree(["reference/command-*"])


def use_dashes(app, what, name, value, options, lines):
    lines[:] = [line.replace(" -- ", " \N{EN DASH} ") for line in lines]


def add_index_page(app, error):
    if error is None:
        shutil.copy(app.outdir / f"{root_doc}.html", app.outdir / "index.html")


def setup(app):
    app.connect("builder-inited", lambda _: write_reference(ROOT / "docs/reference"))
    app.connect("source-read", add_navigation)
    app.connect("autodoc-process-docstring", use_dashes, priority=600)  # After Napoleon's.
    app.connect("build-finished", add_index_page)
