"""Finding, in a new table, the columns that a rule reads."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from rocfront.io.columns.calls import Confidence
from rocfront.io.columns.feature_columns import feature_frame
from rocfront.io.columns.labels import Labels, measurements, renamed
from rocfront.io.columns.layouts import Layout, as_numbers
from rocfront.io.columns.rule_names import (
    find_confidence,
    find_features,
    given_scores,
    usual_scores,
)
from rocfront.io.columns.score_columns import requested_columns
from rocfront.io.saved.rule_record import Inputs
from rocfront.io.tables import FileName, Rows, Table, read_table
from rocfront.problem.errors import InputError, listing
from rocfront.problem.matching import best_families, name_finder
from rocfront.problem.preparation import NominalFeature
from rocfront.problem.scores import ScoreLayout


def open_table(source: FileName, inputs: Inputs) -> Table:
    """Open a table that should hold these columns."""
    names = inputs.columns if isinstance(inputs, ScoreLayout) else inputs.names
    return read_table(source, expected=names)


@dataclass(frozen=True)
class RuleColumns:
    """The column for each one that a rule reads, and the warnings so far.

    Attributes
    ----------
    numbers, texts : sequence of str
        The table's columns to read, in either way.
    spare : sequence of str
        The score of the other one of two classes, which is only checked.
    """

    inputs: Inputs
    columns: dict[str, str]
    numbers: Sequence[str]
    texts: Sequence[str]
    layout: Layout | None = None
    confidence: Confidence | None = None
    spare: Sequence[str] = ()
    warnings: dict[str, str] = field(default_factory=dict)

    @classmethod
    def locate(
        cls,
        table: Table,
        inputs: Inputs,
        reserved: Collection[str | None] = (),
        scores: str | Sequence[str] | None = None,
    ) -> "RuleColumns":
        """Find them outside the ``reserved`` columns. ``scores`` overrules the rule's names."""
        if isinstance(inputs, ScoreLayout):
            return cls._of_scores(Layout(table, inputs.columns), inputs, reserved, scores)
        if scores:
            raise InputError("This rule reads features, not scores. Leave --scores out.")
        found = find_features(table, inputs, [c for c in table.columns if c not in reserved])
        table.check_distinct(found.values())
        nominal = {found[name] for name in inputs.nominal_names}
        texts = {c for c in found.values() if c in nominal or _holds_truths(table, c)}
        return cls(inputs, found, [c for c in found.values() if c not in texts], sorted(texts))

    @classmethod
    def _of_scores(
        cls,
        layout: Layout,
        inputs: ScoreLayout,
        reserved: Collection[str | None],
        scores: str | Sequence[str] | None,
    ) -> "RuleColumns":
        table, plain, origins = layout.table, layout.preview, layout.origins
        free = [column for column in plain.columns if column not in reserved]
        columns = (
            given_scores(plain, inputs, scores) if scores else usual_scores(plain, inputs, free)
        )
        is_paired = scores and any(requested_columns(plain, scores).values())
        confidence = None if is_paired else find_confidence(plain, inputs, columns, free)
        fractions = measurements(plain, free) if len(columns) == 1 else []
        pairs = (
            family.columns.values() for family in best_families(fractions, inputs.classes.texts)
        )
        spare = [column for pair in pairs if columns[0] in pair for column in pair]
        needed = [*columns, *spare, *([confidence.call] if confidence else [])]
        sources = list(dict.fromkeys(c for name in needed for c in origins.get(name, [name])))
        table.check_distinct(sources)
        numbers = {*measurements(table, sources), *(c for c in columns if c not in origins)}
        found = dict(zip(inputs.columns, columns, strict=True))
        texts = [column for column in sources if column not in numbers]
        return cls(inputs, found, sorted(numbers), texts, layout, confidence, spare)

    def frame(self, rows: Rows) -> pd.DataFrame:
        """Gather checked values, under the names that the rule knows."""
        if isinstance(self.inputs, ScoreLayout):
            return self._scores(rows, self.inputs)
        features, _ = feature_frame(rows, list(self.columns.values()), set(self.texts))
        features.columns = pd.Index(self.columns)
        for feature in self.inputs.features:
            if isinstance(feature, NominalFeature):
                features[feature.name] = self._known_levels(feature, features[feature.name])
        return features

    def _scores(self, rows: Rows, inputs: ScoreLayout) -> pd.DataFrame:
        assert self.layout is not None
        origins = self.layout.origins
        for name, values in self.layout.derive({**rows.parsed, **rows.texts}).items():
            if name in origins and self.confidence and name == self.confidence.call:
                rows.texts[name] = values
            elif name in origins and name in (*self.columns.values(), *self.spare):
                rows.parsed[name] = as_numbers(values)
                if (bad := ~(rows.parsed[name] < np.inf)).any():
                    raise rows.refusal(origins[name][0], bad, "one finite score for each class")
        if self.confidence:
            score = self.confidence.values(rows, inputs.classes.texts)
            return pd.DataFrame(dict.fromkeys(self.columns, score))
        if self.spare:
            rows.frame({column: column for column in self.spare}, masked=True)
        scores = rows.frame(self.columns, masked=True)
        bad = inputs.impossible(scores.to_numpy())
        if bad.any():
            column = list(self.columns.values())[bad.argmax() % bad.shape[1]]
            raise rows.refusal(
                origins.get(column, [column])[0],
                np.asarray(bad.any(axis=1)),
                f"a probability from 0 to {inputs.total:g}",
                "The rule was made from probabilities. Divide percentages by 100; for other "
                "scores, make it again with --score-type logit or score.",
            )
        return scores

    def _known_levels(self, feature: NominalFeature, values: "pd.Series[str]") -> Labels:
        """Spell each value as the rule learnt it, and warn of those that it did not."""
        find = name_finder(feature.levels, loose=True)
        if new := [value for value in values.cat.categories if find(value) is None]:
            self.warnings.setdefault(
                feature.name,
                f"Column {self.columns[feature.name]!r} holds values that the rule did not learn "
                f"from, such as {listing(new[:3])}. They count as missing.",
            )
        return renamed(pd.Categorical(values), lambda value: find(value) or value)


def _holds_truths(table: Table, column: str) -> bool:
    """Tell whether a column is of true and false, which a rule may have learnt as 1 and 0."""
    return any(cell.strip().lower() in ("true", "false") for cell in set(table.sample[column]))
