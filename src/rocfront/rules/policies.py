"""The policies that rules on scores use."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from rocfront.kernels.counting import RiskCounter
from rocfront.kernels.risk import least_risk
from rocfront.problem import records
from rocfront.problem.classes import Classes
from rocfront.problem.errors import InputError
from rocfront.problem.rows import Rows
from rocfront.problem.types import Floats, Ints, Json
from rocfront.rules.model import Model, Policy
from rocfront.rules.steps.running import run
from rocfront.rules.steps.step import FARTHEST, Step

_CUT_DIGITS = 8


@dataclass(frozen=True, eq=False)
class Thresholds(Policy):
    """Decide ``calls[i]``, where i is the number of ``cuts`` that the score is strictly above."""

    kind = "thresholds"
    cuts: Floats
    calls: tuple[int, ...]

    def decide(
        self, model: Model, x: NDArray[Any], rng: np.random.Generator, amounts: Floats | None = None
    ) -> Ints:
        return run(self.steps, model.margin(x)[:, np.newaxis])[:, 0]

    def steps(self, margin: Step) -> Step:
        """Return the position of the decision."""
        return margin.threshold(self.cuts, self.calls)

    def count_variants(
        self, model: Model, fields: Mapping[str, Floats], rows: Rows, n_jobs: int | None
    ) -> Floats:
        return count_thresholds(rows, model.margin(rows.inputs), fields["policy.cuts"], self.calls)

    def describe(self, model: Model, decisions: tuple[str, ...]) -> str:
        edges = [-FARTHEST, *self.cuts.tolist(), FARTHEST]
        spans = [
            (decisions[call], low)
            for call, low, high in zip(self.calls, edges, edges[1:], strict=False)
            if low < high
        ]
        if len(spans) == 1:
            return f"Decide {spans[0][0]} for every row."
        score = model.margin_name
        steps = [f"{name} where {score} is above {low!r}" for name, low in spans[:0:-1]]
        return f"Decide {', else '.join(steps)}, else {spans[0][0]}."

    def to_json(self) -> Json:
        return {"cuts": self.cuts.tolist(), "calls": list(self.calls)}

    @classmethod
    def from_json(cls, record: Json, classes: Classes, n_decisions: int) -> Self:
        calls = records.positions(record, "calls", n_decisions)
        cuts = records.numbers(record, "cuts", (len(calls) - 1,))
        if len(classes) != 2 or (cuts[1:] < cuts[:-1]).any():
            raise InputError("thresholds need two classes, and cuts that rise")
        return cls(cuts, calls)


def count_thresholds(rows: Rows, margin: Floats, cuts: Floats, calls: tuple[int, ...]) -> Floats:
    """Return the counts, of shape (m, 2, decisions), of m rows of rising cuts."""
    counts = np.zeros((len(cuts), 2, max(1, *calls) + 1))
    for true in range(2):
        own = np.flatnonzero(rows.y == true)
        own = own[np.argsort(margin[own])]
        weights = rows.row_weights[own]
        below = np.concatenate([[0], np.cumsum(weights)])
        reached = below[np.searchsorted(margin[own], cuts, side="right")]
        spans = np.diff(reached, axis=1, prepend=0, append=below[-1])
        for span, call in zip(spans.T, calls, strict=True):
            counts[:, true, call] += span
    return counts


def midpoints(lower: Floats, upper: Floats) -> Floats:
    """Return cuts midway between scores, shortened where that parts the same scores.

    >>> midpoints(np.array([0.1, 0.9999999991]), np.array([0.2, 0.9999999993])).tolist()
    [0.15, 0.9999999992]
    """
    middle = lower / 2 + upper / 2
    with np.errstate(all="ignore"):
        scale = 10.0 ** np.clip(_CUT_DIGITS - np.ceil(np.log10(np.abs(middle))), 0, 22)
        short = np.rint(middle * scale) / scale
    middle = np.where((lower < short) & (short < upper), short, middle)
    return np.where((lower <= middle) & (middle < upper), middle, lower)


@dataclass(frozen=True, eq=False)
class LeastRisk(Policy):
    """Decide ``argmin_j sum_k posterior[k] loss[k, j]``; the first of equal risks wins.

    With ``loss_per_amount``, each risk gains the row's amount times the like sum of that.
    """

    kind = "least_risk"
    loss: Floats
    loss_per_amount: Floats | None = None

    @property
    def version(self) -> int:
        return 1 if self.loss_per_amount is None else 2

    def decide(
        self, model: Model, x: NDArray[Any], rng: np.random.Generator, amounts: Floats | None = None
    ) -> Ints:
        return self.choose(model.posteriors(x), amounts)

    def choose(self, posteriors: Floats, amounts: Floats | None, n_jobs: int | None = None) -> Ints:
        """Decide from class probabilities."""
        if self.loss_per_amount is None:
            return least_risk(posteriors, self.loss, n_jobs)
        assert amounts is not None
        return run(self.steps, posteriors, amounts[:, np.newaxis])[:, 0]

    def steps(self, posteriors: Step, amount: Step) -> Step:
        """Return the position of the decision. Without amounts, a kernel gives the same."""
        risks = posteriors.times(self.loss)
        if self.loss_per_amount is not None:
            risks += amount * posteriors.times(self.loss_per_amount)
        return risks.argmin()

    def count_variants(
        self, model: Model, fields: Mapping[str, Floats], rows: Rows, n_jobs: int | None
    ) -> Floats | None:
        if self.loss_per_amount is not None:
            return None
        counter = RiskCounter(rows.y, model.posteriors(rows.inputs), rows.weights, n_jobs)
        return counter(fields["policy.loss"])

    def describe(self, model: Model, decisions: tuple[str, ...]) -> str:
        amount = " and the row's amount" * (self.loss_per_amount is not None)
        return f"Take the decision of least expected cost, given the class probabilities{amount}."

    def to_json(self) -> Json:
        if self.loss_per_amount is None:
            return {"loss": self.loss.tolist()}
        # Under another name than "loss", so that lines written for version 1 fail on it.
        return {"fixed_loss": self.loss.tolist(), "loss_per_amount": self.loss_per_amount.tolist()}

    @classmethod
    def from_json(cls, record: Json, classes: Classes, n_decisions: int) -> Self:
        keys = ("loss",) if "loss" in record else ("fixed_loss", "loss_per_amount")
        return cls(*(records.numbers(record, key, (len(classes), n_decisions), 0) for key in keys))


def bayes_policy(model: Model, loss: Floats, loss_per_amount: Floats | None = None) -> Policy:
    """Return the simplest policy that takes the decision of least risk."""
    exact = model.exact_policy(loss) if loss_per_amount is None else None
    return exact or LeastRisk(loss, loss_per_amount)


def constant_losses(n_classes: int, n_decisions: int) -> Floats:
    """Return, for each decision, a loss matrix under which it is taken for every row."""
    return np.repeat((1 - np.eye(n_decisions))[:, None, :], n_classes, axis=1)
