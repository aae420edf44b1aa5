"""Choosing a calibration, or none, by the evidence that the rows give for each."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from rocfront.kernels.threads import serial_blas
from rocfront.problem.rows import Rows
from rocfront.problem.splits import thinned
from rocfront.problem.types import Floats
from rocfront.rules.calibration import candidates
from rocfront.rules.calibration.candidates import Candidate, Scores
from rocfront.rules.calibration.labels import Labels
from rocfront.rules.calibration.maps import CURVE_FLOOR, AnyCalibration, Calibration
from rocfront.rules.score_model import ScoreModel

_MOST_CLASSES_FOR_A_MATRIX = 16
_MOST_CLASSES_FOR_CURVES = 128
_RAISED_FLOORS = (1e-1, 1e-2, 1e-3, 1e-5)
_LOWEST_FLOOR = 1e-30
# The least posterior that a price on a limit is expected to overcome.
_LEAST_PRICED = 1e-12

# Log prior odds, which are added to the evidence.
_FOR_RAW_SCORES = 3.0
_FOR_KEEPING_THE_TAILS = 2.0
_FOR_CURVES = -1.0
# In log likelihood.
_LEAST_HARM = 1.0

# A calibration or none, with its log posterior odds.
_Option = tuple[float, AnyCalibration | None]


def calibrated(model: ScoreModel, rows: Rows, rng: np.random.Generator) -> ScoreModel:
    """Return the model with the calibration that these rows support, which may be none."""
    part = _enough(rows, rng)
    with serial_blas:
        scores = _scores(model, part, Labels.of(part))
        options = list(_fitted_options(scores))
    if model.claims_probabilities:
        options.append((_raw_odds(scores), None))
    _, calibration = max(options, key=lambda option: option[0])
    return replace(model, calibration=calibration, priors=rows.shares)


def calibrated_without(
    model: ScoreModel, rows: Rows, left_out: int, rng: np.random.Generator
) -> ScoreModel:
    """Calibrate three or more classes without reading the scores of one class's rows.

    Those rows can then all certify a limit. The temperature and the other biases are fitted given
    that the class is not the one left out. Every posterior stays above 0, so a price can move it.
    """
    others = _enough(rows.take(rows.y != left_out), rng)
    labels = Labels.of(others).without(left_out, Labels.of(rows).log_mix)
    with serial_blas:
        scores = _scores(model, others, labels)
        best = max(_temperatures(scores), key=lambda each: _odds(scores, each))
    fitted = best.calibration
    if model.claims_probabilities and _raw_odds(scores) > _odds(scores, best):
        fitted = Calibration(_LOWEST_FLOOR, 1.0, np.zeros(scores.size))
    fitted = replace(fitted, floor=max(fitted.floor, _LEAST_PRICED ** (1 / min(fitted.scale, 1))))
    bias = fitted.bias.copy()
    bias[left_out] += _missing_bias(fitted(scores.probabilities.T), others, rows, left_out)
    return replace(model, calibration=replace(fitted, bias=bias), priors=rows.shares)


def _missing_bias(posteriors: Floats, others: Rows, rows: Rows, left_out: int) -> float:
    """Return the shift under which a class's odds, summed over the other rows, are its weight.

    That holds on average for true posteriors. A shift within two standard errors is dropped.
    """
    rest = np.delete(posteriors, left_out, axis=1).sum(axis=1)
    odds = (posteriors[:, left_out] + 1e-100) / (rest + 1e-100)
    odds *= 1.0 if others.weights is None else others.weights
    if others.groups is not None:
        odds = np.bincount(others.groups, odds)
    if not (len(odds) and rows.support[left_out]):
        return 0.0
    shift = float(np.log(rows.totals[left_out] / odds.sum()))
    variance = 1 / rows.effective_rows[left_out] + np.square(odds / odds.sum()).sum()
    return shift - float(4 * variance / shift) if shift**2 > 4 * variance else 0.0


def _enough(rows: Rows, rng: np.random.Generator) -> Rows:
    """Thin the rows to a number past which the few parameters would change little."""
    size = len(rows.classes)
    if size <= _MOST_CLASSES_FOR_A_MATRIX:
        return thinned(rows, min(20_000, 1_000_000 // size**2), rng)
    return thinned(rows, max(4 * size, 400_000 // size), rng)


def _scores(model: ScoreModel, rows: Rows, labels: Labels) -> Scores:
    """Read the raw probabilities, and discount the labels for weights and groups."""
    size = len(rows.classes)
    probabilities = np.ascontiguousarray(model.raw_posteriors(rows.inputs).T)
    neutral = np.exp(labels.log_mix) if model.claims_probabilities else np.full(size, 1 / size)
    scores = Scores(probabilities, labels, model.resolutions, neutral[:, None])
    if labels.are_independent:
        return scores
    pilot = candidates.temperature(scores, Calibration(1e-3 / size, 1.0, np.zeros(size)))
    logits = np.log(pilot.calibration(probabilities.T).T + CURVE_FLOOR)
    return replace(scores, labels=labels.discounted(logits))


def _fitted_options(scores: Scores) -> Iterator[_Option]:
    """Fit the calibrations that so many classes allow, from the simplest to the most flexible."""
    size, temperatures = scores.size, _temperatures(scores)
    simple = max(temperatures, key=lambda each: _odds(scores, each))
    yield _odds(scores, simple), simple.calibration

    # Only scores that do worse than none on their own rows are ignored: weak ones still rank.
    harm = scores.evidence(scores.labels.log_mix[:, None]) - simple.log_likelihood
    if harm > _LEAST_HARM:
        yield _odds(scores, simple) + harm, Calibration(1.0, 0.0, scores.labels.log_mix)

    wider = []
    if size == 2:
        wider = [candidates.two_temperatures(scores, simple.calibration)]
    elif size <= _MOST_CLASSES_FOR_A_MATRIX:
        # Under a low floor, the far tails can drown what the classes say of each other.
        starts = dict.fromkeys([simple, temperatures[1]])
        wider = [candidates.matrix(scores, start) for start in starts]
    yield from ((_odds(scores, each), each.calibration) for each in wider)

    if size <= _MOST_CLASSES_FOR_CURVES:
        curves = candidates.curves(scores, simple.calibration)
        yield curves.evidence + _FOR_CURVES, curves.calibration
        is_promising = max([curves.evidence, *(each.evidence for each in wider)]) > simple.evidence
        if is_promising and 2 < size <= _MOST_CLASSES_FOR_A_MATRIX:
            mixed = candidates.mixed_curves(scores, curves)
            yield mixed.evidence + _FOR_CURVES, mixed.calibration


def _temperatures(scores: Scores) -> list[Candidate[Calibration]]:
    """Fit a temperature under each floor, from the highest to the lowest."""
    size = scores.size
    raised = _RAISED_FLOORS if size <= _MOST_CLASSES_FOR_CURVES else _RAISED_FLOORS[1:2]
    floors = [floor * min(1, 10 / size) for floor in raised]
    start, fits = Calibration(1.0, 1.0, np.zeros(size)), []
    for floor in (*floors, max(_LOWEST_FLOOR, float(scores.resolutions.max()))):
        fits.append(candidates.temperature(scores, replace(start, floor=floor)))
        start = fits[-1].calibration
    return fits


def _odds(scores: Scores, candidate: Candidate[Calibration]) -> float:
    keeps_the_tails = candidate.calibration.floor < _LEAST_PRICED
    return candidate.evidence + keeps_the_tails * _tail_odds(scores)


def _raw_odds(scores: Scores) -> float:
    evidence = scores.evidence(np.log(scores.probabilities + CURVE_FLOOR))
    return evidence + _FOR_RAW_SCORES + _tail_odds(scores)


def _tail_odds(scores: Scores) -> float:
    """Few rows can speak for the tails, so they are trusted, unless they claim certainty."""
    return 0.0 if scores.has_zeros else _FOR_KEEPING_THE_TAILS
