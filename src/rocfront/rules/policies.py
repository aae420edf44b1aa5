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

# Stands for an infinite threshold, which strict JSON cannot hold.
FARTHEST = float(np.finfo(np.float64).max)
_PRICES_IN_WORDS = 2


@dataclass(frozen=True, eq=False)
class Thresholds(Policy):
    """Decide ``calls[i]``, where i is the number of ``cuts`` that the score is strictly above."""

    kind = "thresholds"
    cuts: Floats
    calls: tuple[int, ...]

    def decide(self, model: Model, x: NDArray[Any], rng: np.random.Generator) -> Ints:
        return np.array(self.calls)[np.searchsorted(self.cuts, model.margin(x), side="left")]

    def count_variants(
        self, model: Model, fields: Mapping[str, Floats], sample: Rows, n_jobs: int | None
    ) -> Floats:
        return count_thresholds(
            sample, model.margin(sample.inputs), fields["policy.cuts"], self.calls
        )

    def describe(self, model: Model, decisions: tuple[str, ...]) -> str:
        edges = [-FARTHEST, *self.cuts.tolist(), FARTHEST]
        spans = [
            (decisions[call], low)
            for call, low, high in zip(self.calls, edges, edges[1:], strict=False)
            if low < high
        ]
        if len(spans) == 1:
            return f"Every row is called {spans[0][0]}."
        score = model.margin_name
        steps = [f"{name} where {score} is above {_short(low)}" for name, low in spans[:0:-1]]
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


def _short(cut: float) -> str:
    """Write a cut briefly, unless that would make 0.9999999 look like 1."""
    brief = f"{cut:.6g}"
    return repr(cut) if len(brief) < 4 and abs(float(brief) - cut) > 1e-15 else brief


def count_thresholds(sample: Rows, margin: Floats, cuts: Floats, calls: tuple[int, ...]) -> Floats:
    """Return the counts, of shape (m, 2, decisions), of m rows of rising cuts."""
    counts = np.zeros((len(cuts), 2, max(1, *calls) + 1))
    for true in range(2):
        rows = np.flatnonzero(sample.y == true)
        rows = rows[np.argsort(margin[rows])]
        weights = np.ones(len(rows)) if sample.weights is None else sample.weights[rows]
        below = np.concatenate([[0], np.cumsum(weights)])
        reached = below[np.searchsorted(margin[rows], cuts, side="right")]
        spans = np.diff(reached, axis=1, prepend=0, append=below[-1])
        for span, call in zip(spans.T, calls, strict=True):
            counts[:, true, call] += span
    return counts


def midpoints(lower: Floats, upper: Floats) -> Floats:
    """Return cuts midway between scores, which still part neighbouring floats."""
    middle = lower / 2 + upper / 2
    return np.where((lower <= middle) & (middle < upper), middle, lower)


@dataclass(frozen=True, eq=False)
class LeastRisk(Policy):
    """Decide ``argmin_j sum_k posterior[k] loss[k, j]``; the first of equal risks wins."""

    kind = "least_risk"
    loss: Floats

    def decide(self, model: Model, x: NDArray[Any], rng: np.random.Generator) -> Ints:
        return least_risk(model.posteriors(x), self.loss)

    def count_variants(
        self, model: Model, fields: Mapping[str, Floats], sample: Rows, n_jobs: int | None
    ) -> Floats:
        counter = RiskCounter(sample.y, model.posteriors(sample.inputs), sample.weights, n_jobs)
        return counter(fields["policy.loss"])

    def describe(self, model: Model, decisions: tuple[str, ...]) -> str:
        may_refer = ", which may be to refer" * (self.loss.shape[1] > len(self.loss))
        return f"Take the decision of least risk under the class probabilities{may_refer}."

    def describe_dearest(self, decisions: tuple[str, ...]) -> str:
        """Name the mistakes that it weighs most, in a sentence; or return no text."""
        regrets = self.loss - np.diagonal(self.loss)[:, None]
        prices = regrets / (np.median(regrets[regrets > 0]) if (regrets > 0).any() else 1)
        dearest = np.argsort(-prices, axis=None, kind="stable")[:_PRICES_IN_WORDS]
        named = [
            f"true {decisions[true]} called {decisions[called]} {float(f'{price:.2g}'):g} times"
            for true, called in zip(*np.unravel_index(dearest, prices.shape), strict=True)
            if (price := prices[true, called]) > 1.2
        ]
        return f"It weighs {' and '.join(named)} a typical mistake." if named else ""

    def to_json(self) -> Json:
        return {"loss": self.loss.tolist()}

    @classmethod
    def from_json(cls, record: Json, classes: Classes, n_decisions: int) -> Self:
        return cls(records.numbers(record, "loss", (len(classes), n_decisions), least=0))


def bayes_policy(model: Model, loss: Floats) -> Policy:
    """Return the simplest policy that takes the decision of least risk."""
    return model.exact_policy(loss) or LeastRisk(loss)


def constant_losses(n_classes: int, n_decisions: int) -> Floats:
    """Return, for each decision, a loss matrix under which it is taken for every row."""
    return np.repeat((1 - np.eye(n_decisions))[:, None, :], n_classes, axis=1)
