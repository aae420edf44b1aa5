"""The explorer in JupyterLab itself. It runs where ROCFRONT_NOTEBOOK is set."""

import json
import os
import secrets
import subprocess
import sys
import time

import pytest

from tests import fronts_to_draw as fronts
from tests.explorer.conftest import Report

pytestmark = pytest.mark.skipif(
    not os.environ.get("ROCFRONT_NOTEBOOK"), reason="set ROCFRONT_NOTEBOOK=1, with jupyterlab"
)

SETTINGS = ("CONFIG_DIR", "DATA_DIR", "RUNTIME_DIR")


@pytest.fixture
def notebook_address(tmp_path):
    import nbformat

    fronts.table_t().save(tmp_path / "front.npz")
    cell = nbformat.v4.new_code_cell("import rocfront\nrocfront.load('front.npz').explore()")
    kernel = {"name": "python3", "display_name": "Python 3"}
    notebook = nbformat.v4.new_notebook(cells=[cell], metadata={"kernelspec": kernel})
    nbformat.write(notebook, tmp_path / "explore.ipynb")
    token, home = secrets.token_hex(), tmp_path / "jupyter"
    own = {f"JUPYTER_{name}": str(home) for name in SETTINGS} | {"JUPYTER_TOKEN": token}
    command = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"),
        # These would reach for the network.
        *("--LabApp.news_url=None", "--LabApp.extension_manager=readonly"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | own) as server:
        try:
            while not (found := list(home.glob("jpserver-*-open.html"))):
                assert server.poll() is None, "JupyterLab did not start"
                time.sleep(0.2)
            record = json.loads((home / found[0].name.replace("-open.html", ".json")).read_text())
            yield f"{record['url']}lab/tree/explore.ipynb?token={token}"
        finally:
            server.terminate()


def test_a_rule_is_chosen_and_downloaded_in_a_notebook(browser, downloads, notebook_address):
    page = browser.new_page(viewport={"width": 1366, "height": 1000})
    page.set_default_timeout(90_000)
    page.goto(notebook_address)
    page.get_by_text("| Idle").wait_for()
    page.locator(".jp-Cell .cm-content").press("Control+Enter")
    frame = page.frame_locator('iframe[title="rocfront explorer"]')
    frame.get_by_label("Highest p → n allowed, in percent").fill("0")
    frame.get_by_text("1 of 3 rules remains").wait_for()
    frame.get_by_role("button", name="Reset").click()
    frame.get_by_text("3 of 3 rules remain").wait_for()
    frame.get_by_role("button", name="Undo").click()
    frame.get_by_text("1 of 3 rules remains").wait_for()
    rule = Report(page, downloads).download(frame)
    assert rule.evaluate(*fronts.TABLE_T).counts.tolist() == [[3, 3], [0, 4]]
    page.close()
