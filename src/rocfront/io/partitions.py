"""Dask and Spark frames, whose rows stay where they are. Each partition is read as pandas."""

import pickle
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rocfront.problem.classes import label_text
from rocfront.problem.errors import InputError, listing
from rocfront.problem.scores import column_names
from rocfront.problem.sums import Sums, total
from rocfront.problem.types import Data, Ints, Label
from rocfront.rules.model import Model
from rocfront.rules.score_model import ScoreModel

if TYPE_CHECKING:
    import pandas as pd

# Takes a partition's rows, its side columns, and the generator that is the partition's own.
Decide: TypeAlias = Callable[[Data, Mapping[str, Data], np.random.Generator], Ints]
DECISION = "decision"
_SUMS_AT_ONCE = 16


class Partitioned(ABC):
    """A lazy frame, with side columns that are named in it or are lazy columns of its own."""

    def __init__(self, frame: Any, model: Model, sides: Mapping[str, Data]) -> None:
        self._frame, self._model = frame, model
        self._sides = {role: column for role, column in sides.items() if column is not None}
        for role, column in self._sides.items():
            is_named = isinstance(column, str) and column in getattr(frame, "columns", ())
            if not is_named and not self._is_column(column):
                raise InputError(
                    f"Beside a Dask or Spark frame, {role} must be one of its columns, or the name "
                    f"of one: {listing(getattr(frame, 'columns', ()))}."
                )

    @abstractmethod
    def _is_column(self, column: Data) -> bool: ...

    @abstractmethod
    def decided(self, decide: Decide, labels: NDArray[Any], seed: int) -> Any:
        """Return the lazy decisions."""

    @abstractmethod
    def summed(self, add_up: Callable[[Data, Mapping[str, Data]], Sums]) -> Sums | None:
        """Run the frame, and bring back the total of each partition's sums."""

    def _needed(self) -> list[Any]:
        """Find the model's columns now, so that a missing one fails before any work."""
        import pandas as pd

        model, named = self._model, [c for c in self._sides.values() if isinstance(c, str)]
        columns = [column for column in self._frame.columns if column not in named]
        if isinstance(model, ScoreModel):
            names = column_names(pd.DataFrame(columns=columns), model.layout.classes, model.columns)
            return columns if names is None else [columns[at] for at in model.layout.locate(names)]
        found = [column for column in self._frame.columns if label_text(column) in model.columns]
        return found if len(found) == len(model.columns) else columns


class _Dask(Partitioned):
    def _is_column(self, column: Data) -> bool:
        is_series = isinstance(column, sys.modules["dask.dataframe"].Series)
        return is_series and column.npartitions == self._frame.npartitions

    def _parts(self) -> list[Any]:
        frame = self._frame
        sides = [frame[c] if isinstance(c, str) else c for c in self._sides.values()]
        return [frame[self._needed()] if frame.ndim == 2 else frame, *sides]

    def decided(self, decide: Decide, labels: NDArray[Any], seed: int) -> Any:
        import pandas as pd

        roles, empty = list(self._sides), pd.Series(labels, name=DECISION)[:0]

        def run(rows: Any, *sides: Any, partition_info: Any) -> "pd.Series[Any]":
            rng = np.random.default_rng([seed, partition_info["number"]])
            chosen = labels[decide(rows, _paired(rows, roles, sides), rng) if len(rows) else []]
            return pd.Series(chosen, rows.index, empty.dtype, DECISION)

        rows, *sides = self._parts()
        empty.index = rows._meta.index
        return rows.map_partitions(run, *sides, meta=empty, align_dataframes=False)

    def summed(self, add_up: Callable[[Data, Mapping[str, Data]], Sums]) -> Sums | None:
        from dask import delayed

        roles = list(self._sides)

        def run(rows: Any, *sides: Any) -> Sums | None:
            return add_up(rows, _paired(rows, roles, sides)) if len(rows) else None

        parts = zip(*(part.to_delayed() for part in self._parts()), strict=True)
        sums = [delayed(run)(*part) for part in parts]
        while len(sums) > 1:
            starts = range(0, len(sums), _SUMS_AT_ONCE)
            sums = [delayed(total)(sums[start : start + _SUMS_AT_ONCE]) for start in starts]
        result: Sums | None = sums[0].compute()
        return result


