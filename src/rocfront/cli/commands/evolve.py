"""``rocfront evolve``."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from rocfront.cli import options

_SEARCH = "The search"


def _search_option(*flags: str, **settings: Any) -> Any:
    return typer.Option(*flags, rich_help_panel=_SEARCH, **settings)


def evolve(
    table: Annotated[
        str, typer.Argument(help="A table of features and true classes; - for standard input.")
    ],
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder for the report and the front.")
    ] = Path("rocfront-report"),
    model: Annotated[
        str,
        _search_option(
            metavar="NAME",
            help="auto fits a model, chosen on the training rows, and searches its decisions. "
            "prototypes, linear, mlp and knn have their parameters searched.",
        ),
    ] = "auto",
    size: Annotated[
        int | None,
        _search_option(
            metavar="N", help="Prototypes in all (8), hidden units (5) or most neighbours (50)."
        ),
    ] = None,
    evaluations: Annotated[
        int | None,
        _search_option(
            metavar="N", help="How many classifiers to rate: 10,000 for auto, else 100,000."
        ),
    ] = None,
    optimizer: Annotated[
        str | None,
        _search_option(
            metavar="NAME", help="msops, es or weighted-sum; by default the model's own."
        ),
    ] = None,
    smoothing: Annotated[
        str,
        _search_option(
            metavar="WIDTH", help="Blur the training rows against overfitting: auto, or 0 to 1."
        ),
    ] = "auto",
    offsets: Annotated[
        bool, _search_option("--offsets", help="Evolve class offsets with the prototypes.")
    ] = False,
    objectives: Annotated[
        str,
        _search_option(
            metavar="WHICH", help="all error rates, or the false-positives rate of each class."
        ),
    ] = "all",
    rivals: Annotated[
        bool, _search_option(help="Fit logistic regression and boosting for comparison.")
    ] = True,
    select_features: Annotated[
        bool, _search_option("--select-features", help="Keep the features that CFS chooses.")
    ] = False,
    features: Annotated[
        str | None,
        typer.Option(
            metavar="COL,COL",
            help="The columns to learn from; by default all but identifiers.",
            rich_help_panel=options.READING,
        ),
    ] = None,
    label: options.LabelColumn = None,
    weight: options.WeightColumn = None,
    group: options.GroupColumn = None,
    independent: options.Independent = False,
    holdout: options.Holdout = 0.5,
    test: options.TestFile = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    as_json: options.AsJson = False,
    quiet: options.Quiet = False,
) -> None:
    """Evolve classifiers from a table of features, one for each trade-off among the mistakes.

    The size, optimizer, smoothing, offsets and objectives belong to a search of parameters, so
    with any of them the default model is prototypes.

    Ctrl-C ends the search early, and keeps the front found so far.
    """
    from rocfront.cli import summary
    from rocfront.cli.console import Terminal
    from rocfront.cli.inputs import name_list
    from rocfront.io.columns.features import read_features, read_more_features
    from rocfront.io.saved.files import HOLDS_ROWS
    from rocfront.io.writing.atomic import refuse_overwriting
    from rocfront.io.writing.names import refuse_foreign
    from rocfront.problem.classes import natural_order
    from rocfront.problem.splits import generator
    from rocfront.search.evolution.front import front_of
    from rocfront.search.evolution.recipe import Recipe
    from rocfront.search.evolution.rows import prepare_rows

    terminal, rng = Terminal(quiet), generator(seed)
    recipe = Recipe(model, size, optimizer, evaluations, _width(smoothing), offsets, objectives)
    refuse_overwriting(summary.front_files(out), [table, test])
    refuse_foreign(summary.front_files(out))
    file = read_features(
        table, features=name_list(features), label=label, weight=weight, group=group
    )
    more = None if test is None else read_more_features(test, file, weight=weight, group=group)
    for read in filter(None, (file, more)):
        terminal.notes(read.notes)
    rows = prepare_rows(
        file.inputs,
        file.y_true,
        rng,
        select_features=select_features,
        features=name_list(features),
        holdout=holdout,
        test=None if more is None else (more.y_true, more.inputs, more.sample_weight, more.groups),
        classes=natural_order(file.y_true.categories),
        sample_weight=file.sample_weight,
        groups=file.groups,
        others=file.other_columns,
        independent=independent,
    )
    rows = replace(
        rows, warnings=(*file.warnings, *(more.warnings if more else ()), *rows.warnings)
    )
    title = "standard input" if table == "-" else Path(table).name
    with terminal.progress() as progress:
        front = front_of(recipe, rows, rng, jobs, progress, rivals=rivals)
        progress("Writing the report", 0.0)
        summary.write_front(front, out, title, jobs)
    archive = summary.front_files(out)[1]
    if front[0].model.holds_rows:
        front = replace(front, warnings=(*front.warnings, HOLDS_ROWS.format(archive)))
    terminal.notes(front.notes[1:])  # The summary has the first.
    summary.print_front(terminal, front, as_json, out, archive)


def _width(text: str) -> Any:
    """Return a number as one, and leave other text for the recipe to judge."""
    try:
        return float(text)
    except ValueError:
        return text
