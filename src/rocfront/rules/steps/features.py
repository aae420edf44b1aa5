"""The steps of an evolved model. Its kernels compute the same for many models at once."""

import numpy as np

from rocfront.problem.errors import InputError
from rocfront.problem.preparation import NominalFeature, NumericFeature, Preparation
from rocfront.problem.types import Floats
from rocfront.rules.architectures import Linear, Network, Prototypes
from rocfront.rules.blend import Blend, Curve, Tree
from rocfront.rules.feature_model import FeatureModel
from rocfront.rules.steps.step import Step, category, constant, join, where_above


def numeric_features(preparation: Preparation) -> list[NumericFeature]:
    """Return the features that are numbers, in the order in which they are read."""
    return [each for each in preparation.features if isinstance(each, NumericFeature)]


def input_steps(preparation: Preparation, filled: Step) -> Step:
    """Return a model's inputs, from its numeric features once their gaps are filled."""
    numeric = numeric_features(preparation)
    centres, scales = ([getattr(each, key) for each in numeric] for key in ("center", "scale"))
    scaled = (filled - constant(centres)) / constant(scales)
    if len(numeric) == len(preparation.features):
        return scaled
    return join(
        [
            category(each.name, each.levels)
            if isinstance(each, NominalFeature)
            else scaled.take([numeric.index(each)])
            for each in preparation.features
        ]
    )


def logit_steps(model: FeatureModel, inputs: Step) -> Step:
    """Return a logit for each class."""
    architecture = model.architecture
    entries = architecture.entries(model.parameters)
    match architecture:
        case Linear():
            return _affine(inputs, entries["output"])
        case Network():
            return _affine(_affine(inputs, entries["hidden"]).tanh(), entries["output"])
        case Prototypes(n_classes=size):
            closeness = _squared_distances(inputs, entries["prototypes"]) * -1.0
            nearest = [closeness.take(range(k, closeness.width, size)) for k in range(size)]
            return (join([own.row_max() for own in nearest]) * -1.0).sqrt() * -1.0
        case Blend():
            return _blended(architecture, inputs)
    family = getattr(architecture, "name", architecture.kind)
    holds = "holds its training rows" if model.holds_rows else "is Python code"
    raise InputError(
        f"A rule of the model {family!r} cannot be exported, since it {holds}. Evolve with "
        "--model (model=) blend, prototypes, linear or mlp, or decide with rule.predict."
    )


def _affine(inputs: Step, units: Floats) -> Step:
    """Apply units, each a row of weights and then a bias."""
    return inputs.times(units[:, :-1].T) + units[:, -1]


def _squared_distances(inputs: Step, points: Floats) -> Step:
    gaps = [inputs.take([column]) - points[:, column] for column in range(inputs.width)]
    first, *others = map(Step.square, gaps)
    return sum(others, first)


def _blended(blend: Blend, inputs: Step) -> Step:
    terms = [inputs]
    if blend.curves and len(blend.prototypes):
        coordinates = join([_curve(curve, inputs) for curve in blend.curves])
        terms.append((_squared_distances(coordinates, blend.prototypes) * -1.0).exp())
    columns = [inputs.take([column]) for column in range(inputs.width)]
    return sum((_tree(tree, columns) for tree in blend.trees), _affine(join(terms), blend.output))


def _curve(curve: Curve, inputs: Step) -> Step:
    lows, highs = curve.knots[:-1], curve.knots[1:]
    slopes = np.diff(curve.values) / np.diff(curve.knots)
    rises = (inputs.take([curve.input]).clip(lows, highs) - lows) * slopes
    return rises.row_sum() + float(curve.values[0])


def _tree(tree: Tree, columns: list[Step]) -> Step:
    nodes = dict(enumerate(map(constant, tree.leaves.T), len(tree.cuts)))
    for split in reversed(range(len(tree.cuts))):
        branches = nodes[tree.above[split]], nodes[tree.below[split]]
        nodes[split] = where_above(columns[tree.inputs[split]], tree.cuts[split], *branches)
    return nodes[0]
