"""What a file of labelled rows holds, and the columns that describe its rows."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypedDict

import numpy as np
import pandas as pd

from rocfront.evidence.markers import names_training
from rocfront.io.columns.column_roles import says_weight
from rocfront.io.columns.labels import Labels, read_all, read_labels
from rocfront.io.tables import Rows, Table
from rocfront.io.tables.spreadsheet import SpreadsheetTable
from rocfront.problem.errors import InputError
from rocfront.problem.matching import says_row_weight
from rocfront.problem.rows import Sampling
from rocfront.problem.types import Floats, Ints


class RoleNames(TypedDict, total=False):
    """The columns that the options name. The weight ``none`` says that there are no weights."""

    label: str | None
    weight: str | None
    group: str | None
    subgroup: Sequence[str]
    amount: str | None
    # A rule's own side columns, which serve where the table has them and no option says otherwise.
    remembered: Sampling
    # A label file's other columns, in the rows' order. They describe rows, and are never inputs.
    beside_labels: Mapping[str, Any]


@dataclass(frozen=True)
class Roles:
    """A table's columns for those options. None of them is ever guessed to be anything else."""

    label: str | None
    weight: str | None
    group: str | None
    subgroups: tuple[str, ...]
    amount: str | None
    is_unweighted: bool
    beside_labels: Mapping[str, Any]

    @classmethod
    def find(cls, table: Table, names: RoleNames) -> Self:
        """Find the columns, refusing a label or a weight that has a second role."""

        def column(name: str | None, option: str) -> str | None:
            return None if name is None else table.column(name, option)

        def known(name: str | None, option: str) -> str | None:
            found = table.find(name) if name else None
            if found:
                table.note(f"The rule was picked with {option} {name}, so that column is used.")
            return found or None

        old = names.get("remembered", Sampling())
        subgroups = names.get("subgroup") or filter(
            None, (known(s, "--subgroup") for s in old.subgroups)
        )
        is_unweighted = names.get("weight") == "none" and not table.find("none")
        roles = cls(
            column(names.get("label"), "--label"),
            None
            if is_unweighted
            else column(names.get("weight") or known(old.weight, "--weight"), "--weight"),
            column(names.get("group") or known(old.group, "--group"), "--group"),
            tuple(dict.fromkeys(table.column(s, "--subgroup") for s in subgroups)),
            column(names.get("amount") or known(old.amount, "--amount"), "--amount"),
            is_unweighted,
            names.get("beside_labels", {}),
        )
        named = [*roles.numbers, *roles.texts]
        for sole in filter(None, (roles.label, roles.weight)):
            if named.count(sole) > 1:
                raise InputError(f"Two options name the column {sole!r}. Give it one role only.")
        table.check_distinct(named)
        return roles

    @property
    def numbers(self) -> list[str]:
        """The columns to read as numbers."""
        return [*filter(None, (self.weight, self.amount))]

    @property
    def texts(self) -> list[str]:
        """The columns to read as text."""
        return [*filter(None, (self.label, self.group)), *self.subgroups]

    @property
    def taken(self) -> set[str]:
        """Every column that has a role."""
        return {*self.numbers, *self.texts}

    def check_unused_weights(self, table: Table, used: Collection[str], has_features: bool) -> None:
        """Refuse to pass over row weights. Among features, a bare ``weight`` may be a body's."""
        if self.weight is not None or self.is_unweighted:
            return
        for column in filter(says_weight, table.columns):
            if column in (*used, *self.taken) or column not in table.numeric:
                continue
            is_clear = says_row_weight(column) or (len(column) > 2 and not has_features)
            if is_clear and len(set(table.read([column]).numbers(column))) > 1:
                raise InputError(
                    f"{table.name}: column {column!r} is named like row weights. Use them with "
                    f"--weight {column}, or count each row once with --weight none."
                )
            table.note(f"{column!r} is not used as row weights unless --weight names it.")


