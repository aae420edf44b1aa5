"""The default evolved model: a linear model, soft prototypes and small trees, added together.

Every sum runs in the order of its terms, so a row gets the same logits alone or in any batch.
"""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from rocfront.problem import records
from rocfront.problem.errors import InputError
from rocfront.problem.types import Floats, Ints, Json
from rocfront.rules.architectures import GivenLogits

_ROWS_AT_ONCE = 8_192


@dataclass(frozen=True, eq=False)
class Curve:
    """One coordinate of the prototypes' space: an input, interpolated linearly between knots.

    It is flat before the first knot and after the last.
    """

    input: int
    knots: Floats
    values: Floats

    def __call__(self, inputs: Floats) -> Floats:
        return np.asarray(np.interp(inputs[:, self.input], self.knots, self.values))

    def to_json(self) -> Json:
        return {"input": self.input, "knots": self.knots.tolist(), "values": self.values.tolist()}

    @classmethod
    def from_json(cls, record: Json, n_inputs: int) -> Self:
        position = records.entry(record, "input", int)
        knots = records.numbers(record, "knots", (None,))
        if not 0 <= position < n_inputs or len(knots) < 2 or (np.diff(knots) <= 0).any():
            raise InputError(f"a curve needs an input below {n_inputs}, and knots that rise")
        return cls(position, knots, records.numbers(record, "values", knots.shape))


@dataclass(frozen=True, eq=False)
class Tree:
    """A decision tree. Its nodes are numbered from the root: the splits first, then the leaves.

    Split i sends a row to the node ``below[i]`` if its input ``inputs[i]`` is at most ``cuts[i]``,
    and otherwise to ``above[i]``. ``leaves`` has a row for each class and a column for each leaf.
    """

    inputs: Ints
    cuts: Floats
    below: Ints
    above: Ints
    leaves: Floats

    def __call__(self, inputs: Floats) -> Floats:
        """Return each row's leaf, with shape (Q, rows)."""
        n_splits = len(self.cuts)
        reached = dict(enumerate(np.arange(self.leaves.shape[1])[:, np.newaxis], n_splits))
        for split in reversed(range(n_splits)):
            reached[split] = np.where(
                inputs[:, self.inputs[split]] <= self.cuts[split],
                reached.pop(self.below[split]),
                reached.pop(self.above[split]),
            )
        return np.asarray(self.leaves.take(reached[0], axis=1))

    def to_json(self) -> Json:
        return {name: values.tolist() for name, values in vars(self).items()}

    @classmethod
    def from_json(cls, record: Json, n_classes: int, n_inputs: int) -> Self:
        inputs = np.array(records.positions(record, "inputs", n_inputs), np.int64)
        n_splits, n_nodes = len(inputs), 2 * len(inputs) + 1
        below, above = (records.positions(record, side, n_nodes) for side in ("below", "above"))
        if (
            len(below) != n_splits
            or sorted(below + above) != list(range(1, n_nodes))
            or (np.minimum(below, above) <= np.arange(n_splits)).any()
        ):
            raise InputError("each node of a tree but its root must follow one earlier split")
        return cls(
            inputs,
            records.numbers(record, "cuts", (n_splits,)),
            np.array(below, np.int64),
            np.array(above, np.int64),
            records.numbers(record, "leaves", (n_classes, n_splits + 1)),
        )


@dataclass(frozen=True, eq=False)
class Blend(GivenLogits):
    """A class's logit is its bias, plus its weighted inputs and activations, plus its leaves.

    Attributes
    ----------
    output : ndarray of shape (Q, inputs + prototypes + 1)
        For each class, the weights of the inputs, those of the activations, and then a bias.
    curves : tuple of Curve
    prototypes : ndarray of shape (prototypes, curves)
        A prototype's activation is ``exp(-d)``, where d is its squared distance from the
        values of the curves.
    trees : tuple of Tree
    """

    kind: ClassVar[str] = "blend"
    version: ClassVar[int] = 2
    output: Floats
    curves: tuple[Curve, ...]
    prototypes: Floats
    trees: tuple[Tree, ...]

    def encode(self, inputs: Floats) -> Floats:
        logits = np.empty((self.n_classes, len(inputs)))
        for start in range(0, len(inputs), _ROWS_AT_ONCE):
            part = slice(start, start + _ROWS_AT_ONCE)
            logits[:, part] = self._logits(np.asfortranarray(inputs[part]))
        return logits.T

    def _logits(self, inputs: Floats) -> Floats:
        squares = np.zeros((len(self.prototypes), len(inputs)))
        gaps = np.empty_like(squares)
        for curve, coordinates in zip(self.curves, self.prototypes.T, strict=True):
            np.subtract(curve(inputs), coordinates[:, np.newaxis], out=gaps)
            squares += np.square(gaps, out=gaps)
        logits = np.repeat(self.output[:, -1:], len(inputs), axis=1)
        for weights, term in zip(self.output.T, [*inputs.T, *np.exp(-squares)], strict=False):
            logits += weights[:, np.newaxis] * term
        for tree in self.trees:
            logits += tree(inputs)
        return logits

    def shared_entries(self) -> Json:
        return {
            "output": self.output.tolist(),
            "curves": [curve.to_json() for curve in self.curves],
            "prototypes": self.prototypes.tolist(),
            "trees": [tree.to_json() for tree in self.trees],
        }

    @classmethod
    def from_json(cls, record: Json, n_classes: int, n_inputs: int) -> tuple[Self, Floats]:
        curves = tuple(Curve.from_json(c, n_inputs) for c in records.entry(record, "curves", list))
        prototypes = np.empty((0, 0))
        if curves or record.get("prototypes") != []:
            prototypes = records.numbers(record, "prototypes", (None, len(curves)))
        output = records.numbers(record, "output", (n_classes, n_inputs + len(prototypes) + 1))
        trees = records.entry(record, "trees", list)
        forest = tuple(Tree.from_json(tree, n_classes, n_inputs) for tree in trees)
        return cls(n_classes, n_inputs, 0, output, curves, prototypes, forest), np.empty(0)
