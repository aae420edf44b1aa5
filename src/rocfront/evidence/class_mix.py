"""Noticing that two sets of rows have different shares of the classes."""

from dataclasses import replace

import numpy as np

from rocfront.evidence.tally import Tally
from rocfront.problem.conditions import Conditions
from rocfront.problem.rows import Rows
from rocfront.problem.types import Floats

# A class's share must change by this factor, and by this many standard errors.
_FACTOR, _STANDARD_ERRORS = 1.15, 3


def mixes_differ(shares: Floats, rows: float, other: Rows | Tally) -> bool:
    """Tell whether a sample's class mix differs, beyond chance, from that of so many rows."""
    gaps = 2 * np.abs(np.arcsin(np.sqrt(shares)) - np.arcsin(np.sqrt(other.shares)))
    error = np.sqrt(1 / rows + 1 / other.effective_rows.sum())
    matters = np.maximum(shares, other.shares) > _FACTOR * np.minimum(shares, other.shares)
    return bool((matters & (gaps > _STANDARD_ERRORS * error)).any())


def for_test_rows(
    conditions: Conditions, rows: float, test: Rows | Tally | None
) -> tuple[Conditions, tuple[str, ...]]:
    """Fix the default priors where the test rows have another mix, so that all figures use one."""
    if test is None or conditions.priors_stated or not mixes_differ(conditions.priors, rows, test):
        return conditions, ()
    warning = (
        "The test rows have another class mix than the first rows. Costs, precision and pooled "
        "limits are for the mix of the first rows; to state the true one, use --prior (priors=)."
    )
    return replace(conditions, priors_given=True), (warning,)
