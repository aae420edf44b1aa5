"""A rule's figures on labelled rows."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

from rocfront.api.public import Result
from rocfront.evidence.performance import PerformanceRecord
from rocfront.problem.types import Label
from rocfront.reporting.blocks import Block
from rocfront.reporting.performance import performance_blocks, performance_columns


class Performance(PerformanceRecord, Result):
    """A rule's figures on one set of labelled rows. `Rule.evaluate` returns one.

    A figure with an interval is ``(value, lower, upper)``, two-sided, at ``confidence``.
    `to_frame` has a row for each true class and decision, and repeats them for each subgroup.

    Attributes
    ----------
    classes, decisions : tuple
        The rows and the columns of every matrix.
    counts, rates, lower, upper : ndarray of shape (classes, decisions)
        The confusion matrix, its rates and their intervals. A rate is a share of its true class,
        and NaN if that has no rows.
    recall, precision : dict
        A figure for each class. They are empty where the decisions are actions.
    accuracy : figure or None
        The share of the decided rows that is called right.
    referred : figure or None
        The share of all rows that is referred, if the rule can refer.
    automated_classes : tuple
        The classes that the rule may call.
    expected_cost, expected_cost_error : float
        The mean cost of a row under ``priors``, and its standard error.
    total_cost : float
        The expected cost times the rows that were measured, each counted by any weight.
    limits : tuple
        For each, ``(limit, asked, value, lower, upper, verdict)``, with one-sided bounds. The
        verdict is "met" or "broken" where a bound shows it, else "likely met" or "likely broken".
        With subgroups, these are the figures of the worst.
    subgroups : dict
        From each subgroup's name to its own `Performance`.
    priors : dict
        Those that were given, or else the class shares.
    evaluation : {"held_out", "out_of_fold", "certifying", "in_sample"}
        The rows that the figures come from.
    confidence : float
        Of every interval and verdict.
    warnings : tuple of str
        What weakens the result.

    See Also
    --------
    Choice : The same figures for a rule that was just picked, with its certificate.

    Examples
    --------
    >>> from rocfront import Rule
    >>> rule = Rule.from_costs({(1, 0): 4}, classes=[0, 1])
    >>> result = rule.evaluate([0, 0, 1, 1], [0.1, 0.3, 0.4, 0.9])
    >>> result.recall[0].value, result.expected_cost
    (0.5, 0.25)
    """

    subgroups: Mapping[Label, "Performance"]

    @classmethod
    def of(cls, record: PerformanceRecord, **changes: Any) -> Self:
        subgroups = {name: Performance.of(part) for name, part in record.subgroups.items()}
        return super().of(record, subgroups=subgroups, **changes)

    def _blocks(self) -> Iterable[Block]:
        return performance_blocks(self)

    def _columns(self) -> Mapping[str, Any]:
        return performance_columns(self)
