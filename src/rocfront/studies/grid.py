"""What a study consists of: its settings, its data sets, and the runs that they make."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple, Self

import numpy as np

from rocfront.datasets.chess import make_gaussian_chess, make_irregular_chess
from rocfront.datasets.three_class import make_three_class
from rocfront.problem.arguments import check_choice, check_count
from rocfront.problem.classes import Classes
from rocfront.problem.dob_scv import dob_folds
from rocfront.problem.errors import InputError, counted
from rocfront.problem.features import FeatureTable, usable_columns
from rocfront.problem.preparation import Preparation
from rocfront.problem.rows import Rows
from rocfront.problem.splits import folds, held_out_rows
from rocfront.problem.types import Bools, Data, Ints
from rocfront.search.evolution.recipe import (
    EVALUATIONS,
    MODELS,
    OPTIMIZERS,
    check_class_count,
)

GAUSSIAN_CHESS, IRREGULAR_CHESS = "gaussian-chess", "irregular-chess"
BUILT_IN = {
    IRREGULAR_CHESS: make_irregular_chess,
    GAUSSIAN_CHESS: make_gaussian_chess,
    "three-class": make_three_class,
}
SPLITS = ("dob-scv", "stratified", "holdout")
HOLDOUT_SHARE = 0.6
# Each method, and the search that it takes its result from.
METHODS = {
    "mo": "plain",
    "so": "plain",
    "mo-smooth": "smooth",
    "so-smooth": "smooth",
    "single": "single",
    "logistic": "logistic",
}
PRESETS = ("aler2013",)


@dataclass(frozen=True)
class Settings:
    """The grid, for one data set."""

    models: tuple[str, ...] = ("prototypes",)
    optimizers: tuple[str, ...] = ("msops",)
    sizes: tuple[int, ...] = (4, 8)
    methods: tuple[str, ...] = ("mo", "so")
    splits: tuple[str, ...] = ("dob-scv",)
    repeats: int = 5
    runs: int = 1
    evaluations: int = EVALUATIONS
    select_features: bool = False
    seed: int = 0

    @classmethod
    def chosen(cls, preset: str | None, built_in: bool, given: dict[str, Any]) -> Self:
        """Take the defaults, then the preset, then whatever was ``given`` and is not None."""
        settings = cls()
        if preset is not None:
            check_choice("preset", preset, PRESETS)
            settings = cls(sizes=tuple(range(2, 17, 2)), runs=2, select_features=True)
            if built_in:
                settings = replace(settings, splits=("holdout",), runs=5)
        values = {name: _plain(name, value) for name, value in given.items() if value is not None}
        if built_in:
            # On a chessboard no feature informs by itself, so CFS would keep only one.
            values["select_features"] = False
        return replace(settings, **values)


_LISTS = {"models": MODELS, "optimizers": OPTIMIZERS, "methods": METHODS, "splits": SPLITS}


def _plain(name: str, value: Any) -> Any:
    """Check one setting, and give it the one form in which it is saved and compared."""
    if name == "select_features":
        return bool(value)
    if name == "seed":
        if not isinstance(value, int | np.integer) or value < 0:
            raise InputError(f"The seed is {value!r}. Give a whole number, 0 or more.")
        return int(value)
    if name not in (*_LISTS, "sizes"):
        check_count(f"number of {name}", value)
        return int(value)
    items = [value] if np.ndim(value) == 0 else list(value)
    if not items:
        raise InputError(f"No {name} are given. Give at least one, or leave the option out.")
    for item in items:
        if name == "sizes":
            check_count("size", item)
        else:
            check_choice(name.removesuffix("s"), item, _LISTS[name])
    if name == "sizes":
        return tuple(sorted(set(map(int, items))))
    return tuple(option for option in _LISTS[name] if option in items)


@dataclass(frozen=True, eq=False)
class Dataset:
    """A data set's usable features, still raw, and its labels. Workers get a copy."""

    table: FeatureTable
    classes: Classes
    y: Ints
    built_in: bool

    @classmethod
    def checked(cls, X: Data, y: Data, built_in: bool) -> tuple[Self, list[str]]:
        """Return the data set, and any warnings about its columns."""
        table, classes = FeatureTable.of(X), Classes.of(y)
        check_class_count(len(classes))
        sample = Rows.checked(classes, y, table.values)
        rarest = int(sample.support.argmin())
        if sample.support[rarest] < 2:
            raise InputError(
                f"The class {classes.texts[rarest]!r} has {counted(1, 'row')}, so it cannot be on "
                "both sides of a split. Add rows of it, or remove it."
            )
        columns, warnings = usable_columns(table, advice="Rename or remove it.")
        table = table.only(columns)
        Preparation.fit(table)  # Refuses a table in which nothing varies.
        return cls(table, classes, sample.y, built_in), warnings

    @cached_property
    def digest(self) -> str:
        """A fingerprint that changes with any value, name or label."""
        described = [self.table.names, self.table.levels, self.classes.texts]
        digest = hashlib.sha256(json.dumps(described).encode())
        digest.update(np.ascontiguousarray(self.table.values, "<f8").tobytes())
        digest.update(np.ascontiguousarray(self.y, "<i8").tobytes())
        return digest.hexdigest()

    def training_rows(self, splits: str, repeat: int, seed: int) -> list[Bools]:
        """Mark the training rows of each fold."""
        rng = np.random.default_rng([seed, SPLITS.index(splits), repeat])
        sample = Rows(self.classes, self.y, self.table.values)
        if splits == "holdout":
            return [~held_out_rows(sample, HOLDOUT_SHARE, rng)]
        if splits == "stratified":
            fold = folds(sample, 2, rng)
        else:
            fold = dob_folds(self.table, self.y, 2, rng)
        return [fold != 0, fold != 1]


class Run(NamedTuple):
    """One search on one split: the unit that is handed out and saved."""

    dataset: str
    model: str
    optimizer: str
    size: int
    search: str
    splits: str
    repeat: int
    fold: int
    run: int

    @property
    def key(self) -> str:
        return "/".join(map(str, self))


def runs_of(name: str, n_classes: int, settings: Settings) -> Iterator[Run]:
    """List a data set's runs, split by split."""
    searches = list(dict.fromkeys(METHODS[method] for method in settings.methods))
    variants = [
        (model, optimizer, size, search, settings.runs)
        for model, optimizer in product(settings.models, settings.optimizers)
        for size in _sizes(model, n_classes, settings.sizes)
        for search in searches
        if search != "logistic"
    ]
    if "logistic" in searches:
        variants.append(("linear", "none", 0, "logistic", 1))
    for splits in settings.splits:
        for repeat in range(settings.repeats):
            for fold, (*variant, runs) in product(range(1 if splits == "holdout" else 2), variants):
                yield from (
                    Run._make([name, *variant, splits, repeat, fold, r]) for r in range(runs)
                )


def _sizes(model: str, n_classes: int, sizes: Sequence[int]) -> list[int]:
    """Give every class a prototype. The linear model has no size, and k-nn evolves its own."""
    if model in ("linear", "knn"):
        return [0]
    return sorted({max(size, n_classes if model == "prototypes" else 1) for size in sizes})
