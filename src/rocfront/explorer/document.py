"""Pages with no script, which are read or printed. Every text is escaped here."""

from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files
from string import Template
from typing import NamedTuple


class Cell(NamedTuple):
    """A text of a table, and the classes of the style sheet that it takes."""

    text: str
    style: str = ""


def asset(name: str) -> str:
    return files("rocfront.explorer").joinpath("assets", name).read_text(encoding="utf-8")


def document(title: str, parts: Iterable[str], *style_sheets: str) -> str:
    """Return a whole page, from parts that the functions below have made."""
    style = "\n".join(map(asset, ("document.css", *style_sheets)))
    return Template(asset("document.html")).substitute(
        title=escape(title), style=style, body="\n".join(parts)
    )


def tagged(tag: str, text: str, style: str = "") -> str:
    opening = f'{tag} class="{style}"' if style else tag
    return f"<{opening}>{escape(text)}</{tag}>"


def bullets(texts: Iterable[str]) -> str:
    return f"<ul>{''.join(tagged('li', text) for text in texts)}</ul>"


def scrolling(markup: str) -> str:
    """Let what is too wide for the window scroll by itself."""
    return f'<div class="scrolls">{markup}</div>'


def table(header: Sequence[Cell], rows: Iterable[Sequence[Cell]]) -> str:
    def row(tag: str, cells: Sequence[Cell]) -> str:
        return f"<tr>{''.join(tagged(tag, *cell) for cell in cells)}</tr>"

    head = f"<thead>{row('th', header)}</thead>" if header else ""
    return scrolling(f"<table>{head}{''.join(row('td', cells) for cells in rows)}</table>")
