"""The front: every trade-off among the mistakes."""

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Self

from numpy.typing import ArrayLike

from rocfront.api.choice import Choice
from rocfront.api.public import Result
from rocfront.api.rule import Rule
from rocfront.choice.checking import labelled_rows
from rocfront.choice.from_front import front_conditions, pick_from_front
from rocfront.choice.request import Request
from rocfront.explorer.page import Explorer, explore
from rocfront.fronts.front import FrontRecord
from rocfront.fronts.given_counts import checked_tallies
from rocfront.io.saved.files import save_front
from rocfront.io.writing.front_table import front_columns
from rocfront.measures.rates import non_dominated, row_rates
from rocfront.problem.errors import InputError, warn_all
from rocfront.problem.types import Data, Floats
from rocfront.reporting.blocks import Block
from rocfront.reporting.front import front_blocks


class Front(FrontRecord, Result):
    """A set of rules, its members, of which none beats another in every error rate.

    Get one from `roc_front`, `evolve_front`, `Front.from_counts` or `load`. ``len(front)`` counts
    the members and ``front[i]`` is a member's `Rule`. The selection rows found the members, so
    rates on them are optimistic. The held-out rows played no part in that.

    Attributes
    ----------
    classes : tuple
        The Q classes, in the order of every matrix's rows (true) and columns (called).
    support : dict
        The number of rows of each class, selection and held-out together.
    selection_counts, selection_rates : ndarray of shape (members, Q, Q)
        Each member's confusion matrix on the selection rows.
    held_out_counts, held_out_rates : ndarray of shape (members, Q, Q), or None
        The same on the held-out rows, if there are any.
    aec : Estimate
        The average expected cost, over all costs of errors. Lower is better.
    gini : Estimate
        The Gini coefficient: 1 for a perfect classifier, 0 for chance.
    auc : float or None
        The scores' AUC on all rows; past two classes, Hand and Till's.
    baselines : dict of Estimate
        The average expected cost of simpler ways to decide, such as ``argmax``.
    evaluation : {"held_out", "in_sample"}
        The rows that ``aec``, ``gini`` and ``baselines`` come from.
    source_index : ndarray of shape (members,)
        Each member's position among the counts given to `Front.from_counts`.
    notes : tuple of str
        What was guessed, and how the front was found.
    warnings : tuple of str
        What weakens the result.

    See Also
    --------
    plots : Figures of a front.

    Examples
    --------
    >>> counts = [[[90, 10], [50, 50]], [[80, 20], [20, 80]], [[40, 60], [10, 90]]]
    >>> front = Front.from_counts(counts, classes=["well", "sick"])
    >>> len(front), round(float(front.gini), 2)
    (3, 0.48)
    """

    def __getitem__(self, member: int) -> Rule:
        return Rule.of(super().__getitem__(member))

    @classmethod
    def from_counts(
        cls, counts: ArrayLike, held_out_counts: ArrayLike | None = None, *, classes: Data = None
    ) -> Self:
        """Make a front from the confusion counts of any classifiers.

        It can be measured, drawn and picked from, but holds no rules. Dominated and repeated
        classifiers are dropped; ``source_index`` says which remain.

        Parameters
        ----------
        counts : array-like of shape (classifiers, Q, Q)
            On the rows that chose the classifiers. Rows are true classes.
        held_out_counts : array-like of the same shape, default None
            On other rows. Whole numbers are taken as counts of independent rows.
        classes : sequence, default None
            The names of the classes; by default 0 to Q - 1.

        Returns
        -------
        Front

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
        """Measure every member on new labelled rows.

        Parameters
        ----------
        y_true : array-like of shape (n,)
            The true classes. Every class needs a row.
        rows : array or frame
            Scores, or for an evolved front features.
        sample_weight : array-like of shape (n,), default None
            How many cases each row stands for.
        n_jobs : int, default None
            Threads; by default one for each core.

        Returns
        -------
        ndarray of shape (members, Q, Q)
            Rates, with true classes in rows.

        See Also
        --------
        Rule.evaluate : One rule's rates, with intervals and costs.

        Examples
        --------
        >>> from rocfront import roc_front
        >>> front = roc_front([0, 0, 1, 0, 1, 1], [0.1, 0.2, 0.4, 0.6, 0.7, 0.9], holdout=0)
        >>> front.evaluate([0, 1, 1], [0.1, 0.5, 0.8])[:, 1, 1].tolist()  # each one's recall of 1
        [0.5, 1.0]
        """
        labelled = labelled_rows(self._rule_set.template, (y_true, rows, sample_weight))
        labelled.require_every_class("the test rows")
        return row_rates(self._rule_set.count(labelled, n_jobs))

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
        member: int | str | None = None,
        confidence: float = 0.95,
        certify: bool = True,
        randomize: bool = False,
        test: tuple[Data, ...] | None = None,
        equal_groups: bool = False,
        independent: bool = False,
    ) -> Choice:
        """Choose a member on the selection counts, and certify any limits on the held-out ones.

        Parameters
        ----------
        costs : mapping, array or labelled frame, default None
            The cost of each (true, called) pair. Errors not named cost 1.
        priors : mapping, default None
            The class shares where the rule will work. By default those of the selection rows.
        limits : mapping, default None
            The highest rate of each (true, called) pair. Either may be ``"any"``.
        min_recall : mapping, default None
            The lowest share of a class that is called so.
        min_precision : mapping, default None
            The lowest share of the rows called a class that is of that class.
        max_share : mapping, default None
            The highest share of all rows that is called a class.
        refer : float, default None
            Referral needs the rows, and is refused: use `rocfront.pick`.
        member : int or str, default None
            A member to take instead of the cheapest: its index, or the ``"12@3fa2c1"`` of a report.
        confidence : float, default 0.95
            Of the certificate, and of every interval.
        certify : bool, default True
            If False, give a rule without a certificate, with what margin the rows allow.
        randomize : bool, default False
            Allow a random mixture of members. It cannot be certified from a front.
        test : tuple, default None
            Fresh rows that certify or measure instead: ``(y_true, rows)``, and then any weights,
            groups and subgroups, with None for one that is skipped. A front holds no rows, so
            only these can certify weights, groups or subgroups.
        equal_groups : bool, default False
            Count each of the test rows' groups the same, whatever its size.
        independent : bool, default False
            Declare that test rows which look repeated are separate cases.

        Returns
        -------
        Choice
            The member and its rule, its counts and intervals, and any certificate.

        Raises
        ------
        InfeasibleError
            If the limits cannot be met or certified.

        See Also
        --------
        rocfront.pick : Choose from the rows themselves, with referral, actions and amounts.

        Examples
        --------
        >>> front = Front.from_counts([[[9, 1], [5, 5]], [[8, 2], [2, 8]], [[4, 6], [1, 9]]])
        >>> front.pick().member, front.pick(costs={(1, 0): 9}).member
        (1, 2)
        """
        conditions = front_conditions(
            self,
            costs=costs,
            priors=priors,
            refer=refer,
            limits=limits,
            min_recall=min_recall,
            min_precision=min_precision,
            max_share=max_share,
        )
        request = Request.checked(
            conditions, confidence=confidence, certify=certify, randomize=randomize
        )
        rows = None
        if test is not None:
            template = self._rule_set.template
            rows = labelled_rows(template, test, equal_groups=equal_groups, independent=independent)
        elif equal_groups or independent:
            raise InputError("equal_groups and independent describe test rows. Give test= too.")
        choice = pick_from_front(self, request, member, rows)
        warn_all(choice.warnings)
        return Choice.of(choice)

    def _blocks(self) -> Iterable[Block]:
        return front_blocks(self)

    def _columns(self) -> Mapping[str, Any]:
        return dict(front_columns(self))

    def explore(self) -> Explorer:
        """Make the interactive page, which needs no network.

        Returns
        -------
        Explorer
            A notebook shows it. Its ``save(path)`` writes one HTML file, and ``html`` is its text.

        Examples
        --------
        >>> counts = [[[90, 10], [50, 50]], [[80, 20], [20, 80]], [[40, 60], [10, 90]]]
        >>> front = Front.from_counts(counts, classes=["well", "sick"])
        >>> front.explore().save("report.html")
        """
        return explore(self)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the front with its rules and counts, whole or not at all. `load` reads it back.

        Parameters
        ----------
        path : str or path
            By convention it ends in ``.npz``.
        """
        save_front(self, path)
