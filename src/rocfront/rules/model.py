"""The two halves of a rule: a model that reads a row, and a policy that decides."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from rocfront.problem.classes import Classes
from rocfront.problem.errors import InputError
from rocfront.problem.rows import Rows
from rocfront.problem.types import Data, Floats, Ints, Json


class Model(ABC):
    """Turns the user's rows into numbers that a policy can decide on."""

    kind: ClassVar[str]

    @property
    def version(self) -> int:
        """The earliest version of the rule file that can hold it."""
        return 1

    @property
    @abstractmethod
    def columns(self) -> tuple[str, ...]:
        """The names of the columns that it reads."""

    @property
    def has_posteriors(self) -> bool:
        """Whether its `posteriors` are class probabilities, to which costs can be applied."""
        return self.trained_priors is not None

    @property
    def trained_priors(self) -> Floats | None:
        """The class mix that its posteriors assume, where it has any and that is known."""
        return None

    @property
    def usual_priors(self) -> Floats | None:
        """The class mix of the rows that it was made from, which serves where none is given."""
        return self.trained_priors

    @property
    def holds_rows(self) -> bool:
        """Whether it contains the user's rows, and so must stay out of reports."""
        return False

    @property
    def margin_name(self) -> str:
        """What to call its `margin` in a sentence."""
        return "the model's score"

    @abstractmethod
    def read(self, rows: Data) -> NDArray[Any]:
        """Check an array or a frame, and return the matrix that the other methods take."""

    def posteriors(self, x: NDArray[Any]) -> Floats:
        """Return one row of class probabilities for each row of ``x``."""
        raise InputError(f"A model of the kind {self.kind!r} gives no class probabilities.")

    def margin(self, x: NDArray[Any]) -> Floats:
        """Return the one score on which a two-class rule sets its thresholds."""
        raise InputError(f"A model of the kind {self.kind!r} gives no single score.")

    def with_entries(self, entries: Mapping[str, Floats]) -> Self:
        """Return it with other parameters, named as in its JSON."""
        raise InputError(f"A model of the kind {self.kind!r} has no parameters to vary.")

    def exact_policy(self, loss: Floats) -> "Policy | None":
        """Return a simpler policy that equals least risk under ``loss``, if there is one."""
        return None

    def count_variants(
        self, policy: "Policy", fields: Mapping[str, Floats], rows: Rows, n_jobs: int | None
    ) -> Floats | None:
        """Count a `RuleSet`, or return None to leave that to the policy."""
        return None

    @abstractmethod
    def to_json(self) -> Json:
        """Return every entry but ``kind``."""

    @classmethod
    @abstractmethod
    def from_json(cls, record: Json, classes: Classes) -> Self:
        """Rebuild it, raising InputError for whatever does not fit."""


class Policy(ABC):
    """Turns what a model says of a row into a decision."""

    kind: ClassVar[str]

    @property
    def version(self) -> int:
        """The earliest version of the rule file that can hold it."""
        return 1

    @abstractmethod
    def decide(
        self, model: Model, x: NDArray[Any], rng: np.random.Generator, amounts: Floats | None = None
    ) -> Ints:
        """Return the position of each row's decision."""

    def branches(
        self, model: Model, x: NDArray[Any], amounts: Floats | None
    ) -> tuple[Floats, Ints]:
        """Return the chance of each way in which it may decide, and each one's decisions."""
        return np.ones(1), self.decide(model, x, np.random.default_rng(0), amounts)[np.newaxis]

    def with_entries(self, entries: Mapping[str, Any]) -> Self:
        """Return it with other numbers, named as in its JSON."""
        return replace(self, **entries)  # type: ignore[type-var]

    def count_variants(
        self, model: Model, fields: Mapping[str, Floats], rows: Rows, n_jobs: int | None
    ) -> Floats | None:
        """Count a `RuleSet` that shares one model, or return None to have it done one by one."""
        return None

    @abstractmethod
    def describe(self, model: Model, decisions: tuple[str, ...]) -> str:
        """Say in a sentence how it decides."""

    @abstractmethod
    def to_json(self) -> Json:
        """Return every entry but ``kind``."""


def tagged(part: Model | Policy) -> Json:
    """Return a model or policy as JSON that says its kind."""
    return {"kind": part.kind, **part.to_json()}
