"""The calibrations that compete, each fitted under a prior that centres on the raw scores."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Generic, TypeVar

import numpy as np

from rocfront.problem.types import Floats
from rocfront.rules.calibration.labels import Labels
from rocfront.rules.calibration.maps import (
    CURVE_FLOOR,
    AnyCalibration,
    Calibration,
    CurveCalibration,
)
from rocfront.rules.calibration.regression import Fit, Point, Prior, Regression, best_fit, fit

# Standard deviations of the priors. Of several, the evidence chooses one.
_BIAS_SPREADS = (0.4, 3.0)
_MATRIX_SPREADS = (0.15, 0.5, 1.5, 4.0)
_LOG_SLOPE_SPREAD = 1.0
_CLASS_SPREAD = 0.7
_TREND_SPREAD = 0.3
_BEND_SPREAD = 1.2

_KNOTS = np.array([-700, -200, -60, -24, -12, -6, -3, -1.5, -0.7, -0.25, 0])
_MIDDLE_PIECE = 2
_SECOND_FLOOR = 0.01

_Form = TypeVar("_Form", bound=AnyCalibration)


@dataclass(frozen=True, eq=False)
class Scores:
    """Raw probabilities and their labels.

    Attributes
    ----------
    probabilities : ndarray of shape (Q, n)
    labels : Labels
    resolutions : ndarray of shape (Q,)
        For each class, the least probability that can be told from 0.
    neutral : ndarray of shape (Q, 1)
        The probabilities of a row whose scores say nothing.
    """

    probabilities: Floats
    labels: Labels
    resolutions: Floats
    neutral: Floats

    @property
    def size(self) -> int:
        return len(self.probabilities)

    @cached_property
    def has_zeros(self) -> bool:
        return bool((self.probabilities.min(axis=1) < self.resolutions).any())

    def evidence(self, logits: Floats) -> float:
        """Return the log likelihood of logits that have no parameters to fit."""
        return -self.labels.loss(np.broadcast_to(logits, self.probabilities.shape))[0]

    def regression(
        self, features: Callable[[Floats], Floats], common: Floats | None = None
    ) -> Regression:
        """Return the regression on a function of the probabilities."""
        return Regression(self.labels, features(self.probabilities), features(self.neutral), common)


@dataclass(frozen=True, eq=False)
class Candidate(Generic[_Form]):
    """A calibration, its log marginal likelihood, its log likelihood, and its prior."""

    calibration: _Form
    evidence: float
    log_likelihood: float
    prior: Prior


def _candidate(calibration: _Form, found: Fit) -> Candidate[_Form]:
    return Candidate(calibration, found.evidence, -found.point.loss, found.prior)


def temperature(scores: Scores, start: Calibration) -> Candidate[Calibration]:
    """Fit one scale and the biases, with the floor of ``start``."""
    regression = scores.regression(lambda p: np.log(p + start.floor)[None])
    found = _with_best_bias(regression.at(np.array([start.scale]), start.bias), _one_slope())
    fitted = Calibration(start.floor, float(found.point.slopes[0]), found.point.intercept)
    return _candidate(fitted, found)


def two_temperatures(scores: Scores, start: Calibration) -> Candidate[Calibration]:
    """Give each of two classes its own scale, as beta calibration does."""
    regression = scores.regression(lambda p: _by_class(np.log(p + start.floor)[None]))
    covariance = _class_covariance(_one_slope(), np.eye(1) * _CLASS_SPREAD**2)
    found = _with_best_bias(regression.at(np.full(2, start.scale), start.bias), covariance)
    scale = float(found.point.slopes.min())
    extra = np.diag(found.point.slopes - scale)
    fitted = Calibration(start.floor, scale, found.point.intercept, extra)
    return _candidate(fitted, found)


def matrix(scores: Scores, plain: Candidate[Calibration]) -> Candidate[Calibration]:
    """Let each class read every log probability."""
    start = plain.calibration
    found, weights, bias = _mixed(
        scores, lambda p: np.log(p + start.floor)[None], start.scale, start.bias, plain.prior
    )
    fitted = Calibration(start.floor, float(found.point.slopes[0]), bias, weights)
    return _candidate(fitted, found)


def curves(scores: Scores, start: Calibration) -> Candidate[CurveCalibration]:
    """Fit a rising curve of the log probability: one for all classes, or one for each of two."""
    knots = _knots(scores)
    lows, highs = knots.T[:-1, :, None], knots.T[1:, :, None]

    def pieces(probabilities: Floats) -> Floats:
        own: Floats = np.log(probabilities + CURVE_FLOOR).clip(lows, highs) - highs
        return _by_class(own) if scores.size == 2 else own

    covariance, apart = _curve_covariances(len(lows))
    # Start from a curve that levels off, as most do.
    slopes = start.scale / np.maximum(1, -knots.min(axis=0)[1:] / 3)
    if scores.size == 2:
        covariance, slopes = _class_covariance(covariance, apart), np.tile(slopes, 2)
    found = _with_best_bias(scores.regression(pieces).at(slopes, start.bias), covariance)
    slopes = np.resize(found.point.slopes, (scores.size, len(lows)))
    fitted = CurveCalibration(knots, slopes, found.point.intercept)
    return _candidate(fitted, found)


def mixed_curves(scores: Scores, plain: Candidate[CurveCalibration]) -> Candidate[CurveCalibration]:
    """Let each class read every curve, and a second one that only large probabilities move."""
    start, size = plain.calibration, scores.size
    knots = np.maximum(start.knots, np.log(_SECOND_FLOOR / 4))
    middles = np.exp((knots[:, 1:] + knots[:, :-1]) / 2)
    slopes = np.vstack([start.slopes, middles / (middles + _SECOND_FLOOR)])
    both = replace(start, knots=np.vstack([start.knots, knots]), slopes=slopes)

    def heights(probabilities: Floats) -> Floats:
        return np.ascontiguousarray(both.heights(probabilities.T).T).reshape(2, size, -1)

    found, weights, intercept = _mixed(scores, heights, 1.0, start.intercept, plain.prior)
    weights[:size] += found.point.slopes[0] * np.eye(size)
    # The curves were fitted to these rows, so only the gain over them unmixed is new evidence.
    unmixed = scores.regression(lambda p: heights(p)[:1]).at(np.ones(1), start.intercept)
    evidence = plain.evidence + found.evidence - fit(unmixed, found.prior).evidence
    fitted = replace(both, intercept=intercept, weights=weights)
    return replace(_candidate(fitted, found), evidence=evidence)


def _mixed(
    scores: Scores, blocks: Callable[[Floats], Floats], scale: float, bias: Floats, prior: Prior
) -> tuple[Fit, Floats, Floats]:
    """Fit a scale on the first block and a matrix on all; return the matrix and intercepts too."""
    features = blocks(scores.probabilities)
    centres = features.mean(axis=2, keepdims=True)
    spreads = (features - centres).std(axis=(1, 2), keepdims=True) + 1e-6
    common = ((features - centres) / spreads).reshape(-1, features.shape[2])
    regression = Regression(scores.labels, features[:1], blocks(scores.neutral)[:1], common)
    priors = [Prior(_one_slope(), prior.bias_spread, spread) for spread in _MATRIX_SPREADS]
    found = best_fit(regression.at(np.array([scale]), bias), priors)
    weights = found.point.matrix / spreads.repeat(scores.size)[:, None]
    return found, weights, found.point.intercept - centres.ravel() @ weights


def _curve_covariances(pieces: int) -> tuple[Floats, Floats]:
    """Return the covariance of the log slopes that classes share, and of each one's departure.

    They walk at random from the middle piece outward. The first piece, the step to 0, is apart.
    """
    places = np.arange(pieces - 1)[::-1] - float(_MIDDLE_PIECE)
    trend = np.outer(places, places)
    walk = (trend > 0) * np.minimum.outer(abs(places), abs(places)) * _BEND_SPREAD**2
    shared, apart = np.eye(pieces) * _LOG_SLOPE_SPREAD**2, np.eye(pieces) * _CLASS_SPREAD**2
    shared[1:, 1:] = _LOG_SLOPE_SPREAD**2 + _TREND_SPREAD**2 * trend + walk
    apart[1:, 1:] = _CLASS_SPREAD**2 + walk
    return shared, apart


def _knots(scores: Scores) -> Floats:
    """Return each class's knots: those that the scores reach, after one piece for the step to 0."""
    probabilities, bottoms = scores.probabilities, scores.resolutions
    least = probabilities.min(where=probabilities >= bottoms[:, None], initial=0.5)
    if scores.has_zeros:
        bottoms = np.maximum(bottoms, least)
    reached = np.append(_KNOTS[0], _KNOTS[np.log(least) < _KNOTS])
    knots = np.maximum(reached, np.log(bottoms)[:, None])
    return np.column_stack([knots[:, 0] - 1, knots])


def _by_class(own: Floats) -> Floats:
    """Split each feature in two, so that each of two classes has its own slope."""
    return np.concatenate([own * mask[:, None] for mask in np.eye(2)])


def _class_covariance(shared: Floats, apart: Floats) -> Floats:
    return np.block([[shared + apart, shared], [shared, shared + apart]])


def _one_slope() -> Floats:
    return np.eye(1) * _LOG_SLOPE_SPREAD**2


def _with_best_bias(point: Point, covariance: Floats) -> Fit:
    return best_fit(point, [Prior(covariance, spread) for spread in _BIAS_SPREADS])
