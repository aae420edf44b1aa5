"""A rule as one SELECT statement."""

import csv
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from sqlglot import exp, parse_one

from rocfront.io.export.sql_dialects import Engine, engine_named
from rocfront.io.export.sql_terms import PREFIX, TABLE_ALIAS, Term, Terms
from rocfront.problem.errors import InputError
from rocfront.problem.types import Label
from rocfront.rules.rule import RuleRecord
from rocfront.rules.steps.program import AMOUNT, Program, program_of

# PostgreSQL takes 1,664 columns in a query, and SQLite 2,000.
_MOST_COLUMNS, _MOST_NUMBERS = 1_600, 100_000
_CHECKS_IN_A_ROW = 100
_CASE_SENSITIVE = ("postgres", "snowflake")


class _Stage(NamedTuple):
    """The columns that one SELECT computes, hands on, and is the last to read."""

    new: list[exp.Alias]
    kept: list[exp.Column]
    spent: list[exp.Column]


def rule_as_sql(
    rule: RuleRecord,
    table: str,
    dialect: str,
    *,
    column: str = "decision",
    amount: str | None = None,
    refer_label: Label | None = None,
) -> str:
    """Return a query for a table's columns and then each row's decision."""
    engine, program = engine_named(dialect), program_of(rule, refer_label)
    if amount is not None:
        if AMOUNT not in program.columns:
            raise InputError(
                "No cost of this rule depends on an amount. Leave out --amount (amount=)."
            )
        program = replace(program, columns=program.columns | {AMOUNT: (amount,)})
    if not column.strip() or any(column in names for names in program.columns.values()):
        raise InputError(f"The decision cannot be named {column!r}. Give --column (column=).")
    read = [name for names in program.columns.values() for name in names]
    if engine.name not in _CASE_SENSITIVE and len({n.lower() for n in read}) < len(set(read)):
        raise InputError(
            f"Some of the rule's columns differ only in case, which {engine.name} ignores. "
            "Rename them, and pick again."
        )
    sizes = (s.parameter.size for s in program.steps if s.operation in ("constant", "times"))
    if sum(sizes) > _MOST_NUMBERS:
        raise _too_large(f"{_MOST_NUMBERS:,} numbers")
    terms = Terms(program, engine)
    decision = _decision(program, terms, engine)
    write = _after_stages if engine.barrier is None else _in_a_subquery
    query = write(_source(table, engine), terms, decision, engine.identifier(column), engine)
    return query.sql(engine.name, copy=False, pretty=True, max_text_width=100)


def _too_large(limit: str) -> InputError:
    return InputError(
        f"This rule is too large for SQL: it needs more than {limit}. Export it to ONNX, or "
        "decide with rule.predict, which takes Dask and Spark frames."
    )


def _source(table: str, engine: Engine) -> exp.Table:
    """Read ``[[catalog.]schema.]table``. A part that holds a dot is in double quotes."""
    parts = next(csv.reader([table], delimiter="."), []) if table.isprintable() else [table]
    if not 1 <= len(parts) <= 3 or not all(parts):
        raise InputError(
            f"The table is {table!r}. Give TABLE, SCHEMA.TABLE or CATALOG.SCHEMA.TABLE."
        )
    names = dict(zip(("this", "db", "catalog"), map(engine.identifier, parts[::-1]), strict=False))
    return exp.Table(**names, alias=exp.TableAlias(this=exp.to_identifier(TABLE_ALIAS)))


def _decision(program: Program, terms: Terms, engine: Engine) -> Term:
    """Return the label, which is NULL for a row that fails a check."""
    step = program.decision
    block = terms[step.operands[0]]
    labels = [Term(lambda label=label: _label(label, engine)) for label in program.labels]  # type: ignore[misc]
    if step.operation == "threshold":
        cuts, calls = step.parameter
        margin = terms.name(block[0]) if len(cuts) > 1 else block[0]
        tests = [terms.combined(_above, margin, terms.number(cut)) for cut in cuts.tolist()[::-1]]
        labels = [labels[call] for call in calls[::-1]]
    else:
        risks = list(map(terms.name, block))
        least = terms.name(terms.extreme("minimum", *risks))
        tests = [terms.combined(_equal, risk, least) for risk in risks[:-1]]
    branches = [part for pair in zip(tests, labels, strict=False) for part in pair]
    label = terms.combined(_first_true, *branches, labels[-1])
    checks = [
        terms.combined(_between, term, terms.number(low), terms.number(high))
        for block, low, high in program.checks
        for term in terms[block]
    ]
    while len(checks) > _CHECKS_IN_A_ROW:
        first = terms.combined(_all, *checks[:_CHECKS_IN_A_ROW])
        checks = [*checks[_CHECKS_IN_A_ROW:], terms.name(first)]
    if not checks:
        return label
    return terms.combined(_first_true, terms.combined(_all, *checks), label, Term(exp.Null))


