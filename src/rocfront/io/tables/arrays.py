"""NumPy's ``.npz`` and ``.npy``, read without pickle."""

import math
import sys
import zipfile
from collections.abc import Iterator, Sequence
from typing import IO, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rocfront.io.columns.column_roles import label_rank, says_predicted
from rocfront.io.tables.source import Source, naming_faults
from rocfront.io.tables.table import MemoryTable, check_width
from rocfront.problem.capacity import MAX_CELLS
from rocfront.problem.errors import InputError, listing
from rocfront.problem.matching import class_name, words

_Array: TypeAlias = NDArray[Any]

_CLASS_LISTS = ("classes", "class names", "classnames", "label names", "target names")
_FEATURE_LISTS = ("feature names", "columns")


def read_arrays(source: Source) -> MemoryTable:
    """Put arrays of one length side by side. A matrix ``name`` gives ``name_0``, ``name_1``...

    An array ``classes`` names the columns of the scores, and the labels that are positions in it.
    """
    with naming_faults(source.name):
        loaded = dict(_load(source))
    arrays = {name: array for name, array in loaded.items() if array is not None}
    classes, features = _pop_names(arrays, _CLASS_LISTS), _pop_names(arrays, _FEATURE_LISTS)
    count = max((len(array) for array in arrays.values() if array.ndim in (1, 2)), default=0)
    kept = {n: a for n, a in arrays.items() if a.ndim in (1, 2) and len(a) == count}
    notes = []
    if unused := [name for name in loaded if loaded[name] is None]:
        notes.append(f"Passed over {listing(unused)}: objects need pickle, which can run code.")
    if unused := [name for name in arrays if name not in kept]:
        notes.append(f"Passed over {listing(unused)}: not one row for each of {count:,}.")
    if notes and not any(map(label_rank, kept)) and any(map(label_rank, loaded)):
        raise InputError(
            f"{source.name}: {' '.join(notes)} Save plain arrays of numbers or of str, all of "
            "one length."
        )
    check_width(sum(math.prod(array.shape[1:]) for array in kept.values()), source.name)
    if classes is not None and classes.dtype.kind == "U":
        kept |= _decoded(kept, classes, source.name)
    columns = [c for name, array in kept.items() for c in _columns(name, array, classes, features)]
    return MemoryTable(source.name, [c[0] for c in columns], [c[1] for c in columns], notes)


def _load(source: Source) -> Iterator[tuple[str, _Array | None]]:
    if not source.members:
        with source.open() as stream:
            yield "", _read_array(stream, source)
        return
    with zipfile.ZipFile(source.path) as archive:
        for member in source.members:
            if member.endswith(".npy"):
                with archive.open(member) as stream:
                    yield member.removesuffix(".npy"), _read_array(stream, source)


def _read_array(stream: IO[bytes], source: Source) -> _Array | None:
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
    array: _Array = formats.read_array(stream, allow_pickle=False)
    array = array.astype(dtype.newbyteorder("="), copy=False)
    # NumPy takes any four bytes for a character, and fails only once that is used.
    if dtype.kind == "U" and (np.frombuffer(array.ravel(), np.uint32) > sys.maxunicode).any():
        raise ValueError("an array of text holds what is no character")
    return np.char.decode(array, "utf-8", "replace") if dtype.kind == "S" else array


def _pop_names(arrays: dict[str, _Array], titles: Sequence[str]) -> _Array | None:
    for name, array in arrays.items():
        is_list = array.ndim == 1 and len(np.unique(array)) == len(array)
        if " ".join(words(name)) in titles and is_list:
            return arrays.pop(name)
    return None


def _columns(
    name: str, array: _Array, classes: _Array | None, features: _Array | None
) -> list[tuple[str, _Array]]:
    if array.ndim == 2 and array.shape[1] != 1:
        width = array.shape[1]
        if features is not None and len(features) == width and name.lower() in ("x", "data"):
            return list(zip(map(str, features), array.T, strict=True))
        is_scores = classes is not None and len(classes) == width and name.lower() != "x"
        keys = classes if classes is not None and is_scores else range(width)
        return [(name and f"{name}_{key}", part) for key, part in zip(keys, array.T, strict=True)]
    return [(name, array.reshape(-1))]


def _decoded(arrays: dict[str, _Array], classes: _Array, file: str) -> dict[str, _Array]:
    """Name the labels that are positions in ``classes``, unless they could be the names too."""
    coded = {
        name: array
        for name, array in arrays.items()
        if (label_rank(name) or says_predicted(name)) and array.size == len(array)
        if array.dtype.kind in "iuf" and np.isin(array, range(len(classes))).all()
    }
    names = list(map(class_name, classes))
    for name, array in coded.items():
        used = [int(code) for code in np.unique(array)]
        if all(str(code) in names for code in used) and any(names[c] != str(c) for c in used):
            raise InputError(
                f"{file}: the numbers in {name!r} could be the classes {listing(names)}, or "
                "positions in that list. Save the classes' names instead, as an array of str."
            )
    return {name: classes[array.astype(np.intp)] for name, array in coded.items()}
