"""Finding, in a new table, the columns that a rule reads."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from rocfront.io.columns.calls import Confidence
from rocfront.io.columns.column_roles import label_rank
from rocfront.io.columns.feature_columns import feature_frame
from rocfront.io.columns.labels import Labels, class_columns, measurements, renamed
from rocfront.io.columns.layouts import Layout, as_numbers, memory_table
from rocfront.io.columns.lone_score import Calls
from rocfront.io.columns.score_columns import pair_requested, requested_columns
from rocfront.io.saved.rule_record import Inputs
from rocfront.io.tables import FileName, Rows, Table, read_table
from rocfront.problem.classes import Classes, label_text
from rocfront.problem.errors import InputError, listing
from rocfront.problem.matching import (
    best_families,
    match_columns,
    name_finder,
    names_say_logit,
    names_say_probability,
)
from rocfront.problem.preparation import NominalFeature, Preparation
from rocfront.problem.scores import ScoreLayout

_NUMBERED = re.compile(r"column [0-9]+")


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
        if isinstance(inputs, Preparation):
            if scores:
                raise InputError("This rule reads features, not scores. Leave --scores out.")
            by_name = _feature_columns(
                table, inputs, [c for c in table.columns if c not in reserved]
            )
            nominal = {by_name[name] for name in inputs.nominal_names}
            texts = {c for c in by_name.values() if c in nominal or _holds_truths(table, c)}
            table.check_distinct(by_name.values())
            return cls(
                inputs, by_name, [c for c in by_name.values() if c not in texts], sorted(texts)
            )
        layout = Layout(table, inputs.columns)
        plain = layout.preview
        free = [column for column in plain.columns if column not in reserved]
        columns = _given(plain, inputs, scores) if scores else _scores(plain, inputs, free)
        is_paired = bool(scores) and any(requested_columns(plain, scores or "").values())
        confidence = None if is_paired else _confidence(plain, inputs, columns, free)
        families = (
            best_families(measurements(plain, free), inputs.classes.texts)
            if len(columns) == 1
            else []
        )
        spare = [
            c for f in families if columns[0] in f.columns.values() for c in f.columns.values()
        ]
        needed = [*columns, *spare, *([confidence.call] if confidence else [])]
        sources = dict.fromkeys(c for name in needed for c in layout.origins.get(name, [name]))
        table.check_distinct(sources)
        numbers = measurements(table, list(sources)) + [
            c for c in columns if c not in layout.origins
        ]
        found = dict(zip(inputs.columns, columns, strict=True))
        as_texts = [column for column in sources if column not in numbers]
        return cls(inputs, found, list(dict.fromkeys(numbers)), as_texts, layout, confidence, spare)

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
        find = name_finder(feature.levels)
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


def _confidence(
    table: Table, layout: ScoreLayout, columns: list[str], free: list[str]
) -> Confidence | None:
    """Tell whether a lone score is the confidence in the predicted class."""
    classes, former = layout.classes.texts, Confidence.named(layout.columns[0])
    if len(columns) > 1 or (not former and match_columns(columns, classes)):
        return None
    owner = classes[layout.scored[0]]
    texts = class_columns(table, columns)
    rows = memory_table(table, {c: table.sample[c] for c in (*texts, *columns)}).read(
        columns, texts
    )
    calls = Calls(
        rows, [c for c in texts if c in free], classes, owner, len(free) < len(table.columns)
    )
    reading = calls.explained_by(columns[0])
    if former and (call := table.find(former.call)) in free:
        is_plain = reading and not reading.confidence and (rows.numbers(columns[0]) < 0.5).any()
        if is_plain and reading and reading.owner == owner:
            return None
        found = Confidence(columns[0], call or "", owner)
    elif reading and reading.confidence and reading.call in calls.certain:
        found = reading.confidence
    elif former:
        raise _lacking(table, [former.call], " pair the score as --scores CLASS=COLUMN,")
    else:
        return None
    table.note(found.note)
    return found


def _given(table: Table, layout: ScoreLayout, scores: str | Sequence[str]) -> list[str]:
    wanted = [layout.classes.texts[index] for index in layout.scored]
    owner = wanted[0] if len(wanted) == 1 else None
    paired = pair_requested(requested_columns(table, scores), layout.classes.texts, owner).columns
    if absent := [name for name in wanted if name not in paired]:
        raise InputError(
            f"The rule reads the score of {listing(absent)}, which --scores does not give. "
            "Pair them as --scores CLASS=COLUMN,CLASS=COLUMN."
        )
    return [paired[name] for name in wanted]


def _scores(table: Table, layout: ScoreLayout, free: list[str]) -> list[str]:
    """Find the scores by the names that they had, or else by their classes' names."""
    if len(layout.columns) == len(free) == 1 and free[0] in table.unnamed:
        return free
    former = Confidence.named(layout.columns[0])
    if same := _by_name(table, layout.columns, free) or (
        former and _by_name(table, [former.column], free)
    ):
        if table.unnamed.intersection(same):
            table.note(f"The scores are read by position, from {listing(same, 6)}.")
        return same
    named = _named_as_scores(table, layout.classes, free)
    try:
        found = [named[at] for at in layout.locate(named)]
    except InputError:
        absent = [name for name in layout.columns if table.find(name) not in free]
        if table.find(stem := layout.columns[0].partition("[")[0]) in free:
            raise InputError(
                f"{table.name} has the one column {stem!r}, where the rule reads "
                f"{listing(absent, 4)}. Give each case one row, with the score of every class."
            ) from None
        raise _lacking(table, absent or layout.columns, " name it with --scores,") from None
    says_other = names_say_logit if layout.score_type == "probability" else names_say_probability
    if says_other(found, layout.classes.texts):
        raise InputError(
            f"{table.name}: the rule was made from {listing(layout.columns, 4)}, of the type "
            f"{layout.score_type}, but {listing(found, 4)} is named as another type. Give the "
            "same kind of scores; if these are, name them with --scores."
        )
    table.note(f"The rule's {listing(layout.columns, 4)} is read from {listing(found, 4)}.")
    return found


