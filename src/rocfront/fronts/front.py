"""The front: operating points, their rules, and their counts on two sets of rows."""

import hashlib
import operator
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from rocfront.evidence.ratios import Bounded
from rocfront.evidence.tally import Tally, read_only
from rocfront.fronts.overview import Overview
from rocfront.fronts.precision import truncated
from rocfront.measures.estimate import Estimate
from rocfront.measures.expected_cost import average_expected_cost
from rocfront.measures.gini import gini
from rocfront.measures.rates import as_matrices, constant_points, error_rates, row_rates
from rocfront.problem.classes import Classes
from rocfront.problem.errors import InputError, counted, listing
from rocfront.problem.reuse import RowMarks
from rocfront.problem.types import Evaluation, Floats, Ints, Label
from rocfront.rules.rule import RuleRecord
from rocfront.rules.rule_set import RuleSet

_FINGERPRINT_DIGITS = 6


@dataclass(frozen=True, eq=False, repr=False)
class FrontRecord:
    """Non-dominated rules, with their counts on selection rows and on held-out rows."""

    class_set: Classes
    selection: Tally
    held_out: Tally | None = None
    rules: RuleSet | None = None
    overview: Overview | None = None
    # Other sets of rules on the same rows, such as an evolved front's swept member.
    baseline_fronts: Mapping[str, "FrontRecord"] = field(default_factory=dict)
    sampling_errors: Mapping[str, float] = field(default_factory=dict)
    # How the front was made, in sentences for the summary and the report.
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    origins: Ints | None = None
    # Sums of calibrated probabilities over the selection rows, shaped as their counts.
    expected_counts: Floats | None = None
    # Plain counts on the selection rows, where `selection` holds estimates such as smoothed ones.
    training_counts: Floats | None = None
    # Counts on test rows that repeat the selection rows. They stand in for `held_out`.
    reused: Tally | None = None
    # Why the held-out rows can certify nothing, such as repeated cases or pooled folds.
    dependence: str | None = None
    # This front's AEC minus that of each of `baseline_fronts`, with a paired 95% interval.
    baseline_differences: Mapping[str, Bounded] = field(default_factory=dict)
    # Hashes of some selection rows, so that they are not taken for fresh test rows.
    row_marks: RowMarks | None = None

    def __len__(self) -> int:
        return len(self.selection.counts)

    def __getitem__(self, member: int) -> RuleRecord:
        return self._rule_set.rule(range(len(self))[operator.index(member)])

    @property
    def _rule_set(self) -> RuleSet:
        if self.rules is None:
            raise InputError(
                "This front was made from counts alone, so it has no rules. "
                "Find a member among your classifiers with front.source_index."
            )
        return self.rules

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
        """The counts that figures come from: those of the test rows, where there are any."""
        return self.held_out or self.reused or self.selection

    @cached_property
    def planning(self) -> Tally:
        """The counts by which the members' costs are judged.

        The cheapest of thousands of members by observed counts is mostly the luckiest. Expected
        counts hold no such luck. Limits are still judged on the observed `selection` counts.
        """
        if self.expected_counts is None:
            return self.selection
        # Rounded, so that a report can hold these very rates in little room.
        errors = as_matrices(truncated(error_rates(row_rates(self.expected_counts))))
        rates = errors + np.eye(len(self.classes)) * (1 - errors.sum(axis=2, keepdims=True))
        return replace(self.selection, counts=rates * self.selection.totals[:, None])

    @cached_property
    def fingerprint(self) -> str:
        """A few digits that tell this front from others, and survive saving it."""
        digest = hashlib.sha256(repr(self.class_set.texts).encode())
        parameters = {} if self.rules is None else self.rules.fields
        for values in (self.selection.counts, self.reported.counts, *parameters.values()):
            digest.update(np.ascontiguousarray(values, dtype="<f8").data)
        return digest.hexdigest()[:_FINGERPRINT_DIGITS]

    def member_index(self, member: int | str) -> int:
        """Check a member's number, given bare or with its front's fingerprint: ``"12@3fa2c1"``."""
        number = member
        if isinstance(member, str) and (parts := re.fullmatch(r"(-?\d+)(?:@(\w+))?", member)):
            number, fingerprint = int(parts[1]), (parts[2] or self.fingerprint).lower()
            if fingerprint != self.fingerprint:
                raise InputError(
                    f"The member {member} belongs to another front: this one's fingerprint is "
                    f"{self.fingerprint}. Give the front that was saved with that report, or "
                    "choose again in this front's own report."
                )
        try:
            return range(len(self))[operator.index(number)]  # type: ignore[arg-type]
        except (IndexError, TypeError):
            raise InputError(
                f"There is no member {member!r}. They are numbered from 0 to {len(self) - 1}."
            ) from None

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
            rows = self.selection.support + (0 if self.held_out is None else self.held_out.support)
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

    def take(self, members: Ints) -> "FrontRecord":
        """Return a front of some of the members."""
        return FrontRecord(
            self.class_set,
            self.selection.take(members),
            self.held_out and self.held_out.take(members),
            None if self.rules is None else self.rules.take(members),
            self.overview,
            origins=self.source_index[members],
            expected_counts=None if self.expected_counts is None else self.expected_counts[members],
            reused=self.reused and self.reused.take(members),
        )
