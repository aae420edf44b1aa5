"""Fitting the three parts, weighing them, and keeping those that earn their place."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rocfront.problem.errors import counted
from rocfront.problem.preparation import NominalFeature, Preparation
from rocfront.problem.rows import Rows
from rocfront.problem.splits import thinned
from rocfront.problem.types import Floats, Progress
from rocfront.rules.blend import Blend, Tree
from rocfront.rules.feature_model import FeatureModel
from rocfront.search.blending.boosting import fit_forest
from rocfront.search.blending.folds import Blending, CrossValidation
from rocfront.search.blending.layer import Layer, fit_layer
from rocfront.search.blending.screening import screened
from rocfront.search.blending.soft_prototypes import KNOTS, Space, fit_prototypes

MOST_FITTED_ROWS = 20_000
_LEAST_WEIGHT = 0.05
# Of screened inputs, only a linear model gains from the weaker ones.
_BEST_OF_WIDE = 64
_STAGE = "Fitting the model"
_LINEAR, _PROTOTYPES, _TREES = "linear", "soft prototypes", "trees"

# A rule file stays under 200 kB. What the inputs and prototypes leave of this goes to the trees.
_MODEL_BYTES, _INPUT_BYTES, _PROTOTYPE_BYTES = 184_000, 75_000, 45_000
_BYTES_A_NUMBER, _BYTES_A_FEATURE = 8, 190
_MOST_PROTOTYPES, _MOST_CURVES, _MOST_TREES = 200, 40, 250
# A leaf holds a number for each class, so trees for more classes have fewer.
_LEAF_VALUES, _LEAVES = 120, (12, 24)


class FittedBlend(NamedTuple):
    """The model; the fitted rows, with out-of-fold logits for inputs; and what was chosen."""

    model: FeatureModel
    out_of_fold: Rows
    notes: tuple[str, ...]


class _Sizes(NamedTuple):
    inputs: int
    prototypes: int
    curves: int
    trees: int
    leaves: int


def fit_blend(
    preparation: Preparation,
    training: Rows,
    rng: np.random.Generator,
    n_jobs: int | None,
    progress: Progress,
) -> FittedBlend:
    """Fit the default model. Its logits are calibrated for equal classes."""
    rows = thinned(training, MOST_FITTED_ROWS, rng)
    validation = CrossValidation.of(rows, 5 if len(rows) < 4_000 else 3, rng)
    sizes = _sizes(preparation, len(rows.classes))
    # Inputs are screened in each fold, or the out-of-fold logits would flatter the model.
    columns = [screened(validation, fold.fitted, sizes.inputs) for fold in validation.folds]
    progress(_STAGE, 0.0)
    linear = fit_layer(validation, lambda fold: rows.inputs[:, columns[fold]], n_jobs)
    progress(_STAGE, 0.1)
    is_wide = sizes.inputs < rows.inputs.shape[1]
    best = [own[:_BEST_OF_WIDE] if is_wide else own for own in columns]
    forest = fit_forest(validation, best, sizes.trees, sizes.leaves, rng, n_jobs)
    progress(_STAGE, 0.7)
    shape = (sizes.prototypes, sizes.curves)
    space, layer = fit_prototypes(validation, best, forest.gains, shape, rng, n_jobs)
    parts = {_LINEAR: linear.logits, _PROTOTYPES: layer.logits, _TREES: forest.logits}
    weights, blending = _weighed(validation, parts)

    slopes = np.zeros((len(rows.classes), rows.inputs.shape[1]))
    slopes[:, columns[-1]] = linear.weights
    linear = linear._replace(weights=slopes)
    blend = _added_up(weights, blending.biases, linear, space, layer, forest.trees)
    model = _without_idle_inputs(preparation, blend, training.shares, whole_features=not is_wide)
    alone = {name: validation.blending([logits]).logits for name, logits in parts.items()}
    losses = {name: validation.log_loss(logits) for name, logits in alone.items()}
    notes = [_choice(blend, weights, losses, validation.log_loss(blending.logits))]
    if is_wide:
        notes.append(
            f"To keep the rule small, the model was fitted to the {len(columns[-1])} of "
            f"{rows.inputs.shape[1]:,} inputs that go most clearly with the class."
        )
    if len(rows) < len(training):
        notes.append(f"The model was fitted to {len(rows):,} of {len(training):,} training rows.")
    return FittedBlend(model, replace(rows, inputs=blending.logits), tuple(notes))


def _sizes(preparation: Preparation, n_classes: int) -> _Sizes:
    """Share out the bytes of the rule file."""
    names = preparation.input_names
    longest_first = sorted((len(name.encode()) for name in names), reverse=True)
    spent = np.cumsum(np.add(longest_first, _BYTES_A_FEATURE + _BYTES_A_NUMBER * n_classes))
    n_inputs = max(1, int(np.searchsorted(spent, _INPUT_BYTES)))
    n_curves = min(n_inputs, _MOST_CURVES)
    a_prototype = _BYTES_A_NUMBER * (n_curves + n_classes + 2)
    n_prototypes = min(_PROTOTYPE_BYTES // a_prototype, _MOST_PROTOTYPES)
    # Knots keep all their digits, and each list of a curve or a tree has a line to itself.
    a_curve = 4 * _BYTES_A_NUMBER * KNOTS + 90
    n_leaves = int(np.clip(_LEAF_VALUES // (n_classes + 3), *_LEAVES))
    a_tree = _BYTES_A_NUMBER * (n_leaves * (n_classes + 2.5) + 1.5 * n_classes) + 130
    left = _MODEL_BYTES - spent[n_inputs - 1] - n_prototypes * a_prototype - n_curves * a_curve
    return _Sizes(n_inputs, n_prototypes, n_curves, min(int(left // a_tree), _MOST_TREES), n_leaves)


def _weighed(
    validation: CrossValidation, parts: dict[str, Floats]
) -> tuple[dict[str, float], Blending]:
    """Blend the parts, dropping the lightest for as long as it hardly counts."""
    kept = list(parts)
    while True:
        blending = validation.blending([parts[name] for name in kept])
        if len(kept) == 1 or blending.weights.min() >= _LEAST_WEIGHT:
            weights = dict(zip(kept, blending.weights.tolist(), strict=True))
            return dict.fromkeys(parts, 0.0) | weights, blending
        del kept[int(blending.weights.argmin())]


def _added_up(
    weights: dict[str, float],
    biases: Floats,
    linear: Layer,
    space: Space,
    layer: Layer,
    trees: list[Tree],
) -> Blend:
    """Fold the weights into the parts, and drop the digits that decide nothing."""
    if not weights[_PROTOTYPES] or not len(space.prototypes):
        space = Space((), np.empty((0, 0)))
    columns = [
        weights[_LINEAR] * linear.weights,
        weights[_PROTOTYPES] * layer.weights[:, : len(space.prototypes)],
        biases + weights[_LINEAR] * linear.biases + weights[_PROTOTYPES] * layer.biases,
    ]
    forest = tuple(
        replace(tree, leaves=np.round(weights[_TREES] * tree.leaves, 3))
        for tree in (trees if weights[_TREES] else ())
    )
    n_classes, n_inputs = linear.weights.shape
    output = np.column_stack(columns).round(4)
    return Blend(n_classes, n_inputs, 0, output, *space, forest)


def _without_idle_inputs(
    preparation: Preparation, blend: Blend, shares: Floats, *, whole_features: bool
) -> FeatureModel:
    """Return the model, whose rule then asks only for the columns that it uses.

    With ``whole_features`` it keeps their idle categories, and so can tell them from new ones.
    """
    used = np.asarray(blend.output[:, : blend.n_inputs].any(axis=0))
    used[[curve.input for curve in blend.curves]] = True
    for tree in blend.trees:
        used[tree.inputs] = True
    used[0] |= not used.any()
    if whole_features:
        widths = [len(getattr(feature, "levels", [None])) for feature in preparation.features]
        owners = np.repeat(np.arange(len(widths)), widths)
        used = np.isin(owners, owners[used])
    place, marks, features = np.cumsum(used) - 1, iter(used), []
    for feature in preparation.features:
        if isinstance(feature, NominalFeature):
            if levels := tuple(level for level in feature.levels if next(marks)):
                features.append(replace(feature, levels=levels))
        elif next(marks):
            features.append(feature)  # type: ignore[arg-type]
    smaller = replace(
        blend,
        n_inputs=int(used.sum()),
        output=np.delete(blend.output, np.flatnonzero(~used), axis=1),
        curves=tuple(replace(curve, input=int(place[curve.input])) for curve in blend.curves),
        trees=tuple(replace(tree, inputs=place[tree.inputs]) for tree in blend.trees),
    )
    return FeatureModel(
        replace(preparation, features=tuple(features)), smaller, np.empty(0), shares
    )


def _choice(blend: Blend, weights: dict[str, float], alone: dict[str, float], loss: float) -> str:
    names = {
        _LINEAR: "a linear model",
        _PROTOTYPES: counted(len(blend.prototypes), "soft prototype"),
        _TREES: counted(len(blend.trees), "boosted tree"),
    }
    kept = [f"{names[name]} (weight {weight:.2f})" for name, weight in weights.items() if weight]
    others = ", ".join(f"{name} {value:#.3g}" for name, value in alone.items())
    return (
        f"The model is {' + '.join(kept) or 'a constant'}, chosen by cross-validation on the "
        f"training rows. Its log loss there is {loss:#.3g}; for each part alone: {others}."
    )
