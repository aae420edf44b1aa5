"""Prediction files, read as the shared options say."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rocfront.cli.console import Terminal
from rocfront.fronts.front import FrontRecord
from rocfront.io.columns.column_roles import says_fold
from rocfront.io.columns.labelled import LabelledFile, RoleNames
from rocfront.io.columns.predictions import read_predictions
from rocfront.io.columns.rule_rows import read_rows_like, read_rule_rows
from rocfront.problem.classes import natural_order
from rocfront.problem.errors import InputError
from rocfront.problem.matching import name_finder
from rocfront.problem.predictions import Predictions
from rocfront.problem.rows import Rows
from rocfront.problem.types import Data
from rocfront.rules.rule import RuleRecord


@dataclass(frozen=True)
class Reader:
    """The flags that say how to read a file."""

    label: str | None = None
    scores: str | None = None
    positive: str | None = None
    score_type: str | None = None
    weight: str | None = None
    group: str | None = None
    subgroup: Sequence[str] = ()
    amount: str | None = None

    @property
    def flags(self) -> list[str]:
        """Those that were given, as the user would type them."""
        given = [(name, value) for name, value in vars(self).items() if isinstance(value, str)]
        given += [("subgroup", column) for column in self.subgroup]
        return [f"--{name.replace('_', '-')}={value}" for name, value in given]

    @property
    def _roles(self) -> RoleNames:
        return RoleNames(
            label=self.label,
            weight=self.weight,
            group=self.group,
            subgroup=self.subgroup,
            amount=self.amount,
        )

    def predictions(self, source: str, terminal: Terminal) -> Predictions:
        """Read and check a predictions file, printing each guess."""
        file = read_predictions(
            source,
            scores=self.scores,
            positive=self.positive,
            score_type=self.score_type,
            **self._roles,
        )
        return self._checked(file, source, terminal)

    def _checked(self, file: LabelledFile, source: str, terminal: Terminal) -> Predictions:
        terminal.notes(file.notes)
        classes = natural_order(file.y_true.categories)
        try:
            predictions = Predictions.checked(
                file.y_true,
                file.inputs,
                classes=classes,
                positive=None if self.positive is None else name_finder(classes)(self.positive),
                score_type=file.score_type,
                sample_weight=file.sample_weight,
                groups=file.groups,
                file_columns=file.columns,
            )
        except InputError as error:
            raise InputError(f"{source}: {error}") from None
        terminal.notes(predictions.notes)
        warnings = (*file.warnings, *predictions.warnings)
        folds = (c for c in file.table.columns if says_fold(c) and c not in file.inputs)
        return replace(predictions, warnings=warnings, fold_column=next(folds, None))

    def test_rows(self, source: str | None, like: Predictions, terminal: Terminal) -> Rows | None:
        """Read a second file, whose columns and score type are those of the first."""
        if source is None:
            return None
        file = read_rows_like(source, like.sample.classes, like.layout, **self._roles)
        terminal.notes(file.notes)
        terminal.warnings(file.warnings)
        try:
            return like.more_rows((file.y_true, file.inputs, file.sample_weight, file.groups))
        except InputError as error:
            raise InputError(f"{source}: {error}") from None

    def rule_file(
        self, source: str, rule: RuleRecord | FrontRecord, terminal: Terminal
    ) -> LabelledFile:
        """Read labelled rows for a saved rule or front."""
        file = read_rule_rows(source, rule, scores=self.scores, **self._roles)
        terminal.notes(file.notes)
        terminal.warnings(file.warnings)
        return file

    def rule_rows(
        self, source: str, rule: RuleRecord | FrontRecord, terminal: Terminal
    ) -> tuple[Data, ...]:
        """Give those rows as labels, inputs, weights and groups."""
        file = self.rule_file(source, rule, terminal)
        return file.y_true, file.inputs, file.sample_weight, file.groups


def name_list(text: str | None) -> list[str] | None:
    """Split ``A,B,C``. A name that holds a comma is quoted, as in CSV."""
    return None if text is None else [name.strip() for name in next(csv.reader([text]), [])]
