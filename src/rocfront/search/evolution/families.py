"""How each kind of model is searched: its size, its start, and its fast path if it has one."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from rocfront.kernels.rating import prototype_units
from rocfront.problem.errors import InputError, counted
from rocfront.problem.rows import Rows
from rocfront.problem.types import Floats
from rocfront.rules.architectures import Architecture, Linear, Neighbours, Network, Prototypes
from rocfront.rules.model_family import ModelFamily
from rocfront.rules.user_architecture import UserArchitecture, as_numbers
from rocfront.search.evolution.batch_counter import Layers
from rocfront.search.glvq import fit_glvq
from rocfront.search.softmax_fitting import fit_softmax

# Finding each row's neighbours takes time that grows with the square of this.
MOST_KNN_ROWS = 50_000
# A quarter of the first population.
N_SEEDS = 25

_SEEDING_STEPS = 120_000
_FIRST_BETA = 5.0
_STEP_PER_WIDTH = 0.01


@dataclass(frozen=True)
class Start:
    """Fitted parameters, the box that random ones are drawn from, and the box that is searched."""

    seeds: Floats
    drawn: tuple[Floats, Floats]
    searched: tuple[Floats, Floats]
    steps: Floats | None = None


class Family(ABC):
    """What a search asks of a kind of model. The defaults need only a `rocfront.ModelFamily`."""

    name: str
    default_size: ClassVar[int | None] = None
    takes_offsets: ClassVar[bool] = False
    # It rates each training row without itself, and so needs no smoothing.
    leaves_one_out: ClassVar[bool] = False
    # Its own parameters cannot favour a class, so each member needs a cost matrix.
    needs_costs: ClassVar[bool] = False
    fitted_by_log_loss: ClassVar[bool] = False

    @abstractmethod
    def architecture(self, training: Rows, size: int) -> Architecture:
        """Return the family for these rows."""

    @abstractmethod
    def describe(self, size: int) -> str:
        """Name its members, to open a sentence."""

    def size(self, asked: int | None, n_classes: int) -> int:
        return int(asked or self.default_size or 0)

    def optimizer(self, n_classes: int) -> str:
        """Return the optimiser that did best in our studies."""
        return "es"

    def encoded(self, architecture: Architecture, training: Rows) -> Rows:
        """Return the training rows as its logits take them."""
        return training

    def start(
        self, architecture: Architecture, rows: Rows, n_rows: int, rng: np.random.Generator
    ) -> Start:
        """Lay out the search. The rows may be smoothed copies of ``n_rows`` real ones."""
        box = architecture.bounds(architecture.n_inputs, architecture.n_classes)
        return Start(np.empty((0, len(box[0]))), box, box, _STEP_PER_WIDTH * (box[1] - box[0]))

    def layers(self, architecture: Architecture, parameters: Floats) -> Layers | None:
        """Return the models as the fast kernel takes them, or None to have their logits used."""
        return None


def _wide_search(n_classes: int) -> str:
    return "msops" if n_classes == 2 else "weighted-sum"


class UserFamily(Family):
    """A user's `rocfront.ModelFamily`."""

    def __init__(self, family: ModelFamily) -> None:
        self.name, self._family = type(family).__name__, family
        self._seeds = getattr(family, "start", None)

    def architecture(self, training: Rows, size: int) -> Architecture:
        return UserArchitecture.of(self._family, len(training.classes), training.inputs.shape[1])

    def describe(self, size: int) -> str:
        return f"Models of the family {self.name}"

    def optimizer(self, n_classes: int) -> str:
        return _wide_search(n_classes) if self._seeds is None else "es"

    def start(
        self, architecture: Architecture, rows: Rows, n_rows: int, rng: np.random.Generator
    ) -> Start:
        start = super().start(architecture, rows, n_rows, rng)
        if self._seeds is None:
            return start
        seeds = np.atleast_2d(as_numbers(self._seeds(rows.inputs.copy(), rows.y.copy(), rng)))
        if seeds.shape[1:] != (architecture.n_parameters,) or not np.isfinite(seeds).all():
            raise InputError(
                f"{self.name}.start must return a finite number for each of its bounds "
                f"({architecture.n_parameters:,}), or a row of them for each start."
            )
        return replace(start, seeds=np.clip(seeds, *start.searched))


