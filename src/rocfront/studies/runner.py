"""Carrying out a study's runs, or those of them that its folder still lacks."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import asdict, dataclass
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Any

import pandas as pd

from rocfront.kernels.threads import thread_count
from rocfront.problem.errors import InputError
from rocfront.problem.types import Json, Progress, no_progress
from rocfront.studies import journal
from rocfront.studies.cluster import on_cluster
from rocfront.studies.curves import Curve, CurvePair
from rocfront.studies.grid import METHODS, Dataset, Run, Settings, runs_of
from rocfront.studies.jobs import Failure, Job, Work
from rocfront.studies.processes import on_this_machine
from rocfront.studies.trial import Trial, perform

MOST_RUNS = 200_000
COLUMNS = [
    *("dataset", "model", "optimizer", "size", "method", "splits", "repeat", "fold", "run"),
    *("train_aec", "test_aec"),
]


@dataclass(frozen=True)
class Outcome:
    """What a study found.

    Attributes
    ----------
    results : DataFrame
        A row for each method in each run, in the order of the grid.
    curves : list of CurvePair
        The front and its baseline in each two-class run of the first model and optimiser.
    failures : dict
        Why each failed run did.
    n_runs, n_resumed : int
        The runs in the grid, and those that the folder already held.
    cpu_seconds : float
        The processor time of all finished runs.
    cautions : tuple of str
        Warnings about the runs that were resumed.
    """

    datasets: Mapping[str, Dataset]
    results: pd.DataFrame
    curves: list[CurvePair]
    failures: dict[str, str]
    n_runs: int
    n_resumed: int
    cpu_seconds: float
    cautions: tuple[str, ...] = ()

    @property
    def warnings(self) -> list[str]:
        """The cautions, then the failed runs in words, once for each reason."""
        by_reason: dict[str, list[str]] = {}
        for key, reason in self.failures.items():
            by_reason.setdefault(reason, []).append(key)
        return [*self.cautions] + [
            f"The run {first}{f' and {len(others)} more' if others else ''} failed and is left "
            f"out of the results: {reason}"
            for reason, (first, *others) in by_reason.items()
        ]


def run_study(
    datasets: Mapping[str, Dataset],
    settings: Mapping[str, Settings],
    folder: Path | None,
    *,
    n_jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = no_progress,
    work: Work = perform,
) -> Outcome:
    """Do every run that is not yet done, saving each as it ends."""
    thread_count(n_jobs)  # Refuses a bad number before the folder is made.
    grids = (runs_of(name, len(data.classes), settings[name]) for name, data in datasets.items())
    runs = list(islice(chain.from_iterable(grids), MOST_RUNS + 1))
    if len(runs) > MOST_RUNS:
        raise InputError(f"The grid is over the limit of {MOST_RUNS:,} runs. Make it smaller.")
    identity = {
        name: {"sha256": dataset.digest, **asdict(settings[name])}
        for name, dataset in datasets.items()
    }
    failures = {}
    with journal.opened(folder, identity) as done:
        lacking = [run for run in runs if run.key not in done.runs]
        n_resumed = len(runs) - len(lacking)
        jobs = _jobs(lacking, datasets, settings)
        if scheduler is None or not lacking:
            finished = on_this_machine(work, datasets, jobs, n_jobs if lacking else 1)
        else:
            finished = on_cluster(work, datasets, jobs, scheduler)
        progress("Running the study", n_resumed / len(runs))
        with closing(finished):
            for count, (key, result) in enumerate(finished, start=n_resumed + 1):
                if isinstance(result, Failure):
                    failures[key] = result.reason
                else:
                    done.add(key, result)
                progress("Running the study", count / len(runs))
    results = [(run, done.runs[run.key]) for run in runs if run.key in done.runs]
    if not results:
        raise InputError(f"Every run failed. The first, {runs[0].key}: {failures[runs[0].key]}")
    return Outcome(
        datasets=datasets,
        results=pd.DataFrame([row for each in results for row in _rows(*each)], columns=COLUMNS),
        curves=list(_curves(results, settings)),
        failures=dict(sorted(failures.items())),
        n_runs=len(runs),
        n_resumed=n_resumed,
        cpu_seconds=sum(result["cpu_seconds"] for _, result in results),
        cautions=tuple(done.warnings),
    )


def _jobs(
    runs: list[Run], datasets: Mapping[str, Dataset], settings: Mapping[str, Settings]
) -> Iterator[Job]:
    """Make each split once, here, so that every run on it has the very same rows."""
    for (name, splits, repeat), alike in groupby(runs, lambda r: (r.dataset, r.splits, r.repeat)):
        training = datasets[name].training_rows(splits, repeat, settings[name].seed)
        for run in alike:
            yield Job(run.key, name, Trial(run, settings[name], training[run.fold]))


def _rows(run: Run, result: Json) -> Iterator[list[Any]]:
    for method in METHODS:
        if method in result:
            cells = run._asdict() | {"method": method} | result[method]
            yield [cells[column] for column in COLUMNS]


def _curves(
    results: list[tuple[Run, Json]], settings: Mapping[str, Settings]
) -> Iterator[CurvePair]:
    for run, result in results:
        grid = settings[run.dataset]
        is_first = (run.model, run.optimizer) == (grid.models[0], grid.optimizers[0])
        curves = [result[name]["curve"] for name in ("mo", "so") if "curve" in result.get(name, ())]
        if len(curves) == 2 and is_first:
            label = f"repeat {run.repeat}, fold {run.fold}, run {run.run}"
            yield CurvePair(run.dataset, run.splits, run.size, label, *map(Curve.from_json, curves))
