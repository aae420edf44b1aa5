"""A front's members as a table."""

from pathlib import Path

import numpy as np

from rocfront.fronts.front import FrontRecord
from rocfront.io.tables.cells import as_cells
from rocfront.io.writing.atomic import replacing
from rocfront.io.writing.csv_writing import write_columns


def write_front_table(front: FrontRecord, path: Path) -> None:
    """Write one row a member: its number, any threshold, and its error rates on each side."""
    names = front.class_set.texts
    pairs = [f"{true}:{called}" for true in names for called in names if true != called]
    header, columns = ["member"], []
    if (
        front.rules is not None
        and front.rules.share_a_model
        and "policy.cuts" in front.rules.fields
    ):
        header.append("threshold")
        columns.append(front.rules.fields["policy.cuts"])
    for side, tally in (("selection", front.selection), ("held_out", front.held_out)):
        if tally is not None:
            header += [f"{side} {pair}" for pair in pairs]
            columns.append(tally.errors)
    with replacing(path) as stream:
        write_columns(stream, (as_cells([name]) for name in header))
        write_columns(stream, map(as_cells, [np.arange(len(front)), *np.hstack(columns).T]))
