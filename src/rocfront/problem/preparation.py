"""Turning raw features into a model's inputs, in a way that is learnt once and saved."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Self

import numpy as np

from rocfront.problem import records
from rocfront.problem.errors import InputError, listing
from rocfront.problem.features import FeatureTable, split_columns
from rocfront.problem.matching import name_finder
from rocfront.problem.selection import select_features
from rocfront.problem.types import Bools, Data, Floats, Ints, Json

MOST_LEVELS = 50
_ROWS_TO_JUDGE = 20


@dataclass(frozen=True)
class NumericFeature:
    """One input: ``(value - center) / scale``, with ``fill`` in place of a missing value."""

    name: str
    position: int
    center: float
    scale: float
    fill: float

    def inputs(self, values: Floats, levels: tuple[str, ...] | None) -> Floats:
        filled = np.where(np.isnan(values), self.fill, values)
        return ((filled - self.center) / self.scale)[:, np.newaxis]


@dataclass(frozen=True)
class NominalFeature:
    """An input for each level, 1 or 0. A missing or unknown value gives 0 in all of them."""

    name: str
    position: int
    levels: tuple[str, ...]

    def inputs(self, values: Floats, levels: tuple[str, ...] | None) -> Floats:
        places = {level: index for index, level in enumerate(self.levels)}
        find = name_finder(self.levels, loose=True)
        known = np.array([*(places.get(find(level) or "", -1) for level in levels or ()), -1])
        codes = known[np.nan_to_num(values, nan=-1).astype(np.int64)]
        return np.asarray(np.equal.outer(codes, np.arange(len(self.levels))), np.float64)

    def check_known(self, levels: tuple[str, ...]) -> None:
        """Refuse a column whose categories are all new, as when codes stand for names."""
        find = name_finder(self.levels, loose=True)
        if len(levels) > 1 and len(self.levels) < MOST_LEVELS and not any(map(find, levels)):
            raise InputError(
                f"The feature {self.name!r} holds {listing(levels, 4)}, but the rule was learnt "
                f"from {listing(self.levels, 4)}. Use the same names; or, if every category is "
                "new, empty the column."
            )


Feature = NumericFeature | NominalFeature


@dataclass(frozen=True)
class Preparation:
    """The columns that a model reads, and how each becomes its inputs.

    Attributes
    ----------
    features : tuple
    n_columns : int
        The width of the training table. A table without names must match it.
    named : bool
        Whether that table had names.
    """

    features: tuple[Feature, ...]
    n_columns: int
    named: bool

    @classmethod
    def fit(
        cls, table: FeatureTable, columns: Sequence[int] | None = None, *, scale: bool = True
    ) -> Self:
        """Learn from training rows. A column that never varies in them is left out."""
        positions = range(len(table.names)) if columns is None else columns
        features = (_fit_feature(table, position, scale) for position in positions)
        varying = tuple(feature for feature in features if feature is not None)
        if not varying:
            raise InputError(
                "No feature varies among the training rows, so there is nothing to learn from. "
                "Check the columns, or add rows."
            )
        return cls(varying, len(table.names), table.named)

    def selected(self, table: FeatureTable, y: Ints) -> Self:
        """Keep the features that CFS chooses on these training rows."""
        positions = [feature.position for feature in self.features]
        chosen = select_features(table.values[:, positions], y, table.nominal[positions]).columns
        return type(self)(tuple(self.features[i] for i in chosen), self.n_columns, self.named)

    @property
    def names(self) -> tuple[str, ...]:
        """The columns that are needed."""
        return tuple(feature.name for feature in self.features)

    @property
    def nominal_names(self) -> tuple[str, ...]:
        """Those of them that are read as text."""
        return tuple(each.name for each in self.features if isinstance(each, NominalFeature))

    @property
    def input_names(self) -> tuple[str, ...]:
        """A name for each input: the column's, with ``=level`` for a nominal one."""
        return tuple(
            name
            for feature in self.features
            for name in (
                [f"{feature.name}={level}" for level in feature.levels]
                if isinstance(feature, NominalFeature)
                else [feature.name]
            )
        )

    @property
    def numeric_inputs(self) -> Bools:
        """Which inputs come from numeric columns."""
        widths = [len(getattr(feature, "levels", [None])) for feature in self.features]
        return np.repeat([isinstance(each, NumericFeature) for each in self.features], widths)

    def transform(self, table: FeatureTable) -> Floats:
        """Return the inputs for a table that has the needed names."""
        places = {name: index for index, name in enumerate(table.names)}
        return np.hstack(
            [
                feature.inputs(table.values[:, place], table.levels[place])
                for feature in self.features
                for place in [places[feature.name]]
            ]
        )

    def read(self, X: Data) -> Floats:
        """Return the inputs for a frame, matched by name, or an array, matched by position."""
        names, columns, named = split_columns(X)
        by_name = dict(zip(names, columns, strict=True))
        absent = [name for name in self.names if name not in by_name]
        if named and not absent:
            columns = [by_name[name] for name in self.names]
        elif named and self.named:
            raise InputError(
                f"The rule needs the column {listing(absent)}, but the table has "
                f"{listing(names)}. Add or rename it."
            )
        elif len(columns) == self.n_columns:
            columns = [columns[feature.position] for feature in self.features]
        else:
            raise InputError(
                f"The table has {len(columns):,} columns, but the rule was learnt from "
                f"{self.n_columns:,}. Give the same columns in the same order."
            )
        nominal = [isinstance(feature, NominalFeature) for feature in self.features]
        table = FeatureTable.from_columns(self.names, columns, nominal, named)
        for feature, levels in zip(self.features, table.levels, strict=True):
            if isinstance(feature, NominalFeature) and len(table) >= _ROWS_TO_JUDGE:
                feature.check_known(levels or ())
        return self.transform(table)

    def to_json(self) -> Json:
        features = [asdict(feature) for feature in self.features]
        for feature in features:
            if "levels" in feature:
                feature["levels"] = list(feature["levels"])
        return {"features": features, "n_columns": self.n_columns, "named": self.named}

    @classmethod
    def from_json(cls, record: Json) -> Self:
        n_columns = records.entry(record, "n_columns", int)
        features = tuple(map(_feature_from_json, records.entry(record, "features", list)))
        if not features or len({feature.name for feature in features}) < len(features):
            raise InputError("there must be at least one feature, each with its own name")
        if not all(0 <= feature.position < n_columns for feature in features):
            raise InputError(f"each feature's position must be below {n_columns}")
        return cls(features, n_columns, records.entry(record, "named", bool))


def _fit_feature(table: FeatureTable, position: int, scale: bool) -> Feature | None:
    name, levels, values = table.names[position], table.levels[position], table.values[:, position]
    known = values[~np.isnan(values)]
    if levels is not None:
        counts = np.bincount(known.astype(np.int64))
        common = np.sort(np.argsort(-counts, kind="stable")[:MOST_LEVELS])
        kept = tuple(levels[code] for code in common if 0 < counts[code] < len(values))
        return NominalFeature(name, position, kept) if kept else None
    if not known.size or not known.std() > 0 or known.min() == known.max():
        return None
    spread = float(known.std()) if scale else 1.0
    return NumericFeature(name, position, float(known.mean()), spread, float(np.median(known)))


def _feature_from_json(record: Json) -> Feature:
    name, position = records.entry(record, "name", str), records.entry(record, "position", int)
    if "levels" in record:
        levels = records.texts(record, "levels")
        if not levels:
            raise InputError(f"the feature {name!r} has no levels")
        return NominalFeature(name, position, levels)
    scale = records.number(record, "scale", least=np.finfo(np.float64).tiny)
    center, fill = records.number(record, "center"), records.number(record, "fill")
    return NumericFeature(name, position, center, scale, fill)
