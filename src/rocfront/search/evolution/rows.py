"""From the user's table to training and held-out inputs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from rocfront.evidence.independence import with_repeats_grouped
from rocfront.measures.rates import row_keys
from rocfront.problem.capacity import check_cells
from rocfront.problem.classes import Classes
from rocfront.problem.errors import counted, listing
from rocfront.problem.features import FeatureTable, usable_columns
from rocfront.problem.frames import aligned, side_columns
from rocfront.problem.matching import spelling_key
from rocfront.problem.preparation import MOST_LEVELS, Preparation
from rocfront.problem.reuse import vetted
from rocfront.problem.rows import OtherColumns, Rows
from rocfront.problem.splits import checked_holdout, split
from rocfront.problem.types import Data
from rocfront.rules.feature_model import FeatureModel
from rocfront.rules.rule_set import RuleSet
from rocfront.search.evolution.recipe import check_class_count
from rocfront.search.evolution.repeats import repeats_in

_FEWEST_CASES = 20


@dataclass(frozen=True, eq=False)
class PreparedRows:
    """The two sides of the split, as inputs, and what there is to say about them."""

    preparation: Preparation
    training: Rows
    held_out: Rows | None
    notes: tuple[str, ...]
    warnings: tuple[str, ...]
    # Why the held-out rows can certify nothing, if they repeat cases.
    dependence: str | None

    def as_read_by(self, rules: RuleSet, rows: Rows) -> Rows:
        """Keep the inputs that the rules read, since a model may have left some out."""
        model = rules.template.model
        assert isinstance(model, FeatureModel)
        if model.preparation == self.preparation:
            return rows
        places = {key: place for place, key in enumerate(_input_keys(self.preparation))}
        kept = [places[key] for key in _input_keys(model.preparation)]
        return replace(rows, inputs=rows.inputs[:, kept])


def _side_columns(table: FeatureTable, used: Sequence[int], *more: OtherColumns) -> dict[str, Data]:
    """Return the columns that might name cases. A feature can, such as a patient's number."""
    found = {name: values for read in more for name, values in read().items()}
    for column in used:
        values = table.values[:, column]
        if not (np.nan_to_num(values) % 1).any() and len(np.unique(values)) > _FEWEST_CASES:
            found[table.names[column]] = values
    return found


def _input_keys(preparation: Preparation) -> Iterator[tuple[str, str | None]]:
    for feature in preparation.features:
        for level in getattr(feature, "levels", [None]):
            yield feature.name, level


def prepare_rows(
    X: Data,
    y: Data,
    rng: np.random.Generator,
    *,
    select_features: bool = False,
    features: Sequence[str] | None = None,
    holdout: float = 0.0,
    test: tuple[Data, ...] | None = None,
    classes: Data = None,
    sample_weight: Data = None,
    groups: Data = None,
    others: OtherColumns = dict,
    independent: bool = True,
) -> PreparedRows:
    """Check and split the rows, and learn their preparation from the training side alone.

    Unless they are known to be ``independent``, rows that look like one case stay together.
    ``others`` reads the columns of a file that ``X`` leaves out.
    """
    y, X, sample_weight, groups = aligned(y=y, X=X, sample_weight=sample_weight, groups=groups)
    features = [features] if isinstance(features, str) else features
    table, known = FeatureTable.of(X, chosen=features), Classes.of(y, classes)
    check_class_count(len(known))
    columns, warnings = usable_columns(table, features)
    used = [table.names[column] for column in columns]
    sides = partial(_side_columns, table, columns, partial(side_columns, used, X, y), others)
    raw = Rows.checked(known, y, table.values, sample_weight, groups, others=sides)
    raw.require_every_class()
    found = None if independent else repeats_in(raw, raw.inputs[:, columns])
    raw, repeats = with_repeats_grouped(raw, found)
    warnings += repeats
    warnings += _respelt_classes(known)
    checked_holdout(holdout, has_test_rows=test is not None)
    if holdout > 0 and test is None:
        training, held_out = split(raw, holdout, rng)
    else:
        training, held_out = _sorted_by_content(raw, columns), None
    seen = replace(table, values=training.inputs)
    preparation = Preparation.fit(seen, columns)
    notes = list(_preparation_notes(preparation, seen, columns))
    if select_features:
        offered, preparation = len(preparation.names), preparation.selected(seen, training.y)
        kept = preparation.names
        notes.append(f"CFS kept {len(kept)} of {counted(offered, 'feature')}: {listing(kept)}.")
    check_cells(
        len(table), len(preparation.input_names), "With a column for each category, the table"
    )
    training = replace(training, inputs=preparation.transform(seen))
    if held_out is not None:
        unseen = replace(table, values=held_out.inputs)
        held_out = replace(held_out, inputs=preparation.transform(unseen))
    elif test is not None:
        held_out = vetted(_test_rows(test, known, preparation, used), training)
        warnings += held_out.warnings
        found = None if independent else repeats_in(held_out, held_out.inputs)
        held_out, repeats = with_repeats_grouped(held_out, found)
        warnings += [warning for warning in repeats if warning not in warnings]
    cause = None if found is None else found.message
    return PreparedRows(preparation, training, held_out, tuple(notes), tuple(warnings), cause)


def _respelt_classes(classes: Classes) -> list[str]:
    keys = Counter(map(spelling_key, classes.texts))
    alike = [name for name in classes.texts if keys[spelling_key(name)] > 1]
    return [
        f"The labels {listing(alike)} differ only in case or spaces, and are taken as different "
        "classes. If they are one, spell them alike."
    ] * bool(alike)


def _sorted_by_content(raw: Rows, columns: Sequence[int]) -> Rows:
    """Put the rows in an order of their own, so that the file's steers no search."""
    weights = [] if raw.weights is None else [raw.weights]
    content = np.column_stack([raw.inputs[:, columns], raw.y, *weights])
    # With the high bytes first, a number's last digit seldom moves its row.
    return raw.take(np.argsort(row_keys(content.astype(">f8"))))


def _test_rows(
    test: tuple[Data, ...], classes: Classes, preparation: Preparation, used: list[str]
) -> Rows:
    # The features come first everywhere else in this call, so that order is an easy slip.
    if (
        isinstance(test, tuple | list)
        and len(test) > 1
        and np.ndim(test[1]) == 1 < np.ndim(test[0])
    ):
        test = (test[1], test[0], *test[2:])
    rows = Rows.of_test(
        classes, test, preparation.read, others=lambda: side_columns(used, test[1], test[0])
    )
    rows.require_every_class("the test rows")
    return rows


def _preparation_notes(
    preparation: Preparation, seen: FeatureTable, columns: Sequence[int]
) -> Iterator[str]:
    used = set(preparation.names)
    if constant := [seen.names[column] for column in columns if seen.names[column] not in used]:
        yield f"Left out, as they do not vary among the training rows: {listing(constant)}."
    if crowded := [seen.names[c] for c in columns if len(seen.levels[c] or ()) > MOST_LEVELS]:
        yield f"Only the {MOST_LEVELS} commonest categories count in {listing(crowded)}."
    if gaps := np.isnan(seen.values[:, columns]).sum():
        yield (
            f"The training rows have {counted(gaps, 'missing value')}. A missing number becomes "
            "the training median, and a missing category matches none."
        )
