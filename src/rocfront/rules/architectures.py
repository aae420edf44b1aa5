"""The kinds of classifier that a rule can hold: how a flat vector of parameters gives logits."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from rocfront.kernels.logits import affine, class_distances, nearest_rows
from rocfront.problem import records
from rocfront.problem.errors import InputError
from rocfront.problem.types import Floats, Ints, Json
from rocfront.rules.model_family import ModelFamily

_LEAST_BETA, _MOST_BETA = 0.1, 100.0


@dataclass(frozen=True, eq=False)
class Architecture(ModelFamily):
    """A model family of one size, and how a rule file writes it.

    `encode` does what the parameters have no part in, once for all the members of a front.
    `logits` does the rest, on the encoded rows.
    """

    kind: ClassVar[str]
    # The first version of the rule file that has this kind.
    version: ClassVar[int] = 1
    holds_rows: ClassVar[bool] = False
    # Whether it is our own code, which a rule file can name and threads can share.
    built_in: ClassVar[bool] = True
    n_classes: int
    n_inputs: int
    size: int

    @property
    def n_parameters(self) -> int:
        return 0

    def bounds(self, n_features: int, n_classes: int) -> tuple[Floats, Floats]:
        return np.full(self.n_parameters, -np.inf), np.full(self.n_parameters, np.inf)

    def encode(self, inputs: Floats) -> Floats:
        """Return the rows as `logits` takes them. Its kernels read a column at a time."""
        return np.asfortranarray(inputs)

    @abstractmethod
    def logits(self, parameters: Floats, X: Floats) -> Floats: ...

    def entries(self, parameters: Floats) -> dict[str, Floats]:
        """Name the parts of one vector, or of a stack of them, as a rule file does."""
        return {}

    def shared_entries(self) -> Json:
        """Return the rule file's entries that are no parameters."""
        return {}

    @classmethod
    def from_json(cls, record: Json, n_classes: int, n_inputs: int) -> tuple[Self, Floats]:
        """Return the architecture and its parameters."""
        raise NotImplementedError


def _columns(X: Floats) -> Floats:
    return np.ascontiguousarray(X.T)


def _matrices(parameters: Floats, n_rows: int) -> Floats:
    return np.ascontiguousarray(parameters).reshape(*parameters.shape[:-1], n_rows, -1)


class Prototypes(Architecture):
    """``size`` points, of which number i stands for class i mod Q. A logit is minus a distance."""

    kind: ClassVar[str] = "prototypes"

    @property
    def n_parameters(self) -> int:
        return self.size * self.n_inputs

    def logits(self, parameters: Floats, X: Floats) -> Floats:
        prototypes = _matrices(parameters, self.size)
        return -class_distances(_columns(X), prototypes, self.n_classes).swapaxes(1, 2)

    def entries(self, parameters: Floats) -> dict[str, Floats]:
        return {"prototypes": _matrices(parameters, self.size)}

    @classmethod
    def from_json(cls, record: Json, n_classes: int, n_inputs: int) -> tuple[Self, Floats]:
        prototypes = records.numbers(record, "prototypes", (None, n_inputs))
        if len(prototypes) < n_classes:
            raise InputError("there must be a prototype for each class")
        return cls(n_classes, n_inputs, len(prototypes)), prototypes.ravel()


class Linear(Architecture):
    """Multinomial logistic regression: for each class, a row of weights and then a bias."""

    kind: ClassVar[str] = "linear"

    @property
    def n_parameters(self) -> int:
        return self.n_classes * (self.n_inputs + 1)

    def logits(self, parameters: Floats, X: Floats) -> Floats:
        return affine(_columns(X)[np.newaxis], _matrices(parameters, self.n_classes)).swapaxes(1, 2)

    def entries(self, parameters: Floats) -> dict[str, Floats]:
        return {"output": _matrices(parameters, self.n_classes)}

    @classmethod
    def from_json(cls, record: Json, n_classes: int, n_inputs: int) -> tuple[Self, Floats]:
        output = records.numbers(record, "output", (n_classes, n_inputs + 1))
        return cls(n_classes, n_inputs, 0), output.ravel()