def _label(label: Label, engine: Engine) -> exp.Expr:
    if isinstance(label, str):
        return exp.Literal.string(engine.checked(label))
    return engine.number(label) if isinstance(label, float) else exp.convert(label)


def _above(value: exp.Expr, cut: exp.Expr) -> exp.Expr:
    return exp.GT(this=value, expression=cut)


def _equal(left: exp.Expr, right: exp.Expr) -> exp.Expr:
    return exp.EQ(this=left, expression=right)


def _between(value: exp.Expr, low: exp.Expr, high: exp.Expr) -> exp.Expr:
    return exp.Between(this=value, low=low, high=high)


def _all(*tests: exp.Expr) -> exp.Expr:
    return exp.and_(*tests, copy=False)


def _first_true(*parts: exp.Expr) -> exp.Expr:
    """Take tests and their results in turn, and last the result where none is true."""
    pairs = zip(parts[::2], parts[1::2], strict=False)
    branches = [exp.If(this=test, true=result) for test, result in pairs]
    return exp.Case(ifs=branches, default=parts[-1]) if branches else parts[-1]


def _stages(terms: Terms, decision: Term) -> Iterator[_Stage]:
    n_stages = max((terms.stages[index] + 1 for index in decision.needs), default=0)
    last_use = dict.fromkeys(decision.needs, n_stages)
    for index in reversed(range(len(terms.named))):
        for needed in terms.named[index].needs if index in last_use else ():
            last_use[needed] = max(last_use.get(needed, 0), terms.stages[index])
    used = sorted(last_use)
    for stage in range(n_stages + 1):
        new = [
            exp.Alias(this=terms.named[i].build(), alias=exp.to_identifier(f"{PREFIX}{i}"))
            for i in used
            if terms.stages[i] == stage
        ]
        kept = [exp.column(f"{PREFIX}{i}") for i in used if terms.stages[i] < stage < last_use[i]]
        if len(new) + len(kept) > _MOST_COLUMNS:
            raise _too_large(f"{_MOST_COLUMNS:,} columns")
        yield _Stage(new, kept, [exp.column(f"{PREFIX}{i}") for i in used if last_use[i] == stage])


def _after_stages(
    source: exp.Table, terms: Terms, decision: Term, name: exp.Identifier, engine: Engine
) -> exp.Select:
    """Carry the table's columns through every stage."""
    query, (*stages, last) = exp.Select(), _stages(terms, decision)
    for number, stage in enumerate(stages):
        columns = exp.Select(expressions=[exp.Star(except_=stage.spent), *stage.new])
        query.with_(f"{PREFIX}step_{number}", columns.from_(source, copy=False), copy=False)
        source = exp.table_(f"{PREFIX}step_{number}", alias=TABLE_ALIAS)
    decided = exp.Alias(this=decision.build(), alias=name)
    return query.select(exp.Star(except_=last.spent), decided, copy=False).from_(source, copy=False)


def _in_a_subquery(
    source: exp.Table, terms: Terms, decision: Term, name: exp.Identifier, engine: Engine
) -> exp.Select:
    """Compute beside each row, so that the stages' columns stay out of the result."""
    inner, last = exp.Select(expressions=[decision.build()]), None
    for number, (new, kept, _) in enumerate([*_stages(terms, decision)][:-1]):
        stage = parse_one(f"SELECT 1 {engine.barrier}", engine.name)
        assert isinstance(stage, exp.Select)
        stage.set("expressions", [*kept, *new])
        stage = stage if last is None else stage.from_(last, copy=False)
        last = f"{PREFIX}step_{number}"
        inner.with_(last, stage, copy=False)
    value = decision.build() if last is None else inner.from_(last, copy=False).subquery(copy=False)
    columns = [exp.Star(), exp.Alias(this=value, alias=name)]
    return exp.Select(expressions=columns).from_(source, copy=False)
