"""The front: every trade-off among the mistakes."""

import os
from collections.abc import Iterator
from typing import Any, Self

from numpy.typing import ArrayLike

from rocfront.api.choice import Choice
from rocfront.api.public import Public
from rocfront.api.rule import Rule
from rocfront.choice.from_front import pick_member
from rocfront.explorer.page import Explorer, explore
from rocfront.fronts.front import FrontRecord
from rocfront.fronts.given_counts import checked_tallies
from rocfront.io.saved.files import save_front
from rocfront.measures.rates import non_dominated, row_rates
from rocfront.problem.types import Data, Floats


class Front(FrontRecord, Public):
    """Operating points of which none beats another in every error rate, on the selection rows.

    Get one from `rocfront.roc_front`, `rocfront.evolve_front`, `Front.from_counts` or
    `rocfront.load`. ``len(front)`` counts the members and ``front[i]`` is a member's `Rule`.

    Attributes
    ----------
    classes : tuple
    selection_counts, selection_rates : ndarray of shape (members, Q, Q)
        On the rows that found the members, so too good. Rows are true classes.
    held_out_counts, held_out_rates : ndarray of shape (members, Q, Q), or None
        On rows that played no part in finding them.
    evaluation : {"held_out", "in_sample"}
        The rows that `aec`, `gini` and `baselines` come from.
    aec, gini : Estimate
    auc : float or None
    baselines : dict
        The average expected cost of the plain ways of deciding.
    warnings : tuple of str
    """

    def __getitem__(self, member: int) -> Rule:
        return Rule.of(super().__getitem__(member))

    @classmethod
    def from_counts(
        cls, counts: ArrayLike, held_out_counts: ArrayLike | None = None, *, classes: Data = None
    ) -> Self:
        """Make a front from the confusion counts of anyone's classifiers.

        Dominated and repeated classifiers are dropped; `source_index` says which remain.

        Parameters
        ----------
        counts : array-like of shape (classifiers, Q, Q)
            On the rows that chose the classifiers. Rows are true classes.
        held_out_counts : array-like of the same shape, optional
            On other rows. Whole numbers are taken as counts of independent rows.
        classes : sequence, optional
            By default 0 to Q - 1.

        Examples
        --------
        >>> front = Front.from_counts([[[7, 3], [2, 3]], [[9, 1], [2, 3]], [[5, 5], [0, 5]]])
        >>> front.source_index.tolist()
        [1, 2]
        """
        known, selection, held_out = checked_tallies(counts, held_out_counts, classes)
        kept = non_dominated(selection.errors)
        return cls(known, selection.take(kept), held_out and held_out.take(kept), origins=kept)

    def __iter__(self) -> Iterator[Rule]:
        return (self[member] for member in range(len(self)))

    def evaluate(
        self, y_true: Data, rows: Data, *, sample_weight: Data = None, n_jobs: int | None = None
    ) -> Floats:
        """Return every member's rates on new labelled rows, of shape (members, Q, Q)."""
        sample = self.more_rows((y_true, rows, sample_weight))
        return row_rates(self._rule_set.count(sample, n_jobs))

    def pick(
        self,
        *,
        costs: Any = None,
        priors: Any = None,
        limits: Any = None,
        min_recall: Any = None,
        min_precision: Any = None,
        max_share: Any = None,
        refer: float | None = None,
        member: int | None = None,
        confidence: float = 0.95,
        certify: bool = True,
        randomize: bool = False,
        test: tuple[Data, ...] | None = None,
    ) -> Choice:
        """Choose a member on the selection counts, and certify any limits on the held-out ones.

        The arguments are those of `rocfront.pick`, and ``member``: the index of a member to take
        instead of the cheapest. Referral and certified mixtures need the rows, and are refused.
        """
        choice = pick_member(
            self,
            member,
            test,
            confidence,
            certify,
            randomize,
            costs=costs,
            priors=priors,
            limits=limits,
            min_recall=min_recall,
            min_precision=min_precision,
            max_share=max_share,
            refer=refer,
        )
        return Choice.of(choice)

    def explore(self) -> Explorer:
        """Return the explorer, which a notebook shows and ``save`` writes as a page."""
        return explore(self)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the front as an ``.npz`` file, whole or not at all."""
        save_front(self, path)
