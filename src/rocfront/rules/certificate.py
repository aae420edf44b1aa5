"""The record of a passed test of limits."""

from dataclasses import asdict, dataclass
from typing import Self

from rocfront.problem import records
from rocfront.problem.types import Json

ROW, CLOPPER_PEARSON = "row", "Clopper-Pearson"
_ENTRIES_OF_VERSION_1 = ("confidence", "method", "rows", "class_mix", "assumptions")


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
    unit : {"row", "weighted row", "group"}
        What was taken to be independent.
    bound : {"Clopper-Pearson", "betting"}
    largest : tuple of float
        For each limit on groups or weights, the size at which any larger unit is counted.
    subgroups : tuple of str
        Every limit holds in each of these.
    """

    confidence: float
    method: str
    rows: tuple[int, ...]
    class_mix: tuple[float, ...]
    assumptions: tuple[str, ...]
    unit: str = ROW
    bound: str = CLOPPER_PEARSON
    largest: tuple[float, ...] = ()
    subgroups: tuple[str, ...] = ()

    @property
    def version(self) -> int:
        """The earliest version of the rule file that can hold it."""
        says_more = (self.unit, self.bound) != (ROW, CLOPPER_PEARSON) or self.subgroups
        return 2 if says_more else 1

    def to_json(self) -> Json:
        return {
            key: list(value) if isinstance(value, tuple) else value
            for key, value in asdict(self).items()
            if self.version > 1 or key in _ENTRIES_OF_VERSION_1
        }

    @classmethod
    def from_json(cls, record: Json, n_classes: int) -> Self:
        return cls(
            record["confidence"],
            record["method"],
            tuple(int(rows) for rows in records.numbers(record, "rows", (n_classes,))),
            tuple(records.shares(record, "class_mix", n_classes).tolist()),
            tuple(record["assumptions"]),
            record.get("unit", ROW),
            record.get("bound", CLOPPER_PEARSON),
            tuple(record.get("largest", ())),
            tuple(record.get("subgroups", ())),
        )
