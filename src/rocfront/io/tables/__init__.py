"""Reading a table of any ordinary format."""

from collections.abc import Collection
from itertools import islice
from pathlib import Path

from rocfront.io.tables.arff import ArffTable, is_arff
from rocfront.io.tables.arrays import read_arrays
from rocfront.io.tables.delimited import DelimitedTable
from rocfront.io.tables.header import Hints
from rocfront.io.tables.json_lines import JsonTable, is_json
from rocfront.io.tables.libsvm import LibsvmTable, is_libsvm
from rocfront.io.tables.parquet import ParquetTable
from rocfront.io.tables.source import OLD_EXCEL, PARQUET, FileName, Source
from rocfront.io.tables.spreadsheet import SpreadsheetTable
from rocfront.io.tables.table import MemoryTable, Rows, Table
from rocfront.io.tables.text import Text
from rocfront.problem.errors import InputError

__all__ = ["FileName", "MemoryTable", "Rows", "Table", "read_table"]


def read_table(file: FileName, *, named: bool = False, expected: Collection[str] = ()) -> Table:
    """Open a table, telling its format from its content.

    Parameters
    ----------
    file : str or path
        ``-`` is standard input, and a folder holds Parquet parts.
    named : bool
        Whether the columns are known to have names, even if those look like data.
    expected : collection of str
        The names of columns that the caller will look for.
    """
    if file and Path(file).is_dir():
        return ParquetTable(Path(file))
    source, hints = Source(file), Hints(named, expected)
    start = source.head(512)
    if source.members[:2] == ["header.npy", "selection_counts.npy"]:
        raise InputError(f"{source.name} is a saved front, which holds no rows. Give the table.")
    if start.startswith(b"\x93NUMPY") or any(name.endswith(".npy") for name in source.members):
        return read_arrays(source)
    if source.members or start.startswith(OLD_EXCEL):
        return SpreadsheetTable(source, hints)
    if PARQUET.match(start):
        return ParquetTable(source)
    if start[257:263] in (b"ustar\0", b"ustar ") and b"\0" in start[:257]:
        raise InputError(f"{source.name} is a tar archive. Unpack it and name one table.")
    text = Text(source)
    stripped = (line.strip() for line in text.lines())
    lines = list(islice((line for line in stripped if line and line[0] not in "%#"), 20))
    if lines and lines[0].lower().startswith("<!doctype html"):
        raise InputError(
            f"{source.name} is a web page, not a table. If it is a report, give the front.npz "
            "beside it."
        )
    if is_arff(lines):
        return ArffTable(text)
    if is_json(lines):
        return JsonTable(text, expected)
    if is_libsvm(lines):
        return LibsvmTable(text, expected)
    return DelimitedTable(text, hints)
