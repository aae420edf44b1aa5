"""``rocfront apply``."""

from pathlib import Path
from typing import Annotated

import typer

from rocfront.cli import options


def apply(
    rule: Annotated[Path, typer.Argument(help="A rule that `pick` or the report saved.")],
    file: Annotated[
        str,
        typer.Argument(help="A table of the scores or features it reads; - for standard input."),
    ],
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="A .csv, .tsv, .jsonl or .parquet, perhaps with .gz; by default standard output.",
        ),
    ] = None,
    column: Annotated[
        str, typer.Option(metavar="NAME", help="The name of the new column.")
    ] = "decision",
    scores: options.ScoreColumns = None,
    amount: options.AmountColumn = None,
    seed: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="Repeat a mixture's random draws; by default they are fresh.",
            rich_help_panel=options.RUNNING,
        ),
    ] = None,
    as_json: options.AsJson = False,
    quiet: options.Quiet = False,
) -> None:
    """Add a rule's decision to each row of a table. No labels are needed."""
    import numpy as np

    from rocfront.cli.console import Terminal
    from rocfront.io.saved.files import load_rule
    from rocfront.io.writing.atomic import printing, refuse_overwriting, replacing
    from rocfront.io.writing.decisions import write_decisions
    from rocfront.problem.errors import InputError, counted
    from rocfront.problem.limits import percent
    from rocfront.problem.splits import generator

    terminal, rng = Terminal(quiet), np.random.default_rng() if seed is None else generator(seed)
    out = None if out == Path("-") else out
    if as_json and out is None:
        raise InputError("With --json, standard output holds the counts. Give --out FILE too.")
    refuse_overwriting([out], [rule, file])
    loaded = load_rule(rule)
    with printing() if out is None else replacing(out) as stream, terminal.progress() as progress:
        applied = write_decisions(
            loaded,
            file,
            stream,
            rng,
            column=column,
            name=out or Path(),
            scores=scores,
            amount=amount,
            progress=progress,
        )
    terminal.notes(applied.notes)
    warnings = [*applied.warnings]
    if applied.guarded:
        warnings.append(
            f"An apostrophe was put before {counted(applied.guarded, 'cell')} that a spreadsheet "
            "would run as a formula. To keep every cell as it is, write .parquet or .jsonl."
        )
    terminal.warnings(warnings)
    rows = sum(applied.counts.values())
    if as_json:
        figures = {"rows": rows, "called": applied.counts, "guarded_cells": applied.guarded}
        terminal.json(figures | {"warnings": warnings})
    elif out is not None:
        terminal.say(f"Wrote {counted(rows, 'row')} to {out}, with the new column {column!r}.")
        terminal.table(
            (name, f"{count:,}", percent(count / rows))
            for name, count in applied.counts.items()
            if count
        )
