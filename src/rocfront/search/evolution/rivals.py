"""The fitted models that an evolved front has to beat, with fronts of their own."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from rocfront.kernels.threads import serial_blas
from rocfront.problem.preparation import Preparation
from rocfront.problem.rows import Rows
from rocfront.problem.splits import thinned
from rocfront.problem.types import Floats
from rocfront.rules.architectures import GivenLogits
from rocfront.rules.feature_model import FeatureModel
from rocfront.search.blending.fitting import MOST_FITTED_ROWS
from rocfront.search.blending.folds import CrossValidation
from rocfront.search.blending.screening import screened
from rocfront.search.evolution.counted_rules import CountedRules
from rocfront.search.evolution.trade_offs import evolve_trade_offs

_FOLDS, _BOOSTING_ROUNDS = 3, 60
# Boosting's time grows with its bins in all, so a wide table gets fewer inputs and coarser bins.
_MOST_BOOSTED_INPUTS, _BINS_IN_ALL, _MOST_BINS = 200, 15_000, 255
_LEAST_PROBABILITY = 1e-12


class Rival(NamedTuple):
    """A fitted model's rules, and the held-out rows as they read them: as its logits."""

    name: str
    candidates: CountedRules
    held_out: Rows


def fit_rivals(
    preparation: Preparation,
    training: Rows,
    held_out: Rows,
    rng: np.random.Generator,
    n_jobs: int | None,
) -> Iterator[Rival]:
    """Fit each rival, and make its front from out-of-fold scores as the default model's is."""
    rows = thinned(training, MOST_FITTED_ROWS, rng)
    validation, n_classes = CrossValidation.of(rows, _FOLDS, rng), len(rows.classes)
    model = FeatureModel(preparation, GivenLogits(n_classes, n_classes, 0), np.empty(0))
    for name, (estimator, most_inputs) in _estimators(rows.inputs.shape[1]).items():
        # OpenMP's threads are slow on small tables and busy machines, and hang after a fork.
        with serial_blas, threadpool_limits(1, user_api="openmp"):
            out_of_fold, logits = _calibrated_logits(
                estimator, most_inputs, validation, held_out.inputs
            )
            scored = replace(rows, inputs=out_of_fold)
            candidates, _ = evolve_trade_offs(model, scored, None, rng, n_jobs)
        yield Rival(name, candidates, replace(held_out, inputs=logits))


def _estimators(n_inputs: int) -> dict[str, tuple[Any, int]]:
    """Return each rival, and the most inputs that it reads."""
    n_boosted = min(n_inputs, _MOST_BOOSTED_INPUTS)
    boosting = HistGradientBoostingClassifier(
        max_iter=_BOOSTING_ROUNDS,
        max_bins=min(_BINS_IN_ALL // n_boosted, _MOST_BINS),
        early_stopping=False,
        random_state=0,
    )
    return {
        "logistic_regression": (LogisticRegression(max_iter=2_000), n_inputs),
        "boosting": (boosting, n_boosted),
    }


def _calibrated_logits(
    estimator: Any, most_inputs: int, validation: CrossValidation, new_inputs: Floats
) -> tuple[Floats, Floats]:
    """Return logits for equal classes: out of fold, and for new rows from a fit to all."""
    rows, found = validation.rows, []
    for fitted, predicted in validation.folds:
        part, columns = rows.take(fitted), screened(validation, fitted, most_inputs)
        weights = None if part.weights is None else part.weights / part.weights.mean()
        estimator.fit(part.inputs[:, columns], part.y, sample_weight=weights)
        unseen = rows.inputs[predicted] if len(predicted) else new_inputs
        scores = estimator.predict_proba(unseen[:, columns])
        found.append(np.log(scores + _LEAST_PROBABILITY) - np.log(part.shares))
    blending = validation.blending([validation.gathered(found[:-1])])
    return blending.logits, blending.weights[0] * found[-1] + blending.biases