@dataclass(frozen=True, eq=False)
class LabelledFile:
    """True classes, with the scores or features of the same rows.

    Attributes
    ----------
    y_true : Categorical
        The labels as written or, for an existing rule, as that spells them.
    inputs : DataFrame
        Finite scores under the names of their classes; or features, NaN where missing. For an
        existing rule, either under the names that it knows.
    columns : dict
        The name that each column of ``inputs`` has in the file.
    label_columns : tuple of str
        Where the labels were: one column, or one-hot columns.
    warnings : tuple of str
        What may weaken the result. Each guess is in ``notes``.
    assigned : bool
        Whether the user said which class each score belongs to.
    order : ndarray or None
        The table's row for each row here, where they differ.
    """

    table: Table
    roles: Roles
    y_true: Labels
    inputs: pd.DataFrame
    columns: dict[str, str]
    label_columns: tuple[str, ...]
    warnings: tuple[str, ...]
    sample_weight: Floats | None = None
    groups: "Labels | None" = None
    subgroups: dict[str, Labels] = field(default_factory=dict)
    amount: Floats | None = None
    assigned: bool = False
    order: Ints | None = None

    @classmethod
    def read(
        cls,
        rows: Rows,
        roles: Roles,
        y_true: Labels,
        inputs: pd.DataFrame,
        columns: dict[str, str],
        label_columns: Sequence[str],
        warnings: Sequence[str],
    ) -> Self:
        """Add the rows' weights, groups, subgroups and amounts."""
        return cls(
            *(rows.table, roles, y_true, inputs, columns, (*label_columns,), (*warnings,)),
            sample_weight=not_negative(rows, roles.weight, "a weight"),
            groups=None if roles.group is None else read_labels(rows, roles.group, "a group"),
            subgroups={c: read_labels(rows, c, "a subgroup") for c in roles.subgroups},
            amount=not_negative(rows, roles.amount, "an amount"),
        )

    @property
    def notes(self) -> tuple[str, ...]:
        """Each guess that was made."""
        return (*self.table.notes,)

    @property
    def side_columns(self) -> tuple[Any, Any, Any, Any]:
        """The weights, groups, subgroups and amounts under their columns' names, or None."""

        def named(values: Any, name: str | None) -> Any:
            return None if values is None else pd.Series(values, index=self.inputs.index, name=name)

        weights, groups = (
            named(self.sample_weight, self.roles.weight),
            named(self.groups, self.roles.group),
        )
        return weights, groups, self.subgroups or None, named(self.amount, self.roles.amount)

    def other_columns(self) -> dict[str, Any]:
        """Read the columns that are not labels, inputs, weights or groups: floats or categories."""
        table = self.table
        used = {*self.columns.values(), *self.label_columns, self.roles.weight, self.roles.group}
        others = [column for column in table.filled if column not in used]
        found = dict(self.roles.beside_labels)
        if others:
            rows = read_all(table, others)
            read: dict[str, Any] = rows.parsed | rows.texts
            found = {column: read[column] for column in others} | found
        return found if self.order is None else {c: v[self.order] for c, v in found.items()}

    def take(self, order: Ints) -> Self:
        """Put the table's rows in this order."""
        sides = {name: getattr(self, name) for name in ("sample_weight", "groups", "amount")}
        return replace(
            self,
            y_true=self.y_true[order],
            inputs=self.inputs.iloc[order].reset_index(drop=True),
            subgroups={name: values[order] for name, values in self.subgroups.items()},
            order=order,
            **{name: values[order] for name, values in sides.items() if values is not None},
        )


def check_sheet(table: Table) -> None:
    """Refuse to judge a model on a sheet that is named as its training rows."""
    if isinstance(table, SpreadsheetTable) and names_training(table.sheet):
        raise InputError(
            f"{table.name}: the sheet {table.sheet!r} is named as training rows, on which a "
            "model's scores are optimistic. Save the sheet of held-out rows alone. If this model "
            "never saw these rows, rename the sheet."
        )


def not_negative(rows: Rows, column: str | None, noun: str) -> Floats | None:
    if column is None:
        return None
    values = rows.numbers(column)
    bad = ~(np.isfinite(values) & (values >= 0))
    if bad.any():
        raise rows.refusal(column, bad, f"{noun} of 0 or more")
    return values
