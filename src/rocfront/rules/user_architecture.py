"""A user's own model family inside a rule, with what it returns checked."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from rocfront.problem.errors import InputError
from rocfront.problem.types import Floats, Json
from rocfront.rules.architectures import Architecture
from rocfront.rules.model_family import ModelFamily

# Beyond this, a logit could overcome the offsets of a rule that always calls one class.
_LARGEST_LOGIT = 1e200


@dataclass(frozen=True, eq=False)
class UserArchitecture(Architecture):
    """A `rocfront.ModelFamily`, with its bounds for one table."""

    kind: ClassVar[str] = "user"
    built_in: ClassVar[bool] = False
    family: ModelFamily
    lower: Floats
    upper: Floats

    @classmethod
    def of(cls, family: ModelFamily, n_classes: int, n_inputs: int) -> Self:
        box = as_numbers(family.bounds(n_inputs, n_classes))
        is_box = box.ndim == 2 and len(box) == 2 and box.size and np.isfinite(box).all()
        if not is_box or (box[0] > box[1]).any():
            raise InputError(
                f"{type(family).__name__}.bounds must return (lower, upper): two equally long "
                "vectors of finite numbers, with no lower bound above its upper one."
            )
        return cls(n_classes, n_inputs, 0, family, box[0], box[1])

    @property
    def name(self) -> str:
        return type(self.family).__name__

    @property
    def n_parameters(self) -> int:
        return len(self.lower)

    def bounds(self, n_features: int, n_classes: int) -> tuple[Floats, Floats]:
        return self.lower, self.upper

    def logits(self, parameters: Floats, X: Floats) -> Floats:
        shape = (len(parameters), len(X), self.n_classes)
        if not len(X):
            return np.empty(shape)
        # The family gets copies, so that arithmetic in place changes no member and no row.
        logits = as_numbers(self.family.logits(parameters.copy(), X.copy()))
        if logits.shape != shape:
            raise InputError(
                f"{self.name}.logits returned the shape {logits.shape}. It must return numbers of "
                f"shape (parameter vectors, rows, classes), here {shape}."
            )
        if not (logits.min() > -_LARGEST_LOGIT and logits.max() < _LARGEST_LOGIT):
            raise InputError(
                f"{self.name}.logits returned a value that is NaN or infinite, or nearly so. "
                "Make it finite for all parameters within the bounds."
            )
        return logits

    def entries(self, parameters: Floats) -> dict[str, Floats]:
        return {"parameters": parameters}

    def shared_entries(self) -> Json:
        raise InputError(
            f"A rule of the model family {self.name} cannot be saved or exported: a rule file "
            "holds no code. Pickle the rule or the front, or evolve a built-in model."
        )


def as_numbers(returned: Any) -> Floats:
    """Return what a family's method returned as an array, which is empty if that fails."""
    try:
        return np.asarray(returned, np.float64)
    except (TypeError, ValueError):
        return np.empty(0)
