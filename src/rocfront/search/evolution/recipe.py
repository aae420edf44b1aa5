"""What to evolve and how: the user's choices, checked."""

from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal

from rocfront.problem.arguments import check_choice, check_count
from rocfront.problem.capacity import MAX_SURFACE_CLASSES
from rocfront.problem.errors import InputError

MODELS = ("prototypes", "linear", "mlp", "knn")
OPTIMIZERS = ("msops", "es", "weighted-sum")
OBJECTIVES = ("all", "false-positives")

EVALUATIONS = 100_000
_DEFAULT_SIZES = {"prototypes": 8, "linear": 0, "mlp": 5, "knn": 50}

Smoothing = float | Literal["auto"]


@dataclass(frozen=True)
class Recipe:
    """The arguments of `rocfront.evolve_front` that shape the search."""

    model: str = "prototypes"
    size: int | None = None
    optimizer: str | None = None
    evaluations: int = EVALUATIONS
    smoothing: Smoothing = "auto"
    offsets: bool = False
    objectives: str = "all"
    # Minimise only the sum of the error rates, which studies do for comparison.
    summed: bool = False

    def __post_init__(self) -> None:
        check_choice("model", self.model, MODELS)
        if self.optimizer is not None:
            check_choice("optimizer", self.optimizer, OPTIMIZERS)
        check_choice("choice of objectives", self.objectives, OBJECTIVES)
        check_count("number of evaluations", self.evaluations)
        if self.size is not None:
            check_count("size", self.size)
            if self.model == "linear":
                raise InputError("The linear model has no size. Leave the size out.")
        width: Any = self.smoothing
        if width != "auto" and not (isinstance(width, Real) and 0 <= float(width) <= 1):
            raise InputError(f"The smoothing is {width!r}. Give 'auto', or a width from 0 to 1.")
        if self.model == "knn" and width not in ("auto", 0):
            raise InputError(
                "The knn model takes no smoothing: each row is rated without itself, which has "
                "the same purpose. Leave the smoothing out."
            )
        if self.offsets and (self.model != "prototypes" or self.optimizer == "es"):
            raise InputError(
                "Offsets go with prototypes under the msops or weighted-sum optimizer. The other "
                "models and es already evolve biases or costs. Leave the offsets out."
            )

    def optimizer_for(self, n_classes: int) -> str:
        """Return the optimiser that was asked for, or the one that did best in our studies."""
        for_prototypes = "msops" if n_classes == 2 else "weighted-sum"
        return self.optimizer or (for_prototypes if self.model == "prototypes" else "es")

    def gives_probabilities(self, n_classes: int) -> bool:
        """Tell whether members start from a fit by log loss, and stay near it."""
        return self.model in ("linear", "mlp") and self.optimizer_for(n_classes) == "es"

    def size_for(self, n_classes: int) -> int:
        """Return the number of prototypes, of hidden units, or the most neighbours."""
        if self.model == "linear":
            return 0
        least = n_classes if self.model == "prototypes" else 1
        if self.size is None:
            return max(_DEFAULT_SIZES[self.model], 2 * least)
        if self.size < least:
            raise InputError(
                f"{self.size} prototypes cannot stand for {n_classes} classes. "
                f"Give a size of at least {n_classes}."
            )
        return int(self.size)


def check_class_count(n_classes: int) -> None:
    """Refuse more classes than a front covers."""
    if n_classes > MAX_SURFACE_CLASSES:
        raise InputError(
            f"There are {n_classes} classes, over the limit of {MAX_SURFACE_CLASSES} that a front "
            "covers. Merge some, or give any model's predictions to pick, which has no such limit."
        )