def _named_as_scores(table: Table, classes: Classes, free: list[str]) -> list[str]:
    """List the columns named after the classes, but for one-hot labels and features such as x1."""
    numeric = [c for c in free if c in table.numeric and c not in table.unnamed]
    likely = {
        column
        for names in {classes.texts, tuple(map(label_text, classes.labels))}
        for family in best_families(numeric, names)
        if (family.is_plain or family.says_score) and label_rank(family.prefix) < 3
        for column in (*family.columns.values(), *family.strays(numeric).values())
    }
    return [column for column in numeric if column in likely]


def _feature_columns(table: Table, preparation: Preparation, free: list[str]) -> dict[str, str]:
    """Find the features by name; by position, where the rule or the table has no names."""
    names, width = preparation.names, preparation.n_columns
    is_numbered = all(map(_NUMBERED.fullmatch, names))
    is_bare = table.unnamed.issuperset(free)
    same = _by_name(table, names, free)
    # Without its label, a table that has no names may have shifted.
    if same and not (is_numbered and len(free) == width):
        return dict(zip(names, same, strict=True))
    if preparation.named and not is_numbered and not is_bare:
        raise _lacking(table, [name for name in names if table.find(name) not in free] or names)
    free = [column for column in free if column != table.label]
    if len(free) == width + 1 and not is_numbered:
        label = max(reversed(free), key=label_rank)
        free = [column for column in free if column != label]
    if len(free) != width:
        raise InputError(
            f"{table.name}: the columns go by position, for lack of names, but there are "
            f"{len(free):,} where the rule was learnt from {width:,}. Give the same columns in "
            "the same order."
        )
    table.note(f"The features are read by position, from {listing(free, 4)}.")
    return {feature.name: free[feature.position] for feature in preparation.features}


def _by_name(table: Table, names: Sequence[str], free: Collection[str]) -> list[str] | None:
    found = [column for column in map(table.find, names) if column is not None]
    return found if len(set(found).intersection(free)) == len(names) else None


def _lacking(table: Table, absent: Sequence[str], other_mend: str = "") -> InputError:
    return InputError(
        f"{table.name} lacks the column {listing(absent)}, which the rule reads. Its columns are "
        f"{listing(table.columns, 20)}. Add it,{other_mend} or rename it."
    )
