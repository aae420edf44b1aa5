"""``rocfront export``."""

from pathlib import Path
from typing import Annotated, Literal

import typer

_SQL, _ONNX = "SQL", "ONNX"


def export(
    rule: Annotated[Path, typer.Argument(help="A rule that `pick` or the report saved.")],
    to: Annotated[Literal["sql", "onnx"], typer.Option(case_sensitive=False, help="The format.")],
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A .sql or .onnx; by default SQL is printed."),
    ] = None,
    column: Annotated[
        str, typer.Option(metavar="NAME", help="The name of the new column or output.")
    ] = "decision",
    dialect: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="sqlite, duckdb, postgres, spark, bigquery or snowflake. By default duckdb.",
            rich_help_panel=_SQL,
        ),
    ] = None,
    table: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="The table or view to read, perhaps SCHEMA.TABLE. By default scores.",
            rich_help_panel=_SQL,
        ),
    ] = None,
    amount: Annotated[
        str | None,
        typer.Option(
            metavar="COL", help="The column of amounts, if it has a new name.", rich_help_panel=_SQL
        ),
    ] = None,
    after: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Join the rule to this model of yours.", rich_help_panel=_ONNX
        ),
    ] = None,
    scores: Annotated[
        str | None,
        typer.Option(
            metavar="OUTPUT", help="That model's output of scores.", rich_help_panel=_ONNX
        ),
    ] = None,
) -> None:
    """Write a rule as a SQL query or an ONNX model, to run it without rocfront."""
    from rocfront.io.export.loading import onnx_writer
    from rocfront.io.saved.files import load_rule
    from rocfront.io.writing.atomic import printing, refuse_overwriting, replacing
    from rocfront.io.writing.names import refuse_misnamed
    from rocfront.problem.errors import InputError

    out = None if out == Path("-") else out
    of_sql = {"--dialect": dialect, "--table": table, "--amount": amount}
    of_other_format = of_sql if to == "onnx" else {"--after": after, "--scores": scores}
    for flag, value in of_other_format.items():
        if value is not None:
            raise InputError(f"{flag} does not go with --to {to}. Leave it out.")
    if out is not None:
        refuse_misnamed(out, f".{to}")
    elif to == "onnx":
        raise InputError("An ONNX model is not text. Give --out FILE.onnx.")
    refuse_overwriting([out], [rule, after])
    loaded = load_rule(rule)
    if to == "onnx":
        model = onnx_writer().rule_as_onnx(loaded, after, scores=scores, column=column)
        content = model.SerializeToString()
    else:
        from rocfront.io.export.sql import rule_as_sql

        source, engine = "scores" if table is None else table, dialect or "duckdb"
        content = f"{rule_as_sql(loaded, source, engine, column=column, amount=amount)}\n".encode()
    with printing() if out is None else replacing(out) as stream:
        stream.write(content)
