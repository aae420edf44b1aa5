"""Finding the column that scores each class."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from rocfront.io.columns.calls import Confidence
from rocfront.io.columns.column_roles import (
    label_rank,
    says_bookkeeping,
    says_predicted,
    says_score,
)
from rocfront.io.columns.labels import ROWS_TO_JUDGE, Labels, measurements
from rocfront.io.columns.lone_score import IF_FEATURES, Calls, Reading, find_lone_score
from rocfront.io.tables import Rows, Table
from rocfront.problem.errors import InputError, listing
from rocfront.problem.matching import (
    ColumnFamily,
    best_families,
    lone_score_class,
    match_columns,
    match_family,
    name_finder,
)
from rocfront.problem.types import Floats

_ROWS_TO_SUM = 2000
_SUMMARIES = frozenset({"max", "min", "sum", "mean", "std", "top", "value"})


@dataclass(frozen=True)
class ScoreColumns:
    """The column of each class that has one, and the columns of classes that have no rows."""

    columns: dict[str, str]
    without_rows: dict[str, str] = field(default_factory=dict)
    confidence: Confidence | None = None

    @property
    def sources(self) -> list[str]:
        """The table's columns that the scores come from."""
        if self.confidence:
            return [self.confidence.column, self.confidence.call]
        return [*self.columns.values(), *self.without_rows.values()]

    def remarks(self, table: Table, positive: str | None, *, is_guess: bool) -> list[str]:
        """Note how the columns are read, and give any warnings."""
        (name, column), *more = self.columns.items()
        warnings = []
        if self.confidence:
            table.note(self.confidence.note)
        elif not more:
            table.note(f"A high score in {column!r} is read as a sign of the class {name!r}.")
            if positive not in (None, name):
                warnings.append(
                    f"The column {column!r} is named after the class {name!r}, so it is read as "
                    "that class's score despite --positive. To overrule it: "
                    f"--scores {positive}={column}."
                )
        elif is_guess:
            table.note(f"The scores are read from {listing(self.columns.values(), 6)}.")
        if self.without_rows:
            warnings.append(
                f"The class {listing(self.without_rows)} has a score column but no rows, so it is "
                "left out: its error rates are unknown, and no rule will call it."
            )
        return warnings


def requested_columns(table: Table, scores: str | Sequence[str]) -> dict[str, str | None]:
    """Resolve ``--scores`` to columns, each with its class if it was given as CLASS=COLUMN.

    The name of an array or a list stands for all of its columns.
    """
    if isinstance(scores, str):
        scores = [scores] if table.find(scores) else scores.split(",")
    requested: dict[str, str | None] = {}
    for item in scores:
        parts = [
            column
            for column in table.columns
            if column.startswith((f"{item.strip()}_", f"{item.strip()}["))
        ]
        # A class or a column may hold the sign too, as in 1=P(y=1).
        cuts = [at for at, sign in enumerate(item) if sign == "="]
        cut = next((at for at in cuts if table.find(item[at + 1 :])), max(cuts, default=-1))
        owner, name = item[:cut], item[cut + 1 :]
        if not table.find(item) and parts:
            requested |= dict.fromkeys(parts)
        elif not table.find(item) and cuts:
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


