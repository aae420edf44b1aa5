"""Every example in the manual runs, and every link leads somewhere."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from rocfront.cli.app import app
from tests.docs.pages import PAGES, blocks


def run_shell(script):
    for line in script.replace("\\\n", " ").splitlines():
        # A plain command runs in this process, which has its imports and kernels warm.
        if re.fullmatch(r"rocfront [^|<>&;$*#]*", line):
            result = CliRunner().invoke(app, shlex.split(line)[1:], catch_exceptions=False)
            assert result.exit_code == 0, result.output
        else:
            path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
            subprocess.run(["bash", "-ec", line], env=os.environ | {"PATH": path}, check=True)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python|sh")], ids=lambda p: p.stem)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    namespace = {"__name__": "__main__"}
    for language, code in blocks(page, "python|sh"):
        if language == "python":
            exec(compile(code, str(page), "exec"), namespace)
        else:
            run_shell(code)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
