"""Copying a table with a rule's decision added to each row."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pyarrow as pa

from rocfront.io.columns.labelled import not_negative
from rocfront.io.columns.rule_columns import RuleColumns, open_table
from rocfront.io.columns.rule_rows import amount_column
from rocfront.io.saved.rule_record import inputs_of
from rocfront.io.tables import FileName
from rocfront.io.writing.formats import Extended, write_table
from rocfront.problem.classes import label_text
from rocfront.problem.errors import InputError
from rocfront.problem.types import Progress, no_progress
from rocfront.rules.rule import RuleRecord


@dataclass(frozen=True)
class Applied:
    """How many rows got each decision, and cells the guard against formulas; and the remarks."""

    counts: dict[str, int]
    guarded: int
    notes: tuple[str, ...]
    warnings: tuple[str, ...]


def write_decisions(
    rule: RuleRecord,
    source: FileName,
    stream: BinaryIO,
    rng: np.random.Generator,
    *,
    column: str = "decision",
    name: Path = Path(),
    scores: str | Sequence[str] | None = None,
    amount: str | None = None,
    progress: Progress = no_progress,
) -> Applied:
    """Write the table's columns as they were, then the decisions, in the format of ``name``."""
    if not column.strip():
        raise InputError("The new column needs a name. Give --column NAME, or leave it out.")
    inputs = inputs_of(rule.model)
    table = open_table(source, inputs)
    found = RuleColumns.locate(table, inputs, scores=scores)
    if column in (*table.columns, *table.fields):
        raise InputError(
            f"{table.name} already has a column {column!r}. Name the new one with --column NAME."
        )
    amounts = amount_column(table, rule, amount)
    labels = rule.decision_set.decode(np.arange(len(rule.decisions))).tolist()
    texts, counts = list(map(label_text, labels)), np.zeros(len(labels), dtype=np.int64)
    cells = pa.array(labels if set(map(type, labels)) == {int} else texts)

    def decided() -> Extended:
        for part, rows in table.stream([*found.numbers, *filter(None, [amounts])], found.texts):
            chosen = rule.decide(
                rule.model.read(found.frame(rows)), rng, not_negative(rows, amounts, "an amount")
            )
            counts[:] += np.bincount(chosen, minlength=len(counts))
            progress("Deciding", (rows.start + rows.count) / max(1, table.expected_rows()))
            yield part, cells.take(chosen)

    guarded = write_table(stream, name, table, column, decided())
    called = dict(zip(texts, counts.tolist(), strict=True))
    return Applied(called, guarded, (*table.notes,), (*found.warnings.values(),))
