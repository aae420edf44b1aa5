"""One page for the person who must approve a rule. It prints well, and has no script."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from importlib.metadata import version

import numpy as np

from rocfront.choice.choice import ChoiceRecord
from rocfront.evidence.outcomes import RowOutcomes
from rocfront.explorer.document import Cell, bullets, document, table, tagged
from rocfront.explorer.trade_off_chart import trade_off_chart
from rocfront.io.saved.files import rule_text
from rocfront.problem.errors import counted
from rocfront.problem.limits import percent
from rocfront.reporting.blocks import Block, Heading, Table, printable
from rocfront.reporting.choice import PROVENANCE, baseline_blocks, origin_sentences, price_blocks
from rocfront.reporting.performance import cost_blocks, count_blocks, limit_blocks, subgroup_blocks
from rocfront.reporting.rule import certificate_blocks, condition_blocks, deciding_blocks

_TITLE = "Decision rule for approval"
_TO_FILL_IN = ("Approved by", "Date", "Signature")


def render_sign_off(choice: ChoiceRecord) -> str:
    """Return the page for a choice. It holds figures, and never the user's rows."""
    return document(f"{_TITLE} · rocfront", _parts(choice), "sign_off.css")


def _parts(choice: ChoiceRecord) -> Iterator[str]:
    yield tagged("h1", _TITLE)
    yield tagged("p", _standing(choice), "standing certified" if choice.certified else "standing")
    if choice.warnings:
        yield f'<div class="warnings">{bullets(map(printable, choice.warnings))}</div>'
    yield tagged("h2", "The rule")
    if choice.rule is not None:
        yield from _rendered(deciding_blocks(choice.rule), "p")
    yield tagged("p", printable(" ".join(origin_sentences(choice))))
    yield tagged("h2", "What it was chosen for")
    yield from _rendered(condition_blocks(choice.conditions))
    yield from _rendered(limit_blocks(choice, whole=True))
    if choice.limits:
        yield tagged("h2", "The certificate")
        yield from _rendered(certificate_blocks(choice.certificate, choice.conditions), "p")
    yield from _rendered(count_blocks(choice))
    rows = counted(choice.tally.support.sum(), "row")
    yield tagged("p", PROVENANCE[choice.evaluation].format(rows), "note")
    yield from _rendered(subgroup_blocks(choice, whole=True))
    yield tagged("h2", "What it costs")
    yield from _rendered(
        [*cost_blocks(choice), *baseline_blocks(choice), *price_blocks(choice)], "p"
    )
    if chart := trade_off_chart(choice):
        yield f"<section>{tagged('h2', 'What is being traded')}{chart}</section>"
    yield f"<section>{''.join(_record(choice))}</section>"


def _standing(choice: ChoiceRecord) -> str:
    limits = counted(len(choice.limits), "limit")
    if choice.certificate is not None:
        where = " in every subgroup" if choice.certificate.subgroups else ""
        level = percent(choice.certificate.confidence)
        return f"Certified: {limits}{where}, at {level} confidence, on the assumptions below."
    if choice.limits:
        return f"Not certified: its {limits} may not hold on new rows."
    return "No limits were set, so nothing is certified. The figures are estimates."


def _digest(choice: ChoiceRecord) -> str:
    """Tie the page to one rule, which its words alone do not."""
    if choice.rule is None or not getattr(choice.rule.model, "savable", True):
        return ""
    return hashlib.sha256(rule_text(choice.rule).encode()).hexdigest()


def _groups(choice: ChoiceRecord) -> int:
    outcomes = choice.outcomes
    groups = outcomes.index.rows.groups if isinstance(outcomes, RowOutcomes) else None
    return 0 if groups is None else len(np.unique(groups))


def _record(choice: ChoiceRecord) -> Iterator[str]:
    yield tagged("h2", "For the record")
    sampling, units = choice.conditions.sampling, _groups(choice)
    columns = {
        "weight": sampling.weight,
        "group": sampling.group,
        "subgroups": ", ".join(sampling.subgroups),
        "amount": sampling.amount,
    }
    named = "; ".join(f"{role}: {name}" for role, name in columns.items() if name)
    entries = {
        "Columns": Cell(printable(named)),
        "Groups behind the figures": Cell(f"{units:,}" if units else ""),
        "Fingerprint of the data": Cell(choice.fingerprint, "digest"),
        "SHA-256 of the rule's file": Cell(_digest(choice), "digest"),
        "How it was read": Cell(printable(" ".join(choice.notes[:-1]))),
        "Made by": Cell(f"rocfront {version('rocfront')}"),
    }
    yield table((), [(Cell(name), cell) for name, cell in entries.items() if cell.text])
    yield f'<div class="to-fill-in">{"".join(tagged("p", name) for name in _TO_FILL_IN)}</div>'


def _rendered(blocks: Iterable[Block], heading: str = "h2") -> Iterator[str]:
    for block in blocks:
        if isinstance(block, Table):
            yield table([Cell(printable(text)) for text in block.header], _joined(block.rows))
        elif isinstance(block, Heading):
            yield tagged(heading, printable(block.text), "strong")
        elif block.text.startswith("- "):
            yield bullets([printable(block.text.removeprefix("- "))])
        else:
            yield tagged("p", printable(block.text.strip()), "note" * block.is_aside)


def _joined(rows: Iterable[Sequence[str]]) -> list[list[Cell]]:
    """Put a row with no title into the cells of the row above, as their second lines."""
    joined: list[Sequence[str]] = []
    for row in rows:
        goes_on = joined and not row[0]
        joined.append(list(map("\n".join, zip(joined.pop(), row, strict=True))) if goes_on else row)
    return [[Cell(printable(text)) for text in row] for row in joined]
