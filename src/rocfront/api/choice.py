"""One rule for given conditions."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, Self

from rocfront.api.performance import Performance
from rocfront.api.rule import Rule
from rocfront.choice.choice import ChoiceRecord
from rocfront.evidence.performance import PerformanceRecord
from rocfront.io.writing.atomic import write_text
from rocfront.io.writing.names import refuse_misnamed
from rocfront.problem.types import Label
from rocfront.reporting.blocks import Block
from rocfront.reporting.choice import choice_blocks


class Choice(ChoiceRecord, Performance):
    """A rule that `pick` or `Front.pick` found, with every figure of a `Performance`.

    Attributes
    ----------
    rule : Rule or None
        None for a front that was made from counts alone.
    certified : bool
        Whether all the limits hold together, at ``confidence``. False where there are none.
    certificate : record or None
        Its ``confidence``, ``method``, ``unit``, ``bound``, ``rows``, ``class_mix``, ``largest``,
        ``subgroups`` and ``assumptions``.
    baselines : dict
        The expected cost, on the same rows, of ``argmax``, ``raw_bayes`` and ``best_constant``.
        Those that the input cannot give are left out.
    savings : dict
        The share of each baseline's cost that the rule saves, of what perfect decisions would save.
    price_of_limits : (total, margin, saved_by_twice_the_labels) or None
        What the limits add to the cost of a row, how much of that is margin for chance, and
        about how much of it twice as many labelled rows would save.
    member : int or None
        The member of the front that was picked, if it was just one.
    mixture : dict or None
        For a mixture from a front, the share of each member and of each ``"always CLASS"``.
    notes : tuple of str
        What was guessed, and how the rule was found.

    See Also
    --------
    Performance : The counts, intervals, costs and verdicts that a choice also has.

    Examples
    --------
    >>> import numpy as np, rocfront
    >>> rng = np.random.default_rng(0)
    >>> sick = rng.random(5000) < 0.2
    >>> choice = rocfront.pick(sick, rng.normal(2.5 * sick, 1), min_recall={True: 0.95})
    >>> choice.certified, choice.certificate.confidence, choice.recall[True].value > 0.95
    (True, 0.95, True)
    """

    rule: Rule | None
    subgroups: Mapping[Label, Performance]

    @classmethod
    def of(cls, record: PerformanceRecord, **changes: Any) -> Self:
        assert isinstance(record, ChoiceRecord)
        return super().of(record, rule=record.rule and Rule.of(record.rule), **changes)

    def report(self, path: str | os.PathLike[str]) -> None:
        """Save one offline page with the rule and all its evidence, for someone to sign off.

        Parameters
        ----------
        path : str or path
            The file, such as ``"sign-off.html"``. It is written whole or not at all.
        """
        from rocfront.explorer.sign_off import render_sign_off

        refuse_misnamed(path, ".html", ".htm")
        write_text(path, render_sign_off(self))

    def _blocks(self) -> Iterable[Block]:
        return choice_blocks(self)
