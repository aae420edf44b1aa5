"""What a rule remembers of its labelled rows, so that unlabelled ones can be compared with them."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from rocfront.evidence.tally import Tally
from rocfront.problem import records
from rocfront.problem.rows import Rows
from rocfront.problem.types import Floats, Ints, Json

MOST_CLASSES, BANDS = 100, 4
_ROWS_A_BAND, _ROWS_FOR_EDGES, _DECIMALS = 15, 50_000, 3
_FEWEST_NEW_ROWS = 50
# An edge lies this far above a score, so that rounding moves no block of ties across it.
_CLEARANCE = 1e-4


def leaders(probabilities: Floats, scales: Floats) -> tuple[Ints, Floats]:
    """Return each row's class of highest scaled probability, and the odds against it."""
    scaled, rows = probabilities / scales, np.arange(len(probabilities))
    first = scaled.argmax(axis=1)
    highest, scaled[rows, first] = scaled[rows, first], 0
    return first, np.einsum("ik->i", scaled) / highest


@dataclass(frozen=True, eq=False)
class Reference:
    """Each class's rows in bins of the raw scores, which no calibration or rule was fitted to.

    Attributes
    ----------
    scales : ndarray of shape (classes,)
        A row's bin is set by its `leaders`. The scales let even a rare class lead somewhere.
    edges : ndarray of shape (classes, BANDS - 1)
        For each leader, the odds above which a row is in the next band.
    counts : ndarray of shape (classes, classes * BANDS)
        Weights and groups make these the counts of as many plain rows as they are worth.
    group_size : float
        The mean size of a row's group, by which new rows too are taken to be worth less.
    outcomes : Tally or None
        The rule's decisions on the rows that measured it.
    is_in_sample : bool
        Whether those rows also chose the rule.
    """

    scales: Floats
    edges: Floats
    counts: Floats
    group_size: float = 1.0
    outcomes: Tally | None = None
    is_in_sample: bool = False

    @classmethod
    def of(cls, rows: Rows, probabilities: Floats) -> Self:
        """Bin rows that have every class. The bands hold equal weights, with classes alike."""
        size, weights = len(rows.classes), rows.row_weights / rows.totals[rows.y]
        scales = np.maximum(np.einsum("i,ik->k", weights, probabilities) / size, 1e-100)
        first, odds = leaders(probabilities, scales)
        # The odds are always under the number of classes, so such an edge parts nothing.
        edges = np.full((size, BANDS - 1), float(size))
        for leader in np.unique(first):
            bands = min(BANDS, int(rows.effective_rows[leader] // _ROWS_A_BAND))
            if bands > 1:
                own, levels = np.flatnonzero(first == leader), np.arange(1, bands) / bands
                own = own[:: len(own) // _ROWS_FOR_EDGES + 1]
                found = np.quantile(odds[own], levels, weights=weights[own], method="inverted_cdf")
                edges[leader, : bands - 1] = found * (1 + _CLEARANCE)
        cells = rows.y * size * BANDS + _bins(first, odds, edges)
        shares = np.bincount(cells, weights, size * size * BANDS).reshape(size, -1)
        counts = (shares * rows.effective_rows[:, np.newaxis]).round(_DECIMALS)
        group_size = 1.0 if rows.groups is None else np.bincount(rows.groups)[rows.groups].mean()
        return cls(scales, edges, counts, float(group_size))

    @property
    def fewest_new_rows(self) -> int:
        """How many unlabelled rows it takes for the intervals of their class mix to hold."""
        return round(max(_FEWEST_NEW_ROWS, 5 * len(self.scales)) * self.group_size)

    def count(self, probabilities: Floats) -> Ints:
        """Count new rows in each bin."""
        bins = _bins(*leaders(probabilities, self.scales), self.edges)
        return np.bincount(bins, minlength=self.counts.shape[1])

    def with_outcomes(self, tally: Tally, is_in_sample: bool) -> Self:
        """Add a rule's decisions on labelled rows, if every class is among those."""
        if not tally.support.all():
            return self
        outcomes = _tally(tally.counts, tally.effective_rows, tally.amounts)
        return replace(self, outcomes=outcomes, is_in_sample=is_in_sample)

    def for_another_rule(self) -> Self:
        """Return what stays true when the same model's scores are decided otherwise."""
        return replace(self, outcomes=None, is_in_sample=False)

    def to_json(self) -> Json:
        record = {
            "scales": self.scales.tolist(),
            "edges": self.edges.tolist(),
            "counts": _plain(self.counts),
            "group_size": self.group_size,
        }
        if (tally := self.outcomes) is not None:
            record["decided"] = _plain(tally.counts[0])
            record["effective_rows"] = tally.effective_rows.tolist()
            record["in_sample"] = self.is_in_sample
            if tally.amounts is not None:
                record["amounts"] = tally.amounts[0].tolist()
        return record

    @classmethod
    def from_json(cls, record: Json, shape: tuple[int, int]) -> Self:
        size, outcomes = shape[0], None
        if "decided" in record:
            decided, amounts = (
                records.numbers(record, key, shape, 0)[np.newaxis] if key in record else None
                for key in ("decided", "amounts")
            )
            assert decided is not None
            rows = records.numbers(record, "effective_rows", (size,), 1e-9)
            outcomes = _tally(decided, rows, amounts)
        return cls(
            records.numbers(record, "scales", (size,), 1e-100),
            records.numbers(record, "edges", (size, BANDS - 1), 0),
            records.numbers(record, "counts", (size, size * BANDS), 0),
            records.number(record, "group_size", 1),
            outcomes,
            bool(record.get("in_sample")),
        )


def _tally(counts: Floats, rows: Floats, amounts: Floats | None) -> Tally:
    are_plain = np.allclose(counts[0].sum(axis=1), rows, rtol=1e-9)
    return Tally(counts, np.rint(rows).astype(np.int64), rows, are_plain, amounts)


def _plain(counts: Floats) -> Any:
    return (counts if (counts % 1).any() else counts.astype(np.int64)).tolist()


def _bins(first: Ints, odds: Floats, edges: Floats) -> Ints:
    return np.asarray(sum((odds > edge[first] for edge in edges.T), first * BANDS))
