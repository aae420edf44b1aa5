"""Parquet, through the optional pyarrow."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from rocfront.io.tables.list_columns import ragged_notes, spread_names
from rocfront.io.tables.source import Source
from rocfront.io.tables.table import Cells, Table
from rocfront.problem.errors import InputError

try:
    import pyarrow as pa
    import pyarrow.compute as pc
    import pyarrow.parquet as pq
except ImportError as error:
    raise InputError(
        "Reading Parquet needs pyarrow. Install rocfront[parquet], or save the table as CSV."
    ) from error

_PANDAS_ROW_NAMES = "__index_level_0__"


class ParquetTable(Table):
    """A list of numbers spreads over ``name_0``, ``name_1``; a struct over ``name_field``."""

    def __init__(self, source: Source) -> None:
        self._source = source
        # For each column: its field in the file, and its position within a list or struct.
        self._paths: list[tuple[str, int | None]] = []
        names: list[str] = []
        ragged = []
        with self._file() as file:
            self._count, schema = file.metadata.num_rows, file.schema_arrow
            for field in schema:
                if pa.types.is_struct(field.type):
                    parts = [f"{field.name}_{part.name}" for part in field.type]
                    width = len(parts)
                else:
                    lengths = _list_lengths(file, field)
                    ragged += [field.name] * (len(lengths) > 1)
                    width = lengths.pop() if len(lengths) == 1 else 0
                    parts = spread_names(field.name, width)
                self._paths += [(field.name, at if width else None) for at in range(len(parts))]
                names += ["" if part == _PANDAS_ROW_NAMES else part for part in parts]
            coded = {field.name for field in schema if pa.types.is_dictionary(field.type)}
        super().__init__(source.name, names, ragged_notes(ragged))
        self.nominal = frozenset(coded.intersection(self.columns))

    def expected_rows(self) -> int:
        return int(self._count)

    @contextmanager
    def _file(self) -> Iterator[Any]:
        with self._source.foreign_reader(), self._source.open() as stream:
            yield pq.ParquetFile(stream)

    def _blocks(self, positions: Sequence[int], size: int) -> Iterator[list[Cells]]:
        paths = [self._paths[at] for at in positions]
        fields = list(dict.fromkeys(field for field, _ in paths))
        with self._file() as file:
            for batch in file.iter_batches(size, columns=fields, use_threads=False):
                if batch.num_rows:
                    yield [_cells(_part(batch.column(field), at)) for field, at in paths]


def _list_lengths(file: Any, field: Any) -> set[int]:
    """Find how long the lists of a field are, if it holds lists of numbers."""
    kinds = pa.types
    is_list = kinds.is_list(field.type) or kinds.is_large_list(field.type)
    if not (is_list or kinds.is_fixed_size_list(field.type)) or not _is_number(
        field.type.value_type
    ):
        return set()
    lengths: set[int] = set()
    for batch in file.iter_batches(4096, columns=[field.name], use_threads=False):
        lengths.update(pc.unique(pc.list_value_length(batch.column(0))).drop_null().to_pylist())
    return lengths


def _is_number(kind: Any) -> bool:
    return bool(pa.types.is_floating(kind) or pa.types.is_integer(kind))


def _part(array: Any, at: int | None) -> Any:
    if at is None:
        return array
    return (
        pc.struct_field(array, at) if pa.types.is_struct(array.type) else pc.list_element(array, at)
    )


def _cells(array: Any) -> Cells:
    # With gaps, whole numbers would become floats and lose their last digits.
    if pa.types.is_floating(array.type) or (_is_number(array.type) and not array.null_count):
        cells: Cells = array.to_numpy(zero_copy_only=False)
        return cells
    return [_text(value) for value in array.to_pylist()]


def _text(value: Any) -> str:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return "" if value is None else str(value)
