"""Parquet: one file, or a folder of parts as Spark, Dask and Hive write them."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rocfront.io.tables.cells import Cells
from rocfront.io.tables.source import PARQUET, Source, naming_faults
from rocfront.io.tables.table import Part, Table, joined_name
from rocfront.problem.capacity import MAX_CLASSES, MAX_FEATURES
from rocfront.problem.errors import InputError

_LISTS = (pa.ListType, pa.LargeListType, pa.FixedSizeListType)
_SPARK_VECTOR = ["type", "size", "indices", "values"]
_SURVEYED_ROWS = 4096


class ParquetTable(Table):
    """Lists of one length spread over ``name_0``, ``name_1``; a struct over ``name_field``."""

    def __init__(self, source: Source | Path) -> None:
        import pyarrow.parquet as pq  # Slow to load.

        self._source = source  # It may own a temporary file.
        self.name = source.name if isinstance(source, Source) else str(source)
        with naming_faults(self.name):
            self._files = {source.path: {}} if isinstance(source, Source) else _parts_in(source)
            stored = [pq.read_metadata(pa.OSFile(os.fsencode(path))) for path in self._files]
            self._count = sum(metadata.num_rows for metadata in stored)
            schemas = [metadata.schema.to_arrow_schema() for metadata in stored]
            if len({frozenset(schema.names) for schema in schemas}) > 1:
                raise InputError(f"The files in {self.name} differ in their columns. Name one.")
            if len(set(schemas[0].names)) < len(schemas[0]):
                raise InputError(f"{self.name} has two columns of one name. Rename or remove one.")
            self._schema = pa.unify_schemas(schemas, promote_options="permissive")
            self._lengths: defaultdict[tuple[str, ...], set[int]] = defaultdict(set)
            self._keys: defaultdict[tuple[str, ...], dict[Any, None]] = defaultdict(dict)
            nested = [f.name for f in self._schema if pa.types.is_nested(_storage(f.type))]
            for table in self._tables(nested, _SURVEYED_ROWS) if nested else ():
                for name in nested:
                    self._survey((name,), table[name].combine_chunks())
            keys = [
                key for key in next(iter(self._files.values())) if key not in self._schema.names
            ]
            self.fields = [*self._schema.names, *keys]
            empty = self._with_keys(
                pa.table([pa.nulls(0, field.type) for field in self._schema], self._schema.names),
                dict.fromkeys(keys),
            )
            self._paths = list(self._spread(empty, self.fields))
            pandas = self._schema.pandas_metadata or {}
            index = [name for name in pandas.get("index_columns", ()) if isinstance(name, str)]
            coded = {f.name for f in self._schema if pa.types.is_dictionary(f.type)} | {
                c["name"] for c in pandas.get("columns", ()) if c["pandas_type"] == "categorical"
            }
        names = ["" if p[0].startswith("__index_level_") else joined_name(p) for p in self._paths]
        super().__init__(self.name, names)
        fields = dict(zip(self.columns, (path[0] for path in self._paths), strict=True))
        self.nominal = frozenset(column for column in fields if fields[column] in coded)
        self.auxiliary = frozenset(column for column in fields if fields[column] in index)

    def expected_rows(self) -> int:
        return int(self._count)

    def parts(self, positions: Sequence[int]) -> Iterator[Part]:
        paths = [self._paths[at] for at in positions]
        fields = {path[0] for path in paths}
        with naming_faults(self.name):
            for table in self._tables(fields, self._part_rows):
                columns = self._spread(table, fields)
                yield Part([columns[path] for path in paths], stored=table)

    def _tables(self, fields: Collection[str], size: int) -> Iterator[Any]:
        import pyarrow.parquet as pq

        schema = pa.schema([f for f in self._schema if f.name in fields], self._schema.metadata)
        for path, keys in self._files.items():
            with pa.OSFile(os.fsencode(path)) as stream:
                file = pq.ParquetFile(stream, pre_buffer=False, buffer_size=1 << 20)
                for batch in file.iter_batches(size, columns=schema.names or None):
                    table = pa.table(batch)
                    table = table.select(schema.names).cast(schema) if len(schema) else table
                    yield self._with_keys(table, keys)

    def _with_keys(self, table: Any, keys: dict[str, Any]) -> Any:
        for key in (key for key in keys if key not in self._schema.names):
            table = table.append_column(
                key, pa.repeat(pa.scalar(keys[key], pa.string()), len(table))
            )
        return table

    def _survey(self, field: tuple[str, ...], cells: Cells) -> None:
        """Record how long the lists are, at every depth."""
        cells = _unwrapped(cells)
        if _is_vector(cells):
            self._lengths[field].update(pc.unique(_sizes(cells)).drop_null().to_pylist())
        elif pa.types.is_map(cells.type):
            self._keys[field] |= dict.fromkeys(pc.unique(cells.keys).to_pylist())
        elif isinstance(cells.type, _LISTS):
            self._lengths[field].update(
                pc.unique(pc.list_value_length(cells)).drop_null().to_pylist()
            )
            self._survey((*field, ""), cells.flatten())
        elif pa.types.is_struct(cells.type):
            for part, values in zip(cells.type, cells.flatten(), strict=True):
                self._survey((*field, part.name), values)

    def _spread(self, table: Any, fields: Collection[str]) -> dict[tuple[Any, ...], Cells]:
        found = (self._leaves((name,), table[name].combine_chunks()) for name in fields)
        return {path: cells for leaves in found for path, cells in leaves}

    def _leaves(
        self, path: tuple[Any, ...], cells: Cells
    ) -> Iterator[tuple[tuple[Any, ...], Cells]]:
        field = tuple(step if isinstance(step, str) else "" for step in path)
        lengths = self._lengths[field]
        width, cells = max(lengths) if len(lengths) == 1 else 0, _unwrapped(cells)
        if 0 < width <= MAX_FEATURES:
            dense = _dense(cells, width) if _is_vector(cells) else None
            for at in range(width):
                values = pc.list_element(cells, at) if dense is None else pa.array(dense[at])
                yield from self._leaves((*path, at if width > 1 else None), values)
        elif 0 < len(self._keys[field]) <= MAX_CLASSES:
            for key in self._keys[field]:
                yield (
                    (*path, key),
                    pc.map_lookup(cells, pa.scalar(key, cells.type.key_type), "first"),
                )
        elif pa.types.is_struct(cells.type) and cells.type.num_fields and not _is_vector(cells):
            for part, values in zip(cells.type, cells.flatten(), strict=True):
                yield from self._leaves((*path, part.name), values)
        else:
            yield path, cells


def _parts_in(folder: Path) -> dict[Path, dict[str, Any]]:
    """List a folder's parts in order, each with the values that its subfolders' names give."""
    if any((folder / log).is_dir() for log in ("_delta_log", ".hoodie", "metadata")):
        raise InputError(
            f"{folder} is a versioned table, whose files may hold deleted rows. Export it first."
        )
    paths = {str(path.relative_to(folder)): path for path in folder.rglob("*") if path.is_file()}
    parts: dict[Path, dict[str, Any]] = {}
    for name in sorted(paths, key=lambda name: re.sub("[0-9]+", lambda n: n[0].zfill(20), name)):
        steps = Path(name).parts
        if not any(step.startswith((".", "_")) and "=" not in step for step in steps):
            pairs = (map(unquote, step.split("=", 1)) for step in steps[:-1] if "=" in step)
            parts[paths[name]] = {
                k: None if v == "__HIVE_DEFAULT_PARTITION__" else v for k, v in pairs
            }
    if not parts or not all(PARQUET.match(Source(path).head(8)) for path in parts):
        raise InputError(f"Cannot read {folder}: it is not a folder of Parquet parts. Name a file.")
    return parts


def _storage(kind: Any) -> Any:
    return getattr(kind, "storage_type", kind)


def _unwrapped(cells: Cells) -> Cells:
    """Look through an extension type, such as a tensor, and through a dictionary."""
    cells = getattr(cells, "storage", cells)
    return cells.dictionary_decode() if pa.types.is_dictionary(cells.type) else cells


def _is_vector(cells: Cells) -> bool:
    return pa.types.is_struct(cells.type) and [part.name for part in cells.type] == _SPARK_VECTOR


def _sizes(vectors: Cells) -> Cells:
    _, size, _, values = vectors.flatten()
    return pc.coalesce(size, pc.list_value_length(values))


def _dense(vectors: Cells, width: int) -> Any:
    """Spread Spark's vectors over columns. A sparse one has indices, and leaves its zeros out."""
    _, _, indices, values = vectors.flatten()
    counts = np.asarray(pc.list_value_length(values).fill_null(0))
    rows = np.repeat(np.arange(len(counts)), counts)
    columns = np.arange(len(rows)) - (np.cumsum(counts) - counts)[rows]
    columns[np.asarray(indices.is_valid())[rows]] = np.asarray(indices.flatten())
    dense = np.tile(np.where(np.asarray(vectors.is_valid()), 0.0, np.nan), (width, 1))
    dense[columns, rows] = np.asarray(values.flatten())
    return dense
