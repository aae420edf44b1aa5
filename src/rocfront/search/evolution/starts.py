"""Where the search for each kind of model starts, and how far it may go."""

import warnings
from dataclasses import dataclass

import numpy as np

from rocfront.data.sample import Sample
from rocfront.data.splits import thinned
from rocfront.data.types import Floats
from rocfront.rules.architectures import Architecture, Linear, Neighbours, Network, Prototypes
from rocfront.search.glvq import fit_glvq

# A quarter of the first population.
N_SEEDS = 25

_SEEDING_STEPS = 50_000
_FITTING_ROWS = 8_000
_LEAST_BETA, _FIRST_BETA, _MOST_BETA = 0.1, 5.0, 100.0


@dataclass(frozen=True)
class Start:
    """Fitted parameters, the box that random ones are drawn from, and the box that is searched."""

    seeds: Floats
    drawn: tuple[Floats, Floats]
    searched: tuple[Floats, Floats]
    steps: Floats | None = None


def start_for(architecture: Architecture, sample: Sample, rng: np.random.Generator) -> Start:
    """Fit a model to the rows in the ordinary way, and lay out the search around it."""
    match architecture:
        case Prototypes():
            return _prototype_start(architecture.size, sample, rng)
        case Neighbours():
            k = min(np.sqrt(len(sample)), architecture.size)
            least, most = np.log([_LEAST_BETA, _MOST_BETA])
            box = np.array([1.0, least]), np.array([architecture.size, most])
            return Start(np.array([[k, np.log(_FIRST_BETA)]]), box, box, np.array([1.0, 0.2]))
        case Linear():
            return _around(fit_linear(sample, rng))
        case Network():
            return _around(_fit_network(architecture.size, sample, rng))


def fit_linear(sample: Sample, rng: np.random.Generator) -> Floats:
    """Fit logistic regression with the classes counting equally, as they do in error rates."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    rows = thinned(sample, _FITTING_ROWS, rng)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model = LogisticRegression(max_iter=300).fit(rows.x, rows.y, _balanced(rows))
    return _class_units(model.coef_, model.intercept_)


def _fit_network(size: int, sample: Sample, rng: np.random.Generator) -> Floats:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    rows, seed = thinned(sample, _FITTING_ROWS, rng), int(rng.integers(2**31))
    model = MLPClassifier(size, "tanh", solver="lbfgs", alpha=0.1, random_state=seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(rows.x, rows.y, sample_weight=_balanced(rows))
    hidden = np.column_stack([model.coefs_[0].T, model.intercepts_[0]])
    return np.append(hidden, _class_units(model.coefs_[1].T, model.intercepts_[1]))


def _balanced(sample: Sample) -> Floats:
    weights = 1.0 if sample.weights is None else sample.weights
    return weights * float(sample.totals.mean()) / sample.totals[sample.y]


def _class_units(weights: Floats, biases: Floats) -> Floats:
    """Give every class a unit. For two classes, scikit-learn has one between them."""
    units = np.column_stack([weights, biases])
    return (np.vstack([-units, units]) / 2 if len(units) == 1 else units).ravel()


def _around(fitted: Floats) -> Start:
    spread, reach = fitted.std(), max(2 * np.abs(fitted).max(), 2.0)
    return Start(
        fitted[np.newaxis], (fitted - spread, fitted + spread), (fitted - reach, fitted + reach)
    )


def _prototype_start(size: int, sample: Sample, rng: np.random.Generator) -> Start:
    seeds = [
        fit_glvq(sample.x, sample.y, size, rng, most_steps=_SEEDING_STEPS).ravel()
        for _ in range(N_SEEDS)
    ]
    least, most = np.tile(sample.x.min(axis=0), size), np.tile(sample.x.max(axis=0), size)
    margin = (most - least) / 2
    return Start(np.array(seeds), (least, most), (least - margin, most + margin))
