"""What `pick` costs on held-out rows when the costs are known, against other ways of deciding.

Run as ``python -m benchmarks.known_costs DATA``. ``DATA/paper``, ``DATA/multiclass`` and
``DATA/more`` hold tables with the label last: in each split a third of the rows trains a model, a
third tunes the decisions and a third pays. ``DATA/scores/*.npz`` hold ``scores`` and ``labels``:
half tunes and half pays. A condition is a flat-Dirichlet weighting of the error rates.
"""

import argparse
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Memory, Parallel, delayed
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import make_scorer
from sklearn.model_selection import TunedThresholdClassifierCV, train_test_split
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threshold_opt import binary_strategies, multiclass_strategies
from threshold_opt.optimization import RandomSearchOptimizer

import rocfront
from rocfront.measures.rates import as_matrices

RAW, ISOTONIC, OURS = "raw scores", "isotonic calibration", "rocfront.pick"
MODELS = {
    "naive Bayes": GaussianNB(),
    "logistic": make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)),
    "k-nn": make_pipeline(StandardScaler(), KNeighborsClassifier(15)),
    "forest": RandomForestClassifier(random_state=0),
    "boosting": HistGradientBoostingClassifier(random_state=0),
}


class Scored(ClassifierMixin, BaseEstimator):
    """Passes scores off as a fitted model, so that no peer pays for predicting again."""

    def fit(self, scores, y):
        self.classes_ = np.unique(y)
        return self

    def predict_proba(self, scores):
        return scores

    def predict(self, scores):
        return scores.argmax(axis=1)


def scored_split(path, model, seed):
    """Return labels and probabilities of the tuning rows, and of the paying rows."""
    if path.suffix == ".npz":
        with np.load(path) as table:
            truth, scores = table["labels"].astype(int), table["scores"].astype(float)
        scores = softmax(scores, axis=1) if scores.min() < 0 else scores
    else:
        table = pd.read_csv(path)
        X, y = table.iloc[:, :-1].to_numpy(float), pd.factorize(table.iloc[:, -1], sort=True)[0]
        X, rest, y, truth = train_test_split(X, y, train_size=1 / 3, stratify=y, random_state=seed)
        scores = MODELS[model].fit(X, y).predict_proba(rest)
    parts = train_test_split(truth, scores, train_size=0.5, stratify=truth, random_state=seed)
    return parts[::2], parts[1::2]


def bayes_rules(y, scores, new):
    """Return, by name, functions from a cost matrix to the decisions on the new scores."""
    model = FrozenEstimator(Scored().fit(scores, y))
    ours = rocfront.pick(y, scores, n_jobs=1).rule
    posteriors = {RAW: new, OURS: ours.predict_proba(new)}
    for name, method in ((ISOTONIC, "isotonic"), ("temperature scaling", "temperature")):
        peer = CalibratedClassifierCV(model, method=method, cv=2).fit(scores, y)
        posteriors[name] = peer.predict_proba(new)
    ways = {name: partial(least_cost, each) for name, each in posteriors.items()}
    return ways | {"argmax": lambda costs: new.argmax(axis=1)}


def least_cost(posteriors, costs):
    return (posteriors @ costs).argmin(axis=1)


def tuners(y, scores, new):
    """Return the same for the peers that are fitted again for each cost matrix."""
    model, is_binary = Scored().fit(scores, y), scores.shape[1] == 2
    dirichlet = multiclass_strategies.DirichletCalibrationAnalyticalMulticlass(model)

    def dirichlet_bayes(costs):
        return dirichlet.fit(scores, y, costs).predict(new)  # It calibrates only once.

    def searched(costs):
        if is_binary:
            strategy = binary_strategies.EmpiricalThreshold(model)
        else:
            search = RandomSearchOptimizer(seed=0)
            strategy = multiclass_strategies.LinearScalingMulticlass(model, search)
        return strategy.fit(scores, y, costs).predict(new)

    def tuned_threshold(costs):
        saving = make_scorer(lambda true, called: -costs[true, called].mean())
        tuner = TunedThresholdClassifierCV(model, scoring=saving, cv="prefit", refit=False)
        return tuner.fit(scores, y).predict(new)

    ways = {
        "threshold-opt, Dirichlet calibration": dirichlet_bayes,
        "threshold-opt, empirical search": searched,
    }
    return ways | ({"TunedThresholdClassifierCV": tuned_threshold} if is_binary else {})


def relative_costs(path, model, seed, options):
    warnings.simplefilter("ignore")
    split = Memory(options.cache, verbose=0).cache(scored_split)
    (y, scores), (truth, new) = split(path, model, seed)
    size = scores.shape[1]
    weights = np.random.default_rng(seed).dirichlet(np.ones(size * (size - 1)), options.conditions)
    matrices = as_matrices(weights) / (np.bincount(y) / len(y))[:, None]
    ways = bayes_rules(y, scores, new)
    if options.tuners and model in MODELS:
        ways |= tuners(y, scores, new)
    paid = {
        name: np.mean([costs[truth, decide(costs)].mean() for costs in matrices])
        for name, decide in ways.items()
    }
    sets = "given scores" if model not in MODELS else "two-class" if size == 2 else "multi-class"
    return {"sets": sets, "model": model} | {name: cost / paid[RAW] for name, cost in paid.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--splits", type=int, default=2)
    parser.add_argument("--conditions", type=int, default=100)
    parser.add_argument("--tuners", action="store_true", help="add the slow peers")
    parser.add_argument("--cache", type=Path, help="a folder that keeps the models' scores")
    parser.add_argument("--jobs", type=int, default=-1)
    options = parser.parse_args()
    cases = [
        (path, model)
        for part in ("paper", "multiclass", "more")
        for path in sorted(options.data.glob(f"{part}/*.csv"))
        for model in MODELS
    ]
    cases += [(path, path.stem) for path in sorted(options.data.glob("scores/*.npz"))]
    runs = Parallel(options.jobs)(
        delayed(relative_costs)(*case, seed, options)
        for case in cases
        for seed in range(options.splits)
    )
    logs = np.log(pd.DataFrame(runs).set_index(["sets", "model"]))
    logs["pick / isotonic"] = logs[OURS] - logs[ISOTONIC]
    print("Held-out cost relative to the Bayes rule on raw scores, geometric means")
    print(np.exp(logs.groupby("sets").mean()).T.round(3).to_string())
    for levels in (["sets", "model"], ["model"]):
        means = np.exp(logs.groupby(levels).mean()).drop(columns=[RAW, "argmax"])
        print(means.round(3).to_string())


if __name__ == "__main__":
    main()
