"""The record of a passed test of limits."""

from dataclasses import dataclass
from typing import Self

from rocfront.problem import records
from rocfront.problem.errors import InputError
from rocfront.problem.types import Json

ASSUMPTIONS = (
    "The scores come from one fitted model, which never saw the certifying rows. Refitting it, "
    "or pooling scores from several folds' models, voids the certificate.",
    "The certifying rows are independent, and future rows of each class are drawn like them.",
    "The limits were fixed before any figure from the certifying rows was seen.",
    "Limits pooled over classes (any:CLASS, precision, share) hold for the stored class mix.",
)


@dataclass(frozen=True)
class Certificate:
    """Says that all of a rule's limits hold together, at the stated confidence.

    Attributes
    ----------
    confidence : float
        The chance of certifying a rule that breaks a limit is at most one minus this.
    method : str
    rows : tuple of int
        The certifying rows of each class.
    class_mix : tuple of float
        The class shares for which the pooled limits hold.
    assumptions : tuple of str
    """

    confidence: float
    method: str
    rows: tuple[int, ...]
    class_mix: tuple[float, ...]
    assumptions: tuple[str, ...] = ASSUMPTIONS

    def to_json(self) -> Json:
        return {
            "confidence": self.confidence,
            "method": self.method,
            "rows": list(self.rows),
            "class_mix": list(self.class_mix),
            "assumptions": list(self.assumptions),
        }

    @classmethod
    def from_json(cls, record: Json, n_classes: int) -> Self:
        confidence = records.number(record, "confidence")
        if not 0 < confidence < 1:
            raise InputError("the confidence must lie between 0 and 1")
        return cls(
            confidence,
            records.entry(record, "method", str),
            tuple(int(rows) for rows in records.numbers(record, "rows", (n_classes,), least=0)),
            tuple(records.shares(record, "class_mix", n_classes).tolist()),
            records.texts(record, "assumptions"),
        )
