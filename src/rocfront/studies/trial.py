"""One run of a study, as a worker performs it."""

import time
import zlib
from typing import NamedTuple

import numpy as np

from rocfront.kernels.threads import serial_blas
from rocfront.measures.expected_cost import average_expected_cost, usage
from rocfront.measures.rates import error_rates, row_rates
from rocfront.problem.preparation import Preparation
from rocfront.problem.rows import Rows
from rocfront.problem.types import Bools, Json
from rocfront.rules.architectures import Linear
from rocfront.rules.feature_model import FeatureModel
from rocfront.search.evolution.baseline import moved
from rocfront.search.evolution.counted_rules import CountedRules, counted_on
from rocfront.search.evolution.engine import evolve
from rocfront.search.evolution.recipe import Recipe
from rocfront.search.softmax_fitting import fit_softmax
from rocfront.studies.curves import Curve
from rocfront.studies.grid import METHODS, Dataset, Run, Settings


class Trial(NamedTuple):
    """All that a worker needs besides the data set."""

    run: Run
    settings: Settings
    training: Bools


def perform(dataset: Dataset, trial: Trial) -> Json:
    """Return the AEC of each method that the run serves. Only the training rows shape a rule."""
    started = time.thread_time()
    run, settings = trial.run, trial.settings
    # A run's stream depends on nothing else in the grid. Rival searches share their first draws.
    names = f"{run.model}/{run.size}/{run.splits}".encode()
    rng = np.random.default_rng([settings.seed, zlib.crc32(names), run.repeat, run.fold, run.run])
    seen = dataset.table.take(trial.training)
    preparation = Preparation.fit(seen, scale=not dataset.built_in)
    if settings.select_features:
        preparation = preparation.selected(seen, dataset.y[trial.training])
    rows = Rows(dataset.classes, dataset.y, preparation.transform(dataset.table))
    training, test = rows.take(trial.training), rows.take(~trial.training)
    methods = [method for method in settings.methods if METHODS[method] == run.search]
    # Sums that a threaded library splits by core would differ between machines.
    with serial_blas:
        if run.search == "logistic":
            width, found = 0.0, {"logistic": _logistic(preparation, training, rng)}
        else:
            evolution = evolve(_recipe(run, settings), preparation, training, rng, n_jobs=1)
            width = evolution.width
            found = {
                method: evolution.front if method.startswith("mo") else evolution.baseline(rng, 1)
                for method in methods
            }
        result: Json = {
            method: _costs(candidates, training if width else None, test)
            for method, candidates in found.items()
        }
    return result | {"width": width, "cpu_seconds": round(time.thread_time() - started, 4)}


def _recipe(run: Run, settings: Settings) -> Recipe:
    return Recipe(
        model=run.model,
        size=run.size or None,
        optimizer=run.optimizer,
        evaluations=settings.evaluations,
        smoothing="auto" if run.search == "smooth" else 0,
        summed=run.search == "single",
    )


def _logistic(preparation: Preparation, training: Rows, rng: np.random.Generator) -> CountedRules:
    architecture = Linear(len(training.classes), training.inputs.shape[1], 0)
    fitted = fit_softmax(architecture, training, len(training), rng)
    model = FeatureModel(preparation, architecture, fitted)
    return counted_on(moved(model, training, rng, 1), training, 1)


def _costs(candidates: CountedRules, unsmoothed: Rows | None, test: Rows) -> Json:
    """Select on the candidates' own counts, and pay on real training and test rows."""
    # Only the members that some condition selects need counting; constants come after them all.
    used = np.unique(usage(error_rates(row_rates(candidates.counts)))[0])
    used = np.union1d(0, used[used < len(candidates.counts)])
    rules, counts = candidates.rules.take(used), candidates.counts[used]
    on_training = counts if unsmoothed is None else rules.count(unsmoothed, 1)
    selection, train, paid = (
        error_rates(row_rates(each)) for each in (counts, on_training, rules.count(test, 1))
    )
    costs: Json = {
        "train_aec": float(average_expected_cost(selection, train)),
        "test_aec": float(average_expected_cost(selection, paid)),
    }
    if len(test.classes) == 2:
        costs["curve"] = Curve.selected(selection, train, paid).to_json()
    return costs
