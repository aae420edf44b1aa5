"""``rocfront check``."""

from pathlib import Path
from typing import Annotated

import typer

from rocfront.cli import options


def check(
    rule: Annotated[Path, typer.Argument(help="A rule that `pick` or the report saved.")],
    file: Annotated[
        str, typer.Argument(help="New labelled rows for it to decide; - for standard input.")
    ],
    confidence: options.Confidence = 0.95,
    label: options.LabelColumn = None,
    label_file: options.LabelFile = None,
    id_column: options.IdColumn = None,
    scores: options.ScoreColumns = None,
    weight: options.WeightColumn = None,
    group: options.GroupColumn = None,
    as_json: options.AsJson = False,
    quiet: options.Quiet = False,
) -> None:
    """Measure a rule on new labelled rows. Exits with 3 if they show that a limit is broken."""
    from rocfront.api.rule import Rule
    from rocfront.cli import figures
    from rocfront.cli.console import Terminal
    from rocfront.cli.inputs import Reader
    from rocfront.io.saved.files import load_rule
    from rocfront.problem.errors import InfeasibleError, listing

    terminal, loaded = Terminal(quiet), Rule.of(load_rule(rule))
    reader = Reader(label, scores, weight=weight, group=group, label_file=label_file, id=id_column)
    y_true, rows, weights, groups = reader.rule_rows(file, loaded, terminal)
    result = loaded.evaluate(
        y_true, rows, sample_weight=weights, groups=groups, confidence=confidence
    )
    terminal.warnings(result.warnings)
    if as_json:
        terminal.json(figures.performance_json(result))
    else:
        terminal.say(loaded.describe(), "bold")
        figures.print_performance(terminal, result)
    if broken := [fared.limit for fared in result.limits if fared.verdict == "broken"]:
        raise InfeasibleError(f"These rows break {listing(broken)}. Pick again, on recent rows.")
