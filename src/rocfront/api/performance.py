"""A rule's figures on labelled rows."""

from rocfront.api.public import Public
from rocfront.evidence.performance import PerformanceRecord


class Performance(PerformanceRecord, Public):
    """A rule's figures on one set of rows.

    Attributes
    ----------
    classes, decisions : tuple
        The rows and the columns of every matrix.
    counts, rates, lower, upper : ndarray of shape (classes, decisions)
        A rate is a share of its true class, NaN if that has no rows. Its interval is
        Clopper-Pearson's, two-sided, at ``confidence``.
    expected_cost, expected_cost_error : float
        The mean cost of a row under ``priors``, and its standard error.
    recall, precision : dict
        For each class, (value, lower, upper).
    limits : tuple
        For each, (limit, asked, value, lower, upper, verdict).
    evaluation : {"held_out", "out_of_fold", "certifying", "in_sample"}
    warnings : tuple of str
    """
