"""Finding the true classes beside a model's output, and never the predicted ones."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache

import numpy as np
import pandas as pd

from rocfront.evidence.cut_labels import are_cut_from
from rocfront.io.columns.calls import follows, has_margin, is_predicted_well, mean_auc
from rocfront.io.columns.column_roles import (
    label_rank,
    name_mentions,
    says_bookkeeping,
    says_from_truth,
    says_predicted,
    says_score,
    says_truth,
)
from rocfront.io.columns.labels import Labels, possible_features, tidy_labels
from rocfront.io.tables import Rows, Table
from rocfront.io.tables.numbers import is_number
from rocfront.problem.capacity import MAX_CLASSES
from rocfront.problem.errors import InputError, listing
from rocfront.problem.matching import best_families, class_mentions, spelling_key, words
from rocfront.problem.types import Ints

_ANSWERS = {"yes", "no", "y", "n", "true", "false", "t", "f"}


class TruthSearch:
    """Weighs the columns that may hold the true classes.

    Attributes
    ----------
    ranks : dict
        How well each one's name speaks for it: `label_rank`, or 1.5 for a name that the model's
        output repeats, and 2.5 for the name that the truth had in an earlier file.
    """

    def __init__(self, table: Table, columns: Sequence[str], earlier: Collection[str] = ()) -> None:
        self._table = table
        possible = [
            column
            for column in columns
            if not (says_predicted(column) or says_bookkeeping(column) or says_score(column))
            and not (says_from_truth(column) and _are_answers(table.sample[column]))
        ]
        outputs = [c for c in table.columns if says_predicted(c) or says_score(c)]
        known = {c for found in map(name_mentions(possible), outputs) for c in found}
        usual = set(map(table.find, earlier))
        self.ranks = {
            c: max(label_rank(c), 1.5 * (c in known), 2.5 * (c in usual)) for c in possible
        }

    def classes_column(self, rows: Rows) -> str:
        """Choose a column that shows what the classes are, though it may prove to be predicted."""
        table = self._table
        least = 1 if max(self.ranks.values(), default=0) > 1 else 0
        labels = {c: tidy_labels(rows, c) for c, rank in self.ranks.items() if rank >= least}
        # Where the classes are real and fake, a column named real is a score.
        names = {spelling_key(n) for c in labels if self.ranks[c] for n in labels[c].categories}
        kept = [c for c in labels if c not in table.numeric or spelling_key(c) not in names]
        scored = _scored_classes(table, {column: labels[column] for column in kept})
        called = [set(tidy_labels(rows, c).categories) for c in rows.texts if says_predicted(c)]

        def merit(column: str) -> tuple[float, ...]:
            classes, rank = set(labels[column].categories), self.ranks[column]
            return (
                rank > 1,
                rank * (rank > 2),
                scored[column],
                rank,
                classes in called,
                len(classes) == 2,
            )

        best = max(scored, key=merit, default=None)
        if best is None or not any(merit(best)):
            raise self._none()
        rivals = [column for column in scored if merit(column) == merit(best)]
        if not all(
            set(labels[c].categories) == set(labels[best].categories)
            or _split_alike(labels[c], labels[best])
            for c in rivals
        ):
            raise self._several(rivals)
        # A code and its name are one answer; take the one that the score columns are named after.
        twins = [
            c
            for c in scored
            if c == best or (self.ranks[c] and _split_alike(labels[c], labels[best]))
        ]
        return max(twins, key=lambda column: (scored[column], merit(column)))

    def choose(
        self,
        options: Mapping[str, Ints],
        scores: pd.DataFrame | None,
        lone: int,
        used: Collection[str],
    ) -> str:
        """Choose among columns of classes, given as positions, by name and by the scores."""
        table, ranks = self._table, self.ranks
        copies: dict[bytes, str] = {}
        for column in sorted(filter(options.__contains__, ranks), key=lambda c: -ranks[c]):
            copies.setdefault(options[column].astype(np.int16).tobytes(), column)
        distinct = {column: options[column] for column in copies.values()}
        if not distinct:
            raise self._none()
        if scores is None or max(ranks[c] for c in distinct) == 3:
            return self._by_name(distinct) or self._last(list(distinct), used)
        values = scores.to_numpy()
        predicted = [
            column
            for column, y in distinct.items()
            if "y" not in words(column)
            if follows(y, values) or (not says_truth(column) and are_cut_from(y, values))
            if not (says_truth(column) and has_margin(y, values))
        ]
        live = {c: y for c, y in distinct.items() if c not in predicted}
        named = self._by_name(live)
        if named and len(live) == 1:
            return named
        fitting = [c for c, y in live.items() if is_predicted_well(y, values, lone)]
        if named:
            rivals = [c for c in fitting if c != named and not follows(live[c], values)]
            is_weak = ranks[named] < 2 and named not in fitting
            if rivals and (
                is_weak or (ranks[named] <= 2 and mean_auc(live[named], values) > 0.995)
            ):
                raise self._several([named, *rivals])
            return named
        if len(live) == 1:
            (column,) = live
            has_calls = predicted or any(map(label_rank, table.columns))
            is_alone = not has_calls and not possible_features(table, [column, *used])
            if is_alone or not _are_answers(table.sample[column]):
                return column
        # Tools add their output after the input, whose last column is usually the target.
        if len(fitting) == 1 and fitting[0] == max(live, key=table.columns.index):
            return fitting[0]
        if len(live) > 1 and not predicted:
            raise self._several([*fitting, *(c for c in live if c not in fitting)])
        raise self._none(predicted, list(live))

    def _by_name(self, columns: Collection[str]) -> str | None:
        top = max((self.ranks[column] for column in columns), default=0)
        best = [column for column in columns if self.ranks[column] == top > 0]
        if len(best) > 1:
            raise self._several(best)
        return best[0] if best else None

    def _last(self, columns: list[str], used: Collection[str]) -> str:
        """Choose without scores. Any column of 0 and 1 would fit, so its place must speak too."""
        if len(columns) > 1:
            raise self._several(columns)
        (column,) = columns
        last = [c for c in self._table.columns if c not in used and not says_predicted(c)][-1]
        if column != last and _are_answers(self._table.sample[column]):
            raise self._none([], columns)
        return column

    def _several(self, columns: Sequence[str]) -> InputError:
        return InputError(
            f"{self._table.name}: the true classes could be in {listing(columns)}. "
            "Name their column with --label."
        )

    def _none(self, predicted: Sequence[str] = (), doubtful: Sequence[str] = ()) -> InputError:
        table = self._table
        if table.unnamed.issuperset(table.columns) and not predicted:
            return InputError(
                f"{table.name} has no column names, so nothing says which column scores which "
                "class. Add a header such as truth,CLASS,CLASS, give column numbers as --label 1 "
                "--scores CLASS=2,CLASS=3, or give the true classes with --label-file."
            )
        cause = "A column of predicted classes is never taken for them."
        if predicted:
            cause = (
                f"{listing(predicted)} is just what the scores predict in every row, or nearly, "
                "so it seems to hold predicted classes."
            )
        if doubtful:
            cause += f" {listing(doubtful, 4)} may be a feature: the scores do not predict it well."
        return InputError(
            f"{table.name}: no column clearly holds the true classes. {cause} The columns are "
            f"{listing(table.columns, 20)}. Name the true classes with --label COL, or give them "
            "with --label-file FILE."
        )


def _are_answers(cells: Sequence[str]) -> bool:
    """Tell whether these are values that many a column has, such as 0 and 1, or yes and no."""
    return all(is_number(cell) or spelling_key(cell) in _ANSWERS for cell in set(cells) if cell)


def _scored_classes(table: Table, labels: Mapping[str, Labels]) -> dict[str, int]:
    """Count, for each column of labels, the classes that other columns are named after."""
    named = table.numeric - table.unnamed
    mentions = class_mentions([column for column in table.columns if column in named])

    @cache
    def scores(classes: tuple[str, ...], but: str | None = None) -> list[str]:
        others = [column for column in mentions(classes) if column != but]
        families = best_families(others, classes) if len(classes) <= MAX_CLASSES else []
        return list(families[0].columns.values()) if families else []

    classes = {column: (*values.categories,) for column, values in labels.items()}
    return {
        column: len(scores(own, column) if column in scores(own) else scores(own))
        for column, own in classes.items()
    }


def _split_alike(first: Labels, second: Labels) -> bool:
    pairs = first.codes.astype(np.int64) * len(second.categories) + second.codes
    return len(pd.unique(pairs)) == len(first.categories) == len(second.categories)
