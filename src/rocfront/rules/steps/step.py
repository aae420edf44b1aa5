"""One step of a rule: an operation on blocks of columns, in float64, a row at a time.

Every sum runs from its first term to its last, so engines differ only in the last bit of
``log``, ``exp`` and ``tanh``. A block of one column is repeated to match a wider one.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from rocfront.problem.types import Floats

# Stands for infinity, which strict JSON and SQL cannot hold.
FARTHEST = float(np.finfo(np.float64).max)

Operation = Literal[
    "given", "category", "constant",
    "add", "subtract", "multiply", "divide", "maximum", "minimum",
    "log", "exp", "square", "sqrt", "tanh", "fill", "where_above",
    "take", "join", "row_sum", "row_max", "times",
    "argmin", "threshold",
]  # fmt: skip
Operand: TypeAlias = "Step | float | Floats"


@dataclass(frozen=True, eq=False)
class Step:
    """A block of ``width`` columns, and how it follows from earlier ones."""

    operation: Operation
    width: int
    operands: tuple["Step", ...] = ()
    parameter: Any = None

    # Makes NumPy leave `array + step` to the step.
    __array_ufunc__ = None

    def __add__(self, other: Operand) -> "Step":
        return elementwise("add", self, other)

    def __sub__(self, other: Operand) -> "Step":
        return elementwise("subtract", self, other)

    def __mul__(self, other: Operand) -> "Step":
        return elementwise("multiply", self, other)

    def __truediv__(self, other: Operand) -> "Step":
        return elementwise("divide", self, other)

    def at_least(self, low: Operand) -> "Step":
        return elementwise("maximum", self, low)

    def at_most(self, high: Operand) -> "Step":
        return elementwise("minimum", self, high)

    def clip(self, low: Operand, high: Operand) -> "Step":
        return self.at_least(low).at_most(high)

    def log(self) -> "Step":
        return elementwise("log", self)

    def exp(self) -> "Step":
        return elementwise("exp", self)

    def square(self) -> "Step":
        return elementwise("square", self)

    def sqrt(self) -> "Step":
        return elementwise("sqrt", self)

    def tanh(self) -> "Step":
        return elementwise("tanh", self)

    def fill(self, values: Operand) -> "Step":
        """Replace whatever is missing."""
        return elementwise("fill", self, values)

    def take(self, columns: Iterable[int]) -> "Step":
        """Select columns, which may repeat."""
        positions = list(map(int, columns))
        is_all = positions == list(range(self.width))
        return self if is_all else Step("take", len(positions), (self,), positions)

    def row_sum(self) -> "Step":
        return Step("row_sum", 1, (self,))

    def row_max(self) -> "Step":
        return Step("row_max", 1, (self,))

    def times(self, matrix: Floats) -> "Step":
        """Multiply each row by a matrix, term by term."""
        return Step("times", matrix.shape[1], (self,), matrix)

    def softmax(self) -> "Step":
        powers = (self - self.row_max()).exp()
        return powers / powers.row_sum()

    def argmin(self) -> "Step":
        """Decide the position of the least column; the first of equals wins."""
        return Step("argmin", 1, (self,))

    def threshold(self, cuts: Floats, calls: Sequence[int]) -> "Step":
        """Decide ``calls[i]``, where i is the number of cuts that the one column is above."""
        return Step("threshold", 1, (self,), (cuts, calls))


def given(name: str, width: int) -> Step:
    """Return a block of numbers that the user supplies."""
    return Step("given", width, (), name)


def category(column: str, levels: Sequence[str]) -> Step:
    """Return a column for each level of a nominal one: 1 where the row has it, else 0."""
    return Step("category", len(levels), (), (column, levels))


def constant(values: ArrayLike) -> Step:
    """Return a block that is the same in every row."""
    row = np.asarray(values, np.float64).reshape(1, -1)
    return Step("constant", row.shape[1], (), row)


def elementwise(operation: Operation, *operands: Operand) -> Step:
    """Return an operation on each column in turn."""
    steps = tuple(each if isinstance(each, Step) else constant(each) for each in operands)
    return Step(operation, max(step.width for step in steps), steps)


def where_above(value: Operand, cut: Operand, then: Operand, otherwise: Operand) -> Step:
    """Choose by whether ``value > cut``, which is false where either is missing."""
    return elementwise("where_above", value, cut, then, otherwise)


def join(blocks: Sequence[Step]) -> Step:
    """Put blocks side by side. None may be a constant."""
    width = sum(block.width for block in blocks)
    return blocks[0] if len(blocks) == 1 else Step("join", width, tuple(blocks))


def in_order(*results: Step) -> list[Step]:
    """List the steps that lead to some results, each after its operands."""
    listed: dict[Step, None] = {}
    waiting = list(reversed(results))
    while waiting:
        if unlisted := [step for step in waiting[-1].operands if step not in listed]:
            waiting += reversed(unlisted)
        else:
            listed[waiting.pop()] = None
    return list(listed)
