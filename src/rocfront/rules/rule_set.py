"""Many rules that differ only in some numbers."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from rocfront.problem.rows import Rows
from rocfront.problem.types import Floats, Ints
from rocfront.rules.family import RuleFamily
from rocfront.rules.rule import RuleRecord


@dataclass(frozen=True, eq=False)
class RuleSet(RuleFamily):
    """Thresholds, loss matrices or evolved parameters, such as the members of a front.

    Attributes
    ----------
    template : RuleRecord
        What the members share.
    fields : mapping from str to ndarray
        Each key names an entry of the policy or the model, such as ``"policy.loss"``, and
        member i has ``fields[key][i]`` there.
    """

    template: RuleRecord
    fields: Mapping[str, Floats]

    def __len__(self) -> int:
        return len(next(iter(self.fields.values())))

    def rule(self, member: int) -> RuleRecord:
        entries: dict[str, dict[str, Any]] = {"model": {}, "policy": {}}
        for key, values in self.fields.items():
            part, _, name = key.partition(".")
            entries[part][name] = values[member]
        model, policy = self.template.model, self.template.policy
        return replace(
            self.template,
            model=model.with_entries(entries["model"]) if entries["model"] else model,
            policy=policy.with_entries(entries["policy"]),
        )

    @property
    def share_a_model(self) -> bool:
        """Whether the members differ in their policies alone."""
        return all(key.startswith("policy.") for key in self.fields)

    def take(self, members: Ints) -> Self:
        """Return some of the members."""
        return replace(self, fields={key: values[members] for key, values in self.fields.items()})

    def count(self, rows: Rows, n_jobs: int | None = None) -> Floats:
        model, policy = self.template.model, self.template.policy
        counts = model.count_variants(policy, self.fields, rows, n_jobs)
        if counts is None and self.share_a_model:
            counts = policy.count_variants(model, self.fields, rows, n_jobs)
        return super().count(rows, n_jobs) if counts is None else counts
