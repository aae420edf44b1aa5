"""A front as the files of an output folder, and what to do next."""

from collections.abc import Sequence
from pathlib import Path

from rocfront.cli.console import Terminal
from rocfront.explorer.page import render_report
from rocfront.fronts.front import FrontRecord
from rocfront.io.saved.files import save_front
from rocfront.io.writing.atomic import together, write_text
from rocfront.io.writing.front_table import write_front_table
from rocfront.io.writing.names import refuse_foreign
from rocfront.reporting.front import front_blocks, front_json, worst_mistakes


def front_files(folder: Path) -> tuple[Path, Path, Path]:
    """Return the paths of the report, the front and its table."""
    return folder / "report.html", folder / "front.npz", folder / "front.csv"


def write_front(
    front: FrontRecord, folder: Path, title: str, n_jobs: int | None, source: Sequence[str] = ()
) -> None:
    """Write the report, the front and its table. ``source`` is a predictions file and its flags."""
    report, archive, table = front_files(folder)
    refuse_foreign([report, archive, table])
    page = render_report(
        {title: front},
        title=title,
        front_files={title: str(archive)},
        sources={title: source},
        n_jobs=n_jobs,
    )
    with together():
        save_front(front, archive)
        write_front_table(front, table)
        write_text(report, page)


def print_front(
    terminal: Terminal, front: FrontRecord, as_json: bool, folder: Path, *source: object
) -> None:
    """Print the summary, where the files are, and how to pick from a file with its flags."""
    terminal.warnings(front.warnings)
    if as_json:
        terminal.json(front_json(front))
        return
    terminal.show(front_blocks(front))
    report, archive, table = front_files(folder)
    terminal.heading(f"Open {report} to explore the front.")
    terminal.say(f"Its members are in {archive} and {table}. To get a rule for your costs:")
    true, called, *_ = (*worst_mistakes(front), front.class_set.texts)[0]
    terminal.command("pick", *source, f"--cost={true}:{called}=5", "--out", "rule.json")
