"""Steps as SQL expressions, one for each column. Whatever is used twice gets a name."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial, reduce

import numpy as np
from sqlglot import exp

from rocfront.io.export.sql_dialects import Engine
from rocfront.problem.types import Floats
from rocfront.rules.steps.program import Program
from rocfront.rules.steps.step import Step

TABLE_ALIAS, PREFIX = "source", "_rocfront_"
# SQLite's parser holds about 100 open constructs, and it and DuckDB take 1,000 levels of a sum.
_DEEPEST_NESTING, _LONGEST_SUM = 11, 100
_LEAST_DOUBLE, _LEAST_EXPONENT = 5e-324, -745.0
_ARITHMETIC = {"add": exp.Add, "subtract": exp.Sub, "multiply": exp.Mul, "divide": exp.Div}
_FUNCTIONS = {"log": exp.Ln, "sqrt": exp.Sqrt, "tanh": exp.Tanh}
_OF_SEVERAL = {"maximum": exp.Greatest, "minimum": exp.Least, "fill": exp.Coalesce}


@dataclass(frozen=True, eq=False)
class Term:
    """An expression. ``build`` makes it afresh, since a node of sqlglot has one parent."""

    build: Callable[[], exp.Expr]
    needs: frozenset[int] = frozenset()
    nesting: int = 0
    length: int = 0
    value: float | None = None


class Terms:
    """Writes a program's steps. Column i of the query is ``named[i]``, at ``stages[i]``."""

    def __init__(self, program: Program, engine: Engine) -> None:
        self.named: list[Term] = []
        self.stages: list[int] = []
        self._program, self._engine = program, engine
        self._names: dict[Term, Term] = {}
        self._blocks: dict[Step, list[Term]] = {}
        steps = program.steps
        uses = Counter(operand for step in steps for operand in step.operands)
        uses.update(check.block for check in program.checks)
        for step in steps[:-1]:
            terms = self._written(step)
            self._blocks[step] = list(map(self.name, terms)) if uses[step] > 1 else terms

    def __getitem__(self, step: Step) -> list[Term]:
        return self._blocks[step]

    def number(self, value: float) -> Term:
        return Term(partial(self._engine.number, value), value=value)

    def name(self, term: Term) -> Term:
        """Return a term that can be repeated at no cost."""
        if not term.nesting:
            return term
        if term not in self._names:
            index = len(self.named)
            self.named.append(term)
            self.stages.append(max((self.stages[i] + 1 for i in term.needs), default=0))
            self._names[term] = Term(partial(exp.column, f"{PREFIX}{index}"), frozenset([index]))
        return self._names[term]

    def combined(self, build: Callable[..., exp.Expr], *parts: Term) -> Term:
        """Return the expression that ``build`` makes of some others."""
        own = [self.name(part) if part.nesting >= _DEEPEST_NESTING else part for part in parts]
        return Term(
            lambda: build(*(part.build() for part in own)),
            frozenset().union(*(part.needs for part in own)),
            1 + max(part.nesting for part in own),
            max(part.length for part in own),
        )

    def extreme(self, operation: str, *parts: Term) -> Term:
        """Return the maximum or the minimum, or the first that is not missing."""
        # SQLite's functions take 127 arguments.
        while len(parts) > _LONGEST_SUM:
            parts = (self.extreme(operation, *parts[:_LONGEST_SUM]), *parts[_LONGEST_SUM:])
        if len(parts) == 1:
            return parts[0]
        kind = _OF_SEVERAL[operation]
        # Engines differ on NULL here, which only rows that fail a check can hold.
        nulls = {} if operation == "fill" else {"ignore_nulls": self._engine.skips_nulls}
        return self.combined(lambda a, *rest: kind(this=a, expressions=[*rest], **nulls), *parts)

    def _written(self, step: Step) -> list[Term]:
        blocks = [self._blocks[operand] for operand in step.operands]
        match step.operation:
            case "given":
                columns = map(self._column, self._program.columns[step.parameter])
                return [self.combined(self._engine.read_number, column) for column in columns]
            case "category":
                return self._indicators(*step.parameter)
            case "constant":
                return list(map(self.number, step.parameter[0].tolist()))
            case "take":
                is_repeated = len(set(step.parameter)) < step.width
                return [
                    (self.name(blocks[0][i]) if is_repeated else blocks[0][i])
                    for i in step.parameter
                ]
            case "join":
                return [term for block in blocks for term in block]
            case "row_sum":
                return [self._sum(blocks[0])]
            case "row_max":
                return [self.extreme("maximum", *blocks[0])]
            case "times":
                return self._times(blocks[0], step.parameter)
        spread = [b if len(b) == step.width else [self.name(b[0])] * step.width for b in blocks]
        return [self._elementwise(step.operation, *parts) for parts in zip(*spread, strict=True)]

    def _elementwise(self, operation: str, *parts: Term) -> Term:
        if operation in _OF_SEVERAL:
            return self.extreme(operation, *parts)
        if operation in _FUNCTIONS:
            return self.combined(lambda a: _FUNCTIONS[operation](this=a), *parts)
        if operation == "square":
            # A name for each of a model's many differences would make too many columns.
            return self._arithmetic("multiply", *parts, *parts)
        if operation == "where_above":
            return self.combined(_where_above, *parts)
        if operation == "exp":
            (power,) = map(self.name, parts) if self._engine.refuses_underflow else parts
            result = self.combined(lambda a: exp.Exp(this=a), power)
            if not self._engine.refuses_underflow:
                return result
            return self.combined(
                _where_above, self.number(_LEAST_EXPONENT), power, self.number(0), result
            )
        left, right = parts
        if right.value == (0 if operation in ("add", "subtract") else 1):
            return left
        if operation in ("multiply", "divide") and self._engine.refuses_underflow:
            left, right = self._kept_from_underflow(left, right, operation), self.name(right)
        return self._arithmetic(operation, left, right)

    def _arithmetic(self, operation: str, left: Term, right: Term) -> Term:
        is_sum = operation in ("add", "subtract")
        left = self.name(left) if left.length >= _LONGEST_SUM else left

        def build(a: exp.Expr, b: exp.Expr) -> exp.Expr:
            a = exp.Paren(this=a) if isinstance(a, exp.Add | exp.Sub) and not is_sum else a
            is_bare = not isinstance(b, exp.Binary) or (is_sum and isinstance(b, exp.Mul | exp.Div))
            result = _ARITHMETIC[operation](this=a, expression=b if is_bare else exp.Paren(this=b))
            if operation == "divide":
                # Doubles need no cast, and no divisor is 0.
                result.args |= {"typed": True, "safe": self._engine.name == "sqlite"}
            return result

        term = self.combined(build, left, right)
        if not is_sum or left.nesting >= _DEEPEST_NESTING:
            return term
        # A longer sum opens no further bracket.
        nesting = max(left.nesting, min(right.nesting + 1, term.nesting))
        return Term(term.build, term.needs, nesting, term.length + 1)

    def _sum(self, terms: Iterable[Term]) -> Term:
        listed = list(terms)
        return reduce(partial(self._arithmetic, "add"), listed) if listed else self.number(0)

    def _times(self, block: Sequence[Term], matrix: Floats) -> list[Term]:
        if self._engine.refuses_underflow:
            least = np.where(matrix == 0, 1, np.abs(matrix)).min(axis=1).tolist()
            factors = zip(block, map(self.number, least), strict=True)
            block = [self._kept_from_underflow(*pair, "multiply") for pair in factors]
        inputs = list(map(self.name, block))
        return [
            self._sum(
                term if weight == 1 else self._arithmetic("multiply", term, self.number(weight))
                for term, weight in zip(inputs, weights, strict=True)
                if weight
            )
            for weights in matrix.T.tolist()
        ]

    def _kept_from_underflow(self, left: Term, right: Term, operation: str) -> Term:
        """Return the left operand, or 0 where the result would be under the least double."""
        is_product, least = operation == "multiply", self.number(_LEAST_DOUBLE)
        if right.value is not None:
            factor = abs(right.value) if is_product else 1 / abs(right.value)
            if not 0 < factor < 1:
                return left
            floor = self.number(_LEAST_DOUBLE / factor)
        else:
            size, one = self.combined(_absolute, self.name(right)), self.number(1)
            if is_product:
                size = self.extreme("minimum", self.extreme("maximum", size, least), one)
                floor = self._arithmetic("divide", least, size)
            else:
                floor = self._arithmetic("multiply", least, self.extreme("maximum", size, one))
        left = self.name(left)
        return self.combined(
            _where_above, floor, self.combined(_absolute, left), self.number(0), left
        )

    def _column(self, name: str) -> Term:
        # Unqualified, a name that the table lacks would be read by SQLite as a string.
        return Term(lambda: exp.column(self._engine.identifier(name), TABLE_ALIAS))

    def _indicators(self, column: str, levels: Sequence[str]) -> list[Term]:
        """Match as `Rule.predict` does, ignoring case, outer spaces and a whole number's ``.0``."""
        ignores_case = len({level.lower() for level in levels}) == len(levels)

        def folded(text: exp.Expr) -> exp.Expr:
            return exp.Lower(this=text) if ignores_case else text

        def indicator(level: str, cell: exp.Expr, one: exp.Expr, zero: exp.Expr) -> exp.Expr:
            spellings = [level, f"{level}.0"] if level.removeprefix("-").isdecimal() else [level]
            texts = [folded(exp.Literal.string(self._engine.checked(s))) for s in spellings]
            found = exp.In(this=cell, expressions=texts)
            return exp.Case(ifs=[exp.If(this=found, true=one)], default=zero)

        cell = self.combined(
            lambda c: folded(exp.Trim(this=exp.cast(c, "TEXT"))), self._column(column)
        )
        parts = self.name(cell), self.number(1), self.number(0)
        return [self.combined(partial(indicator, level), *parts) for level in levels]


def _absolute(value: exp.Expr) -> exp.Expr:
    return exp.Abs(this=value)


def _where_above(value: exp.Expr, cut: exp.Expr, then: exp.Expr, otherwise: exp.Expr) -> exp.Expr:
    branches = [exp.If(this=exp.GT(this=value, expression=cut), true=then)]
    if isinstance(otherwise, exp.Case):
        branches, otherwise = (
            branches + otherwise.args["ifs"],
            otherwise.args.get("default", exp.Null()),
        )
    return exp.Case(ifs=branches, default=otherwise)
