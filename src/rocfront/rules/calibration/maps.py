"""The fitted maps from a model's probabilities to ones that can be trusted."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from rocfront.problem import records
from rocfront.problem.errors import InputError
from rocfront.problem.types import Floats, Json
from rocfront.rules.steps.running import run
from rocfront.rules.steps.step import Step

# Gives a probability of 0 a logarithm.
CURVE_FLOOR = 1e-300


def softmax(logits: Floats) -> Floats:
    """Return the rows of ``logits`` as probabilities."""
    return run(Step.softmax, logits)


@dataclass(frozen=True, eq=False)
class Calibration:
    """``softmax(bias + scale * z + z @ matrix)``, where ``z = log(p + floor)``."""

    version = 1
    floor: float
    scale: float
    bias: Floats
    matrix: Floats | None = None

    def __call__(self, probabilities: Floats) -> Floats:
        return run(self.steps, probabilities)

    def steps(self, probabilities: Step) -> Step:
        """Return the calibrated probabilities."""
        logs = (probabilities + self.floor).log()
        logits = logs * self.scale + self.bias
        return (logits if self.matrix is None else logits + logs.times(self.matrix)).softmax()

    def describe(self) -> str:
        """Say in a sentence what it does to the scores."""
        if self.matrix is not None:
            return "The scores were calibrated by logistic regression on their log probabilities."
        if self.scale == 0:
            return "The scores were ignored, since a higher score did not make a class more likely."
        return "The scores were calibrated with a temperature and a bias for each class."

    def to_json(self) -> Json:
        return {
            "floor": self.floor,
            "scale": self.scale,
            "bias": self.bias.tolist(),
            "matrix": None if self.matrix is None else self.matrix.tolist(),
        }

    @classmethod
    def from_json(cls, record: Json, n_classes: int) -> Self:
        has_matrix = record.get("matrix") is not None
        return cls(
            records.number(record, "floor", least=1e-300),
            records.number(record, "scale"),
            records.numbers(record, "bias", (n_classes,)),
            records.numbers(record, "matrix", (n_classes, n_classes)) if has_matrix else None,
        )


@dataclass(frozen=True, eq=False)
class CurveCalibration:
    """``softmax(intercept + u @ weights)``, where u holds rising curves of ``log(p + 1e-300)``.

    Attributes
    ----------
    knots : ndarray of shape (curves, pieces + 1)
        Curve i reads class ``i % Q``. It is level outside its knots, and 0 at the last.
    slopes : ndarray of shape (curves, pieces)
        The slope between each knot and the next.
    intercept : ndarray of shape (Q,)
    weights : ndarray of shape (curves, Q), or None
        None stands for the identity, with one curve for each class.
    """

    version = 2
    knots: Floats
    slopes: Floats
    intercept: Floats
    weights: Floats | None = None

    def __call__(self, probabilities: Floats) -> Floats:
        return run(self.steps, probabilities)

    def steps(self, probabilities: Step) -> Step:
        """Return the calibrated probabilities."""
        heights = self._height_steps(probabilities)
        mixed = heights if self.weights is None else heights.times(self.weights)
        return (mixed + self.intercept).softmax()

    def heights(self, probabilities: Floats) -> Floats:
        """Return the value of each curve, in a column."""
        return run(self._height_steps, probabilities)

    def _height_steps(self, probabilities: Step) -> Step:
        classes = np.arange(len(self.knots)) % probabilities.width
        logs = (probabilities + CURVE_FLOOR).log().take(classes)
        pieces = [
            (logs.clip(lows, highs) - highs) * slopes
            for lows, highs, slopes in zip(
                self.knots.T, self.knots.T[1:], self.slopes.T, strict=False
            )
            if (slopes * (highs - lows)).any()
        ]
        return sum(pieces[1:], pieces[0]) if pieces else logs * 0.0

    def describe(self) -> str:
        """Say in a sentence what it does to the scores."""
        mixing = "" if self.weights is None else ", then by logistic regression across the classes"
        return f"The scores were calibrated with a monotone curve for each class{mixing}."

    def to_json(self) -> Json:
        # No entry shares a name with those of version 1, so its readers fail and do not misread.
        return {
            "knots": self.knots.tolist(),
            "slopes": self.slopes.tolist(),
            "intercept": self.intercept.tolist(),
            "weights": None if self.weights is None else self.weights.tolist(),
        }

    @classmethod
    def from_json(cls, record: Json, n_classes: int) -> Self:
        has_weights = record.get("weights") is not None
        knots = records.numbers(record, "knots", (None if has_weights else n_classes, None))
        if (np.diff(knots) < 0).any():
            raise InputError("the knots of a curve must not fall")
        if has_weights and n_classes == 2:
            raise InputError("the curves of two classes take no weights")
        return cls(
            knots,
            records.numbers(record, "slopes", (len(knots), knots.shape[1] - 1), least=0),
            records.numbers(record, "intercept", (n_classes,)),
            records.numbers(record, "weights", (len(knots), n_classes)) if has_weights else None,
        )


AnyCalibration = Calibration | CurveCalibration


def calibration_from_json(record: Json, n_classes: int) -> AnyCalibration:
    """Rebuild a calibration of either form."""
    return (CurveCalibration if "knots" in record else Calibration).from_json(record, n_classes)
