"""The reference pages: one for each public name, and one for each command."""

import inspect
import re

import typer
import typer.main

from docs.site.public import is_called_by_users, public_methods, public_names
from rocfront.cli.app import app


def write_reference(folder):
    folder.mkdir(exist_ok=True)
    for name, value in public_names().items():
        if "." not in name:
            page = f"{name}\n{'=' * len(name)}\n\n{_directives(name, value)}"
            (folder / f"rocfront.{name}.rst").write_text(page, "utf-8")
    for name, command in typer.main.get_command(app).commands.items():
        (folder / f"command-{name}.md").write_text(_command_page(name, command), "utf-8")


def link_public_names(text):
    """Turn each public name in backticks into a link to its reference."""
    names = public_names()

    def link(match):
        return f"{{py:obj}}`{match[1]} <rocfront.{match[1]}>`" if match[1] in names else match[0]

    return re.sub(r"`([\w.]+)`", link, text)


def _directives(name, value):
    if inspect.ismodule(value):
        members = (_directives(f"{name}.{each}", getattr(value, each)) for each in value.__all__)
        return "\n".join([f".. automodule:: rocfront.{name}\n", *members])
    if not inspect.isclass(value):
        return f".. autofunction:: rocfront.{name}\n"
    heading = f".. autoclass:: rocfront.{name}{'' if is_called_by_users(value) else '()'}\n"
    return "\n".join([heading, *(f"   .. automethod:: {each}\n" for each in public_methods(value))])


def _command_page(name, command):
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    usage = " ".join(["rocfront", name, *(each.name.upper() for each in arguments), "[OPTIONS]"])
    context, panels = typer.Context(command), {"Arguments": []}
    for parameter in command.params:
        if not parameter.hidden:
            panel = "Arguments" if parameter in arguments else parameter.rich_help_panel
            panels.setdefault(panel or "Options", []).append(_row(parameter, context))
    lines = [f"# rocfront {name}", "", f"```text\n{usage}\n```", "", inspect.cleandoc(command.help)]
    for title, rows in panels.items():
        if rows:
            lines += ["", f"## {title}", "", "| Name | Meaning |", "|---|---|", *rows]
    return "\n".join([*lines, ""])


def _row(parameter, context):
    name, meaning = parameter.get_help_record(context)
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in (f"`{name}`", meaning)) + " |"