class Network(Architecture):
    """A layer of ``size`` tanh units, and then a linear layer."""

    kind: ClassVar[str] = "mlp"

    @property
    def n_parameters(self) -> int:
        return self.size * (self.n_inputs + 1) + self.n_classes * (self.size + 1)

    def logits(self, parameters: Floats, X: Floats) -> Floats:
        hidden, output = self.entries(parameters).values()
        return affine(np.tanh(affine(_columns(X)[np.newaxis], hidden)), output).swapaxes(1, 2)

    def entries(self, parameters: Floats) -> dict[str, Floats]:
        split = self.size * (self.n_inputs + 1)
        hidden, output = parameters[..., :split], parameters[..., split:]
        return {"hidden": _matrices(hidden, self.size), "output": _matrices(output, self.n_classes)}

    @classmethod
    def from_json(cls, record: Json, n_classes: int, n_inputs: int) -> tuple[Self, Floats]:
        hidden = records.numbers(record, "hidden", (None, n_inputs + 1))
        output = records.numbers(record, "output", (n_classes, len(hidden) + 1))
        return cls(n_classes, n_inputs, len(hidden)), np.append(hidden, output)


@dataclass(frozen=True, eq=False)
class Neighbours(Architecture):
    """Probabilistic k-nn: a logit is beta times the class's share of the k nearest known rows.

    The parameters are k, which is rounded and at most ``size``, and the logarithm of beta.
    """

    kind: ClassVar[str] = "knn"
    holds_rows: ClassVar[bool] = True
    rows: Floats
    y: Ints

    @property
    def n_parameters(self) -> int:
        return 2

    def bounds(self, n_features: int, n_classes: int) -> tuple[Floats, Floats]:
        return np.array([1.0, np.log(_LEAST_BETA)]), np.array([self.size, np.log(_MOST_BETA)])

    def encode(self, inputs: Floats) -> Floats:
        return self._shares(inputs, np.full(len(inputs), -1), np.zeros(len(self.rows), np.int64))

    def encode_known(self, groups: Ints | None) -> Floats:
        """Encode the known rows themselves, each without itself and the rest of its group."""
        groups = np.arange(len(self.rows)) if groups is None else groups
        return self._shares(self.rows, groups, groups)

    def _shares(self, rows: Floats, own: Ints, groups: Ints) -> Floats:
        """Return the share of class j among the k nearest, in column ``(k - 1) * Q + j``."""
        known = np.ascontiguousarray(self.rows.T)
        nearest = nearest_rows(np.ascontiguousarray(rows), known, self.size, own, groups)
        votes = self.y[nearest.T][:, np.newaxis] == np.arange(self.n_classes)[:, np.newaxis]
        ks = np.arange(1.0, self.size + 1)[:, np.newaxis, np.newaxis]
        shares: Floats = votes.cumsum(axis=0) / ks
        return shares.reshape(self.size * self.n_classes, len(rows)).T

    def logits(self, parameters: Floats, X: Floats) -> Floats:
        k, log_beta = self.entries(parameters).values()
        shares = X.T.reshape(self.size, self.n_classes, len(X))[k.astype(np.int64) - 1]
        return np.asarray(np.exp(log_beta)[:, np.newaxis, np.newaxis] * shares).swapaxes(1, 2)

    def entries(self, parameters: Floats) -> dict[str, Floats]:
        return {"k": np.floor(parameters[..., 0] + 0.5), "log_beta": parameters[..., 1]}

    def shared_entries(self) -> Json:
        return {"most_k": self.size, "rows": self.rows.tolist(), "row_classes": self.y.tolist()}

    @classmethod
    def from_json(cls, record: Json, n_classes: int, n_inputs: int) -> tuple[Self, Floats]:
        y = np.array(records.positions(record, "row_classes", n_classes), dtype=np.int64)
        rows = records.numbers(record, "rows", (len(y), n_inputs))
        size, k = records.entry(record, "most_k", int), records.number(record, "k")
        log_beta = records.number(record, "log_beta")
        if not 1 <= k <= size <= len(y) or log_beta > 100:
            raise InputError(f"k and most_k must be from 1 to {len(y)}, and log_beta at most 100")
        return cls(n_classes, n_inputs, size, rows, y), np.array([k, log_beta])


class GivenLogits(Architecture):
    """A model that is fitted and has no parameters left to search: its encoded rows are logits."""

    def logits(self, parameters: Floats, X: Floats) -> Floats:
        return np.repeat(X.T[np.newaxis], len(parameters), axis=0).swapaxes(1, 2)
