"""Prediction files, read as the shared options say."""

import csv
from dataclasses import dataclass, fields, replace

from rocfront.cli.console import Terminal
from rocfront.fronts.front import FrontRecord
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

    @property
    def flags(self) -> list[str]:
        """Those that were given, as the user would type them."""
        given = {field.name: getattr(self, field.name) for field in fields(self)}
        return [
            f"--{k.replace('_', '-')}={value}" for k, value in given.items() if value is not None
        ]

    def predictions(self, source: str, terminal: Terminal) -> Predictions:
        """Read and check a predictions file, printing each guess."""
        file = read_predictions(source, **vars(self))
        terminal.notes(file.notes)
        classes = natural_order(file.y_true.categories)
        try:
            predictions = Predictions.checked(
                file.y_true,
                file.y_score,
                classes=classes,
                positive=None if self.positive is None else name_finder(classes)(self.positive),
                score_type=file.score_type,
                sample_weight=file.sample_weight,
                groups=file.groups,
                file_columns=file.score_columns,
            )
        except InputError as error:
            raise InputError(f"{source}: {error}") from None
        terminal.notes(predictions.notes)
        warnings = (*file.warnings, *predictions.warnings)
        return replace(predictions, warnings=warnings, fold_column=file.fold_column)

    def test_rows(self, source: str | None, like: Predictions, terminal: Terminal) -> Rows | None:
        """Read a second file, whose columns and score type are those of the first."""
        if source is None:
            return None
        roles = {"label": self.label, "weight": self.weight, "group": self.group}
        file = read_rows_like(source, like.sample.classes, like.layout, **roles)
        terminal.notes(file.notes)
        terminal.warnings(file.warnings)
        try:
            return like.more_rows((file.y_true, file.rows, file.sample_weight, file.groups))
        except InputError as error:
            raise InputError(f"{source}: {error}") from None

    def rule_rows(
        self, source: str, reader: RuleRecord | FrontRecord, terminal: Terminal
    ) -> tuple[Data, ...]:
        """Read labels, rows, weights and groups for a saved rule or front."""
        roles = {"label": self.label, "weight": self.weight, "group": self.group}
        file = read_rule_rows(source, reader, scores=self.scores, **roles)
        terminal.notes(file.notes)
        terminal.warnings(file.warnings)
        return file.y_true, file.rows, file.sample_weight, file.groups


def name_list(text: str | None) -> list[str] | None:
    """Split ``A,B,C``. A name that holds a comma is quoted, as in CSV."""
    return None if text is None else [name.strip() for name in next(csv.reader([text]), [])]
