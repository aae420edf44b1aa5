"""The front: operating points, their rules, and their counts on two sets of rows."""

import operator
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from rocfront.data.classes import Classes
from rocfront.data.errors import InputError, counted, listing
from rocfront.data.sample import Sample
from rocfront.data.types import Data, Evaluation, Floats, Ints, Label
from rocfront.fronts.given_counts import checked_tallies
from rocfront.fronts.overview import Overview
from rocfront.fronts.tally import Tally, read_only
from rocfront.measures.estimate import Estimate
from rocfront.measures.expected_cost import average_expected_cost
from rocfront.measures.gini import gini
from rocfront.measures.rates import constant_points, error_rates, non_dominated, row_rates
from rocfront.rules.rule import Rule
from rocfront.rules.rule_set import RuleSet

if TYPE_CHECKING:
    from rocfront.choice.choice import Choice
    from rocfront.explorer.page import Explorer


@dataclass(frozen=True, eq=False, repr=False)
class Front:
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

    class_set: Classes
    selection: Tally
    held_out: Tally | None = None
    rules: RuleSet | None = None
    overview: Overview | None = None
    # Other sets of rules on the same rows, such as an evolved front's swept member.
    baseline_fronts: Mapping[str, "Front"] = field(default_factory=dict)
    sampling_errors: Mapping[str, float] = field(default_factory=dict)
    # How the front was made, in sentences for the summary and the report.
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    origins: Ints | None = None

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

    def __len__(self) -> int:
        return len(self.selection.counts)

    def __getitem__(self, member: int) -> Rule:
        return self._rule_set[range(len(self))[operator.index(member)]]

    @property
    def _rule_set(self) -> RuleSet:
        if self.rules is None:
            raise InputError(
                "This front was made from counts alone, so it has no rules. "
                "Find a member among your classifiers with front.source_index."
            )
        return self.rules

    def __iter__(self) -> Iterator[Rule]:
        return (self[member] for member in range(len(self)))

    def __repr__(self) -> str:
        members = counted(len(self), "member")
        return f"<Front of {members} for {listing(self.classes)}, {self.evaluation}>"

    @property
    def classes(self) -> tuple[Label, ...]:
        return self.class_set.names

    @property
    def source_index(self) -> Ints:
        """Each member's position among the counts given to `from_counts`."""
        return np.arange(len(self)) if self.origins is None else self.origins.copy()

    @property
    def selection_counts(self) -> Floats:
        return read_only(self.selection.counts)

    @property
    def selection_rates(self) -> Floats:
        return self.selection.rates

    @property
    def held_out_counts(self) -> Floats | None:
        return None if self.held_out is None else read_only(self.held_out.counts)

    @property
    def held_out_rates(self) -> Floats | None:
        return None if self.held_out is None else self.held_out.rates

    @property
    def reported(self) -> Tally:
        """The counts that figures come from: the held-out ones, where there are any."""
        return self.held_out or self.selection

    @property
    def evaluation(self) -> Evaluation:
        return "in_sample" if self.held_out is None else "held_out"

    @property
    def shares(self) -> Floats:
        """The default priors: each class's share of the selection rows."""
        return self.selection.shares

    @property
    def support(self) -> dict[Label, int]:
        """The number of rows of each class, selection and held-out together."""
        if self.overview is not None:
            names, rows = self.overview.classes.names, self.overview.support
        else:
            names = self.classes
            rows = self.selection.rows + (0 if self.held_out is None else self.held_out.rows)
        return dict(zip(names, rows.tolist(), strict=True))

    @property
    def auc(self) -> float | None:
        return None if self.overview is None else self.overview.auc

    @cached_property
    def aec(self) -> Estimate:
        cost = average_expected_cost(self.selection.rates, self.reported.rates)
        return replace(cost, sampling_error=self.sampling_errors.get("aec"))

    @cached_property
    def gini(self) -> Estimate:
        share = gini(self.reported.rates)
        error = None if share.below_resolution else self.sampling_errors.get("gini")
        return replace(share, sampling_error=error)

    @cached_property
    def baselines(self) -> dict[str, Estimate]:
        costs = {name: front.aec for name, front in self.baseline_fronts.items()}
        if self.overview is not None and self.overview.argmax is not None:
            costs["argmax"] = Estimate(float(error_rates(row_rates(self.overview.argmax)).mean()))
        if self.overview is not None and self.overview.raw_bayes_aec is not None:
            costs["raw_bayes"] = self.overview.raw_bayes_aec
        costs["best_constant"] = average_expected_cost(constant_points(len(self.classes)))
        return costs

    def evaluate(
        self, y_true: Data, rows: Data, *, sample_weight: Data = None, n_jobs: int | None = None
    ) -> Floats:
        """Return every member's rates on new labelled rows, of shape (members, Q, Q)."""
        sample = self.more_rows((y_true, rows, sample_weight))
        return row_rates(self._rule_set.count(sample, n_jobs))

    def more_rows(self, test: tuple[Data, ...]) -> Sample:
        """Check new labelled rows for the members to run on."""
        return Sample.of_test(self.class_set, test, self._rule_set.template.model.read)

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
    ) -> "Choice":
        """Choose a member on the selection counts, and certify any limits on the held-out ones.

        The arguments are those of `rocfront.pick`, and ``member``: the index of a member to take
        instead of the cheapest. Referral and certified mixtures need the rows, and are refused.
        """
        from rocfront.choice.from_front import pick_member

        return pick_member(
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

    def explore(self) -> "Explorer":
        """Return the explorer, which a notebook shows and ``save`` writes as a page."""
        from rocfront.explorer.page import explore

        return explore(self)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the front as an ``.npz`` file, whole or not at all."""
        from rocfront.files.saved import save_front

        save_front(self, path)
