"""The class mix of unlabelled rows, from a model's scores and its labelled reference."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from rocfront.evidence.mix_fit import MixFit, fit_mix
from rocfront.evidence.posterior_sums import PosteriorSums
from rocfront.evidence.reference import MOST_CLASSES, Reference
from rocfront.problem.rows import Rows
from rocfront.problem.types import Floats, Ints
from rocfront.rules.model import Model
from rocfront.rules.score_model import ScoreModel

# The bins' weight is this over the number of classes, and grows once the two estimates lie so
# many standard errors apart.
_WEIGHT_OF_BINS, _ERRORS_APART = 0.6, 2


def reference_of(model: Model, rows: Rows) -> Reference | None:
    """Bin labelled rows that did not train the model behind the scores, if they allow it."""
    if len(rows.classes) > MOST_CLASSES or not rows.support.all():
        return None
    return Reference.of(rows, _unfitted(model, rows.inputs))


def _unfitted(model: Model, inputs: Floats) -> Floats:
    """Return probabilities that were not calibrated on the reference's labels."""
    if isinstance(model, ScoreModel):
        return model.raw_posteriors(inputs)
    return model.posteriors(inputs)


@dataclass(frozen=True, eq=False)
class MixEstimate:
    """Each class's share with its interval, and the fit that they rest on."""

    shares: Floats
    lower: Floats
    upper: Floats
    drift: bool
    fit: MixFit


@dataclass(frozen=True, eq=False)
class MixSums:
    """All that the estimate needs of some unlabelled rows."""

    bins: Ints
    posteriors: PosteriorSums | None

    @classmethod
    def of(cls, model: Model, reference: Reference, inputs: Floats) -> Self:
        bins, trained = reference.count(_unfitted(model, inputs)), model.trained_priors
        if trained is None or not model.has_posteriors:
            return cls(bins, None)
        return cls(bins, PosteriorSums.of(model.posteriors(inputs), trained))

    def __add__(self, other: Self) -> Self:
        ours, theirs = self.posteriors, other.posteriors
        return type(self)(self.bins + other.bins, ours and theirs and ours + theirs)

    def estimate(self, reference: Reference, confidence: float) -> MixEstimate:
        """Average the fit of the bins with the likeliest mix, as far as the bins bear that out.

        The likelihood uses more of each row, the more so the more classes there are, but it is
        right only if the probabilities are calibrated. The bins assume nothing of them.
        """
        fit = fit_mix(reference.counts, self.bins / reference.group_size)
        shares, (lower, upper) = fit.mix, fit.interval(confidence)
        if self.posteriors is not None:
            gaps = self.posteriors.likeliest_mix() - shares
            surprise = float(np.mean(gaps**2 / fit.covariance.diagonal())) / _ERRORS_APART**2
            shares = shares + gaps * (1 - _WEIGHT_OF_BINS / len(shares)) / max(1.0, surprise)
        bounds = np.minimum(lower, shares), np.maximum(upper, shares)
        return MixEstimate(shares, *bounds, fit.drifted(confidence), fit)
