"""The model of an evolved rule, which reads raw features, and the policy that is its own."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from rocfront.kernels.compiled import plain_floats
from rocfront.kernels.logits import count_calls
from rocfront.kernels.threads import map_threads
from rocfront.problem import records
from rocfront.problem.classes import Classes
from rocfront.problem.errors import InputError
from rocfront.problem.preparation import Preparation
from rocfront.problem.rows import Rows
from rocfront.problem.types import Data, Floats, Ints, Json
from rocfront.rules.architectures import Architecture, Linear, Neighbours, Network, Prototypes
from rocfront.rules.blend import Blend
from rocfront.rules.calibration.maps import softmax
from rocfront.rules.model import Model, Policy
from rocfront.rules.policies import LeastRisk, Thresholds, count_thresholds

# An offset that no logit overcomes.
NEVER = 1e300

_SAVED_KINDS = {kind.kind: kind for kind in (Prototypes, Linear, Network, Neighbours, Blend)}

# Models are counted in stacks whose logits about fit in the cache.
_VALUES_AT_ONCE = 500_000
# Past this, the policy counts one model's loss matrices, by a kernel that is slow to compile.
_MOST_PLAIN_DECISIONS = 20_000_000


@dataclass(frozen=True, eq=False)
class FeatureModel(Model):
    """Prepares a row's features and gives a logit for each class.

    Its posteriors are the softmax of the logits. A search of parameters rewards decisions and not
    calibration, so in general they serve the loss matrix that was evolved with them, and no other.
    ``priors``, the class shares of the training rows, is set only where they are probabilities.
    """

    kind = "features"
    preparation: Preparation
    architecture: Architecture
    parameters: Floats
    priors: Floats | None = None

    @property
    def columns(self) -> tuple[str, ...]:
        return self.preparation.names

    @property
    def trained_priors(self) -> Floats | None:
        # Models are fitted with the classes counting equally.
        return None if self.priors is None else np.full(len(self.priors), 1 / len(self.priors))

    @property
    def usual_priors(self) -> Floats | None:
        return self.priors

    @property
    def holds_rows(self) -> bool:
        return self.architecture.holds_rows

    @property
    def savable(self) -> bool:
        """Whether a rule file can hold it. If not, `to_json` refuses and says why."""
        return self.architecture.built_in

    @property
    def version(self) -> int:
        """The first version of the rule file that can hold it."""
        return self.architecture.version

    def read(self, rows: Data) -> Floats:
        return self.preparation.read(rows)

    def with_entries(self, entries: Mapping[str, Floats]) -> Self:
        parts = (self.architecture.entries(self.parameters) | dict(entries)).values()
        return replace(self, parameters=np.concatenate([np.ravel(part) for part in parts]))

    def logits(self, x: Floats) -> Floats:
        """Return an array of shape (Q, rows)."""
        return self.logits_of(self.architecture.encode(x))

    def logits_of(self, encoded: Floats) -> Floats:
        """Return the same for rows that the architecture has encoded."""
        return np.asarray(self.architecture.logits(self.parameters[np.newaxis], encoded)[0].T)

    def posteriors(self, x: NDArray[Any]) -> Floats:
        return _posteriors(self.logits(x).T)

    def margin(self, x: NDArray[Any]) -> Floats:
        return _margin(self.logits(x))

    def count_variants(
        self, policy: Policy, fields: Mapping[str, Floats], rows: Rows, n_jobs: int | None
    ) -> Floats | None:
        losses = fields.get("policy.loss", ())
        if len(fields) == 1 and len(losses) * len(rows) > _MOST_PLAIN_DECISIONS:
            return None
        encoded = replace(rows, inputs=self.architecture.encode(rows.inputs))
        return self.count_encoded(policy, fields, encoded, n_jobs)

    def count_encoded(
        self, policy: Policy, fields: Mapping[str, Floats], rows: Rows, n_jobs: int | None
    ) -> Floats:
        """Count a `RuleSet` on encoded rows. Members with equal parameters share their logits."""
        encoded = np.asfortranarray(rows.inputs)
        if isinstance(policy, Thresholds) and set(fields) == {"policy.cuts"}:
            margin = _margin(self.logits_of(encoded))
            return count_thresholds(rows, margin, fields["policy.cuts"], policy.calls)
        size, n_classes = len(next(iter(fields.values()))), len(rows.classes)
        settings = _settings(policy, fields, size)
        distinct, models = self._distinct(fields, size)
        weights = np.ones(len(rows)) if rows.weights is None else rows.weights
        counts = np.zeros((size, n_classes, n_classes))
        width = n_classes + self.architecture.size
        step = max(1, _VALUES_AT_ONCE // (width * len(rows) + 1))

        def count(first: int) -> None:
            members = np.flatnonzero((first <= models) & (models < first + step))
            scores = self.architecture.logits(distinct[first : first + step], encoded)
            if isinstance(policy, LeastRisk):
                scores = _posteriors(scores)
            scores, own = plain_floats(scores.swapaxes(1, 2)), models[members] - first
            counts[members] = count_calls(scores, own, settings[members], rows.y, weights)

        map_threads(
            count, range(0, len(distinct), step), n_jobs if self.architecture.built_in else 1
        )
        return counts

    def _distinct(self, fields: Mapping[str, Floats], size: int) -> tuple[Floats, Ints]:
        """Return the distinct vectors of parameters, and which of them each member has."""
        if not any(path.startswith("model.") for path in fields):
            return self.parameters[np.newaxis].copy(), np.zeros(size, np.int64)
        parts = [
            fields.get(f"model.{name}", np.broadcast_to(own, (size, *own.shape))).reshape(size, -1)
            for name, own in self.architecture.entries(self.parameters).items()
        ]
        vectors, places = np.hstack(parts), dict[bytes, int]()
        models = np.array([places.setdefault(vector.tobytes(), len(places)) for vector in vectors])
        return vectors[np.unique(models, return_index=True)[1]], models

    def to_json(self) -> Json:
        entries = self.architecture.entries(self.parameters)
        return {
            "architecture": self.architecture.kind,
            **self.preparation.to_json(),
            "priors": None if self.priors is None else self.priors.tolist(),
            **{name: values.tolist() for name, values in entries.items()},
            **self.architecture.shared_entries(),
        }

    @classmethod
    def from_json(cls, record: Json, classes: Classes) -> Self:
        preparation = Preparation.from_json(record)
        kind = _SAVED_KINDS[records.one_of(record, "architecture", _SAVED_KINDS)]
        size = len(classes)
        architecture, parameters = kind.from_json(record, size, len(preparation.input_names))
        priors = records.optional_shares(record, "priors", size)
        return cls(preparation, architecture, parameters, priors)


@dataclass(frozen=True, eq=False)
class HighestLogit(Policy):
    """Decide ``argmax_j (logit[j] - offsets[j])``; the first of equals wins."""

    kind = "highest_logit"
    offsets: Floats

    def decide(
        self, model: Model, x: NDArray[Any], rng: np.random.Generator, amounts: Floats | None = None
    ) -> Ints:
        if not isinstance(model, FeatureModel):
            raise InputError(f"A model of the kind {model.kind!r} gives no logits.")
        calls: Ints = (model.logits(x) - self.offsets[:, np.newaxis]).argmax(axis=0)
        return calls

    def describe(self, model: Model, decisions: tuple[str, ...]) -> str:
        possible = np.flatnonzero(self.offsets < NEVER)
        if len(possible) == 1:
            return f"Every row is called {decisions[possible[0]]}."
        if isinstance(architecture := getattr(model, "architecture", None), Prototypes):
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
    """Turn logits of shape (..., rows, Q) into posteriors."""
    by_row = np.ascontiguousarray(logits)
    return softmax(by_row.reshape(-1, by_row.shape[-1])).reshape(by_row.shape)


def _margin(logits: Floats) -> Floats:
    return np.asarray(logits[1] - logits[0])


def _settings(policy: Policy, fields: Mapping[str, Floats], size: int) -> Floats:
    """Return each member's offsets or loss matrix, as `count_calls` takes them."""
    if not isinstance(policy, HighestLogit | LeastRisk):
        raise InputError(f"The members of this front cannot have the policy {policy.kind!r}.")
    name = "offsets" if isinstance(policy, HighestLogit) else "loss"
    own = getattr(policy, name)
    values = fields.get(f"policy.{name}", np.broadcast_to(own, (size, *own.shape)))
    return np.asarray(values, np.float64).reshape(size, -1, own.shape[-1])
