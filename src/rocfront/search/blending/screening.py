"""Choosing among more inputs than a small rule can hold."""

import numpy as np
from scipy.special import chdtrc

from rocfront.problem.types import Floats, Ints
from rocfront.search.blending.folds import CrossValidation

_PARTNERS = 10


def screened(validation: CrossValidation, fitted: Ints, most: int) -> Ints:
    """Return the inputs that go with the class, alone or together with one of the best."""
    inputs = validation.rows.inputs
    if inputs.shape[1] <= most:
        return np.arange(inputs.shape[1])
    weights, truth = validation.fitting_weights[fitted], validation.truth[fitted]
    centred = inputs[fitted] - np.average(inputs[fitted], axis=0, weights=weights)
    alone = _p_values(centred, truth, weights)
    partners = centred[:, np.argsort(alone, kind="stable")[:_PARTNERS]]
    together = [
        _p_values(centred * np.sign(each)[:, np.newaxis], truth, weights) for each in partners.T
    ]
    chance = np.minimum(alone, _PARTNERS * np.min(together, axis=0))
    return np.sort(np.argsort(chance, kind="stable")[:most])


def _p_values(terms: Floats, truth: Floats, weights: Floats) -> Floats:
    """Test each term for equal means in all classes, by an analysis of variance."""
    terms = terms - weights @ terms / weights.sum()
    between = (1 / (weights @ truth)) @ ((truth.T * weights) @ terms) ** 2
    share = between / (weights @ terms**2 + 1e-12)
    return np.asarray(chdtrc(truth.shape[1] - 1, share * weights.sum() ** 2 / (weights @ weights)))
