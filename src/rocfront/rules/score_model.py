"""The model of a rule that works on some other model's scores."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from rocfront.kernels.risk import least_risk
from rocfront.problem import records
from rocfront.problem.classes import Classes
from rocfront.problem.errors import InputError
from rocfront.problem.rows import Rows
from rocfront.problem.scores import ScoreLayout
from rocfront.problem.types import Data, Floats, Ints, Json
from rocfront.rules.calibration.maps import AnyCalibration, calibration_from_json
from rocfront.rules.model import Model, Policy
from rocfront.rules.policies import Thresholds
from rocfront.rules.steps.running import run
from rocfront.rules.steps.step import FARTHEST, Step, constant, join, where_above

_PROBES = 256


@dataclass(frozen=True, eq=False)
class ScoreModel(Model):
    """Reads scores, turns them into probabilities, pools classes, and calibrates.

    Attributes
    ----------
    layout : ScoreLayout
    priors : ndarray or None
        The class mix of the rows that it was made from.
    centre, spread : float
        Logits and plain scores go through a softmax as ``(score - centre) / spread``.
    pool : tuple of int, or None
        For each scored class, the class of the rule that it counts as.
    calibration : Calibration, CurveCalibration or None
    """

    kind = "scores"
    layout: ScoreLayout
    priors: Floats | None
    centre: float = 0.0
    spread: float = 1.0
    pool: tuple[int, ...] | None = None
    calibration: AnyCalibration | None = None

    @classmethod
    def uncalibrated(
        cls, layout: ScoreLayout, sample: Rows, pool: tuple[int, ...] | None = None
    ) -> Self:
        """Return the model that takes the scores at their word."""
        if layout.score_type != "score":
            return cls(layout, sample.shares, pool=pool)
        # Quantiles, so that a few wild scores do not squash the rest.
        low, centre, high = np.quantile(sample.inputs, [0.16, 0.5, 0.84], method="lower")
        spread = high / 2 - low / 2 or np.abs(sample.inputs / 2 - centre / 2).max() or 1.0
        return cls(layout, sample.shares, float(centre), max(float(spread), 1e-300), pool)

    @property
    def columns(self) -> tuple[str, ...]:
        return self.layout.columns

    @property
    def has_posteriors(self) -> bool:
        return self.claims_probabilities or self.calibration is not None

    @property
    def claims_probabilities(self) -> bool:
        """Whether the raw scores stand for probabilities, as all but plain scores do."""
        return self.layout.score_type != "score"

    @property
    def resolutions(self) -> Floats:
        """For each class of the rule, the least probability that it can tell from 0."""
        size = len(self.layout.classes) if self.pool is None else max(self.pool) + 1
        resolutions = np.full(size, 1e-290)
        if size == 2 and self._margin_is_a_share:
            resolutions[1 - self.favoured] = np.finfo(np.float64).epsneg
        return resolutions

    @property
    def version(self) -> int:
        """The earliest version of the rule file that can hold it."""
        if self.layout.score_type == "log_probability":
            return 2
        return 1 if self.calibration is None else self.calibration.version

    @property
    def trained_priors(self) -> Floats | None:
        return self.priors

    @property
    def favoured(self) -> int:
        """Of two classes, the one that a high `margin` speaks for."""
        return self.layout.scored[0] if len(self.layout.scored) == 1 else 1

    @property
    def margin_name(self) -> str:
        if self.pool is not None:
            return "the pooled classes' probability"
        if len(self.columns) == 1:
            return f"the score {self.columns[0]!r}"
        first, second = self.columns
        if self._are_probabilities:
            return f"the share of {second!r} in the two scores"
        return f"the score {second!r} minus {first!r}"

    def describe_calibration(self) -> str:
        """Say in a sentence what is done to the scores before they are used."""
        if self.calibration is None:
            return "The scores are used as they are, with no calibration."
        return self.calibration.describe()

    def read(self, rows: Data) -> Floats:
        return self.layout.read(rows)

    def margin(self, x: Floats) -> Floats:
        return run(self.margin_steps, x)[:, 0]

    def posteriors(self, x: Floats) -> Floats:
        return run(self.posterior_steps, x)

    def raw_posteriors(self, x: Floats) -> Floats:
        """Return the probabilities that the scores claim."""
        return run(self._raw_steps, x)

    def margin_steps(self, scores: Step) -> Step:
        """Return the one score on which a two-class rule sets its thresholds."""
        if self.pool is not None or (scores.width == 2 and self._are_probabilities):
            return self._raw_steps(scores).take([1])
        return scores if scores.width == 1 else scores.take([1]) - scores.take([0])

    def posterior_steps(self, scores: Step) -> Step:
        """Return the calibrated probabilities."""
        return self._calibrated(self._raw_steps(scores))

    def _calibrated(self, raw: Step) -> Step:
        return raw if self.calibration is None else self.calibration.steps(raw)

    def _raw_steps(self, scores: Step) -> Step:
        if scores.width == 1:
            return self._raw_at(scores)
        if self._are_probabilities:
            kept = scores.at_least(0.0)
            total = kept.row_sum()
            shares = where_above(total, 0.0, kept, 1.0) / where_above(total, 0.0, total, kept.width)
        else:
            shares = self._standardised(scores, self.centre).softmax()
        if self.pool is None:
            return shares
        members = (np.flatnonzero(np.equal(self.pool, k)) for k in range(max(self.pool) + 1))
        return join([shares.take(own).row_sum() for own in members])

    def ranking(self, x: Floats) -> Floats:
        """Return the scores by which rows rank: one margin for two classes, else one a class."""
        if len(self.layout.classes) == 2:
            return self.margin(x)
        # A row's logits mean the same after any shift, so they are ranked as probabilities.
        return self.raw_posteriors(x) if self.layout.score_type == "logit" else x

    def argmax(self, x: Floats) -> Ints | None:
        """Return the class with the highest score, or None for one plain score."""
        if x.shape[1] == 1:
            is_plain = self.layout.score_type == "score"
            return None if is_plain else self.raw_posteriors(x).argmax(axis=1)
        best: Ints = x.argmax(axis=1)
        return best if self.pool is None else np.array(self.pool)[best]

    @property
    def _are_probabilities(self) -> bool:
        return self.layout.score_type == "probability"

    @property
    def _margin_is_a_share(self) -> bool:
        """Whether the margin gives one class's probability, and the other's is 1 minus that."""
        return self.pool is not None or self.layout.score_type not in ("logit", "score")

    def _standardised(self, scores: Step, centre: float) -> Step:
        if (centre, self.spread) == (0, 1):
            return scores
        return ((scores - centre) / self.spread).clip(-FARTHEST, FARTHEST)

    def _raw_at(self, margin: Step) -> Step:
        """Return two classes' raw probabilities, which depend on the margin alone."""
        is_lone = len(self.layout.scored) == 1
        if self.layout.score_type == "log_probability":
            margin = margin.at_most(0.0).exp()
        if self._margin_is_a_share:
            share = (margin / (self.layout.total if is_lone else 1)).clip(0.0, 1.0)
            pair = join([constant(1) - share, share])
        else:
            logit = self._standardised(margin, self.centre if is_lone else 0.0)
            pair = (logit * np.array([0.0, 1.0])).softmax()
        return pair if self.favoured == 1 else pair.take([1, 0])

    def exact_policy(self, loss: Floats) -> Policy | None:
        """For two classes, find the raw scores at which the decision changes.

        The posterior never falls as the margin rises, so a search over all floats finds them.
        """
        if len(loss) != 2:
            return None

        def decide(margin: Floats) -> Ints:
            posteriors = run(lambda step: self._calibrated(self._raw_at(step)), margin[:, None])
            return least_risk(posteriors, loss)

        cuts: list[float] = []
        low, end = -_rank(FARTHEST), _rank(FARTHEST)
        first, last = decide(np.array([-FARTHEST, FARTHEST])).tolist()
        calls = [first]
        while calls[-1] != last and len(calls) <= loss.shape[1]:
            high, following = end, last
            while high - low > 1:
                ranks = sorted(
                    {low + (high - low) * step // _PROBES for step in range(_PROBES + 1)}
                )
                decisions = decide(_unrank(ranks))
                change = int(np.argmax(decisions != calls[-1]))
                low, high, following = ranks[change - 1], ranks[change], int(decisions[change])
            cuts.append(float(_unrank([low])[0]))
            calls.append(following)
            low = high
        return Thresholds(np.array(cuts), (*calls[:-1], last))

    def to_json(self) -> Json:
        record = self.layout.to_json() | {
            "center": self.centre,
            "spread": self.spread,
            "priors": None if self.priors is None else self.priors.tolist(),
            "calibration": None if self.calibration is None else self.calibration.to_json(),
        }
        if self.pool is not None:
            record["pool"] = self.layout.classes.to_json() | {"into": list(self.pool)}
        return record

    @classmethod
    def from_json(cls, record: Json, classes: Classes) -> Self:
        pooling = records.optional_entry(record, "pool", dict)
        scored, pool = classes, None
        if pooling is not None:
            scored = Classes.from_json(pooling)
            pool = records.positions(pooling, "into", len(classes))
            if not len(classes) == len(set(pool)) < len(pool) == len(scored):
                raise InputError("the pooled classes do not fit the rule's")
        calibration = records.optional_entry(record, "calibration", dict)
        return cls(
            ScoreLayout.from_json(record, scored),
            records.optional_shares(record, "priors", len(classes)),
            records.number(record, "center"),
            records.number(record, "spread", least=1e-300),
            pool,
            None if calibration is None else calibration_from_json(calibration, len(classes)),
        )


def _rank(positive: float) -> int:
    """Count the floats from zero up to a positive one."""
    return int(np.float64(positive).view(np.int64))


def _unrank(ranks: list[int]) -> Floats:
    signed = np.array(ranks, dtype=np.int64)
    return np.copysign(np.abs(signed).view(np.float64), signed)
