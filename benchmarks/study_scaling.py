"""What the study runner costs for each run, and what a second worker gains.

Run as ``python -m benchmarks.study_scaling``. Add ``--dask`` to measure the overhead on a Dask
cluster of two workers on loopback too, or ``--scheduler ADDRESS`` for one of your own.
"""

import argparse
import tempfile
import time
from pathlib import Path

from rocfront.studies.experiment import load_datasets
from rocfront.studies.grid import Settings
from rocfront.studies.report import write_report
from rocfront.studies.runner import run_study


def timed(name, settings, **options):
    """Return the runs and the seconds of a study, with its journal, tables, figures and page."""
    datasets, _, _ = load_datasets(name, None, None)
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        outcome = run_study(datasets, {name: settings}, Path(folder), **options)
        write_report(Path(folder), outcome, with_claims=False)
        return outcome, time.perf_counter() - started


def overhead(where, runs, **spread):
    def trivial(dataset, trial):
        costs = {"train_aec": 0.1, "test_aec": 0.2}
        return {"mo": costs, "so": costs, "cpu_seconds": 0}

    settings = Settings(splits=("stratified",), runs=runs // 20)
    outcome, seconds = timed("gaussian-chess", settings, work=trivial, **spread)
    print(f"{where}: {1000 * seconds / outcome.n_runs:.1f} ms a run, over {outcome.n_runs:,} runs")


def overhead_on_loopback(runs):
    """Time a cluster that is already up, as a user's is."""
    from distributed import LocalCluster

    no_dashboard = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(
        host="127.0.0.1", n_workers=2, threads_per_worker=1, scheduler_kwargs=no_dashboard
    ) as cluster:
        overhead("Dask, two workers on loopback", runs, scheduler=cluster.scheduler_address)


def second_worker(runs):
    settings = Settings(sizes=(8, 12), splits=("holdout",), runs=runs // 10)
    (one, alone), (two, together) = (timed("irregular-chess", settings, n_jobs=n) for n in (1, 2))
    assert one.results.equals(two.results)
    print(
        f"{one.n_runs} searches: {alone:.1f} s on one worker, {together:.1f} s on two, "
        f"{alone / together:.2f}x"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trivial-runs", type=int, default=10_000)
    parser.add_argument("--searches", type=int, default=100)
    parser.add_argument("--dask", action="store_true")
    parser.add_argument("--scheduler")
    options = parser.parse_args()
    if options.trivial_runs:
        overhead("One process", options.trivial_runs, n_jobs=1)
        overhead("Two processes", options.trivial_runs, n_jobs=2)
    if options.dask:
        overhead_on_loopback(options.trivial_runs)
    if options.scheduler:
        overhead(options.scheduler, options.trivial_runs, scheduler=options.scheduler)
    if options.searches:
        second_worker(options.searches)


if __name__ == "__main__":
    main()
