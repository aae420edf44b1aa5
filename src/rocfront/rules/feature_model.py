"""The model of an evolved rule, which reads raw features, and the policy that is its own."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from rocfront.data import records
from rocfront.data.classes import Classes
from rocfront.data.errors import InputError
from rocfront.data.preparation import Preparation
from rocfront.data.sample import Sample
from rocfront.data.types import Data, Floats, Ints, Json
from rocfront.kernels.counting import RiskCounter
from rocfront.kernels.logits import count_highest
from rocfront.kernels.threads import map_threads
from rocfront.rules.architectures import ARCHITECTURES, Architecture, Neighbours
from rocfront.rules.calibration import softmax
from rocfront.rules.model import Model, Policy
from rocfront.rules.policies import LeastRisk, Thresholds, count_thresholds

# An offset that no logit overcomes.
NEVER = 1e300

# With fewer rows, threads would only queue for the interpreter.
_ROWS_WORTH_THREADS = 2_000


@dataclass(frozen=True, eq=False)
class FeatureModel(Model):
    """Prepares a row's features and gives a logit for each class.

    Its posteriors are the softmax of the logits. Evolution rewards decisions and not calibration,
    so they serve the loss matrix that was evolved with them, and no other.
    """

    kind = "features"
    preparation: Preparation
    architecture: Architecture
    parameters: Floats

    @property
    def columns(self) -> tuple[str, ...]:
        return self.preparation.names

    @property
    def holds_rows(self) -> bool:
        return isinstance(self.architecture, Neighbours)

    def read(self, rows: Data) -> Floats:
        return self.preparation.read(rows)

    def logits(self, x: Floats) -> Floats:
        """Return an array of shape (Q, rows)."""
        return self.architecture.logits(self.parameters, self.architecture.encode(x))

    def posteriors(self, x: NDArray[Any]) -> Floats:
        return _posteriors(self.logits(x))

    def margin(self, x: NDArray[Any]) -> Floats:
        return _margin(self.logits(x))

    def count_variants(
        self, policy: Policy, fields: Mapping[str, Floats], sample: Sample, n_jobs: int | None
    ) -> Floats:
        return self.count_encoded(
            policy, fields, sample, self.architecture.encode(sample.x), n_jobs
        )

    def count_encoded(
        self,
        policy: Policy,
        fields: Mapping[str, Floats],
        sample: Sample,
        encoded: Floats,
        n_jobs: int | None,
    ) -> Floats:
        """Count a `RuleSet` on encoded rows. Members with equal parameters share their logits."""
        size = len(next(iter(fields.values())))
        parts = [
            fields.get(f"model.{name}", np.broadcast_to(own, (size, *own.shape))).reshape(size, -1)
            for name, own in self.architecture.entries(self.parameters).items()
        ]
        parameters = np.hstack(parts)
        alike: dict[bytes, list[int]] = {}
        for member, vector in enumerate(parameters):
            alike.setdefault(vector.tobytes(), []).append(member)
        counts = np.zeros((size, len(sample.classes), len(sample.classes)))

        def count(members: list[int]) -> None:
            logits = self.architecture.logits(parameters[members[0]], encoded)
            counts[members] = _count(policy, fields, members, logits, sample)

        if len(sample):
            map_threads(
                count, list(alike.values()), n_jobs if len(sample) > _ROWS_WORTH_THREADS else 1
            )
        return counts

    def to_json(self) -> Json:
        entries = self.architecture.entries(self.parameters)
        return {
            "architecture": self.architecture.kind,
            **self.preparation.to_json(),
            **{name: values.tolist() for name, values in entries.items()},
            **self.architecture.shared_entries(),
        }

    @classmethod
    def from_json(cls, record: Json, classes: Classes) -> Self:
        preparation = Preparation.from_json(record)
        kind = ARCHITECTURES[records.one_of(record, "architecture", ARCHITECTURES)]
        return cls(preparation, *kind.from_json(record, len(classes), len(preparation.input_names)))


@dataclass(frozen=True, eq=False)
class HighestLogit(Policy):
    """Decide ``argmax_j (logit[j] - offsets[j])``; the first of equals wins."""

    kind = "highest_logit"
    offsets: Floats

    def decide(self, model: Model, x: NDArray[Any], rng: np.random.Generator) -> Ints:
        if not isinstance(model, FeatureModel):
            raise InputError(f"A model of the kind {model.kind!r} gives no logits.")
        calls: Ints = (model.logits(x) - self.offsets[:, np.newaxis]).argmax(axis=0)
        return calls

    def count_variants(
        self, model: Model, fields: Mapping[str, Floats], sample: Sample, n_jobs: int | None
    ) -> Floats | None:
        return model.count_variants(self, fields, sample, n_jobs)

    def describe(self, model: Model, decisions: tuple[str, ...]) -> str:
        possible = np.flatnonzero(self.offsets < NEVER)
        if len(possible) == 1:
            return f"Every row is called {decisions[possible[0]]}."
        architecture = getattr(model, "architecture", None)
        if architecture is not None and architecture.kind == "prototypes":
            offset = ", after adding an offset for each class" if self.offsets.any() else ""
            return f"Decide the class of the nearest of {architecture.size} prototypes{offset}."
        offset = ", less an offset for each class" if self.offsets.any() else ""
        return f"Decide the class that the model scores highest{offset}."

    def to_json(self) -> Json:
        return {"offsets": self.offsets.tolist()}

    @classmethod
    def from_json(cls, record: Json, classes: Classes, n_decisions: int) -> Self:
        return cls(records.numbers(record, "offsets", (len(classes),)))


def _posteriors(logits: Floats) -> Floats:
    return softmax(np.ascontiguousarray(logits.T))


def _margin(logits: Floats) -> Floats:
    return np.asarray(logits[1] - logits[0])


def _count(
    policy: Policy, fields: Mapping[str, Floats], members: list[int], logits: Floats, sample: Sample
) -> Floats:
    def varied(name: str) -> Floats:
        values = fields.get(f"policy.{name}")
        return (
            np.array([getattr(policy, name)] * len(members)) if values is None else values[members]
        )

    if isinstance(policy, HighestLogit):
        weights = np.ones(len(sample)) if sample.weights is None else sample.weights
        return count_highest(logits, varied("offsets"), sample.y, weights)
    if isinstance(policy, LeastRisk):
        return RiskCounter(sample.y, _posteriors(logits), sample.weights, 1)(varied("loss"))
    if isinstance(policy, Thresholds):
        return count_thresholds(sample, _margin(logits), varied("cuts"), policy.calls)
    raise InputError(f"The members of a front cannot have a policy of the kind {policy.kind!r}.")
