"""What `pick` costs on held-out rows when the costs are known, against other ways of deciding.

Run as ``python -m benchmarks.known_costs DATA``, where ``DATA/paper`` and ``DATA/multiclass`` hold
tables with the label last. In each split a third of the rows trains the model, a third tunes
the decisions and a third pays. A condition is a flat-Dirichlet weighting of the error rates.
"""

import argparse
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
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
    """Return labels and scores of the tuning rows, and of the paying rows."""
    table = pd.read_csv(path)
    X, y = table.iloc[:, :-1].to_numpy(float), np.unique(table.iloc[:, -1], return_inverse=True)[1]
    X, rest, y, truth = train_test_split(X, y, train_size=1 / 3, stratify=y, random_state=seed)
    scores = MODELS[model].fit(X, y).predict_proba(rest)
    parts = train_test_split(truth, scores, train_size=0.5, stratify=truth, random_state=seed)
    return parts[::2], parts[1::2]


def ways_to_decide(y, scores, new):
    """Return, by name, functions from a cost matrix to the decisions on the new scores."""
    model, is_binary = Scored().fit(scores, y), scores.shape[1] == 2
    rule = rocfront.pick(y, scores, n_jobs=1).rule
    isotonic = CalibratedClassifierCV(FrozenEstimator(model), method="isotonic", cv=2).fit(
        scores, y
    )
    dirichlet = multiclass_strategies.DirichletCalibrationAnalyticalMulticlass(model)

    def bayes(posteriors):
        return lambda costs: (posteriors @ costs).argmin(axis=1)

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
        "Bayes rule on raw scores": bayes(new),
        "argmax": lambda costs: new.argmax(axis=1),
        "rocfront.pick": lambda costs: rule.with_conditions(costs=costs).predict(new),
        "isotonic calibration": bayes(isotonic.predict_proba(new)),
        "threshold-opt, Dirichlet calibration": dirichlet_bayes,
        "threshold-opt, empirical search": searched,
    }
    return ways | ({"TunedThresholdClassifierCV": tuned_threshold} if is_binary else {})


def relative_costs(path, model, seed, conditions):
    warnings.simplefilter("ignore")
    (y, scores), (truth, new) = scored_split(path, model, seed)
    size = scores.shape[1]
    weights = np.random.default_rng(seed).dirichlet(np.ones(size * (size - 1)), conditions)
    matrices = as_matrices(weights) / (np.bincount(y) / len(y))[:, None]
    paid = {
        name: np.mean([costs[truth, decide(costs)].mean() for costs in matrices])
        for name, decide in ways_to_decide(y, scores, new).items()
    }
    ratios = {name: cost / paid["Bayes rule on raw scores"] for name, cost in paid.items()}
    return {"sets": "two-class" if size == 2 else "multi-class", "model": model, **ratios}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--splits", type=int, default=2)
    parser.add_argument("--conditions", type=int, default=100)
    options = parser.parse_args()
    paths = [
        p for part in ("paper", "multiclass") for p in sorted(options.data.glob(f"{part}/*.csv"))
    ]
    runs = Parallel(-1)(
        delayed(relative_costs)(path, model, seed, options.conditions)
        for path in paths
        for model in MODELS
        for seed in range(options.splits)
    )
    logs = np.log(pd.DataFrame(runs).set_index(["sets", "model"]))
    print("Held-out cost relative to the Bayes rule on raw scores, geometric means")
    print(np.exp(logs.groupby("sets").mean()).T.round(3).to_string())
    print(np.exp(logs["rocfront.pick"].groupby(["sets", "model"]).mean()).unstack().round(3))


if __name__ == "__main__":
    main()
