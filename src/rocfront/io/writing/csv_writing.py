"""Writing CSV that is safe to open in a spreadsheet."""

import os
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import IO

import numpy as np
import pyarrow.compute as pc

from rocfront.io.tables.cells import FORMULA, Cells, as_cells, as_text
from rocfront.io.writing.atomic import replacing

_NUMBER = r"^\s*[+-]([0-9.,]+([eE][+-]?[0-9]+)?%?|inf)\s*$"
# The bytes with which a formula may start.
_MAY_OPEN = np.isin(np.arange(256), list(b"=+-@ \t\r\n\f\xc2\xe3\xef"))
_ROWS_AT_ONCE = 10_000


def write_columns(stream: IO[bytes], columns: Iterable[Cells], separator: str = ",") -> int:
    """Append the rows that these columns make, as UTF-8. Count the cells guarded as formulas."""
    # Other separators are quoted too, or a spreadsheet that splits on them would find new cells.
    special, written, guarded = f'"\r\n\t;{separator}', [], 0
    for text in map(as_text, columns):
        content, starts = _content(text)
        if _MAY_OPEN[np.frombuffer(content + b"0", np.uint8)[starts]].any():
            is_number = pc.match_substring_regex(text, _NUMBER)
            if not pc.all(is_number).as_py():
                runs = pc.and_not(pc.match_substring_regex(text, f"^{FORMULA}"), is_number)
                text = pc.if_else(runs, pc.binary_join_element_wise("'", text, ""), text)
                guarded += runs.true_count
        if any(byte in content for byte in special.encode()):
            quoted = pc.binary_join_element_wise(
                '"', pc.replace_substring(text, '"', '""'), '"', ""
            )
            text = pc.if_else(pc.match_substring_regex(text, f"[{special}]"), quoted, text)
        written.append(text)
    written[-1] = pc.binary_join_element_wise(written[-1], "\n", "")
    stream.write(_content(pc.binary_join_element_wise(*written, separator))[0])
    return guarded


def _content(text: Cells) -> tuple[bytes, np.ndarray]:
    """Give the bytes of all the cells, and where each starts."""
    _, offsets, data = text.buffers()
    ends = np.frombuffer(offsets, np.int32)[text.offset :][: len(text) + 1]
    return bytes(memoryview(data or b"")[ends[0] : ends[-1]]), ends[:-1] - ends[0]


def write_csv(
    path: str | os.PathLike[str], header: Sequence[str], rows: Iterable[Sequence[object]]
) -> None:
    """Write a table whole or not at all. Floats keep every digit, and None is an empty cell."""
    remaining = iter(rows)
    batch: Sequence[Sequence[object]] = [header]
    with replacing(path) as stream:
        while batch:
            write_columns(stream, map(as_cells, zip(*batch, strict=True)))
            batch = list(islice(remaining, _ROWS_AT_ONCE))