def _paired(rows: Any, roles: Sequence[str], sides: Sequence[Any]) -> dict[str, Data]:
    for role, column in zip(roles, sides, strict=True):
        if not column.index.equals(rows.index):
            raise InputError(
                f"The partitions of {role} hold other rows than the frame's. Put both in one "
                "frame, and name the column."
            )
    return dict(zip(roles, sides, strict=True))


class _Spark(Partitioned):
    def _is_column(self, column: Data) -> bool:
        return isinstance(column, sys.modules["pyspark.sql"].Column)

    def _selected(self, columns: Sequence[str]) -> Any:
        """Return some columns and then the side columns, numbered: Spark reads a dot as a field."""
        chosen = [
            self._frame[f"`{each.replace('`', '``')}`"] if isinstance(each, str) else each
            for each in (*columns, *self._sides.values())
        ]
        return self._frame.select(*chosen).toDF(*(f"_{at}" for at in range(len(chosen))))

    def _reader(self, columns: Sequence[str]) -> Callable[[Any], tuple[Data, dict[str, Data]]]:
        """Read batches of `_selected`, with no reference to the frame, which cannot be pickled."""
        needed, roles = self._needed(), list(self._sides)
        return lambda batch: (
            batch.select(list(map(columns.index, needed))).rename_columns(needed).to_pandas(),
            {role: batch[at].to_pandas() for at, role in enumerate(roles, len(columns))},
        )

    def decided(self, decide: Decide, labels: NDArray[Any], seed: int) -> Any:
        import pyarrow as pa
        from pyspark import TaskContext
        from pyspark.sql.pandas.types import from_arrow_type
        from pyspark.sql.types import StructField, StructType

        columns, values = self._frame.columns, labels.tolist()
        read, width = self._reader(columns), len(columns)
        if DECISION in map(str.lower, columns):
            raise InputError(f"The frame already has a column {DECISION!r}. Rename or drop it.")
        is_mixed = len(set(map(type, values))) > 1
        cells: Sequence[Label] = list(map(label_text, values)) if is_mixed else values

        def run(batches: Iterator[Any]) -> Iterator[Any]:
            rng = np.random.default_rng([seed, TaskContext.get().partitionId()])
            for batch in filter(len, batches):
                chosen = pa.array(cells).take(decide(*read(batch), rng))
                yield batch.select(range(width)).append_column(DECISION, chosen)

        field = StructField(DECISION, from_arrow_type(pa.array(cells).type))
        selected = self._selected(columns)
        schema = StructType([*selected.schema.fields[:width], field])
        return selected.mapInArrow(run, schema).toDF(*columns, DECISION)

    def summed(self, add_up: Callable[[Data, Mapping[str, Data]], Sums]) -> Sums | None:
        import pyarrow as pa

        read = self._reader(self._needed())

        def run(batches: Iterator[Any]) -> Iterator[Any]:
            try:
                sums = pickle.dumps(total(add_up(*read(batch)) for batch in filter(len, batches)))
            except InputError as error:
                # Raised here, it would be retried, and reach the user inside a Java traceback.
                sums = pickle.dumps(error)
            yield pa.record_batch({"sums": [sums]})

        gathered = self._selected(self._needed()).mapInArrow(run, "sums binary").collect()
        parts = [pickle.loads(row.sums) for row in gathered]
        for fault in (part for part in parts if isinstance(part, InputError)):
            raise fault
        result: Sums | None = total(parts)
        return result


def partitioned(rows: Data, model: Model, **sides: Data) -> Partitioned | None:
    """Wrap a Dask or Spark frame, importing neither. For any other rows, return None."""
    dask, spark = sys.modules.get("dask.dataframe"), sys.modules.get("pyspark.sql")
    if dask is not None and isinstance(rows, dask.DataFrame | dask.Series):
        return _Dask(rows, model, sides)
    if spark is not None and isinstance(rows, spark.DataFrame):
        return _Spark(rows, model, sides)
    return None
