"""Writing a user's table, with one more column, in the format that a file's name says."""

import bz2
import gzip
import json
import lzma
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, Any, TypeAlias

import pyarrow as pa
import pyarrow.compute as pc

from rocfront.io.tables import Table
from rocfront.io.tables.cells import Cells, as_cells, as_text
from rocfront.io.tables.json_lines import JsonTable
from rocfront.io.tables.table import Part
from rocfront.io.writing.csv_writing import write_columns
from rocfront.io.writing.names import refuse_misnamed

# Each part of a table, with its cells of the new column.
Extended: TypeAlias = Iterator[tuple[Part, Cells]]

_PACKERS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": lambda stream: gzip.GzipFile("", "wb", 3, stream, mtime=0),
    ".bz2": lambda stream: bz2.BZ2File(stream, "wb"),
    ".xz": lambda stream: lzma.LZMAFile(stream, "wb", preset=1),  # noqa: SIM115
}
# Text becomes numbers only if no cell loses by it, as 007 or a 20-digit code would.
_NUMBER_TYPES = {
    pa.int64(): r"^(0|-?[1-9][0-9]{0,17})?$",
    pa.float64(): r"^(-?((0|[1-9][0-9]{0,14})(\.[0-9]+)?|\.[0-9]+)([eE][+-]?[0-2]?[0-9]{1,2})?)?$",
}
_SPARK_SCHEMA = b"org.apache.spark.sql.parquet.row.metadata"


def write_table(stream: IO[bytes], name: Path, table: Table, column: str, parts: Extended) -> int:
    """Write the parts, by default as CSV. Count the cells that were guarded as formulas."""
    pack = _PACKERS.get(name.suffix.lower())
    name = name.with_suffix("") if pack else name
    refuse_misnamed(name, ".csv", ".tsv", ".tab", ".jsonl", ".ndjson", ".parquet")
    suffix = name.suffix.lower()
    with (pack or nullcontext)(stream) as packed:
        if suffix == ".parquet":
            _write_parquet(packed, _typed(table, column, parts))
        elif suffix in (".jsonl", ".ndjson"):
            for rows in _objects(table, column, parts):
                packed.write("".join(map(_json_line, rows)).encode(errors="backslashreplace"))
        else:
            write = partial(
                write_columns, packed, separator="\t" if suffix in (".tsv", ".tab") else ","
            )
            headings = (*(table.headings if any(table.headings) else table.columns), column)
            guarded = write(as_cells([heading]) for heading in headings)
            return guarded + sum(write([*part.columns, new]) for part, new in parts)
    return 0


def _objects(table: Table, column: str, parts: Extended) -> Iterator[list[dict[str, Any]]]:
    if not isinstance(table, JsonTable):
        yield from (typed.to_pylist() for typed in _typed(table, column, parts))
        return
    for part, new in parts:
        yield [row | {column: cell} for row, cell in zip(part.stored, new.to_pylist(), strict=True)]


def _typed(table: Table, column: str, parts: Extended) -> Iterator[Any]:
    """Yield Arrow tables: as Parquet stored them, or else with numbers where the text allows."""
    types: list[Any] = []
    for part, new in parts:
        stored = part.stored
        if not isinstance(stored, pa.Table):
            types = types or _column_types(table)
            texts = (
                pc.if_else(pc.equal(text, ""), None, text) for text in map(as_text, part.columns)
            )
            stored = pa.table(list(map(pc.cast, texts, types)), names=table.columns)
        yield stored.append_column(column, new)


def _column_types(table: Table) -> list[Any]:
    possible = [list(_NUMBER_TYPES) if c in table.numeric else [] for c in table.columns]
    for part in table.parts(range(len(possible))):
        for types, text in zip(possible, map(as_text, part.columns), strict=True):
            types[:] = (
                t for t in types if not pc.match_substring_regex(text, _NUMBER_TYPES[t]).false_count
            )
    return [types[0] if types else pa.string() for types in possible]


def _write_parquet(stream: IO[bytes], tables: Iterator[Any]) -> None:
    import pyarrow.parquet as pq  # Slow to load.

    first = next(tables)
    metadata, new = first.schema.metadata or {}, first.schema[-1]
    if _SPARK_SCHEMA in metadata:  # Spark sees only the columns that its own record lists.
        record = json.loads(metadata[_SPARK_SCHEMA])
        kind = "long" if new.type == pa.int64() else "string"
        record["fields"].append({"name": new.name, "type": kind, "nullable": True, "metadata": {}})
        metadata[_SPARK_SCHEMA] = json.dumps(record)
    with pq.ParquetWriter(stream, first.schema.with_metadata(metadata)) as writer:
        for table in chain([first], tables):
            writer.write_table(table)


def _json_line(row: dict[str, Any]) -> str:
    line = json.dumps(row, default=str, ensure_ascii=False)
    if "NaN" in line or "Infinity" in line:  # JSON has neither.
        line = json.dumps(json.loads(line, parse_constant=lambda _: None), ensure_ascii=False)
    return line + "\n"
