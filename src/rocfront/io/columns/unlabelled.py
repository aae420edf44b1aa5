"""Streaming the columns that a rule reads from a table that needs no labels."""

from collections.abc import Iterator, Sequence

from rocfront.io.columns.labelled import not_negative
from rocfront.io.columns.rule_columns import RuleColumns, open_table
from rocfront.io.saved.rule_record import Inputs
from rocfront.io.tables import FileName
from rocfront.problem.types import Floats, Progress, no_progress


class UnlabelledFile:
    """A table, and where a rule's columns are in it. ``scores`` overrules the rule's names."""

    def __init__(
        self, source: FileName, inputs: Inputs, scores: str | Sequence[str] | None = None
    ) -> None:
        self.table = open_table(source, inputs)
        self._found = RuleColumns.locate(self.table, inputs, scores=scores)

    @property
    def warnings(self) -> tuple[str, ...]:
        """Those of the rows that were read so far."""
        return tuple(self._found.warnings.values())

    def chunks(
        self, amount: str | None = None, progress: Progress = no_progress
    ) -> Iterator[tuple[Floats, Floats | None]]:
        """Yield checked inputs, and the column of amounts if one is named."""
        table, found = self.table, self._found
        for _, rows in table.stream([*found.numbers, *filter(None, [amount])], found.texts):
            if rows.count:
                yield found.inputs.read(found.frame(rows)), not_negative(rows, amount, "an amount")
            progress("Reading", (rows.start + rows.count) / max(1, table.expected_rows()))
