"""``rocfront monitor``."""

from pathlib import Path
from typing import Annotated

import typer

from rocfront.cli import options


def monitor(
    rule: Annotated[Path, typer.Argument(help="A rule that `pick` or the report saved.")],
    file: Annotated[
        str, typer.Argument(help="New scores or features, with no labels; - for standard input.")
    ],
    confidence: options.Confidence = 0.95,
    scores: options.ScoreColumns = None,
    amount: options.AmountColumn = None,
    as_json: options.AsJson = False,
    quiet: options.Quiet = False,
) -> None:
    """Watch a rule on unlabelled rows. Exits with 3 on drift, or if a limit is broken."""
    from rocfront.cli.console import Terminal
    from rocfront.evidence.bounds import checked_confidence
    from rocfront.io.columns.rule_rows import amount_column
    from rocfront.io.columns.unlabelled import UnlabelledFile
    from rocfront.io.saved.files import load_rule
    from rocfront.io.saved.rule_record import inputs_of
    from rocfront.monitoring.monitor import monitored
    from rocfront.monitoring.sums import UnlabelledSums
    from rocfront.problem.errors import InfeasibleError, listing
    from rocfront.problem.sums import total
    from rocfront.reporting.monitoring import monitoring_blocks, monitoring_json

    terminal, loaded, level = Terminal(quiet), load_rule(rule), checked_confidence(confidence)
    new = UnlabelledFile(file, inputs_of(loaded.model), scores)
    with terminal.progress() as progress:
        chunks = new.chunks(amount_column(new.table, loaded, amount), progress)
        result = monitored(
            loaded, total(UnlabelledSums.of(loaded, *each) for each in chunks), level
        )
    warnings = (*new.warnings, *result.warnings)
    terminal.notes(new.table.notes)
    terminal.warnings(warnings)
    if as_json:
        terminal.json(monitoring_json(result) | {"warnings": warnings})
    else:
        terminal.show(monitoring_blocks(result))
    if result.drift:
        raise InfeasibleError("The scores have drifted. Label recent rows, and pick again on them.")
    if result.broken:
        raise InfeasibleError(
            f"These rows break {listing(result.broken, 4)}. Pick again, with --prior for the new "
            "class mix, or on recent rows."
        )