class PrototypeFamily(Family):
    """Nearest prototypes, seeded by GLVQ (Aler, Handl and Knowles 2013)."""

    name = Prototypes.kind
    default_size = 8
    takes_offsets = True

    def architecture(self, training: Rows, size: int) -> Architecture:
        return Prototypes(len(training.classes), training.inputs.shape[1], size)

    def describe(self, size: int) -> str:
        return f"Sets of {size} prototypes"

    def size(self, asked: int | None, n_classes: int) -> int:
        if asked is not None and asked < n_classes:
            raise InputError(
                f"{asked} prototypes cannot stand for {n_classes} classes. "
                f"Give a size of at least {n_classes}."
            )
        return int(asked or max(super().size(None, n_classes), 2 * n_classes))

    def optimizer(self, n_classes: int) -> str:
        return _wide_search(n_classes)

    def start(
        self, architecture: Architecture, rows: Rows, n_rows: int, rng: np.random.Generator
    ) -> Start:
        size, inputs = architecture.size, rows.inputs
        runs = fit_glvq(inputs, rows.y, size, rng, most_steps=_SEEDING_STEPS)
        least, most = np.tile(inputs.min(axis=0), size), np.tile(inputs.max(axis=0), size)
        margin = (most - least) / 2
        seeds = runs[:N_SEEDS].reshape(N_SEEDS, -1)
        return Start(seeds, (least, most), (least - margin, most + margin))

    def layers(self, architecture: Architecture, parameters: Floats) -> Layers:
        units = prototype_units(np.ascontiguousarray(parameters), architecture.n_inputs)
        return Layers(parameters[:, :0], units, are_prototypes=True)


class LinearFamily(Family):
    """Logistic regression, started from a fit by log loss (Everson and Fieldsend 2006)."""

    name = Linear.kind
    fitted_by_log_loss = True

    def architecture(self, training: Rows, size: int) -> Architecture:
        return Linear(len(training.classes), training.inputs.shape[1], 0)

    def describe(self, size: int) -> str:
        return "Logistic regressions"

    def start(
        self, architecture: Architecture, rows: Rows, n_rows: int, rng: np.random.Generator
    ) -> Start:
        fitted = fit_softmax(architecture, rows, n_rows, rng)
        spread, reach = fitted.std(), max(2 * np.abs(fitted).max(), 2.0)
        drawn = (fitted - spread, fitted + spread)
        return Start(fitted[np.newaxis], drawn, (fitted - reach, fitted + reach))

    def layers(self, architecture: Architecture, parameters: Floats) -> Layers:
        split = architecture.size * (architecture.n_inputs + 1)
        return Layers(parameters[:, :split], parameters[:, split:])


class NetworkFamily(LinearFamily):
    """The same on a hidden layer."""

    name = Network.kind
    default_size = 5

    def architecture(self, training: Rows, size: int) -> Architecture:
        return Network(len(training.classes), training.inputs.shape[1], size)

    def describe(self, size: int) -> str:
        return f"Networks of {counted(size, 'hidden unit')}"


class NeighbourFamily(Family):
    """Probabilistic k-nn (Fieldsend and Everson 2005)."""

    name = Neighbours.kind
    default_size = 50
    leaves_one_out = True
    needs_costs = True

    def architecture(self, training: Rows, size: int) -> Architecture:
        if len(training) > MOST_KNN_ROWS:
            raise InputError(
                f"There are {len(training):,} training rows, over the knn model's limit of "
                f"{MOST_KNN_ROWS:,}. Choose another model, or use a random sample of the rows."
            )
        largest_group = 1 if training.groups is None else int(np.bincount(training.groups).max())
        if largest_group == len(training):
            raise InputError("The knn model needs training rows from two groups or more. Add rows.")
        size, inputs = min(size, len(training) - largest_group), training.inputs
        return Neighbours(len(training.classes), inputs.shape[1], size, inputs, training.y)

    def describe(self, size: int) -> str:
        return "Probabilistic k-nn classifiers"

    def encoded(self, architecture: Architecture, training: Rows) -> Rows:
        assert isinstance(architecture, Neighbours)
        return replace(training, inputs=architecture.encode_known(training.groups))

    def start(
        self, architecture: Architecture, rows: Rows, n_rows: int, rng: np.random.Generator
    ) -> Start:
        seeds = np.array([[min(np.sqrt(n_rows), architecture.size), np.log(_FIRST_BETA)]])
        start = super().start(architecture, rows, n_rows, rng)
        return replace(start, seeds=seeds, steps=np.array([1.0, 0.2]))

    def layers(self, architecture: Architecture, parameters: Floats) -> Layers:
        """Class j's unit weighs one encoded column by beta: its share of the k nearest."""
        k, log_beta = architecture.entries(parameters).values()
        n_classes, each = architecture.n_classes, np.arange(architecture.n_classes)
        units = np.zeros((len(k), n_classes, architecture.size * n_classes + 1), np.float32)
        columns = (k.astype(np.int64)[:, np.newaxis] - 1) * n_classes + each
        units[np.arange(len(k))[:, np.newaxis], each, columns] = np.exp(log_beta)[:, np.newaxis]
        return Layers(parameters[:, :0], units.reshape(len(k), -1))


NAMED_FAMILIES: dict[str, Family] = {
    family.name: family
    for family in (PrototypeFamily(), LinearFamily(), NetworkFamily(), NeighbourFamily())
}
