"""``rocfront study``."""

from pathlib import Path
from typing import Annotated, Any

import typer

from rocfront.cli import options

_GRID = "The grid"


def _grid_option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text, rich_help_panel=_GRID)


def study(
    tables: Annotated[
        list[str] | None,
        typer.Argument(
            help="Tables of features and true classes, or the built-in sets gaussian-chess, "
            "irregular-chess and three-class."
        ),
    ] = None,
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder for the results. A study there resumes.")
    ] = Path("rocfront-study"),
    preset: Annotated[
        str | None,
        _grid_option("NAME", "aler2013: that paper's protocol, on both chess sets and the tables."),
    ] = None,
    models: Annotated[
        str | None, _grid_option("A,B", "Any of prototypes (the default), linear, mlp and knn.")
    ] = None,
    optimizers: Annotated[
        str | None, _grid_option("A,B", "Any of msops (the default), es and weighted-sum.")
    ] = None,
    sizes: Annotated[
        str | None, _grid_option("N,N", "Numbers of prototypes or hidden units; by default 4,8.")
    ] = None,
    methods: Annotated[
        str | None,
        _grid_option("A,B", "mo and so by default; also mo-smooth, so-smooth, single, logistic."),
    ] = None,
    splits: Annotated[
        str | None, _grid_option("A,B", "Any of dob-scv (the default), stratified and holdout.")
    ] = None,
    repeats: Annotated[int | None, _grid_option("N", "Random splits; by default 5.")] = None,
    runs: Annotated[int | None, _grid_option("N", "Searches on each fold; by default 1.")] = None,
    evaluations: Annotated[
        int | None, _grid_option("N", "Classifiers rated in each search; by default 100000.")
    ] = None,
    select_features: Annotated[
        bool | None,
        typer.Option(
            "--select-features/--no-select-features",
            help="Run CFS on each training part of the tables. The preset does.",
            show_default=False,
            rich_help_panel=_GRID,
        ),
    ] = None,
    label: options.LabelColumn = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    scheduler: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS",
            help="Run on the Dask cluster that has this scheduler.",
            rich_help_panel=options.RUNNING,
        ),
    ] = None,
    as_json: options.AsJson = False,
    quiet: options.Quiet = False,
) -> None:
    """Test whether evolving a front beats moving a threshold, over a grid of data and models."""
    from rocfront.cli import study_summary
    from rocfront.cli.console import Terminal
    from rocfront.cli.inputs import name_list
    from rocfront.studies.experiment import conduct, load_datasets

    terminal = Terminal(quiet)
    grid = {
        "models": name_list(models),
        "optimizers": name_list(optimizers),
        "sizes": sizes and [int(n) if n.isdecimal() else n for n in name_list(sizes) or ()],
        "methods": name_list(methods),
        "splits": name_list(splits),
        "repeats": repeats,
        "runs": runs,
        "evaluations": evaluations,
        "select_features": select_features,
        "seed": seed,
    }
    datasets, notes, warnings = load_datasets(tables or (), preset, label)
    terminal.notes(notes)
    terminal.warnings(warnings)
    try:
        with terminal.progress() as progress:
            outcome = conduct(datasets, preset, grid, out, jobs, scheduler, progress)
    except KeyboardInterrupt:
        terminal.warnings([f"Interrupted. Finished runs are in {out}; the same command goes on."])
        raise
    terminal.warnings(outcome.warnings)
    if as_json:
        terminal.json(study_summary.study_json(outcome, warnings))
    else:
        study_summary.print_study(terminal, outcome, out)
