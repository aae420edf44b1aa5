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
    equal_groups: options.EqualGroups = False,
    subgroup: options.SubgroupColumns = None,
    amount: options.AmountColumn = None,
    independent: options.Independent = False,
    as_json: options.AsJson = False,
    quiet: options.Quiet = False,
) -> None:
    """Measure a rule on new labelled rows. Exits with 3 if they show that a limit is broken."""
    from rocfront.choice.checking import check_rule
    from rocfront.cli.console import Terminal
    from rocfront.cli.inputs import Reader
    from rocfront.evidence.bounds import checked_confidence
    from rocfront.io.saved.files import load_rule
    from rocfront.problem.errors import InfeasibleError, listing
    from rocfront.reporting.performance import performance_blocks, performance_json

    terminal, loaded, level = Terminal(quiet), load_rule(rule), checked_confidence(confidence)
    reader = Reader(
        label,
        scores,
        weight=weight,
        group=group,
        label_file=label_file,
        id=id_column,
        subgroup=subgroup or (),
        amount=amount,
        equal_groups=equal_groups,
        independent=independent,
    )
    result = check_rule(loaded, reader.rule_rows(file, loaded, terminal), level)
    terminal.warnings(result.warnings)
    if as_json:
        terminal.json(performance_json(result))
    else:
        terminal.show(performance_blocks(result))
    if broken := [fared.limit for fared in result.limits if fared.verdict == "broken"]:
        raise InfeasibleError(f"These rows break {listing(broken, 4)}. Pick again, on recent rows.")
