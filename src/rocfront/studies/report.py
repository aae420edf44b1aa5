"""Writing a study's tables, figures and page."""

import base64
import html
import io
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from rocfront.explorer.document import Cell, bullets, document, scrolling, table, tagged
from rocfront.io.writing.atomic import replacing, together, write_text
from rocfront.io.writing.csv_writing import write_csv
from rocfront.problem.errors import counted
from rocfront.studies import figures
from rocfront.studies.claims import SHOWN_SIZE, Claim, check_claims
from rocfront.studies.curves import CurvePair
from rocfront.studies.grid import Dataset
from rocfront.studies.runner import Outcome
from rocfront.studies.summary import LEVEL, comparisons, mean_aec
from rocfront.studies.winners import winners, winners_in_words

_SETS_PER_FIGURE = 6
_DOTS_PER_INCH = 120
# In CSS pixels to an inch of a figure. Below the least it could not be read, so it scrolls.
_LEAST_SCALE, _GREATEST_SCALE = 60, 110

_INTRODUCTION = (
    "AEC is the cost of the rule that the training rows select, averaged over all operating "
    "conditions. Lower is better; two classes score 0.25 without a model. mo is the evolved front. "
    "so is its member with the least summed error, with its threshold or class weights moved. "
    "-smooth marks a search on smoothed rows, single a search for the least summed error alone, "
    "and logistic plain logistic regression, moved in the same way."
)
_ON_WINNERS = (
    "A setting is one model, optimiser and size. Its winner has the lowest mean AEC on the test "
    "rows. The win is beyond chance if the corrected paired t-test gives p below "
    f"{LEVEL} against every other method. Settings are not adjusted for each other."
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
    parts = [tagged("h1", "Does evolving a front beat moving a threshold?")]
    if len(won := winners(outcome.results)):
        parts += [_heading("Which method wins on the test rows"), bullets(winners_in_words(won))]
        alike = [key for key in ("splits", "model", "optimizer") if won[key].nunique() == 1]
        parts += [*_by_dataset(won.drop(columns=alike)), _note(_ON_WINNERS)]
    parts += [_note(_INTRODUCTION)]
    if outcome.failures:
        failures = pd.DataFrame(outcome.failures.items(), columns=["run", "reason"])
        parts += [_heading(f"{counted(len(failures), 'run')} failed"), _table(failures)]
    if with_claims and (found := check_claims(tests, outcome.curves)):
        claims = pd.DataFrame(found, columns=list(Claim._fields))
        _write_table(folder / "claims.csv", claims)
        parts += [_heading("The claims of Aler, Handl and Knowles (2013)"), _table(claims)]
    for heading, name, figure in _figures(means, tests, outcome.curves, outcome.datasets):
        parts += [_heading(heading), _image(folder / "figures" / f"{name}.png", figure, heading)]
    test_first = [*means.columns.drop("train_aec"), "train_aec"]
    parts += [_heading("Mean AEC"), *_by_dataset(means[test_first])]
    if len(tests):
        by_rows = tests.sort_values("rows", key=lambda rows: rows != "test", kind="stable")
        parts += [_heading("Tests"), _note(_ON_TESTS), *_by_dataset(by_rows)]
    write_text(folder / "report.html", document("rocfront study", parts))


def _figures(
    means: pd.DataFrame,
    tests: pd.DataFrame,
    curves: Sequence[CurvePair],
    datasets: Mapping[str, Dataset],
) -> Iterator[tuple[str, str, Figure]]:
    """Yield each figure with its heading and file name."""
    pages = means.groupby(["dataset", "splits"], sort=False).ngroup() // _SETS_PER_FIGURE
    for page, part in means.groupby(pages + 1):
        if part["size"][part["size"] > 0].nunique() > 1:
            yield "Mean AEC against size", f"aec-{page}", figures.aec_by_size(part, tests)
        else:
            yield "Mean AEC of each method", f"aec-{page}", figures.aec_by_method(part)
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


def _write_table(path: Path, frame: pd.DataFrame) -> None:
    cells = frame.astype(object).where(frame.notna(), None)
    write_csv(path, list(frame.columns), cells.itertuples(index=False))


def _heading(text: str) -> str:
    return tagged("h2", text)


def _note(text: str) -> str:
    return tagged("p", text, "note")


def _image(path: Path, figure: Figure, description: str) -> str:
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=_DOTS_PER_INCH, metadata={"Software": "rocfront"})
    with replacing(path) as stream:
        stream.write(picture.getvalue())
    source = f"data:image/png;base64,{base64.b64encode(picture.getvalue()).decode()}"
    least, most = (round(figure.get_figwidth() * s) for s in (_LEAST_SCALE, _GREATEST_SCALE))
    widths = f"min-width: {least}px; max-width: {most}px"
    return scrolling(f'<img src="{source}" alt="{html.escape(description)}" style="{widths}">')


def _by_dataset(frame: pd.DataFrame) -> Iterator[str]:
    for index, (name, part) in enumerate(frame.groupby("dataset", sort=False)):
        title, body = tagged("summary", str(name)), _table(part.drop(columns="dataset"))
        yield f"<details{'' if index else ' open'}>{title}{body}</details>"


def _table(frame: pd.DataFrame) -> str:
    header = [
        Cell(str(name).replace("_", " ").replace("aec", "AEC"), "number" * (kind.kind in "if"))
        for name, kind in frame.dtypes.items()
    ]
    rows = frame.itertuples(index=False)
    return table(header, (list(map(_cell, frame.columns, row)) for row in rows))


def _cell(column: str, value: str | float) -> Cell:
    if isinstance(value, str):
        return Cell(value, "strong" * (column in ("verdict", "winner")))
    is_p = column.startswith("p_")
    text = f"{value:.2g}" if is_p else f"{value:.4f}" if isinstance(value, float) else str(value)
    return Cell("" if pd.isna(value) else text, "number" + " strong" * bool(is_p and value < LEVEL))
