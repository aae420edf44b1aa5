"""``rocfront analyze``."""

from pathlib import Path
from typing import Annotated

import typer

from rocfront.cli import options


def analyze(
    predictions: Annotated[
        str, typer.Argument(help="A table of true classes and scores; - for standard input.")
    ],
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder for the report and the front.")
    ] = Path("rocfront-report"),
    focus: options.FocusClasses = None,
    label: options.LabelColumn = None,
    label_file: options.LabelFile = None,
    id_column: options.IdColumn = None,
    scores: options.ScoreColumns = None,
    positive: options.Positive = None,
    score_type: options.ScoreKind = None,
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
    """Find the front of all error rates in a model's scores, and write a report."""
    from rocfront.cli import summary
    from rocfront.cli.console import Terminal
    from rocfront.cli.inputs import Reader, name_list
    from rocfront.io.writing.atomic import refuse_overwriting
    from rocfront.io.writing.names import refuse_foreign
    from rocfront.problem.splits import generator
    from rocfront.search.analysis import divide, find_front

    terminal, rng = Terminal(quiet), generator(seed)
    refuse_overwriting(summary.front_files(out), [predictions, test, label_file])
    refuse_foreign(summary.front_files(out))
    reader = Reader(
        label,
        scores,
        positive,
        score_type,
        weight,
        group,
        label_file,
        id_column,
        test is not None,
        independent=independent,
    )
    checked = reader.predictions(predictions, terminal)
    division = divide(checked, holdout, reader.test_rows(test, checked, terminal), rng)
    title = "standard input" if predictions == "-" else Path(predictions).name
    source = [predictions, *reader.flags]
    with terminal.progress() as progress:
        front = find_front(division, rng, name_list(focus), jobs, progress)
        progress("Writing the report", 0.0)
        summary.write_front(front, out, title, jobs, [] if predictions == "-" else source)
    summary.print_front(terminal, front, as_json, out, *source)
