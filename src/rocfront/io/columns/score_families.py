"""Judging, by their values, sets of columns that are named after the classes."""

from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise

import numpy as np

from rocfront.io.columns.column_roles import label_rank, says_bookkeeping
from rocfront.io.columns.labels import ROWS_TO_JUDGE, measurements
from rocfront.io.columns.lone_score import Calls
from rocfront.io.tables import Rows
from rocfront.problem.errors import InputError, listing
from rocfront.problem.matching import ColumnFamily, best_families, match_family
from rocfront.problem.types import Floats

_ROWS_TO_SUM = 2000
_SUMMARIES = frozenset({"max", "min", "sum", "mean", "std", "top", "value"})


def find_family(rows: Rows, numeric: Sequence[str], classes: Sequence[str]) -> ColumnFamily | None:
    """Find the columns named after the classes; of one model's several, its probabilities."""
    columns = [column for column in numeric if column not in rows.table.unnamed]
    families = best_families(columns, classes)
    shares = [family for family in families if add_up(rows, family.columns.values())]
    has_fractions = bool(measurements(rows.table, columns))

    def is_one_hot(family: ColumnFamily) -> bool:
        values = _values(rows, family.columns.values())
        if not (np.isin(values, (0, 1)).all() and np.ptp(values)):
            return False
        if family.says_score:  # A tree's probabilities can be as hard.
            return len(families) > 1 and has_fractions
        return has_fractions or not family.is_bare

    def is_recast(family: ColumnFamily) -> bool:
        if not shares or family is shares[0] or rows.count < ROWS_TO_JUDGE:
            return False
        first, other = (_values(rows, f.columns.values()) for f in (shares[0], family))
        if family in shares:
            return np.allclose(first, other, atol=1e-3)
        # Ties aside, logits and their probabilities put the same class first.
        return bool((first.argmax(axis=1) == other.argmax(axis=1)).mean() > 0.99)

    if spare := list(filter(is_one_hot, families)) or list(filter(is_recast, families)):
        dropped = {column for family in spare for column in family.columns.values()}
        return find_family(rows, [c for c in columns if c not in dropped], classes)
    found = match_family(columns, classes)
    # With classes 0 and 1, x0 and x1 are more likely features than scores.
    return found if found and (found.is_plain or found.says_score or found in shares) else None


def is_first_choice(family: ColumnFamily, classes: Sequence[str], calls: Calls) -> bool:
    """Tell whether a lone ``prob_1`` is numbered by its rank, since it does not give the calls."""
    (name, column), *more = family.columns.items()
    if more or not name.isdecimal() or not calls.certain:
        return False
    reading, owner = calls.explained_by(column), classes.index(name)
    return bool(reading and reading.confidence) and not calls.decided_by(column, owner)


def check_numbering(rows: Rows, family: ColumnFamily, more: Collection[str], calls: Calls) -> None:
    """Refuse numbered columns, with ``more`` of their kind, whose numbers are not of classes."""
    columns = [*family.columns.values(), *more]
    if len(columns) < 2 or rows.count < ROWS_TO_JUDGE or not "".join(family.columns).isdecimal():
        return
    falls = all((rows.numbers(a) >= rows.numbers(b)).all() for a, b in pairwise(columns))
    if falls and (len(columns) > 2 or (calls.certain and not calls.decided_by(columns[0], 0))):
        cause = "fall from first to last in every row, so they seem to be in order of rank"
    elif more and family.is_bare and not add_up(rows, columns):
        cause = "have numbers for names and outnumber the classes, so they may be features"
    else:
        return
    raise InputError(
        f"The columns {listing(columns, 4)} {cause}. Export one score for each class, or pair "
        "them as --scores CLASS=COLUMN,CLASS=COLUMN."
    )


def classes_without_rows(rows: Rows, family: ColumnFamily, named: Sequence[str]) -> dict[str, str]:
    """Find the further columns that clearly score a class."""
    strays = {
        name: column
        for name, column in family.strays(named).items()
        if not (label_rank(name) or says_bookkeeping(name) or name.casefold() in _SUMMARIES)
        and column not in rows.table.unnamed
    }
    own = list(family.columns.values())
    shares = {name: column for name, column in strays.items() if _is_share(rows, column)}
    if shares and not add_up(rows, own):
        for extra in (shares, *({name: column} for name, column in shares.items())):
            if add_up(rows, [*own, *extra.values()]):
                return extra
    elif shares and add_up(rows, [*own, *shares.values()]):
        return shares
    if family.is_bare:
        return {name: column for name, column in strays.items() if name.isdecimal()}
    return {} if add_up(rows, own) else strays


def _values(rows: Rows, columns: Iterable[str]) -> Floats:
    return np.array([rows.numbers(column)[:_ROWS_TO_SUM] for column in columns]).T


def _is_share(rows: Rows, column: str) -> bool:
    values = rows.numbers(column)[:_ROWS_TO_SUM]
    return bool(((values >= 0) & (values <= 100)).all())


def add_up(rows: Rows, columns: Iterable[str]) -> bool:
    """Tell whether the columns sum to 1, or to 100, up to rounding."""
    with np.errstate(all="ignore"):
        totals = _values(rows, columns).sum(axis=1)
    totals = totals[np.isfinite(totals)]
    return any(np.allclose(totals, whole, rtol=0.025) for whole in (1, 100))
