"""What unlabelled rows say about a rule."""

from collections.abc import Iterable, Mapping
from typing import Any

from rocfront.api.public import Result
from rocfront.monitoring.monitor import MonitoringRecord
from rocfront.reporting.blocks import Block
from rocfront.reporting.monitoring import monitoring_blocks, monitoring_columns


class Monitoring(MonitoringRecord, Result):
    """What unlabelled rows say about a rule. `Rule.monitor` returns one.

    A figure that the rule cannot give is None, and ``warnings`` says how to get it. `to_frame`
    has a row for each class, and for each decision that is not one.

    Attributes
    ----------
    rows : int
        How many rows were read.
    shares : dict
        The share of the rows that gets each decision.
    drift : bool or None
        True where no class mix explains the scores. The priors and the cost then mean nothing.
    priors, priors_lower, priors_upper : dict or None
        Each class's estimated share of the rows, and its approximate two-sided interval.
    limits : tuple
        For each, ``(limit, asked, value, lower, upper, verdict)``, with one-sided bounds. A share
        is counted; a precision or an accuracy follows from the priors; a limit on one class needs
        labels, and is ``"unmeasured"``.
    broken : list of str
        The limits whose verdict is ``"broken"``.
    expected_cost : float or None
        The mean cost of a row, if each class is decided as its labelled rows were.
    confidence : float
        Of every interval and verdict.
    warnings : tuple of str
        What weakens the result.

    See Also
    --------
    Performance : The figures of labelled rows.

    Examples
    --------
    A rule made where 20% were sick sees that share rise to 40%, with no labels:

    >>> import numpy as np, rocfront
    >>> rng = np.random.default_rng(0)
    >>> sick, later = rng.random(5000) < 0.2, rng.random(5000) < 0.4
    >>> rule = rocfront.pick(sick, rng.normal(2.5 * sick, 1)).rule
    >>> result = rule.monitor(rng.normal(2.5 * later, 1))
    >>> result.drift, round(result.priors[True], 1)
    (False, 0.4)
    """

    def _blocks(self) -> Iterable[Block]:
        return monitoring_blocks(self)

    def _columns(self) -> Mapping[str, Any]:
        return monitoring_columns(self)
