"""Rules that call the most probable class, and refer the rows in most doubt (Chow 1970)."""

from dataclasses import dataclass

import numpy as np

from rocfront.kernels.risk import least_risk
from rocfront.problem.decisions import Decisions
from rocfront.problem.rows import Rows
from rocfront.problem.types import Floats, Ints
from rocfront.rules.family import RuleFamily, posteriors_on
from rocfront.rules.model import Model
from rocfront.rules.policies import LeastRisk
from rocfront.rules.rule import RuleRecord

# Where classes tolerate different doubts, none may tolerate more. At most one class is then
# sure enough in any row, so what one class calls depends on no other's threshold.
MOST_DOUBT_BY_CLASS = 0.4999


@dataclass(frozen=True, eq=False)
class RejectRules(RuleFamily):
    """Member i calls class k while its chance of being wrong is at most ``doubts[i, k]``.

    A doubt of 0 never calls the class. ``shift`` moves the model's posteriors to the priors.
    """

    decisions: Decisions
    model: Model
    shift: Floats
    doubts: Floats

    def __len__(self) -> int:
        return len(self.doubts)

    @property
    def _errors(self) -> Floats:
        return np.asarray(self.shift[:, np.newaxis] * (1 - np.eye(len(self.shift))))

    def rule(self, member: int) -> RuleRecord:
        doubts, shift = self.doubts[member], self.shift[:, np.newaxis]
        most = doubts.max() or 0.5
        calls = np.where(doubts > 0, self._errors * (most / np.maximum(doubts, 1e-200)), 2 * shift)
        return RuleRecord(self.decisions, self.model, LeastRisk(np.hstack([calls, most * shift])))

    def ranked(self, rows: Rows, n_jobs: int | None = None) -> tuple[Ints, Floats]:
        """Return each row's call, and the chance that it is wrong."""
        posteriors, errors = posteriors_on(rows, self.model), self._errors
        calls = least_risk(posteriors, errors, n_jobs)
        # A sum over the other classes keeps its digits where the call's own chance rounds to 1.
        wrong = np.einsum("ik,ik->i", posteriors, errors.T[calls])
        return calls, wrong / np.maximum(np.einsum("ik,k->i", posteriors, self.shift), 1e-300)
