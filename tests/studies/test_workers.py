import os
import signal
import socket
import sys
import time

import numpy as np
import pandas as pd
import pytest

import rocfront
from rocfront.studies import cluster
from rocfront.studies.cluster import on_cluster
from rocfront.studies.jobs import Job
from rocfront.studies.processes import on_this_machine

SHARED = {"numbers": np.arange(5000)}
JOBS = [Job(f"job {number}", "numbers", number) for number in range(12)]


def fragile_work(folder, always_fatal=None):
    """Job 3 raises, and job 5 kills its process the first time. Each try leaves a file."""

    def work(numbers, number):
        (folder / f"{number}-{os.getpid()}").touch()
        if number == always_fatal or (number == 5 and len(list(folder.glob("5-*"))) == 1):
            os.kill(os.getpid(), signal.SIGKILL)
        return {"share": 6 // (number - 3), "total": int(numbers.sum())}

    return work


def check(finished, *failed):
    results = dict(finished)
    assert len(finished) == len(JOBS)
    assert "ZeroDivisionError" in results.pop("job 3").reason
    for number in failed:
        assert "died twice" in results.pop(f"job {number}").reason
    for job in JOBS:
        if job.task not in (3, *failed):
            assert results[job.key] == {"share": 6 // (job.task - 3), "total": 12_497_500}


def test_local_processes_outlive_an_error_a_kill_and_a_job_that_always_kills(tmp_path):
    work = fragile_work(tmp_path, always_fatal=6)
    check(list(on_this_machine(work, SHARED, JOBS, 2)), 6)


def test_a_lost_process_costs_only_its_own_job(tmp_path):
    def wait_for(pattern):
        while not list(tmp_path.glob(pattern)):
            time.sleep(0.01)

    def work(_, number):
        """Job 0 dies while job 1 is under way, and job 1 lasts until job 0 has run again."""
        is_first_try = not list(tmp_path.glob(f"{number}-*"))
        (tmp_path / f"{number}-{os.getpid()}").touch()
        if number == 0 and is_first_try:
            wait_for("1-*")
            os.kill(os.getpid(), signal.SIGKILL)
        if number == 0:
            (tmp_path / "again").touch()
        wait_for("again")
        return {"is_first_try": is_first_try}

    assert dict(on_this_machine(work, SHARED, JOBS[:2], 2)) == {
        "job 0": {"is_first_try": False},
        "job 1": {"is_first_try": True},
    }


def test_a_cluster_fails_no_job_for_the_company_that_it_kept(strict_scheduler, tmp_path):
    def work(_, number):
        """Job 0 always kills its worker, the first time while job 1 is under way there."""
        started = tmp_path / "started"
        if number == 0:
            while not started.exists():
                time.sleep(0.01)
            os.kill(os.getpid(), signal.SIGKILL)
        if not started.exists():
            started.touch()
            time.sleep(600)
        return {"number": number}

    results = dict(on_cluster(work, SHARED, JOBS[:2], strict_scheduler))
    assert "killed several workers" in results["job 0"].reason
    assert results["job 1"] == {"number": 1}


def test_a_cluster_outlives_an_error_and_a_kill(scheduler, tmp_path):
    check(list(on_cluster(fragile_work(tmp_path), SHARED, JOBS, scheduler)))
    assert len(list(tmp_path.glob("5-*"))) == 2


def test_results_are_identical_however_the_work_is_spread(scheduler):
    grid = {"sizes": [4], "methods": ["mo", "logistic"], "repeats": 1, "evaluations": 300}
    tables = {"three": rocfront.datasets.make_three_class(15)}
    alone = rocfront.study(tables, n_jobs=1, **grid)
    for spread in ({"n_jobs": 2}, {"scheduler": scheduler}):
        results = rocfront.study(tables, **spread, **grid)
        pd.testing.assert_frame_equal(results, alone, check_exact=True)


def test_a_scheduler_that_does_not_answer_is_named(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(cluster, "_CONNECTION_TIMEOUT", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(
            rocfront.InputError, match=f"Cannot reach a Dask scheduler at {address}"
        ):
            next(on_cluster(max, SHARED, JOBS, address))


def test_without_dask_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(rocfront.InputError, match=r"rocfront\[dask\]"):
        next(on_cluster(max, SHARED, JOBS, "unused"))
