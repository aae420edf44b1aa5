"""The library gives the same answers from several threads, and after a fork."""

import multiprocessing
import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import rocfront
from rocfront.io.columns.predictions import read_predictions


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    """Read, count, search, evolve, save and load, each on threads of its own where it has any."""
    folder, rng = tmp_path_factory.mktemp("concurrent"), np.random.default_rng(0)
    y = np.arange(3000) % 3
    scores = 0.8 * rng.dirichlet(np.ones(3), len(y)) + 0.2 * np.eye(3)[y]
    np.savetxt(folder / "table.csv", np.c_[y, scores], delimiter=",", header="y,0,1,2", comments="")
    costs = rng.random((300, 3, 3))

    def run(name):
        file = read_predictions(folder / "table.csv")
        counts = rocfront.confusion_counts(file.y_true, file.inputs, costs, n_jobs=2)
        swept = rocfront.roc_front(y == 2, scores[:, 2], n_jobs=2)
        evolved = rocfront.evolve_front(
            scores[:90], y[:90] == 2, model="linear", evaluations=200, smoothing=0, n_jobs=2
        )
        evolved.save(folder / f"{name}.npz")
        reloaded = rocfront.load(folder / f"{name}.npz")
        return [part.tolist() for part in (counts, swept.held_out_counts, reloaded.held_out_counts)]

    return run, run("alone")


def test_threads(work):
    run, alone = work
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(run, range(3))) == [alone] * 3


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_after_a_fork(work):
    run, alone = work
    context = multiprocessing.get_context("fork")
    results = context.Queue()
    child = context.Process(target=lambda: results.put(run("child")), daemon=True)
    child.start()
    assert results.get(timeout=120) == alone
    child.join()
    assert child.exitcode == 0
