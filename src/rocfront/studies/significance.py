"""Whether two methods differ, from their paired results on the same splits."""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtr

from rocfront.problem.types import Floats


class Verdict(NamedTuple):
    """A t statistic and its two-sided p-value. Both are NaN where the test does not apply."""

    t: float
    p: float


_NOT_APPLICABLE = Verdict(np.nan, np.nan)


def paired_t(differences: Floats) -> Verdict:
    """The plain paired t-test. Splits that share rows make it overstate significance."""
    return corrected_t(differences, test_to_train=0.0)


def corrected_t(differences: Floats, test_to_train: float) -> Verdict:
    """The test of Nadeau and Bengio (2003), given the ratio of test rows to training rows."""
    if differences.size < 2:
        return _NOT_APPLICABLE
    variance = differences.var(ddof=1) * (1 / differences.size + test_to_train)
    return _verdict(differences.mean(), variance, differences.size - 1)


def five_by_two_t(differences: Floats) -> Verdict:
    """The test of Dietterich (1998), on differences of shape (5 repeats, 2 folds)."""
    if differences.shape != (5, 2):
        return _NOT_APPLICABLE
    return _verdict(differences[0, 0], (np.diff(differences) ** 2).mean() / 2, 5)


def _verdict(difference: float, variance: float, degrees: int) -> Verdict:
    if variance == 0:
        return Verdict(0.0, 1.0) if difference == 0 else Verdict(np.inf * float(difference), 0.0)
    t = float(difference / np.sqrt(variance))
    return Verdict(t, float(2 * stdtr(degrees, -abs(t))))
