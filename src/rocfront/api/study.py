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
    tables : mapping of name to (X, y), or file names, default ()
        ``"gaussian-chess"``, ``"irregular-chess"`` and ``"three-class"`` name built-in sets.
    preset : {"aler2013"}, default None
        The protocol of Aler, Handl and Knowles (2013), on both chess sets and the tables.
        Any other argument that is given overrides it.
    models : sequence of {"prototypes", "linear", "mlp", "knn"}, default None
        The models to evolve; by default ``["prototypes"]``.
    optimizers : sequence of {"msops", "es", "weighted-sum"}, default None
        What evolves them; by default ``["msops"]``.
    sizes : sequence of int, default None
        Numbers of prototypes (at least one a class) or of hidden units; by default ``[4, 8]``.
    methods : sequence of str, default None
        By default ``["mo", "so"]``: the evolved front, and its best member with its threshold
        moved. ``"mo-smooth"`` and ``"so-smooth"`` train on smoothed rows. ``"single"`` moves the
        threshold of a single-objective search, and ``"logistic"`` that of logistic regression.
    splits : {"dob-scv", "stratified", "holdout"} or several, default None
        The first, which is the default, and the second make two folds. The last trains on 40%.
    repeats : int, default None
        Random splits; by default 5.
    runs : int, default None
        Searches on each fold; by default 1.
    evaluations : int, default None
        Candidates evaluated in each search; by default 100,000.
    select_features : bool, default None
        Run correlation-based feature selection on each training part. Only the preset does.
    label : str, default None
        The column of true classes in the files; by default the one named like it, else the last.
    random_state : int, default 0
        Fixes the splits and the searches.
    n_jobs : int, default None
        Local processes; by default one for each core.
    scheduler : str, default None
        The address of a Dask scheduler, to use in place of local processes.
    out : str or path, default None
        A folder for the tables, figures and page. Each run is saved there as it ends, and the
        same call resumes.

    Returns
    -------
    DataFrame
        The training and test AEC of each method in each run. It is the same however the work is
        spread. A run that failed has no rows, and gives a warning.

    See Also
    --------
    evolve_front : One search, which returns its rules.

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
