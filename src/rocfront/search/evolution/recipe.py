"""What to evolve and how: the user's choices, checked."""

from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any, Literal

from rocfront.problem.arguments import check_choice, check_count
from rocfront.problem.capacity import MAX_SURFACE_CLASSES
from rocfront.problem.errors import InputError
from rocfront.rules.model_family import ModelFamily
from rocfront.search.evolution.families import NAMED_FAMILIES, Family, UserFamily

AUTO = "auto"
MODELS = tuple(NAMED_FAMILIES)
OPTIMIZERS = ("msops", "es", "weighted-sum")
OBJECTIVES = ("all", "false-positives")

EVALUATIONS = 100_000

Smoothing = float | Literal["auto"]


@dataclass(frozen=True)
class Recipe:
    """The arguments of `rocfront.evolve_front` that shape the search."""

    model: str | ModelFamily = "prototypes"
    size: int | None = None
    optimizer: str | None = None
    evaluations: int | None = None
    smoothing: Smoothing = "auto"
    offsets: bool = False
    objectives: str = "all"
    # Minimise only the sum of the error rates, which studies do for comparison.
    summed: bool = False

    def __post_init__(self) -> None:
        family = self.family
        if self.optimizer is not None:
            check_choice("optimizer", self.optimizer, OPTIMIZERS)
        check_choice("choice of objectives", self.objectives, OBJECTIVES)
        if self.evaluations is not None:
            check_count("number of evaluations", self.evaluations)
        if self.size is not None:
            check_count("size", self.size)
            if family.default_size is None:
                raise InputError(f"The {family.name} model has no size. Leave the size out.")
        width: Any = self.smoothing
        if width != "auto" and not (isinstance(width, Real) and 0 <= float(width) <= 1):
            raise InputError(f"The smoothing is {width!r}. Give 'auto', or a width from 0 to 1.")
        if family.leaves_one_out and width not in ("auto", 0):
            raise InputError(
                f"The {family.name} model takes no smoothing: each row is rated without itself, "
                "which has the same purpose. Leave the smoothing out."
            )
        if self.offsets and (not family.takes_offsets or self.optimizer == "es"):
            raise InputError(
                "Offsets go with prototypes under the msops or weighted-sum optimizer. The other "
                "models and es already evolve biases or costs. Leave the offsets out."
            )

    @cached_property
    def family(self) -> Family:
        """The family whose parameters are searched, unless the recipe `fits_blend`."""
        model: Any = self.model
        if isinstance(model, str):
            check_choice("model", model, (AUTO, *MODELS))
            return NAMED_FAMILIES["prototypes" if model == AUTO else model]
        if isinstance(model, type) or not isinstance(model, ModelFamily):
            raise InputError(
                f"The model is {model!r}. Give a built-in model's name, or an instance of a class "
                "with the methods bounds and logits (see rocfront.ModelFamily). For a model that "
                "is already fitted, give its scores to roc_front."
            )
        return UserFamily(model)

    @property
    def is_automatic(self) -> bool:
        return isinstance(self.model, str) and self.model == AUTO

    @property
    def search_options(self) -> list[str]:
        """The options that were given and that only a search of a model's parameters can use."""
        defaults = Recipe()
        names = ("size", "optimizer", "smoothing", "offsets", "objectives")
        return [name for name in names if getattr(self, name) != getattr(defaults, name)]

    @property
    def fits_blend(self) -> bool:
        """Whether the model is chosen and fitted first, so that only decisions are searched."""
        return self.is_automatic and not self.search_options

    def optimizer_for(self, n_classes: int) -> str:
        return self.optimizer or self.family.optimizer(n_classes)

    def gives_probabilities(self, n_classes: int) -> bool:
        """Tell whether members start from a fit by log loss, and stay near it."""
        return self.family.fitted_by_log_loss and self.optimizer_for(n_classes) == "es"

    def size_for(self, n_classes: int) -> int:
        """Return the number of prototypes, of hidden units, or the most neighbours."""
        return self.family.size(self.size, n_classes)


def check_class_count(n_classes: int) -> None:
    """Refuse more classes than a front covers."""
    if n_classes > MAX_SURFACE_CLASSES:
        raise InputError(
            f"There are {n_classes} classes, over the limit of {MAX_SURFACE_CLASSES} that a front "
            "covers. Merge some, or give any model's predictions to pick, which has no such limit."
        )
