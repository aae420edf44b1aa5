"""One rule for given conditions."""

from typing import Any, Self

from rocfront.api.performance import Performance
from rocfront.api.rule import Rule
from rocfront.choice.choice import ChoiceRecord


class Choice(ChoiceRecord, Performance):
    """A rule, with every figure of a `Performance` and what the plain ways of deciding cost.

    Attributes
    ----------
    rule : Rule or None
        None for a front that was made from counts alone.
    certified : bool
        Whether all the limits hold together, at ``confidence``. False where there are none.
    member : int or None
        The member of the front that was picked, if it was just one.
    mixture : dict or None
        For a mixture from a front, the share of each member and of each ``"always CLASS"``.
    baselines : dict
        The expected cost, on the same rows, of ``argmax``, ``raw_bayes`` and ``best_constant``.
        Those that the input cannot give are left out.
    notes : tuple of str
        How the rule was found.
    """

    rule: Rule | None

    @classmethod
    def of(cls, record: ChoiceRecord, **changes: Any) -> Self:
        return super().of(record, rule=record.rule and Rule.of(record.rule), **changes)
