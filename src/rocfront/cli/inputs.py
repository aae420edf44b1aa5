"""Prediction files, read as the shared options say."""

import csv
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from rocfront.choice.checking import labelled_rows
from rocfront.choice.reconditioning import conditions_of
from rocfront.cli.console import Terminal
from rocfront.io.columns.joining import LabelFile, in_order_of
from rocfront.io.columns.labelled import LabelledFile, RoleNames
from rocfront.io.columns.predictions import read_predictions
from rocfront.io.columns.rule_rows import read_rows_like, read_rule_rows
from rocfront.problem.classes import natural_order
from rocfront.problem.errors import InputError
from rocfront.problem.matching import name_finder
from rocfront.problem.predictions import Predictions
from rocfront.problem.rows import Rows
from rocfront.rules.rule import RuleRecord


@dataclass
class Reader:
    """The flags that say how to read a file."""

    label: str | None = None
    scores: str | None = None
    positive: str | None = None
    score_type: str | None = None
    weight: str | None = None
    group: str | None = None
    label_file: str | None = None
    id: str | None = None
    has_test: bool = False
    subgroup: Sequence[str] = ()
    amount: str | None = None
    equal_groups: bool = False
    independent: bool = False
    # What the first file leaves to the test file: unused labels, and its labels' column.
    _labels: LabelFile | None = field(default=None, init=False)
    _label_columns: Sequence[str] = field(default=(), init=False)

    @property
    def flags(self) -> list[str]:
        """Those that were given, as the user would type them."""
        given = [(name, value) for name, value in vars(self).items() if isinstance(value, str)]
        given += [("subgroup", column) for column in self.subgroup]
        switches = {"--equal-groups": self.equal_groups, "--independent": self.independent}
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in given]
        return flags + [switch for switch, is_on in switches.items() if is_on]

    @property
    def _roles(self) -> RoleNames:
        return RoleNames(
            label=self.label,
            weight=self.weight,
            group=self.group,
            subgroup=self.subgroup,
            amount=self.amount,
        )

    def _label_file(self, n_files: int = 1) -> LabelFile | None:
        return None if self.label_file is None else LabelFile(self.label_file, self.id, n_files)

    def _check_id(self) -> None:
        if self.id is not None and self.label_file is None:
            raise InputError(
                "--id pairs the rows with those of --label-file. Give both, or neither."
            )

    def _read(self, source: str) -> LabelledFile:
        self._labels = self._label_file(1 + self.has_test)
        file = read_predictions(
            source,
            scores=self.scores,
            positive=self.positive,
            label_file=self._labels,
            **self._roles,
        )
        self._label_columns = file.label_columns
        return file

    def predictions(self, source: str, terminal: Terminal) -> Predictions:
        """Read and check a predictions file, printing each guess."""
        self._check_id()
        return self._checked(self._read(source), source, terminal)

    def paired(self, sources: Mapping[str, str], terminal: Terminal) -> dict[str, Predictions]:
        """Read several models' predictions, with their rows in the order of the first."""
        models, first = {}, None
        for name, source in sources.items():
            file = (
                self._read(source)
                if first is None
                else in_order_of(first, self._read(source), self.id)
            )
            models[name], first = self._checked(file, source, terminal), first or file
        return models

    def _checked(self, file: LabelledFile, source: str, terminal: Terminal) -> Predictions:
        terminal.notes(file.notes)
        classes = natural_order(file.y_true.categories)
        weights, groups, subgroups, amounts = file.side_columns
        try:
            predictions = Predictions.checked(
                file.y_true,
                file.inputs,
                classes=classes,
                positive=None if self.positive is None else name_finder(classes)(self.positive),
                score_type=self.score_type,
                sample_weight=weights,
                groups=groups,
                subgroup=subgroups,
                amount=amounts,
                equal_groups=self.equal_groups,
                independent=self.independent,
                file_columns=file.columns,
                others=file.other_columns,
                assigned=file.assigned,
            )
        except InputError as error:
            raise InputError(f"{source}: {error}") from None
        terminal.notes(predictions.notes)
        warnings = (*file.warnings, *predictions.warnings)
        return replace(predictions, warnings=warnings)

    def test_rows(self, source: str | None, like: Predictions, terminal: Terminal) -> Rows | None:
        """Read a second file, whose columns and score type are those of the first."""
        if source is None:
            return None
        file = read_rows_like(
            source,
            like.rows.classes,
            like.layout,
            label_file=self._labels,
            earlier=self._label_columns,
            **self._roles,
        )
        terminal.notes(file.notes)
        terminal.warnings(file.warnings)
        try:
            return like.more_rows(
                (file.y_true, file.inputs, *file.side_columns), file.other_columns
            )
        except InputError as error:
            raise InputError(f"{source}: {error}") from None

    def rule_rows(self, source: str, rule: RuleRecord, terminal: Terminal) -> Rows:
        """Read labelled rows for a saved rule, with the side columns that it was picked with."""
        self._check_id()
        roles = self._roles | RoleNames(remembered=conditions_of(rule).sampling)
        file = read_rule_rows(
            source, rule, scores=self.scores, label_file=self._label_file(), **roles
        )
        terminal.notes(file.notes)
        terminal.warnings(file.warnings)
        return labelled_rows(
            rule,
            (file.y_true, file.inputs, *file.side_columns),
            equal_groups=self.equal_groups or None,
            independent=self.independent,
            others=file.other_columns,
            assigned="=" in (self.scores or ""),
        )


def name_list(text: str | None) -> list[str] | None:
    """Split ``A,B,C``. A name that holds a comma is quoted, as in CSV."""
    return None if text is None else [name.strip() for name in next(csv.reader([text]), [])]
