"""Gradient boosting with one small tree a round, whose leaves score every class.

scikit-learn grows the trees. Its own boosting grows one for each class, which would not fit in a
small rule file, and does not publish them.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy.special import softmax
from sklearn import config_context
from sklearn.tree import DecisionTreeRegressor

from rocfront.kernels.threads import map_threads
from rocfront.problem.types import Floats, Ints
from rocfront.rules.blend import Tree
from rocfront.search.blending.folds import CrossValidation

_SHAPE = {"max_depth": 10, "min_samples_leaf": 5}
# Best cuts find sharp boundaries and random ones smooth the rest, so the rounds take turns.
_SPLITTERS = ({"splitter": "best", "max_features": 0.3}, {"splitter": "random"})
_MOST_BINS, _ROWS_A_TREE = 1_024, 4_000
_LEAF_PENALTY, _LONGEST_STEP = 1.0, 4.0
_ROUNDS_A_CHECK, _PATIENCE = 5, 20


class Forest(NamedTuple):
    """Trees fitted to all rows, out-of-fold logits, and each fold's gain from each input."""

    trees: list[Tree]
    logits: Floats
    gains: list[Floats]


def fit_forest(
    validation: CrossValidation,
    columns: list[Ints],
    most_trees: int,
    most_leaves: int,
    rng: np.random.Generator,
    n_jobs: int | None,
) -> Forest:
    """Add trees while the out-of-fold log loss falls. Fold i reads the inputs ``columns[i]``."""
    inputs = validation.rows.inputs
    cuts = {column: _cuts(inputs[:, column]) for column in np.unique(np.concatenate(columns))}
    # Trees compare in float32, which holds the number of a bin exactly.
    bins = np.zeros(inputs.shape, np.float32)
    for column, own in cuts.items():
        bins[:, column] = np.searchsorted(own, inputs[:, column])
    *folds, final = (
        _Booster(validation, index, bins[:, own], most_leaves, int(rng.integers(2**31)))
        for index, own in enumerate(columns)
    )
    least, n_trees, logits = np.inf, 0, np.empty(0)
    for grown in range(_ROUNDS_A_CHECK, max(most_trees, _ROUNDS_A_CHECK) + 1, _ROUNDS_A_CHECK):
        tried = validation.gathered(map_threads(lambda f: f.grow(_ROUNDS_A_CHECK), folds, n_jobs))
        if (loss := validation.rescaled_log_loss(tried)) < least:
            least, n_trees, logits = loss, grown, tried
        elif grown >= n_trees + _PATIENCE:
            break
    final.grow(n_trees)
    trees = [_as_tree(nodes, values, columns[-1], cuts) for nodes, values in final.trees]
    return Forest(trees, logits, [booster.gains for booster in (*folds, final)])


class _Booster:
    """One fold's trees so far. With no tree, its logits for equal classes are zero."""

    def __init__(
        self, validation: CrossValidation, index: int, bins: Any, most_leaves: int, seed: int
    ) -> None:
        fitted, predicted = validation.folds[index]
        self._bins, self._other_bins = (np.ascontiguousarray(bins[r]) for r in (fitted, predicted))
        self._truth, self._weights = validation.truth[fitted].T, validation.fitting_weights[fitted]
        self._logits = np.repeat(-validation.to_balanced[:, np.newaxis], len(fitted), axis=1)
        self._predictions = np.zeros((len(self._truth), len(predicted)))
        # The number of trees is capped, so a large table needs longer steps.
        self._rate = float(np.clip(0.004 * np.sqrt(len(bins)), 0.08, 0.3))
        self._shape = _SHAPE | {"max_leaf_nodes": most_leaves}
        self._random = np.random.RandomState(seed)
        self.trees: list[tuple[Any, Floats]] = []
        self.gains = np.zeros(bins.shape[1])

    def grow(self, n_trees: int) -> Floats:
        """Add trees, and return the logits of the fold's predicted rows."""
        for _ in range(n_trees):
            posteriors = softmax(self._logits, axis=0)
            slopes = (self._truth - posteriors) * self._weights
            curvatures = posteriors * (1 - posteriors) * self._weights
            nodes = self._nodes(slopes, curvatures.sum(axis=0) + 1e-3 * self._weights)
            reached = nodes.apply(self._bins)
            slope, curvature = (
                np.array([np.bincount(reached, of_class, nodes.node_count) for of_class in each])
                for each in (slopes, curvatures)
            )
            steps = np.clip(slope / (curvature + _LEAF_PENALTY), -_LONGEST_STEP, _LONGEST_STEP)
            values = self._rate * (1 - 1 / len(steps)) * steps
            self._logits += values[:, reached]
            self._predictions += values[:, nodes.apply(self._other_bins)]
            self.trees.append((nodes, values))
        return self._predictions.T

    def _nodes(self, slopes: Floats, curvatures: Floats) -> Any:
        """Fit a tree to each row's Newton step, on a sample of the rows if they are many."""
        drawn = self._random.random(len(curvatures)) < _ROWS_A_TREE / len(curvatures)
        # Of two classes, one's step is minus the other's.
        steps = (slopes / curvatures)[int(len(slopes) == 2) :, drawn].T
        settings = self._shape | _SPLITTERS[len(self.trees) % 2]
        with config_context(skip_parameter_validation=True):
            model = DecisionTreeRegressor(**settings, random_state=self._random)
            model.fit(self._bins[drawn], steps, curvatures[drawn], check_input=False)
        self.gains += model.tree_.compute_feature_importances(False) * curvatures.sum()
        return model.tree_


def _cuts(values: Floats) -> Floats:
    """Return numbers of few digits that lie between neighbouring values, spread by rank."""
    ordered = np.sort(values)
    rises = np.flatnonzero(np.diff(ordered) > 1e-12 * (1 + np.abs(ordered[1:])))
    rises = rises[:: len(rises) // _MOST_BINS + 1]
    low, high = ordered[rises], ordered[rises + 1]
    scale = 10 ** np.ceil(-np.log10((high - low) / 4))
    return np.asarray(np.rint((low + high) / 2 * scale) / scale)


def _as_tree(nodes: Any, values: Floats, columns: Ints, cuts: dict[int, Floats]) -> Tree:
    """Renumber scikit-learn's nodes, and turn their bins back into cuts of the inputs."""
    is_leaf = nodes.children_left < 0
    number = np.argsort(np.argsort(is_leaf, kind="stable"))
    inputs, bins = columns[nodes.feature[~is_leaf]], nodes.threshold[~is_leaf].astype(np.int64)
    return Tree(
        inputs,
        np.array([cuts[column][own] for column, own in zip(inputs, bins, strict=True)]),
        number[nodes.children_left[~is_leaf]],
        number[nodes.children_right[~is_leaf]],
        values[:, is_leaf],
    )