def find_scores(
    rows: Rows,
    labels: Labels,
    requested: dict[str, str | None],
    numeric: Sequence[str],
    alike: Sequence[str],
    calls: Calls,
    taken: Sequence[str],
    positive: str | None,
) -> ScoreColumns:
    """Find the scores among columns of numbers, of which those in ``alike`` also hold classes."""
    table, classes = rows.table, list(labels.categories)
    hinted = [c for c in measurements(table, numeric) if says_score(c) or says_predicted(c)]
    is_lone = len(classes) == 2 and list(requested.values()) == [None]
    family = (
        None
        if requested
        else _family(rows, [c for c in numeric if c not in table.unnamed], classes)
    )
    if is_lone and not match_columns(numeric, classes):
        found = _lone(
            rows, calls.explained_by(numeric[0]) or Reading(numeric[0]), classes, positive
        )
    elif requested:
        found = pair_requested(requested, classes, positive)
    elif family and not _is_first_choice(family, classes, calls):
        found = ScoreColumns(dict(family.columns), _classes_without_rows(rows, family, numeric))
        _check_family(rows, found, calls)
    elif len(numeric) == len(classes) and table.unnamed == {*numeric}:
        found = ScoreColumns(dict(zip(classes, numeric, strict=True)))
        table.note(
            f"The scores have no names, so they are read in the order {listing(classes, 6)}."
        )
    elif len(hinted) == len(classes) and _add_up(rows, hinted) and not calls.certain:
        pairs = ",".join(f"CLASS={column}" for column in hinted[:3])
        raise InputError(
            f"The labels are {listing(classes, 6)}, but the scores are named otherwise: "
            f"{listing(hinted, 6)}. Use those names as labels, or give --scores {pairs}."
        )
    elif len(classes) == 2:
        candidates = [
            c for c in numeric if c in table.numeric and (c not in alike or says_score(c))
        ]
        found = _lone(rows, find_lone_score(rows, candidates, calls, taken), classes, positive)
    else:
        found = ScoreColumns({})
    _check_every_class(rows, found, labels)
    table.check_distinct(found.sources)
    return found


def _lone(
    rows: Rows, reading: Reading, classes: Sequence[str], positive: str | None
) -> ScoreColumns:
    if confidence := reading.confidence:
        rows.parsed[str(confidence)] = confidence.values(rows, classes)
        return ScoreColumns({confidence.owner: str(confidence)}, confidence=confidence)
    heading = None if reading.column in rows.table.unnamed else reading.column
    return ScoreColumns(
        {lone_score_class(heading, classes, positive or reading.owner): reading.column}
    )


def _family(rows: Rows, columns: list[str], classes: Sequence[str]) -> ColumnFamily | None:
    """Find the columns named after the classes; of one model's several, its probabilities."""
    table, families = rows.table, best_families(columns, classes)
    # Columns of 0 and 1 are one-hot classes, unless the file has no other numbers to offer.
    has_fractions = bool(measurements(table, columns))
    spare = [
        column
        for family in families
        if {*np.unique(_values(rows, family.columns.values()))} == {0, 1}
        if has_fractions or not (family.is_bare or family.says_score)
        for column in family.columns.values()
    ]
    shares = [family for family in families if _add_up(rows, family.columns.values())]
    if len(families) > 1 and not spare and shares:
        # Ties aside, logits and their probabilities put the same class first.
        first = _values(rows, shares[0].columns.values())
        for family in families:
            other = _values(rows, family.columns.values())
            is_same = family not in shares or np.allclose(first, other, atol=1e-3)
            if family is not shares[0] and is_same and _lead_alike(first, other):
                spare += family.columns.values()
    if spare:
        return _family(rows, [column for column in columns if column not in spare], classes)
    found = match_family(columns, classes)
    # With classes 0 and 1, x0 and x1 are more likely features than scores.
    return found if found and (found.is_plain or found.says_score or found in shares) else None


def _is_first_choice(family: ColumnFamily, classes: Sequence[str], calls: Calls) -> bool:
    """Tell whether a lone ``prob_1`` is numbered by its rank, since it does not give the calls."""
    (name, column), *more = family.columns.items()
    if more or not name.isdecimal() or not calls.certain:
        return False
    reading = calls.explained_by(column)
    return bool(reading and reading.confidence) and not calls.decided_by(
        column, classes.index(name)
    )


def _lead_alike(first: Floats, second: Floats) -> bool:
    return len(first) >= ROWS_TO_JUDGE and (first.argmax(1) == second.argmax(1)).mean() > 0.99


