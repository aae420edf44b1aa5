"""Writing a study's tables, figures and page."""

import base64
import html
import io
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from string import Template

import pandas as pd
from matplotlib.figure import Figure

from rocfront.io.writing.atomic import replacing, together, write_text
from rocfront.io.writing.csv_writing import write_csv
from rocfront.problem.errors import counted
from rocfront.studies import figures
from rocfront.studies.claims import SHOWN_SIZE, Claim, check_claims
from rocfront.studies.curves import CurvePair
from rocfront.studies.grid import Dataset
from rocfront.studies.runner import Outcome
from rocfront.studies.summary import LEVEL, comparisons, mean_aec

_SETS_PER_FIGURE = 6
_DOTS_PER_INCH = 120

_INTRODUCTION = (
    "AEC is the cost of the rule that the training rows select, averaged over all operating "
    "conditions. Lower is better; two classes score 0.25 without a model. mo is the evolved front. "
    "so is its member with the least summed error, with its threshold or class weights moved. "
    "-smooth marks a search on smoothed rows, single a search for the least summed error alone, "
    "and logistic plain logistic regression, moved in the same way."
)
_ON_TESTS = (
    "Each row tests a method against a rival on the same splits, with the runs of a split averaged "
    f"first. Bold marks p below {LEVEL}. The splits share rows, so the paired test overstates "
    "significance; the corrected and 5x2cv tests allow for that. No test is adjusted for the "
    "others. DOB-SCV puts each row's nearest classmate in the other fold, which flatters "
    "flexible models."
)


@together()
def write_report(folder: Path, outcome: Outcome, *, with_claims: bool) -> None:
    """Write ``results.csv``, ``summary.csv``, ``figures/`` and ``report.html``."""
    _write_table(folder / "results.csv", outcome.results)
    means, tests = mean_aec(outcome.results), comparisons(outcome.results)
    _write_table(folder / "summary.csv", tests)
    parts = [_paragraph(_INTRODUCTION)]
    if outcome.failures:
        failures = pd.DataFrame(outcome.failures.items(), columns=["run", "reason"])
        parts += [_heading(f"{counted(len(failures), 'run')} failed"), _table(failures)]
    if with_claims and (found := check_claims(tests, outcome.curves)):
        claims = pd.DataFrame(found, columns=list(Claim._fields))
        _write_table(folder / "claims.csv", claims)
        parts += [_heading("The claims of Aler, Handl and Knowles (2013)"), _table(claims)]
    for heading, name, figure in _figures(means, tests, outcome.curves, outcome.datasets):
        parts += [_heading(heading), _image(folder / "figures" / f"{name}.png", figure, heading)]
    parts += [_heading("Mean AEC"), *_by_dataset(means)]
    if len(tests):
        parts += [_heading("Tests"), _paragraph(_ON_TESTS), *_by_dataset(tests)]
    template = Template(files(__package__).joinpath("page.html").read_text("utf-8"))
    write_text(folder / "report.html", template.substitute(body="\n".join(parts)))


def _figures(
    means: pd.DataFrame,
    tests: pd.DataFrame,
    curves: Sequence[CurvePair],
    datasets: Mapping[str, Dataset],
) -> Iterator[tuple[str, str, Figure]]:
    """Yield each figure with its heading and file name."""
    pages = means.groupby(["dataset", "splits"], sort=False).ngroup() // _SETS_PER_FIGURE
    for page, part in means.groupby(pages + 1):
        yield "Mean AEC against size", f"aec-{page}", figures.aec_by_size(part, tests)
    for number, name in enumerate(datasets, start=1):
        pairs = [pair for pair in curves if pair.dataset == name]
        if pairs:
            size = min({pair.size for pair in pairs}, key=lambda size: abs(size - SHOWN_SIZE))
            splits = pairs[0].splits
            heading = f"{name}, size {size}, {splits}: the runs in which the front leads most"
            alike = [pair for pair in pairs if (pair.size, pair.splits) == (size, splits)]
            yield heading, f"runs-{number}", figures.single_runs(alike)
    # Only these: a report never shows the user's own rows.
    drawn = {name: (data.table.values, data.y) for name, data in datasets.items() if data.built_in}
    if drawn:
        yield "The synthetic data", "data", figures.scatter_plots(drawn)


def _write_table(path: Path, table: pd.DataFrame) -> None:
    cells = table.astype(object).where(table.notna(), None)
    write_csv(path, list(table.columns), cells.itertuples(index=False))


def _heading(text: str) -> str:
    return f"<h2>{html.escape(text)}</h2>"


def _paragraph(text: str) -> str:
    return f"<p>{html.escape(text)}</p>"


def _image(path: Path, figure: Figure, description: str) -> str:
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=_DOTS_PER_INCH)
    with replacing(path) as stream:
        stream.write(picture.getvalue())
    source = f"data:image/png;base64,{base64.b64encode(picture.getvalue()).decode()}"
    return f'<img src="{source}" alt="{html.escape(description)}">'


def _by_dataset(table: pd.DataFrame) -> Iterator[str]:
    for index, (name, part) in enumerate(table.groupby("dataset", sort=False)):
        title = f"<summary>{html.escape(str(name))}</summary>"
        body = _table(part.drop(columns="dataset"))
        yield f"<details{'' if index else ' open'}>{title}{body}</details>"


def _table(table: pd.DataFrame) -> str:
    header = "".join(
        f"<th{' class=number' if kind.kind in 'if' else ''}>{str(name).replace('_', ' ')}</th>"
        for name, kind in table.dtypes.items()
    )
    rows = ("".join(map(_cell, table.columns, row)) for row in table.itertuples(index=False))
    return f"<table><tr>{header}</tr>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


def _cell(column: str, value: str | float) -> str:
    if isinstance(value, str):
        return f"<td{' class=strong' if column == 'verdict' else ''}>{html.escape(value)}</td>"
    is_p = column.startswith("p_")
    text = f"{value:.2g}" if is_p else f"{value:.4f}" if isinstance(value, float) else str(value)
    kind = "number strong" if is_p and value < LEVEL else "number"
    return f'<td class="{kind}">{"" if pd.isna(value) else text}</td>'
