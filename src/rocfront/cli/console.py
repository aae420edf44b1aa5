"""Talking to the terminal: results on standard output, all else on standard error."""

import json
import os
import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import typer
from rich.console import Console
from rich.progress import BarColumn, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.progress import Progress as ProgressBar
from rich.text import Text

from rocfront.problem.types import Json, Progress, no_progress
from rocfront.reporting.blocks import Block, Table, as_lines, printable

_BARE = re.compile(r"(?!-[^-])[\w./:=+%-]+|-\w+")
# PowerShell takes typographic quotes for plain ones.
_SINGLE_QUOTE = re.compile("['\u2018-\u201b]")
_LIVE_IN_DOUBLE_QUOTES = re.compile(r'["\u201c-\u201e$`!\\]')
_PROSE_WIDTH = 100


def command_line(*words: object) -> str:
    """Write a command that POSIX shells and PowerShell both read back as these words.

    >>> print(command_line("pick", "my scores.csv", "--focus", "a,b", "--positive", "Crohn's"))
    rocfront pick 'my scores.csv' --focus 'a,b' --positive "Crohn's"
    """
    return " ".join(["rocfront", *(_quoted(str(word)) for word in words)])


def _quoted(word: str) -> str:
    if _BARE.fullmatch(word):
        return word
    if not _SINGLE_QUOTE.search(word):
        return f"'{word}'"
    if not _LIVE_IN_DOUBLE_QUOTES.search(word):
        return f'"{word}"'
    # No spelling of this word suits both, so it is written for this system's shell.
    doubled = _SINGLE_QUOTE.sub(r"\g<0>\g<0>", word)
    return f"'{doubled}'" if os.name == "nt" else shlex.quote(word)


class Terminal:
    """Prints users' text as text, never as markup."""

    def __init__(self, quiet: bool = False) -> None:
        self._quiet = quiet
        self._out = Console(markup=False, emoji=False, highlight=False)
        self._err = Console(stderr=True, markup=False, emoji=False, highlight=False)

    def say(self, text: str = "", style: str = "") -> None:
        """Print a paragraph of the result."""
        _paragraph(self._out, text, style)

    def heading(self, text: str) -> None:
        """Start a part of the result."""
        self.say()
        self.say(text, "bold")

    def command(self, *words: object) -> None:
        """Print a command on one line, so that it can be copied."""
        self._out.print(Text(f"  {printable(command_line(*words))}", "cyan"), soft_wrap=True)

    def table(self, rows: Iterable[Sequence[str]], header: Sequence[str] = ()) -> None:
        """Print a table whose cells are never cut short."""
        self.show([Table(list(rows), header)])

    def show(self, blocks: Iterable[Block]) -> None:
        """Print a result's summary. Tables are indented, and are never wrapped."""
        for line, style in as_lines(blocks):
            if line.startswith("  "):
                self._out.print(Text(line, style), soft_wrap=True)
            else:
                self.say(line, style)

    def json(self, record: Json) -> None:
        """Print the result as strict JSON."""
        typer.echo(json.dumps(record, allow_nan=False))

    def notes(self, notes: Iterable[str]) -> None:
        """Say what was guessed."""
        for note in () if self._quiet else dict.fromkeys(notes):
            _paragraph(self._err, note, "dim")

    def warnings(self, warnings: Iterable[str]) -> None:
        """Warn, even when quiet."""
        for warning in dict.fromkeys(warnings):
            _paragraph(self._err, f"Warning: {warning}", "yellow")

    @contextmanager
    def progress(self) -> Iterator[Progress]:
        """Show a bar while the block runs, if a person is watching."""
        if self._quiet or not self._err.is_terminal:
            yield no_progress
            return
        columns = TextColumn("{task.description}", markup=False), BarColumn()
        with ProgressBar(
            *columns, TaskProgressColumn(), TimeElapsedColumn(), console=self._err, transient=True
        ) as bar:
            task = bar.add_task("Working", total=1.0)
            yield lambda stage, done: bar.update(
                task, description=printable(stage), completed=min(done, 0.999)
            )


def _paragraph(console: Console, text: str, style: str) -> None:
    width = min(console.width, _PROSE_WIDTH)
    console.print(Text(printable(text), style), width=width, soft_wrap=not console.is_terminal)
