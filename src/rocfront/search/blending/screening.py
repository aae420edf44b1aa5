"""Choosing among more inputs than a small rule can hold."""

import numpy as np
from scipy.special import chdtrc

from rocfront.problem.types import Floats, Ints
from rocfront.search.blending.folds import CrossValidation

_PARTNERS = 10


def screened(validation: CrossValidation, fitted: Ints, most: int) -> Ints:
    """Return all the inputs if they are few enough, else those that go most clearly with the class.

    The best come first. An input may tell alone, or together with one of the very best.
    """
    inputs = validation.rows.inputs
    if inputs.shape[1] <= most:
        return np.arange(inputs.shape[1])
    weights, truth = validation.fitting_weights[fitted], validation.truth[fitted]
    centred = inputs[fitted] - np.average(inputs[fitted], axis=0, weights=weights)
    totals, squares = weights @ truth, weights @ centred**2
    effective_rows = weights.sum() ** 2 / (weights @ weights)

    def p_values(signs: Floats) -> Floats:
        """Test each input, times the signs, for equal means in all classes."""
        sums = (truth.T * weights * signs) @ centred
        overall = sums.sum(axis=0) ** 2 / totals.sum()
        explained = ((1 / totals) @ sums**2 - overall) / (squares - overall + 1e-9)
        return np.asarray(chdtrc(len(totals) - 1, effective_rows * explained.clip(0)))

    alone = p_values(np.ones(len(fitted)))
    partners = centred[:, np.argsort(alone, kind="stable")[:_PARTNERS]]
    together = np.min([p_values(np.where(each > 0, 1.0, -1.0)) for each in partners.T], axis=0)
    return np.argsort(np.minimum(alone, _PARTNERS * together), kind="stable")[:most]
