import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pandas as pd
import pytest

import rocfront

HEADER = "dataset,model,optimizer,size,method,splits,repeat,fold,run,train_aec,test_aec"


@pytest.fixture
def table(cli):
    X, y = rocfront.datasets.make_gaussian_chess(12)
    pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "class": y}).to_csv("=<b>$.csv", index=False)
    return "=<b>$.csv"


def test_the_preset_writes_tables_figures_and_one_page(cli, table):
    grid = ["--sizes=12", "--repeats=2", "--runs=1", "--evaluations=200", "--jobs=1"]
    record = cli.json("study", table, "--preset=aler2013", *grid, "--out=out")
    assert (record["runs"], record["resumed"], record["failures"]) == (8, 0, {})
    lines = Path("out/results.csv").read_text().splitlines()
    assert (lines[0], len(lines)) == (HEADER, 17)
    assert lines[-1].startswith("'=<b>$,prototypes,msops,12,so,dob-scv,1,1,0,")
    means = pd.read_csv("out/results.csv").groupby(["dataset", "size", "method"], sort=False)
    assert [row["test_aec"] for row in record["means"]] == pytest.approx(
        means["test_aec"].mean().tolist()
    )
    page = Path("out/report.html").read_text()
    assert page.count("<img") == len(list(Path("out/figures").iterdir())) == 5
    assert "=&lt;b&gt;$" in page
    assert "<b>" not in page
    assert "p 5x2cv" in page
    assert len(pd.read_csv("out/claims.csv")) == 9


def test_bad_flags_write_nothing(cli, table):
    assert "The size is 'few'" in cli.refusal("study", table, "--sizes=4,few")
    assert "no data to study" in cli.refusal("study")
    assert "absent.csv" in cli.refusal("study", table, "absent.csv")


def is_running(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    return False


@pytest.mark.skipif(sys.platform != "linux", reason="it finds the workers in /proc")
def test_the_same_command_resumes_after_a_kill_and_no_worker_lingers(cli, table):
    words = ["study", table, "--sizes=4", "--runs=4", "--evaluations=4000", "--out=out"]
    command, log = [sys.executable, "-m", "rocfront", *words, "--jobs=2"], Path("out/runs.log")
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not (log.exists() and log.read_bytes().count(b"\n") > 2):
            time.sleep(0.01)
        lists = Path(f"/proc/{process.pid}/task").glob("*/children")
        children = [pid for each in lists for pid in each.read_text().split()]
        process.kill()
    output = cli(*words, "--jobs=1").stdout
    assert "40 runs" in output
    assert "done earlier" in output
    assert "40 of them" not in output
    unbroken = rocfront.study(table, sizes=[4], runs=4, evaluations=4000, n_jobs=1)
    resumed = pd.read_csv("out/results.csv", converters={"test_aec": float})
    assert resumed["test_aec"].tolist() == unbroken["test_aec"].tolist()
    deadline = time.monotonic() + 30
    while any(map(is_running, children)) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert children
    assert not any(map(is_running, children))
