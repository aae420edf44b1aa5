"""A fitted map from a model's probabilities to ones that can be trusted."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from rocfront.problem import records
from rocfront.problem.types import Floats, Json

# NumPy works along short rows slowly, and down the columns of long ones.
_FEW_COLUMNS = 16


def softmax(logits: Floats) -> Floats:
    """Return the rows of ``logits`` as probabilities."""
    with np.errstate(over="ignore"):  # A gap too wide for a float is rightly minus infinity.
        powers = logits - row_maxima(logits)
    np.exp(powers, out=powers)
    powers /= row_sums(powers)
    return powers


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


@dataclass(frozen=True, eq=False)
class Calibration:
    """``softmax(bias + scale * z + z @ matrix)``, where ``z = log(p + floor)``.

    ``matrix`` is None where there are too many classes to fit one.
    """

    floor: float
    scale: float
    bias: Floats
    matrix: Floats | None = None

    def __call__(self, probabilities: Floats) -> Floats:
        logs = np.log(probabilities + self.floor)
        logits = self.bias + self.scale * logs
        if self.matrix is not None:
            # Not a matrix product, whose rounding would depend on the other rows.
            for column, effects in zip(logs.T, self.matrix, strict=True):
                logits += column[:, None] * effects
        return softmax(logits)

    def to_json(self) -> Json:
        return {
            "floor": self.floor,
            "scale": self.scale,
            "bias": self.bias.tolist(),
            "matrix": None if self.matrix is None else self.matrix.tolist(),
        }

    @classmethod
    def from_json(cls, record: Json, n_classes: int) -> Self:
        has_matrix = record.get("matrix") is not None
        return cls(
            records.number(record, "floor", least=1e-300),
            records.number(record, "scale"),
            records.numbers(record, "bias", (n_classes,)),
            records.numbers(record, "matrix", (n_classes, n_classes)) if has_matrix else None,
        )
