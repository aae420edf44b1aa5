"""Whether rows are independent draws from one model, as a certificate assumes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from rocfront.evidence.markers import fold_column, training_column
from rocfront.evidence.repeats import RowSample, are_multiples, value_codes
from rocfront.problem.errors import InputError
from rocfront.problem.reuse import row_hashes
from rocfront.problem.rows import Rows
from rocfront.problem.types import Data, Floats, Ints

_VOUCH = "If the rows are separate cases, say so with --independent (independent=True)."


@dataclass(frozen=True, eq=False)
class Dependence:
    """Why rows can certify nothing.

    Attributes
    ----------
    message : str
        The cause, and the ways out.
    units : ndarray of shape (n,), or None
        A number for each row, shared by the rows that seem to be one case or are in one group.
        None where no rows are seen to repeat.
    flatters : bool
        Whether the fault makes uncertified figures optimistic as well.
    """

    message: str
    units: Ints | None = None
    flatters: bool = False


def with_repeats_grouped(rows: Rows, found: Dependence | None) -> tuple[Rows, tuple[str, ...]]:
    """Group the rows that repeat one case, so that splits and intervals count it once."""
    if found is None or found.units is None:
        return rows, (found.message,) if found is not None and found.flatters else ()
    if rows.within_groups is not None:
        raise InputError(found.message)
    warning = f"{found.message} Here, each case's rows were taken as one group."
    return replace(rows, groups=found.units, weights_are_priors=False, is_vouched=True), (warning,)


def dependence(rows: Rows, scores: Floats | None = None) -> Dependence | None:
    """Look for scores pooled from folds, and for repeated cases that no group accounts for.

    Parameters
    ----------
    rows : Rows
    scores : ndarray of shape (n, 1) or (n, Q), optional
        A model's scores, where the rows' inputs are features.
    """
    columns = rows.others()
    repeats = repeated_cases(replace(rows, others=lambda: columns), scores)
    return _both(_marked(columns, rows.classes.texts), repeats)


def repeated_cases(rows: Rows, scores: Floats | None = None) -> Dependence | None:
    """Look only for repeats, and for test rows that lack the first rows' groups or weights.

    This suits a model's features, none of which says how its scores were made.
    """
    lacking = None if rows.lacking is None else Dependence(rows.lacking, flatters=True)
    scores = rows.inputs if scores is None else scores
    found = None if rows.is_vouched else _repeats(rows, scores, rows.others())
    if found is None:
        return lacking
    message, units = found
    units = value_codes(units if rows.groups is None else _merged(units, rows.groups))
    return _both(lacking, Dependence(message, units))


def _both(first: Dependence | None, second: Dependence | None) -> Dependence | None:
    if first is None or second is None:
        return first or second
    return replace(second, message=f"{first.message} {second.message}")


def _merged(units: Ints, groups: Ints) -> Ints:
    """Join the groups that share a unit."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    others = units + groups.max() + 1
    links = coo_array((np.ones(len(units)), (groups, others)), shape=(others.max() + 1,) * 2)
    return np.asarray(connected_components(links, directed=False)[1][groups], np.int64)


def _repeats(rows: Rows, scores: Floats, columns: Mapping[str, Data]) -> tuple[str, Ints] | None:
    sample = RowSample(rows, scores)
    despite = "" if rows.groups is None else ", even in different groups"
    for name, values in columns.items():
        if sample.repeats_cases(values):
            codes = value_codes(values)
            alone = codes.max() + 1 + np.arange(len(codes))
            return (
                f"Rows that share a value of {name!r} have one true class and like scores, far "
                f"beyond chance{despite}, so they look like repeated measurements of one case. "
                f"If so, name that column with --group (groups=). {_VOUCH}",
                np.where(codes < 0, alone, codes),
            )
    cells = row_hashes(scores) + rows.y.astype(np.uint64)
    if are_multiples(cells, rows) or sample.has_copies():
        return (
            f"Many rows are copies of others, in class and scores, far beyond chance{despite}. "
            f"Remove the copies, or name a column of cases with --group (groups=). {_VOUCH}",
            value_codes(cells),
        )
    return None


def _marked(columns: Mapping[str, Data], classes: Sequence[str]) -> Dependence | None:
    if (name := training_column(columns, classes)) is not None:
        return Dependence(
            f"The column {name!r} marks some rows as training rows, on which a model's scores "
            "are optimistic. Remove those rows. If this model never saw them, leave the column "
            "out.",
            flatters=True,
        )
    if (name := fold_column(columns)) is not None:
        return Dependence(
            f"The column {name!r} shows scores pooled from the models of several folds, and "
            "none of them is the model that the rule will follow. Certify on one model's "
            "scores for rows that it never saw, with --test (test=). If one model scored "
            "every row, leave the column out."
        )
    return None
