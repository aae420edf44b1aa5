"""The parts of a summary, and their two renderings. Users' text stays text in both."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from typing import TypeAlias

from rich.cells import cell_len

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Escape control characters, with which a class name could steer the terminal."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


@dataclass(frozen=True)
class Heading:
    """Starts a part of a summary."""

    text: str


@dataclass(frozen=True)
class Paragraph:
    """A sentence or a few. An aside is shown more faintly."""

    text: str
    is_aside: bool = False


@dataclass(frozen=True)
class Table:
    """Rows of cells, which are never cut short."""

    rows: Sequence[Sequence[str]]
    header: Sequence[str] = ()

    def lines(self) -> list[str]:
        """Return it as indented, aligned text."""
        every_row = filter(None, (self.header, *self.rows))
        rows = [[printable(cell).replace("\n", "\\n") for cell in row] for row in every_row]
        widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

        def padded(cell: str, width: int) -> str:
            return "  " + cell + " " * (width - cell_len(cell))

        return ["".join(map(padded, row, widths)).rstrip() for row in rows]


Block: TypeAlias = Heading | Paragraph | Table


def as_lines(blocks: Iterable[Block]) -> list[tuple[str, str]]:
    """Return each line of the text, with the style that a terminal gives it."""
    lines: list[tuple[str, str]] = []
    follows_table = False
    for block in blocks:
        if lines and (isinstance(block, Heading) or (follows_table and isinstance(block, Table))):
            lines.append(("", ""))
        if isinstance(block, Table):
            styles = ["dim"] * bool(block.header) + [""] * len(block.rows)
            lines += zip(block.lines(), styles, strict=True)
        else:
            style = "bold" if isinstance(block, Heading) else "dim" * block.is_aside
            lines.append((printable(block.text), style))
        follows_table = isinstance(block, Table)
    return lines


def as_text(blocks: Iterable[Block]) -> str:
    """Return the plain text."""
    return "\n".join(line for line, _ in as_lines(blocks))


def as_html(blocks: Iterable[Block]) -> str:
    """Return HTML that takes its look from the page around it."""

    def cells(tag: str, row: Sequence[str]) -> str:
        opening = f'<{tag} style="text-align: left">'
        return f"<tr>{''.join(f'{opening}{escape(printable(c))}</{tag}>' for c in row)}</tr>"

    def rendered(block: Block) -> str:
        if isinstance(block, Table):
            head = f"<thead>{cells('th', block.header)}</thead>" if block.header else ""
            return (
                f"<table>{head}<tbody>{''.join(cells('td', r) for r in block.rows)}</tbody></table>"
            )
        text = escape(printable(block.text))
        if isinstance(block, Heading):
            return f"<h4>{text}</h4>"
        return f'<p style="opacity: 0.75">{text}</p>' if block.is_aside else f"<p>{text}</p>"

    # These classes keep a notebook from reading two dollar signs as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(map(rendered, blocks))}</div>'
