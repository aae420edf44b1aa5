"""`study`: the whole experiment in one call."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from rocfront.io.columns.features import read_features
from rocfront.problem.dob_scv import check_dob_size
from rocfront.problem.errors import InputError
from rocfront.problem.types import Data, Progress, no_progress
from rocfront.studies.grid import BUILT_IN, GAUSSIAN_CHESS, IRREGULAR_CHESS, Dataset, Settings
from rocfront.studies.journal import check_report_files
from rocfront.studies.runner import Outcome, run_study

FileName = str | os.PathLike[str]
Tables = Mapping[str, tuple[Data, Data]] | Iterable[FileName] | FileName


def load_datasets(
    tables: Tables, preset: str | None, label: str | None
) -> tuple[dict[str, Dataset], list[str], list[str]]:
    """Read and check every data set before any work starts. Also returns notes and warnings."""
    datasets: dict[str, Dataset] = {}
    notes, warnings = [], []
    if isinstance(tables, Mapping):
        sources: list[Any] = list(tables.items())
    else:
        sources = [tables] if isinstance(tables, str | os.PathLike) else list(tables)
    if preset is not None:
        chess = [IRREGULAR_CHESS, GAUSSIAN_CHESS]
        sources = chess + [source for source in sources if source not in chess]
    if not sources:
        raise InputError("There is no data to study. Give a table, or --preset aler2013.")
    X: Data
    y: Data
    for source in sources:
        built_in = isinstance(source, str) and source in BUILT_IN
        if built_in:
            name, (X, y) = source, BUILT_IN[source]()
        elif isinstance(tables, Mapping) and _is_pair(source[1]):
            name, (X, y) = str(source[0]), source[1]
        elif isinstance(source, str | os.PathLike):
            file = read_features(source, label=label, weight="none")
            name, X, y = Path(os.fspath(source).removesuffix(".gz")).stem, file.inputs, file.y_true
            notes += [f"{name}: {note}" for note in file.notes]
            warnings += [f"{name}: {warning}" for warning in file.warnings]
        else:
            raise InputError("Give file names, or each data set by name: {'name': (X, y)}.")
        if name in datasets:
            raise InputError(f"Two data sets are named {name!r}. Rename one of them.")
        try:
            datasets[name], doubts = Dataset.checked(X, y, built_in)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
        warnings += [f"{name}: {doubt}" for doubt in doubts]
    return datasets, notes, warnings


def _is_pair(value: object) -> bool:
    return isinstance(value, tuple | list) and len(value) == 2


def conduct(
    datasets: Mapping[str, Dataset],
    preset: str | None,
    grid: dict[str, Any],
    folder: Path | None,
    n_jobs: int | None,
    scheduler: str | None,
    progress: Progress = no_progress,
) -> Outcome:
    """Run the grid and, given a folder, write the report."""
    if scheduler is not None and n_jobs is not None:
        raise InputError("A scheduler has its own workers. Give --jobs or --scheduler, not both.")
    settings = {name: Settings.chosen(preset, d.built_in, grid) for name, d in datasets.items()}
    for name, dataset in datasets.items():
        if "dob-scv" in settings[name].splits:
            check_dob_size(dataset.y)
    if folder is not None:
        check_report_files(folder, draws_data=any(d.built_in for d in datasets.values()))
    outcome = run_study(
        datasets, settings, folder, n_jobs=n_jobs, scheduler=scheduler, progress=progress
    )
    if folder is not None:
        from rocfront.studies.report import write_report  # Matplotlib is slow to load.

        write_report(folder, outcome, with_claims=preset is not None)
    return outcome
