"""Columns that mark rows as a model's training rows, or as scored by several folds' models."""

import re
from collections.abc import Callable, Collection, Mapping

import numpy as np

from rocfront.evidence.repeats import value_codes
from rocfront.problem.matching import class_name, words
from rocfront.problem.types import Bools, Data

_FOLD_NAMES = frozenset(
    {"fold", "folds", "fold id", "fold index", "fold idx", "fold number", "fold no", "cv fold"}
    | {"kfold", "k fold", "test fold", "val fold", "outer fold", "cv split", "resample"}
)
_FOLD = re.compile(r"(repeat \d+ )?(cv )?(fold|resample|bootstrap) \d+( rep \d+)?")
_SPLIT_WORDS = frozenset({"split", "set", "subset", "dataset", "partition", "stage", "phase"})
_FILLERS = _SPLIT_WORDS | {"data", "row", "rows", "sample", "scores", "predictions", "results"}
_FLAG_WORDS = frozenset({"is", "in", "for", "flag", "mask", "ind", "set"})
_TRAINING = frozenset({"train", "training"})
_HELD_OUT = frozenset(
    {"test", "testing", "val", "valid", "validate", "validation", "dev", "eval", "holdout"}
    | {"calibration", "oot"}
)
_FIRST_ROWS = 20


def fold_column(columns: Mapping[str, Data]) -> str | None:
    """Find a column of several folds, by its name or by values such as ``Fold01``."""
    for name, values in columns.items():
        is_named = _phrase(name.partition(" (")[0]) in _FOLD_NAMES
        has_folds = is_named or _all(values, lambda value: bool(_FOLD.fullmatch(_phrase(value))))
        if has_folds and value_codes(values).max() > 0:
            return name
    return None


def training_column(columns: Mapping[str, Data], classes: Collection[str]) -> str | None:
    """Find a column that marks some rows as training rows."""
    # Where a class is called train, so are the columns that predict or encode it.
    is_class = any(map(names_training, classes))
    held_out: dict[str, Bools] = {}
    for name, values in columns.items():
        parts = words(name.partition(" (")[0])
        if _SPLIT_WORDS.intersection(parts) and any(map(names_training, _distinct(values))):
            return name
        if is_class:
            continue
        flagged = _core(" ".join(w for w in parts if w not in _FLAG_WORDS))
        is_flag = not _FLAG_WORDS.isdisjoint(parts)
        # SAS gives its training rows a _PartInd_ of 1.
        if (is_flag and flagged in _TRAINING) or parts == ["part", "ind"]:
            if _is_set(values).any():
                return name
        elif is_flag and flagged in _HELD_OUT:
            if 0 < (is_set := _is_set(values)).sum() < len(is_set):
                held_out[name] = is_set
        elif _all(values, lambda value: _core(value) in _TRAINING | _HELD_OUT):
            kinds = set(map(names_training, _distinct(values)))
            if kinds == {True, False}:
                return name
    return None if not held_out or np.any([*held_out.values()], axis=0).all() else min(held_out)


def names_training(text: str) -> bool:
    """Tell whether a value, or a sheet's name, stands for training rows.

    >>> [names_training(text) for text in ("1_Training", "Train set", "train delays")]
    [True, True, False]
    """
    return _core(text) in _TRAINING


def _phrase(text: str) -> str:
    return " ".join(words(text))


def _core(text: str) -> str:
    return " ".join(word for word in words(text) if word not in _FILLERS and not word.isdecimal())


def _distinct(values: Data) -> list[str]:
    """List a column's values as text, in the order of their codes, without the missing ones."""
    codes, firsts = np.unique(value_codes(values), return_index=True)
    return [str(value) for value in values[firsts[codes >= 0]]]


def _all(values: Data, fits: Callable[[str], bool]) -> bool:
    """Tell whether a column is of text that all fits. Its first rows settle most columns."""
    return values.dtype.kind not in "biuf" and all(
        all(map(fits, filter(None, _distinct(part)))) for part in (values[:_FIRST_ROWS], values)
    )


def _is_set(values: Data) -> Bools:
    is_true = [class_name(v).lower() in ("1", "true", "t", "yes", "y") for v in _distinct(values)]
    return np.array([*is_true, False]).take(value_codes(values))
