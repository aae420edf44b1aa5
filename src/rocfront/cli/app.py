"""The ``rocfront`` command."""

import functools
import gc
import os
import sys
import warnings
from collections.abc import Callable
from importlib import import_module
from typing import Annotated, Any

import typer

from rocfront.cli.streams import forgiving_streams
from rocfront.problem.errors import InfeasibleError, InputError, RocfrontWarning

_COMMANDS = (
    "demo",
    "analyze",
    "evolve",
    "pick",
    "apply",
    "export",
    "monitor",
    "check",
    "compare",
    "study",
)
BAD_INPUT, OUT_OF_REACH = 2, 3
_OBJECTS_BETWEEN_COLLECTIONS = 100_000

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"rocfront {version('rocfront')}")
        raise typer.Exit


@app.callback()
def _overview(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """ROC analysis for any number of classes.

    See every trade-off among a classifier's mistakes, and take away the rule that fits your
    costs or limits. Start with `rocfront demo`.
    """


def _with_exit_codes(command: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(command)
    def run(**options: Any) -> None:
        from rocfront.reporting.blocks import printable

        try:
            with warnings.catch_warnings():
                # Each command prints the warnings that its result holds.
                warnings.simplefilter("ignore", RocfrontWarning)
                command(**options)
        except (InputError, InfeasibleError) as error:
            is_bad_input = isinstance(error, InputError)
            typer.echo(printable(f"{'Error: ' if is_bad_input else ''}{error}"), err=True)
            raise typer.Exit(BAD_INPUT if is_bad_input else OUT_OF_REACH) from None
        except MemoryError:
            typer.echo("Error: Out of memory. Use a random sample of the rows.", err=True)
            raise typer.Exit(BAD_INPUT) from None

    return run


for _name in _COMMANDS:
    _module = import_module(f"rocfront.cli.commands.{_name}")
    app.command(_name)(_with_exit_codes(getattr(_module, _name)))


def main() -> None:
    """Run the command line."""
    # The matrices here are small, and BLAS's own threads would only fight the kernels'.
    for variable in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    # Jupyter installs this, and jsonschema would spend a second on it, for no format used here.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    output = forgiving_streams()
    # Imports make many lasting objects, which are not worth searching for garbage.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        app(prog_name="rocfront")
    except SystemExit as ending:
        sys.stdout.flush()
        if output is not None and output.fault:
            typer.echo(f"Error: Cannot write to standard output: {output.fault}.", err=True)
            raise SystemExit(ending.code or BAD_INPUT) from None
        raise
    finally:
        gc.freeze()
