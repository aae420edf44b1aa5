"""NumPy's ``.npz`` and ``.npy``, read without pickle."""

import io
import math
import sys
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from rocfront.io.columns.column_roles import label_rank, says_predicted
from rocfront.io.tables.source import Source
from rocfront.io.tables.table import Cells, Table, check_width, encodable
from rocfront.problem.capacity import MAX_CELLS
from rocfront.problem.errors import InputError, listing
from rocfront.problem.matching import words

_CLASS_LISTS = ("classes", "class names", "classnames", "label names", "target names")
_FEATURE_LISTS = ("feature names", "columns")


class ArrayTable(Table):
    """Arrays of one length, side by side. A matrix ``name`` gives ``name_0``, ``name_1``...

    An array ``classes`` names the columns of the scores, and the labels that are positions in it.
    """

    def __init__(self, source: Source) -> None:
        with source.foreign_reader():
            loaded = dict(_load(source))
        arrays = {name: array for name, array in loaded.items() if array is not None}
        classes, features = _pop_names(arrays, _CLASS_LISTS), _pop_names(arrays, _FEATURE_LISTS)
        lengths = Counter(len(array) for array in arrays.values() if array.ndim in (1, 2))
        self._count = max(lengths, default=0)
        kept = {n: a for n, a in arrays.items() if a.ndim in (1, 2) and len(a) == self._count}
        notes = []
        if unused := [name for name in loaded if name not in kept and loaded[name] is None]:
            notes.append(f"Passed over {listing(unused)}: objects need pickle, which can run code.")
        if unused := [name for name in arrays if name not in kept]:
            notes.append(f"Passed over {listing(unused)}: not one row for each of {self._count:,}.")
        if notes and not any(map(label_rank, kept)) and any(map(label_rank, loaded)):
            raise InputError(
                f"{source.name}: {' '.join(notes)} Save plain arrays of numbers or of str, all of "
                "one length."
            )
        check_width(sum(math.prod(array.shape[1:]) for array in kept.values()), source.name)
        columns = [
            c for name, array in kept.items() for c in _columns(name, array, classes, features)
        ]
        self._arrays = [array for _, array in columns]
        super().__init__(source.name, [name for name, _ in columns], notes)

    def expected_rows(self) -> int:
        return self._count

    def _blocks(self, positions: Sequence[int], size: int) -> Iterator[list[Cells]]:
        for start in range(0, self._count, size):
            yield [_cells(self._arrays[at][start : start + size]) for at in positions]


def _load(source: Source) -> Iterator[tuple[str, NDArray[Any] | None]]:
    if not source.members:
        with source.open() as stream:
            yield "", _read_array(io.BytesIO(stream.read()), source)
        return
    with zipfile.ZipFile(source.path) as archive:
        for member in source.members:
            if member.endswith(".npy"):
                with archive.open(member) as stream:
                    yield member.removesuffix(".npy"), _read_array(stream, source)


def _read_array(stream: IO[bytes], source: Source) -> NDArray[Any] | None:
    """Read an array of numbers or text, looking at its size first; give None for any other."""
    formats = np.lib.format
    is_first = formats.read_magic(stream) == (1, 0)
    shape, _, dtype = (
        formats.read_array_header_1_0 if is_first else formats.read_array_header_2_0
    )(stream)
    if math.prod(max(size, 1) for size in shape) > MAX_CELLS:
        raise InputError(
            f"{source.name} holds an array of shape {shape}, over the limit of {MAX_CELLS:,} "
            "cells. Use a random sample of the rows."
        )
    if dtype.kind not in "biufUS":
        return None
    stream.seek(0)
    array: NDArray[Any] = formats.read_array(stream, allow_pickle=False)
    array = array.astype(dtype.newbyteorder("="), copy=False)
    # NumPy takes any four bytes for a character, and fails only once that is used.
    if dtype.kind == "U" and (np.frombuffer(array.ravel(), np.uint32) > sys.maxunicode).any():
        raise source.damaged(ValueError("an array of text holds what is no character"))
    if dtype.kind == "S":
        return np.char.decode(array, "utf-8", "replace")
    return array.astype(np.float64) if array.dtype == np.longdouble else array


def _pop_names(arrays: dict[str, NDArray[Any]], titles: Sequence[str]) -> NDArray[Any] | None:
    for name, array in arrays.items():
        is_list = array.ndim == 1 and len(np.unique(array)) == len(array)
        if " ".join(words(name)) in titles and is_list:
            return arrays.pop(name)
    return None


def _columns(
    name: str, array: NDArray[Any], classes: NDArray[Any] | None, features: NDArray[Any] | None
) -> list[tuple[str, NDArray[Any]]]:
    if array.ndim == 2 and array.shape[1] != 1:
        width = array.shape[1]
        if features is not None and len(features) == width and name.lower() in ("x", "data"):
            return list(zip(map(str, features), array.T, strict=True))
        is_scores = classes is not None and len(classes) == width and name.lower() != "x"
        keys = classes if classes is not None and is_scores else range(width)
        return [(name and f"{name}_{key}", part) for key, part in zip(keys, array.T, strict=True)]
    array = array.reshape(-1)
    holds_classes = label_rank(name) or says_predicted(name)
    if holds_classes and classes is not None and classes.dtype.kind == "U":
        are_positions = array.dtype.kind in "iuf" and np.isin(array, range(len(classes))).all()
        if are_positions:
            return [(name, classes[array.astype(np.intp)])]
    return [(name, array)]


def _cells(array: NDArray[Any]) -> Cells:
    return array if array.dtype.kind in "iuf" else [encodable(str(c)) for c in array.tolist()]
