"""Finding the column that scores each class."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from rocfront.io.columns.column_roles import (
    label_rank,
    says_bookkeeping,
    says_identifier,
    says_weight,
)
from rocfront.io.columns.labels import Labels
from rocfront.io.tables import Rows, Table
from rocfront.problem.errors import InputError, listing
from rocfront.problem.matching import (
    SCORE_WORDS,
    ColumnFamily,
    lone_score_class,
    match_columns,
    match_family,
    name_finder,
    words,
)

_IF_FEATURES = " If these are features, score them with a model first, or use rocfront evolve."
_ROWS_TO_SUM = 2000
_PRINTED_ARRAY = re.compile(r"\s*(\[|tensor\(|array\()[\[\s]*-?[0-9]*\.")
_SUMMARIES = frozenset({"max", "min", "sum", "mean", "std", "top", "value"})


@dataclass(frozen=True)
class ScoreColumns:
    """The column of each class that has one, and the columns of classes that have no rows."""

    columns: dict[str, str]
    without_rows: dict[str, str] = field(default_factory=dict)


def requested_columns(table: Table, scores: str | Sequence[str]) -> dict[str, str | None]:
    """Resolve ``--scores`` to columns, each with its class if it was given as CLASS=COLUMN.

    The name of an array or a list stands for all of its columns.
    """
    if isinstance(scores, str):
        scores = [scores] if table.find(scores) else scores.split(",")
    requested: dict[str, str | None] = {}
    for item in scores:
        parts = [column for column in table.columns if column.startswith(f"{item.strip()}_")]
        owner, equals, name = item.rpartition("=")
        if not table.find(item) and parts:
            requested |= dict.fromkeys(parts)
        elif not table.find(item) and equals:
            requested[table.column(name, "--scores")] = owner
        else:
            requested[table.column(item, "--scores")] = None
    return requested


def pair_requested(
    requested: dict[str, str | None], classes: Sequence[str], positive: str | None
) -> ScoreColumns:
    """Match the columns that the user named to the classes."""
    find = name_finder(classes)
    paired = {find(name) or name: column for column, name in requested.items() if name is not None}
    loose = [column for column, name in requested.items() if name is None]
    if len(paired) + len(loose) < len(requested):
        raise InputError("--scores gives a class two columns. Give each class one.")
    if len(requested) == 1 and loose and len(classes) == 2:
        return ScoreColumns({lone_score_class(loose[0], classes, positive): loose[0]})
    found = paired | match_columns(loose, [name for name in classes if name not in paired])
    columns = {name: found[name] for name in classes if name in found}
    extra = {name: column for name, column in paired.items() if name not in columns}
    extra |= {column: column for column in loose if column not in found.values()}
    return ScoreColumns(columns, extra)


def guess_columns(
    rows: Rows, candidates: Sequence[str], classes: Sequence[str], positive: str | None
) -> ScoreColumns:
    """Find the scores among columns of numbers, by their names."""
    named = [column for column in candidates if column not in rows.table.unnamed]
    family = match_family(named, classes)
    # With classes 0 and 1, x0 and x1 are more likely features than scores.
    if family and (family.is_plain or family.says_score or _add_up(rows, family.columns.values())):
        return ScoreColumns(dict(family.columns), _classes_without_rows(rows, family, named))
    if len(classes) > 2:
        return ScoreColumns({})
    column = _lone_score(rows.table, candidates)
    heading = None if column in rows.table.unnamed else column
    return ScoreColumns({lone_score_class(heading, classes, positive): column})


def _lone_score(table: Table, candidates: Sequence[str]) -> str:
    possible = [
        column
        for column in candidates
        if not (says_identifier(column) or says_weight(column) or says_bookkeeping(column))
        and not _numbers_the_rows(table, column)
    ]
    best = [column for column in possible if SCORE_WORDS.intersection(words(column))] or possible
    if len(best) == 1:
        return best[0]
    if best:
        raise InputError(
            f"No column is named after a class, and any of {listing(best)} could be the score. "
            "Choose one with --scores COLUMN, or pair two as --scores CLASS=COLUMN,CLASS=COLUMN."
            + _IF_FEATURES
        )
    _check_no_lists(table)
    raise InputError(
        f"None of the columns {listing(table.columns, 20)} holds scores. ROC analysis needs a "
        "probability, logit or other number for each row, not just the predicted class."
    )


def _numbers_the_rows(table: Table, column: str) -> bool:
    """Tell whether this is the unnamed column of row names that R and pandas put first."""
    is_first_unnamed = column == table.columns[0] and column in table.unnamed
    return is_first_unnamed and all(cell.strip().isdecimal() for cell in table.sample[column])


def _classes_without_rows(rows: Rows, family: ColumnFamily, named: Sequence[str]) -> dict[str, str]:
    """Find the further columns that clearly score a class."""
    strays = {
        name: column
        for name, column in family.strays(named).items()
        if not (label_rank(name) or says_identifier(name) or name.casefold() in _SUMMARIES)
        and not (says_weight(name) or says_bookkeeping(name))
    }
    own = list(family.columns.values())
    shares = {name: column for name, column in strays.items() if _is_share(rows, column)}
    if shares and not _add_up(rows, own):
        for extra in (shares, *({name: column} for name, column in shares.items())):
            if _add_up(rows, [*own, *extra.values()]):
                return extra
    elif shares and _add_up(rows, [*own, *shares.values()]):
        return shares
    if family.is_bare:
        return {name: column for name, column in strays.items() if name.isdecimal()}
    return {} if _add_up(rows, own) else strays


def _is_share(rows: Rows, column: str) -> bool:
    values = rows.numbers(column)[:_ROWS_TO_SUM]
    return bool(((values >= 0) & (values <= 100)).all())


def _add_up(rows: Rows, columns: Iterable[str]) -> bool:
    """Tell whether the columns sum to 1, or to 100, up to rounding."""
    with np.errstate(all="ignore"):
        totals = np.sum([rows.numbers(column)[:_ROWS_TO_SUM] for column in columns], axis=0)
    totals = totals[np.isfinite(totals)]
    return any(np.allclose(totals, whole, rtol=0.025) for whole in (1, 100))


def check_every_class(rows: Rows, found: ScoreColumns, labels: Labels) -> None:
    """Refuse a label with no score column, naming the first such row."""
    classes = list(labels.categories)
    missing = [name for name in classes if name not in found.columns]
    if not missing or (len(classes) == 2 == 2 * len(found.columns) and not found.without_rows):
        return
    table, scored = rows.table, [*found.columns.values(), *found.without_rows.values()]
    if not scored:
        _check_no_lists(table)
    if any(mark in name for name in missing for mark in ",;|"):
        mend = "Give each row one class: multi-label input is not supported."
    elif table.unnamed.issuperset(table.columns):
        mend = (
            "The table has no column names. Add a header that names each score after its class, "
            "or pair classes with column numbers as --scores CLASS=2,CLASS=3."
        )
    else:
        mend = (
            "Correct the label, name one column after each class (such as prob_CLASS), or pair "
            f"them as --scores CLASS=COLUMN,CLASS=COLUMN.{'' if scored else _IF_FEATURES}"
        )
    # The rarest label is the likeliest slip, such as a row of totals.
    rarest = str(labels.value_counts()[missing].idxmin())
    place = table.place(int(np.asarray(labels == rarest).argmax()))
    where = f", first met in {place}" if len(missing) == 1 else f" ({rarest!r} is in {place})"
    kind = "score columns found" if scored else "columns"
    raise InputError(
        f"There is no score column for the label {listing(missing)}{where}. "
        f"The {kind} are {listing(scored or table.columns, 20)}. {mend}"
    )


def _check_no_lists(table: Table) -> None:
    """Refuse scores that were saved as printed lists or tensors, which are often cut short."""
    for column, cells in table.sample.items():
        if _PRINTED_ARRAY.match(cells[0]):
            raise InputError(
                f"The column {column!r} holds text such as {cells[0][:30]!r}, not numbers. Save "
                "one column of numbers for each class, or lists of one length as Parquet or "
                "JSON Lines."
            )
