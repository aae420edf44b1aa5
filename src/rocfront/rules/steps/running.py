"""Running steps in NumPy."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocfront.problem.types import Floats
from rocfront.rules.steps.step import Step, given, in_order

# NumPy works along short rows slowly, and down the columns of long ones.
_FEW_COLUMNS = 16
_VALUES_AT_ONCE = 65_536
_UFUNCS = {
    "add": np.add,
    "subtract": np.subtract,
    "multiply": np.multiply,
    "divide": np.divide,
    "maximum": np.maximum,
    "minimum": np.minimum,
    "log": np.log,
    "exp": np.exp,
}


def run(build: Callable[..., Step], *blocks: Floats) -> NDArray[Any]:
    """Return the values of the step that ``build`` makes from some matrices of equal length.

    >>> run(lambda scores: (scores * 2).row_sum(), np.array([[1.0, 2.0], [3.0, 4.0]])).tolist()
    [[6.0], [14.0]]
    """
    inputs = [given("block", block.shape[1]) for block in blocks]
    steps = in_order(build(*inputs))
    uses = Counter(operand for step in steps for operand in step.operands)
    widest = max(step.width for step in steps)
    # Narrow blocks are cut to fit the cache. Wide ones need many rows to pay for their loops.
    size, n_rows = max(_VALUES_AT_ONCE // widest, 1_024), len(blocks[0])
    parts = []
    # A gap too wide for a float is rightly infinite.
    with np.errstate(over="ignore"):
        for start in range(0, max(n_rows, 1), size):
            order = np.asfortranarray if widest <= _FEW_COLUMNS else np.ascontiguousarray
            values = {
                step: order(block[start : start + size], np.float64)
                for step, block in zip(inputs, blocks, strict=True)
            }
            parts.append(_result(steps, values, uses.copy()))
    result = np.empty((n_rows, steps[-1].width), parts[0].dtype)
    return np.concatenate(parts, out=result)


def _result(steps: list[Step], values: dict[Step, Floats], uses: Counter[Step]) -> NDArray[Any]:
    for step in steps:
        if step not in values:
            values[step] = _computed(step, [values[operand] for operand in step.operands])
        for operand in step.operands:
            uses[operand] -= 1
            if not uses[operand]:
                del values[operand]
    return values[steps[-1]]


def _computed(step: Step, operands: list[Floats]) -> Any:
    if step.operation in _UFUNCS:
        return _UFUNCS[step.operation](*operands)
    match step.operation, operands:
        case "constant", []:
            return step.parameter
        case "where_above", [value, cut, then, otherwise]:
            return np.where(value > cut, then, otherwise)
        case "take", [block]:
            return block[:, step.parameter]
        case "join", _:
            return np.vstack([block.T for block in operands]).T
        case "row_sum", [block]:
            return row_sums(block)
        case "row_max", [block]:
            return row_maxima(block)
        case "times", [block]:
            return times(block, step.parameter)
        case "argmin", [block]:
            return block.argmin(axis=1, keepdims=True)
        case "threshold", [block]:
            cuts, calls = step.parameter
            return np.array(calls)[np.searchsorted(cuts, block, side="left")]
    raise AssertionError(
        f"Only evolved models have {step.operation!r}, and their kernels run them."
    )


def row_maxima(matrix: Floats) -> Floats:
    """Return each row's greatest entry, as a column."""
    if matrix.shape[1] > _FEW_COLUMNS:
        return np.asarray(matrix.max(axis=1, keepdims=True))
    return _across_columns(np.maximum, matrix)


def row_sums(matrix: Floats) -> Floats:
    """Return each row's sum, as a column."""
    return _across_columns(np.add, matrix)


def _across_columns(operation: np.ufunc, matrix: Floats) -> Floats:
    """Combine the columns from first to last, an order that NumPy's own sum does not keep."""
    if matrix.shape[1] > _FEW_COLUMNS:
        return np.array(operation.accumulate(matrix, axis=1)[:, -1:])
    result = matrix[:, 0].copy()
    for column in matrix.T[1:]:
        operation(result, column, out=result)
    return result[:, None]


def times(values: Floats, matrix: Floats) -> Floats:
    """Multiply term by term: a matrix product's rounding would depend on the other rows."""
    product = np.zeros((matrix.shape[1], len(values)))
    for column, effects in zip(np.ascontiguousarray(values.T), matrix, strict=True):
        product += effects[:, None] * column
    return product.T
