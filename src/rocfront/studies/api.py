"""`study`: the whole experiment in one call."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from rocfront.data.dob_scv import check_dob_size
from rocfront.data.errors import InputError, warn_all
from rocfront.data.types import Data, Progress, no_progress
from rocfront.files.features import read_features
from rocfront.studies.grid import BUILT_IN, GAUSSIAN_CHESS, IRREGULAR_CHESS, Dataset, Settings
from rocfront.studies.runner import Outcome, run_study

FileName = str | os.PathLike[str]
Tables = Mapping[str, tuple[Data, Data]] | Iterable[FileName] | FileName


def study(
    tables: Tables = (),
    *,
    preset: str | None = None,
    models: Sequence[str] | None = None,
    optimizers: Sequence[str] | None = None,
    sizes: Sequence[int] | None = None,
    methods: Sequence[str] | None = None,
    splits: str | Sequence[str] | None = None,
    repeats: int | None = None,
    runs: int | None = None,
    evaluations: int | None = None,
    select_features: bool | None = None,
    label: str | None = None,
    random_state: int = 0,
    n_jobs: int | None = None,
    scheduler: str | None = None,
    out: FileName | None = None,
) -> pd.DataFrame:
    """Compare evolved fronts with moved thresholds, over a grid of data, models and splits.

    Parameters
    ----------
    tables : mapping of name to (X, y), or file names
        ``"gaussian-chess"``, ``"irregular-chess"`` and ``"three-class"`` name built-in sets.
    preset : {"aler2013"}, optional
        The protocol of Aler, Handl and Knowles (2013), on both chess sets and the tables.
        Any other argument that is given overrides it.
    models : sequence of {"prototypes", "linear", "mlp", "knn"}, default ["prototypes"]
    optimizers : sequence of {"msops", "es", "weighted-sum"}, default ["msops"]
    sizes : sequence of int, default [4, 8]
        Numbers of prototypes, raised to the number of classes, or of hidden units.
    methods : sequence of str, default ["mo", "so"]
        Any of ``mo``, ``so``, ``mo-smooth``, ``so-smooth``, ``single`` and ``logistic``.
    splits : {"dob-scv", "stratified", "holdout"} or several, default "dob-scv"
        The first two make two folds. The last trains on 40% of the rows.
    repeats, runs, evaluations : int, default 5, 1 and 100,000
        Random splits, searches on each fold, and candidates rated in each search.
    select_features : bool, default False
        Run CFS on each training part of the tables.
    label : str, optional
        The column of true classes in the files.
    random_state : int
    n_jobs : int, optional
        Local processes; by default, one for each core.
    scheduler : str, optional
        The address of a Dask scheduler, to use in place of local processes.
    out : path, optional
        A folder for the tables, figures and page. Each run is saved there as it ends, and the
        same call resumes.

    Returns
    -------
    DataFrame
        The training and test AEC of each method in each run. It is the same however the work is
        spread. A run that failed has no rows, and gives a warning.

    Examples
    --------
    >>> results = study("three-class", sizes=[3], repeats=1, evaluations=500, n_jobs=1)
    >>> results["method"].tolist()
    ['mo', 'so', 'mo', 'so']
    """
    grid = {
        "models": models,
        "optimizers": optimizers,
        "sizes": sizes,
        "methods": methods,
        "splits": splits,
        "repeats": repeats,
        "runs": runs,
        "evaluations": evaluations,
        "select_features": select_features,
        "seed": random_state,
    }
    datasets, _, warnings = load_datasets(tables, preset, label)
    warn_all(warnings)
    folder = None if out is None else Path(out)
    outcome = conduct(datasets, preset, grid, folder, n_jobs, scheduler)
    warn_all(outcome.warnings)
    return outcome.results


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
            file = read_features(source, label=label)
            name, X, y = Path(os.fspath(source).removesuffix(".gz")).stem, file.X, file.y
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
    outcome = run_study(
        datasets, settings, folder, n_jobs=n_jobs, scheduler=scheduler, progress=progress
    )
    if folder is not None:
        from rocfront.studies.report import write_report  # Matplotlib is slow to load.

        write_report(folder, outcome, with_claims=preset is not None)
    return outcome
