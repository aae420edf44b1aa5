"""Many rules that differ only in some numbers."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rocfront.problem.rows import Rows
from rocfront.problem.types import Floats, Ints
from rocfront.rules.rule import RuleRecord


@dataclass(frozen=True, eq=False)
class RuleSet:
    """The members of a front.

    Attributes
    ----------
    template : Rule
        What the members share.
    fields : mapping from str to ndarray
        Each key is a dotted path into the template's JSON, such as ``"policy.loss"``. Member i
        has ``fields[path][i]`` there. The report assembles a member's file in the same way.
    """

    template: RuleRecord
    fields: Mapping[str, Floats]

    def __len__(self) -> int:
        return len(next(iter(self.fields.values())))

    def __getitem__(self, member: int) -> RuleRecord:
        record = self.template.to_json()
        for path, values in self.fields.items():
            *parents, key = path.split(".")
            parent = record
            for step in parents:
                parent = parent[step]
            parent[key] = values[member].tolist()
        rule = RuleRecord.from_json(record)
        return replace(rule, model=self.template.model) if self.share_a_model else rule

    @property
    def share_a_model(self) -> bool:
        """Whether the members differ in their policies alone."""
        return all(path.startswith("policy.") for path in self.fields)

    def take(self, members: Ints) -> Self:
        """Return some of the members."""
        return replace(self, fields={path: values[members] for path, values in self.fields.items()})

    def count(self, sample: Rows, n_jobs: int | None = None) -> Floats:
        """Return every member's confusion counts on rows that the template's model has read."""
        model, policy = self.template.model, self.template.policy
        if self.share_a_model:
            counts = policy.count_variants(model, self.fields, sample, n_jobs)
        else:
            counts = model.count_variants(policy, self.fields, sample, n_jobs)
        if counts is None:
            return np.array([self[member].count(sample) for member in range(len(self))])
        return counts
