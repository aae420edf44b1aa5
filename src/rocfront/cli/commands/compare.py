"""``rocfront compare``."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from rocfront.cli import options


def compare(
    sources: Annotated[
        list[str],
        typer.Argument(
            metavar="PREDICTIONS|FRONT...",
            help="Two or more models' predictions for the same rows, or their fronts.",
        ),
    ],
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder for the report and the fronts.")
    ] = Path("rocfront-comparison"),
    cost: options.Costs = None,
    costs: options.CostsFile = None,
    prior: options.Priors = None,
    focus: options.FocusClasses = None,
    confidence: options.Confidence = 0.95,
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
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    as_json: options.AsJson = False,
    quiet: options.Quiet = False,
) -> None:
    """Compare models over all costs, and say under which each one wins."""
    from rocfront.cli.conditions import ConditionFlags
    from rocfront.cli.console import Terminal
    from rocfront.cli.inputs import Reader, name_list
    from rocfront.comparison.pairing import compare_predictions, compare_saved
    from rocfront.evidence.bounds import checked_confidence
    from rocfront.explorer.page import render_report
    from rocfront.io.saved.files import is_front_file, load_front, save_front
    from rocfront.io.writing.atomic import refuse_overwriting, together, write_text
    from rocfront.io.writing.names import refuse_foreign
    from rocfront.problem.errors import InputError
    from rocfront.problem.splits import generator
    from rocfront.reporting.comparison import comparison_blocks, comparison_json

    terminal, level, rng = Terminal(quiet), checked_confidence(confidence), generator(seed)
    if len(sources) < 2:
        raise InputError("Give two files or more: one for each model.")
    files, report = _named(sources), out / "report.html"
    are_fronts = list(map(is_front_file, sources))
    if any(are_fronts) and not all(are_fronts):
        raise InputError("Give only predictions or only fronts. `analyze` makes a front.")
    new_fronts = (
        {} if any(are_fronts) else {n: out / f"front-{i + 1}.npz" for i, n in enumerate(files)}
    )
    refuse_overwriting([report, *new_fronts.values()], [*sources, label_file, costs])
    refuse_foreign([report, *new_fronts.values()])
    reader = Reader(
        label,
        scores,
        positive,
        score_type,
        weight,
        group,
        label_file,
        id_column,
        independent=independent,
    )
    stated = ConditionFlags(cost, costs, prior).arguments
    if new_fronts:
        models = reader.paired(files, terminal)
        with terminal.progress() as progress:
            result = compare_predictions(
                models, stated, holdout, name_list(focus), level, rng, jobs, progress
            )
    elif reader.flags:
        raise InputError(f"Fronts hold no rows to read. Leave out {' '.join(reader.flags)}.")
    else:
        result = compare_saved(
            {name: load_front(file) for name, file in files.items()}, stated, level
        )
        terminal.notes(["Paired intervals need the rows: for those, compare the predictions."])
    front_files = files | {name: str(path) for name, path in new_fronts.items()}
    title = " against ".join(files)
    page = render_report(
        result.fronts,
        title=title,
        front_files=front_files,
        sources={name: [files[name], *reader.flags] for name in new_fronts if files[name] != "-"},
        comparison=result,
        n_jobs=jobs,
    )
    with together():
        for name, path in new_fronts.items():
            save_front(result.fronts[name], path)
        write_text(report, page)
    terminal.warnings(result.warnings)
    if as_json:
        terminal.json(comparison_json(result))
    else:
        terminal.show(comparison_blocks(result))
        terminal.heading(f"Open {report} to see the fronts and cost curves overlaid.")


def _named(sources: list[str]) -> dict[str, str]:
    """Name each model by the shortest part of its path that tells all of them apart."""
    paths = [Path(source) for source in sources]
    for names in ([p.stem for p in paths], [p.parent.name for p in paths], sources):
        if all(names) and len(set(names)) == len(names):
            return dict(zip(names, sources, strict=True))
    seen: Counter[str] = Counter()
    files = {}
    for source in sources:
        seen[source] += 1
        files[f"{source} ({seen[source]})"] = source
    return files
