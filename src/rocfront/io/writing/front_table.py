"""A front's members as a table."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocfront.fronts.front import FrontRecord
from rocfront.io.tables.cells import as_cells
from rocfront.io.writing.atomic import replacing
from rocfront.io.writing.csv_writing import write_columns


def front_columns(front: FrontRecord) -> list[tuple[str, NDArray[Any]]]:
    """Return a row for each member: its number, any threshold, and its error rates on each side."""
    names, rules = front.class_set.texts, front.rules
    pairs = [f"{true}:{called}" for true in names for called in names if true != called]
    columns: list[tuple[str, NDArray[Any]]] = [("member", np.arange(len(front)))]
    if rules is not None and rules.share_a_model and "policy.cuts" in rules.fields:
        columns.append(("threshold", rules.fields["policy.cuts"][:, 0]))
    for side, tally in (("selection", front.selection), ("held_out", front.held_out)):
        if tally is not None:
            columns += zip((f"{side} {pair}" for pair in pairs), tally.errors.T, strict=True)
    return columns


def write_front_table(front: FrontRecord, path: Path) -> None:
    """Write those rows as CSV."""
    header, columns = zip(*front_columns(front), strict=True)
    with replacing(path) as stream:
        write_columns(stream, (as_cells([name]) for name in header))
        write_columns(stream, map(as_cells, columns))