def _check_family(rows: Rows, found: ScoreColumns, calls: Calls) -> None:
    """Refuse numbered columns whose numbers are not those of classes."""
    columns = found.sources
    if len(columns) < 2 or rows.count < ROWS_TO_JUDGE:
        return
    is_numbered = all(map(str.isdecimal, found.columns))
    is_ranked = is_numbered and (np.diff(_values(rows, columns, rows.count)) <= 0).all()
    if is_ranked and (len(columns) > 2 or (calls.certain and not calls.decided_by(columns[0], 0))):
        cause = "fall from first to last in every row, so they seem to be in order of rank"
    elif (
        is_numbered
        and len(found.without_rows) > 0
        and columns[0].isdecimal()
        and not _add_up(rows, columns)
    ):
        cause = "have numbers for names and outnumber the classes, so they may be features"
    else:
        return
    raise InputError(
        f"The columns {listing(columns, 4)} {cause}. Export one score for each class, or pair "
        "them as --scores CLASS=COLUMN,CLASS=COLUMN."
    )


def _classes_without_rows(rows: Rows, family: ColumnFamily, named: Sequence[str]) -> dict[str, str]:
    """Find the further columns that clearly score a class."""
    strays = {
        name: column
        for name, column in family.strays(named).items()
        if not (label_rank(name) or says_bookkeeping(name) or name.casefold() in _SUMMARIES)
        and column not in rows.table.unnamed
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


def _values(rows: Rows, columns: Iterable[str], count: int = _ROWS_TO_SUM) -> Floats:
    return np.column_stack([rows.numbers(column)[:count] for column in columns])


def _is_share(rows: Rows, column: str) -> bool:
    values = rows.numbers(column)[:_ROWS_TO_SUM]
    return bool(((values >= 0) & (values <= 100)).all())


def _add_up(rows: Rows, columns: Iterable[str]) -> bool:
    """Tell whether the columns sum to 1, or to 100, up to rounding."""
    with np.errstate(all="ignore"):
        totals = _values(rows, columns).sum(axis=1)
    totals = totals[np.isfinite(totals)]
    return any(np.allclose(totals, whole, rtol=0.025) for whole in (1, 100))


def _check_every_class(rows: Rows, found: ScoreColumns, labels: Labels) -> None:
    """Refuse a label with no score column, naming the first such row."""
    classes = list(labels.categories)
    missing = [name for name in classes if name not in found.columns]
    if not missing or (len(classes) == 2 == 2 * len(found.columns) and not found.without_rows):
        return
    table, scored = rows.table, [*found.columns.values(), *found.without_rows.values()]
    if any(mark in name for name in missing for mark in ",;|"):
        fix = "Give each row one class: multi-label input is not supported."
    elif table.unnamed.issuperset(table.columns):
        fix = (
            "The table has no column names. Add a header that names each score after its class, "
            "or pair classes with column numbers as --scores CLASS=2,CLASS=3."
        )
    elif (
        len(named := list(filter(says_score, table.columns))) < len(classes)
        and named
        and not scored
    ):
        fix = (
            "Past two classes, the confidence in the top class or classes is not enough: export "
            "the probability of every class, in a list or as columns such as prob_CLASS."
        )
    else:
        fix = (
            "Correct the label, name one column after each class (such as prob_CLASS), or pair "
            f"them as --scores CLASS=COLUMN,CLASS=COLUMN.{'' if scored else IF_FEATURES}"
        )
    # The rarest label is the likeliest slip, such as a row of totals.
    rarest = str(labels.value_counts()[missing].idxmin())
    place = table.place(int(np.asarray(labels == rarest).argmax()))
    where = f", first met in {place}" if len(missing) == 1 else f" ({rarest!r} is in {place})"
    kind = "score columns found" if scored else "columns"
    raise InputError(
        f"There is no score column for the label {listing(missing)}{where}. "
        f"The {kind} are {listing(scored or table.columns, 20)}. {fix}"
    )
