"""The classes of a problem: their names, their order, and labels turned into positions."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from rocfront.problem import records
from rocfront.problem.capacity import MAX_CLASSES
from rocfront.problem.errors import InputError, counted, listing
from rocfront.problem.frames import as_pandas
from rocfront.problem.types import Data, Ints, Json, Label

_WHOLE_NUMBER = re.compile(r"\+?(-?(?:0|[1-9]\d*))(?:\.0*)?")
_SAME_TRUTH = {"true": "1", "false": "0", "1": "true", "0": "false"}
_MULTI_LABEL = "Multi-label input is not supported: analyse each label on its own, as two classes."


def label_text(label: object) -> str:
    """Write a label as text, so that 1, 1.0 and "1" are one class.

    >>> label_text(1.0), label_text("001")
    ('1', '001')
    """
    if isinstance(label, float | np.floating) and float(label).is_integer():
        return str(int(label))
    return str(label)


def natural_order(names: Iterable[str]) -> list[str]:
    """Sort labels that were read as text: by value if all are numbers.

    >>> natural_order(["10", "2", "1"])
    ['1', '2', '10']
    """
    ordered = sorted(names)
    try:
        finite = all(math.isfinite(float(name)) for name in ordered)
    except ValueError:
        return ordered
    return sorted(ordered, key=float) if finite else ordered


def _respelt(text: str) -> str:
    whole = _WHOLE_NUMBER.fullmatch(text)
    if whole:
        return whole[1]
    return text.lower() if text.lower() in ("true", "false") else text


def _plain(label: Any) -> Label:
    value = label.item() if isinstance(label, np.generic) else label
    if isinstance(value, bytes):
        raise InputError(f"The label {value!r} is bytes. Decode the labels, as by astype(str).")
    if not isinstance(value, str | int | float) or (
        isinstance(value, float) and not math.isfinite(value)
    ):
        raise InputError(
            f"The label {label!r} is neither text nor a finite number. Give one label a row. "
            + _MULTI_LABEL * isinstance(value, tuple | frozenset)
        )
    return value


def factorize(values: Data, name: str = "y_true") -> tuple[Ints, list[Any]]:
    """Number the distinct values of a column. Returns each row's number, and the values."""
    import pandas as pd

    values = as_pandas(values)
    if isinstance(values, pd.DataFrame) and values.shape[1] == 1:
        values = values.iloc[:, 0]
    if not isinstance(values, pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        values = values.toarray() if hasattr(values, "toarray") else values
        # NumPy would turn a list's None and NaN into text.
        values = np.asarray(values, dtype=None if hasattr(values, "dtype") else object)
        if not values.dtype.isnative:
            values = values.astype(values.dtype.newbyteorder("="))
        if values.ndim == 2 and values.shape[1] == 1:
            values = values[:, 0]
        if values.ndim != 1:
            advice = _advice_on_table(values) if name == "y_true" else ""
            raise InputError(
                f"{name} has shape {values.shape}, but must hold one value a row.{advice}"
            )
    try:
        codes, distinct = pd.factorize(values)
    except (TypeError, NotImplementedError):
        advice = _MULTI_LABEL if name == "y_true" else "Give one."
        raise InputError(f"{name} holds several values in a row. {advice}") from None
    missing = np.flatnonzero(codes < 0)
    if missing.size:
        raise InputError(
            f"{name} is missing in {counted(missing.size, 'row')}, first at position "
            f"{missing[0]}. Fill or remove those rows."
        )
    return codes.astype(np.int64, copy=False), list(distinct)


def _advice_on_table(labels: Data) -> str:
    if labels.ndim != 2:
        return ""
    ones, zeros = ((labels == value).sum(axis=1) for value in (1, 0))
    if (ones == 1).all() and (zeros == labels.shape[1] - 1).all():
        return " Turn these one-hot rows into labels with argmax(axis=1)."
    if labels.dtype.kind == "f" and (labels % 1 > 0).any():
        return " These look like scores: the true classes come first."
    return f" {_MULTI_LABEL}"


def _ordered_categories(y_true: Data) -> list[Any]:
    labels = as_pandas(y_true)
    dtype = getattr(labels, "dtype", None)
    return list(labels.dtype.categories) if getattr(dtype, "ordered", False) else []


@dataclass(frozen=True)
class Classes:
    """The classes, in the order of every matrix's rows.

    Attributes
    ----------
    names : tuple
        What each class is called, in the type that the user gave.
    codes : tuple or None
        The labels that stand for the names in the user's data, where the two differ.
    pooled : tuple of str
        Further labels that count as the last class.
    order : tuple or None
        The names as the user's ordered categories or score columns have them, where that differs
        from ``names`` and nothing says which is meant. A table without names is then ambiguous.
    """

    names: tuple[Label, ...]
    codes: tuple[Label, ...] | None = None
    pooled: tuple[str, ...] = ()
    order: tuple[Label, ...] | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        if len(self) < 2:
            found = f"a single class, {listing(self.names)}" if self.names else "no rows"
            raise InputError(f"There is {found}. ROC analysis needs rows of more than one class.")
        if len(self) > MAX_CLASSES:
            raise InputError(
                f"There are {len(self):,} classes, over the limit of {MAX_CLASSES:,}. Check that "
                "the labels are classes, not measurements, or merge the rare ones."
            )
        for labels in (self.names, self.labels):
            if len({label_text(label) for label in labels}) != len(self):
                raise InputError(f"The classes {listing(labels)} repeat. Name each class once.")

    @classmethod
    def of(cls, y_true: Data, classes: Data = None) -> Self:
        """Take the classes from ``classes`` (a list, or codes mapped to names), else the labels."""
        if isinstance(classes, Mapping):
            return cls(tuple(map(_plain, classes.values())), tuple(map(_plain, classes)))
        if classes is not None:
            return cls(tuple(map(_plain, as_pandas(classes))))
        found = [_plain(label) for label in factorize(y_true)[1]]
        if len({isinstance(label, str) for label in found}) > 1:
            raise InputError(f"The labels mix text and numbers: {listing(found)}. Use one type.")
        known = cls(tuple(sorted(found)))
        positions = map(known.find, _ordered_categories(y_true))
        return known.also_ordered([position for position in positions if position is not None])

    def also_ordered(self, positions: list[int]) -> Self:
        """Note an order in which the user's data have these classes."""
        if positions == sorted(positions):
            return self
        return replace(self, order=tuple(self.names[position] for position in positions))

    def __len__(self) -> int:
        return len(self.names)

    @property
    def labels(self) -> tuple[Label, ...]:
        """The values that stand for the classes in the user's data."""
        return self.names if self.codes is None else self.codes

    @cached_property
    def texts(self) -> tuple[str, ...]:
        """The names, as text."""
        return tuple(map(label_text, self.names))

    @cached_property
    def _positions(self) -> dict[str, int]:
        exact = dict.fromkeys(self.pooled, len(self) - 1)
        exact |= {label_text(label): index for index, label in enumerate(self.labels)}
        exact |= {text: index for index, text in enumerate(self.texts)}
        respelt = {_respelt(text): index for text, index in exact.items()}
        return respelt | exact | {text: k for k, text in enumerate(self.truth_aliases)}

    @cached_property
    def truth_aliases(self) -> tuple[str, ...]:
        """For the classes false and true, 0 and 1; for those, false and true; else nothing."""
        texts = [_respelt(text) for text in self.texts]
        is_pair = self.codes is None and set(texts) in ({"0", "1"}, {"false", "true"})
        return tuple(_SAME_TRUTH[text] for text in texts) if is_pair else ()

    def find(self, label: object) -> int | None:
        """Return the position of a class, given by name or by code, or None."""
        text = label_text(label)
        return self._positions.get(text, self._positions.get(_respelt(text)))

    def index(self, label: object, where: str) -> int:
        """Return the position of a class that the user named in ``where``."""
        if label_text(label) in self.pooled:
            raise InputError(
                f"The class {label_text(label)!r} (in {where}) is pooled into {self.texts[-1]!r} "
                "here, so it needs the rows. Pick from the predictions instead."
            )
        return self._position(label, where)

    def _position(self, label: object, where: str) -> int:
        position = self.find(label)
        if position is None:
            raise InputError(
                f"There is no class {label_text(label)!r} (in {where}). "
                f"The classes are {listing(self.names)}."
            )
        return position

    def encode(self, y_true: Data) -> Ints:
        """Return the position of each row's class."""
        rows, distinct = factorize(y_true)
        by_code = {code: index for index, code in enumerate(self.codes or ())}
        positions = [
            by_code[label] if label in by_code else self._position(label, "the labels")
            for label in distinct
        ]
        return np.array(positions, dtype=np.int64)[rows]

    def to_json(self) -> Json:
        record: Json = {"classes": list(self.names)}
        if self.codes is not None:
            record["codes"] = list(self.codes)
        if self.pooled:
            record["pooled"] = list(self.pooled)
        return record

    @classmethod
    def from_json(cls, record: Json) -> Self:
        names = tuple(map(_plain, records.entry(record, "classes", list)))
        codes = records.optional_entry(record, "codes", list)
        if codes is not None and len(codes) != len(names):
            raise InputError("there must be one code for each class")
        return cls(
            names,
            None if codes is None else tuple(map(_plain, codes)),
            records.texts(record, "pooled") if "pooled" in record else (),
        )
