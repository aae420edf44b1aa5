"""The cost curves of single two-class runs, as a study keeps them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from rocfront.problem.types import Floats, Json

# The midpoints of equal slices of the operating conditions.
CONDITIONS = (np.arange(500) + 0.5) / 500
_NEAR_AN_AXIS = 1 / 3


@dataclass(frozen=True)
class Curve:
    """The members that some operating condition selects, by rising condition.

    Attributes
    ----------
    starts : ndarray of shape (members,)
        The condition from which each is selected.
    rates : dict
        Their (FPR, FNR) on the ``train`` rows and on the ``test`` rows.
    """

    starts: Floats
    rates: dict[str, Floats]

    @classmethod
    def selected(cls, selection: Floats, train: Floats, test: Floats) -> Self:
        """Follow the cheapest of the members, or of the two constant rules, on ``selection``."""
        selection, train, test = (np.vstack([np.eye(2), each]) for each in (selection, train, test))
        cheapest = (np.column_stack([1 - CONDITIONS, CONDITIONS]) @ selection.T).argmin(axis=1)
        changes = np.flatnonzero(np.diff(cheapest, prepend=-1))
        members = cheapest[changes]
        return cls(changes / len(CONDITIONS), {"train": train[members], "test": test[members]})

    def costs(self, rows: str) -> Floats:
        """Return the cost that is paid at each of `CONDITIONS`."""
        fpr, fnr = self.rates[rows][np.searchsorted(self.starts, CONDITIONS) - 1].T
        return np.asarray((1 - CONDITIONS) * fpr + CONDITIONS * fnr)

    def to_json(self) -> Json:
        columns = {"starts": self.starts} | self.rates
        return {name: values.round(5).tolist() for name, values in columns.items()}

    @classmethod
    def from_json(cls, record: Json) -> Self:
        return cls(
            np.array(record["starts"]), {key: np.array(record[key]) for key in ("train", "test")}
        )


@dataclass(frozen=True)
class CurvePair:
    """The front and the moved threshold of one run."""

    dataset: str
    splits: str
    size: int
    label: str
    front: Curve
    baseline: Curve

    def lead(self, rows: str) -> Floats:
        """Return how much less the front pays at each condition."""
        return self.baseline.costs(rows) - self.front.costs(rows)

    def lead_near_axes(self, rows: str) -> tuple[float, float]:
        """Return its mean lead where few false positives are wanted, and few false negatives."""
        lead = self.lead(rows)
        low, high = CONDITIONS < _NEAR_AN_AXIS, CONDITIONS > 1 - _NEAR_AN_AXIS
        return float(lead[low].mean()), float(lead[high].mean())
