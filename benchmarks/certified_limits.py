"""How often certified limits break, what they cost, and whether intervals cover the truth.

Run as ``python -m benchmarks.certified_limits``. The rows are three unit Gaussians, scored by a
model that is overconfident and biased. A rule's true rates are integrated on 65,536 points a class.
"""

import argparse
import time
import warnings

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from mapie.risk_control import MultiClassificationLTTController
from mapie.risk_control.risks import ClassSpecificRisk

import rocfront
from benchmarks.gaussians import BEST_COST, PRIORS, TWO_LIMITS, draw, judge, true_rates

SHIFTED = {0: 0.3, 1: 0.3, 2: 0.4}
# The number of rows, of classes, and the arguments of pick.
SETTINGS = {
    "two limits": (3_000, 3, {"limits": TWO_LIMITS}),
    "two limits, 12,000 rows": (12_000, 3, {"limits": TWO_LIMITS}),
    "two limits, mixture": (3_000, 3, {"limits": TWO_LIMITS, "randomize": True}),
    "one limit, rare class": (600, 3, {"limits": {(2, 0): 0.08}}),
    "precision": (3_000, 3, {"min_precision": {1: 0.85}}),
    "pooled, other priors": (3_000, 3, {"limits": {("any", 2): 0.08}, "priors": SHIFTED}),
    "referral": (3_000, 3, {"refer": 0.2, "max_share": {"refer": 0.25}}),
    "two classes, one limit": (1_000, 2, {"limits": {(1, 0): 0.10}}),
    "two classes, two limits": (1_000, 2, {"limits": {(1, 0): 0.2, (0, 1): 0.25}}),
    "known costs": (3_000, 3, {"costs": {(2, 0): 5}}),
}
# These, and MAPIE, get a quarter of the trials.
SLOW = ("two limits, 12,000 rows", "two limits, mixture", "known costs")


def with_rocfront(name, seed):
    warnings.simplefilter("ignore", rocfront.RocfrontWarning)
    rows, size, arguments = SETTINGS[name]
    y, scores = draw(rows, size, np.random.default_rng(seed))
    started = time.process_time()
    try:
        choice = rocfront.pick(y, scores, **arguments, random_state=seed, n_jobs=1)
    except rocfront.InfeasibleError:
        return {"setting": name, "certified": False}
    seconds = time.process_time() - started
    rates = true_rates(lambda s: choice.rule.predict(s, random_state=0), size, choice.decisions)
    return {
        "setting": name,
        "certified": choice.certified,
        **judge(rates, choice.conditions, size),
        "covered": ((choice.lower <= rates) & (rates <= choice.upper)).ravel(),
        "seconds": seconds,
    }


def weighted_argmax(scores, second, third):
    return (scores * [1, second, third]).argmax(axis=1)


def with_mapie(method, seed):
    """Give MAPIE a grid of class weights, and take the cheapest rule that it certifies."""
    warnings.simplefilter("ignore")
    y, scores = draw(3_000, 3, np.random.default_rng(seed))
    risks = [
        ClassSpecificRisk(2, lambda t, c: c.ravel() != 2, lambda t, c: t.ravel() == 2, False),
        ClassSpecificRisk(1, lambda t, c: c.ravel() == 0, lambda t, c: t.ravel() == 1, False),
    ]
    steps = np.geomspace(1, 3_000, 20)
    grid = np.array([(second, third) for second in steps for third in steps])
    controller = MultiClassificationLTTController(
        weighted_argmax, risks, [0.15, 0.10], 0.95, list_predict_params=grid, fwer_method=method
    )
    if method == "split_fixed_sequence":
        levels = np.logspace(-12, 0, 60)
        controller.learn_fixed_sequence_order(scores[:900], y[:900], levels, binary=True)
    start = 900 if method == "split_fixed_sequence" else 0
    valid = controller.calibrate(scores[start:], y[start:]).valid_predict_params
    name = f"MAPIE, two limits, {method}"
    if not len(valid):
        return {"setting": name, "certified": False}
    best = min(valid, key=lambda weights: np.mean(weighted_argmax(scores, *weights) != y))
    rates = true_rates(lambda s: weighted_argmax(s, *best), 3, range(3))
    broken = 1 - rates[2, 2] > 0.15 or rates[1, 0] > 0.10
    cost = PRIORS @ (1 - np.diag(rates))
    return {"setting": name, "certified": True, "broken": broken, "cost": cost}


def summary(trials):
    covered = trials["covered"].dropna()
    coverage = np.mean(covered.tolist(), axis=0) if len(covered) else np.nan
    has_best = "two limits" in trials.name and "two classes" not in trials.name
    figures = {
        "trials": len(trials),
        "certified": trials["certified"].sum(),
        "broken": trials["broken"].sum(),
        "cost / best": trials["cost"].mean() / BEST_COST if has_best else np.nan,
        "mean coverage": np.mean(coverage),
        "least coverage": np.min(coverage),
        "CPU seconds": trials["seconds"].median(),
    }
    return pd.Series(figures, dtype=float)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1_000)
    parser.add_argument("--only", nargs="*", choices=SETTINGS, help="leaves out MAPIE too")
    options = parser.parse_args()
    tasks = [(with_rocfront, name) for name in options.only or SETTINGS]
    if not options.only:
        tasks += [(with_mapie, method) for method in ("bonferroni_holm", "split_fixed_sequence")]
    for run, name in tasks:
        count = options.trials // 4 if run is with_mapie or name in SLOW else options.trials
        trials = pd.DataFrame(Parallel(-1)(delayed(run)(name, seed) for seed in range(count)))
        trials = trials.reindex(
            columns=["setting", "certified", "broken", "cost", "covered", "seconds"]
        )
        print(trials.groupby("setting").apply(summary).round(3).to_string(), flush=True)


if __name__ == "__main__":
    main()
