"""Copying a table with a rule's decision added to each row."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np

from rocfront.io.columns.rule_columns import RuleColumns, open_table
from rocfront.io.saved.rule_record import inputs_of
from rocfront.io.tables import FileName
from rocfront.io.writing.csv_writing import write_columns
from rocfront.problem.classes import label_text
from rocfront.problem.errors import InputError
from rocfront.problem.types import Progress, no_progress
from rocfront.rules.rule import RuleRecord


@dataclass(frozen=True)
class Applied:
    """How many rows got each decision; each guess that was made; and what may be amiss."""

    counts: dict[str, int]
    notes: tuple[str, ...]
    warnings: tuple[str, ...]


def write_decisions(
    rule: RuleRecord,
    source: FileName,
    stream: BinaryIO,
    rng: np.random.Generator,
    *,
    column: str = "decision",
    separator: str = ",",
    scores: str | Sequence[str] | None = None,
    progress: Progress = no_progress,
) -> Applied:
    """Write the table's columns as they were, then the decisions, a few thousand rows at a time."""
    inputs = inputs_of(rule.model)
    table = open_table(source, inputs)
    found = RuleColumns.locate(table, inputs, scores=scores)
    if column in table.columns:
        raise InputError(
            f"{table.name} already has a column {column!r}. Name the new one with --column NAME."
        )
    headings = table.headings if any(table.headings) else table.columns
    write_columns(stream, [[heading] for heading in (*headings, column)], separator)

    positions = np.arange(len(rule.decisions))
    labels = list(map(label_text, rule.decision_set.decode(positions).tolist()))
    texts, counts = np.array(labels, dtype=object), np.zeros_like(positions)
    for cells, rows in table.stream(found.numbers, found.texts):
        chosen = rule.decide(rule.model.read(found.frame(rows)), rng)
        write_columns(stream, [*cells, texts[chosen].tolist()], separator)
        counts += np.bincount(chosen, minlength=len(counts))
        progress("Deciding", (rows.start + rows.count) / max(1, table.expected_rows()))
    return Applied(
        dict(zip(labels, counts.tolist(), strict=True)),
        (*table.notes,),
        (*found.warnings.values(),),
    )
