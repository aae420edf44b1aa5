"""A whole experiment in one call."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from rocfront.problem.errors import warn_all
from rocfront.studies.experiment import FileName, Tables, conduct, load_datasets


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
