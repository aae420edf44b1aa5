"""What the explorer's rule costs on fresh rows, relative to `pick`'s, for costs that people type.

Run as ``python -m benchmarks.typed_costs DATA``. In each split a third of a table's rows trains a
model, a third makes the front and a third pays. A condition raises one to three cells or rows of
equal costs by a factor of 2 to 30. The page chooses as `Front.pick` does, which a test holds.
"""

import argparse
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import rocfront

TABLES = (
    *("multiclass/vehicle", "multiclass/page_blocks", "multiclass/satimage"),
    *("more/steel_plates", "more/pendigits"),
)
MODELS = (
    make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)),
    RandomForestClassifier(50, random_state=0),
)


def typed(size, rng):
    costs = np.ones((size, size))
    for _ in range(rng.integers(1, 4)):
        true, called = rng.choice(size, 2, replace=False)
        costs[true, called if rng.random() < 0.5 else slice(None)] = 2 * 15 ** rng.random()
    return costs * (1 - np.eye(size))


def relative_costs(path, model, seed, conditions):
    table = pd.read_csv(path)
    X, y = table.iloc[:, :-1].to_numpy(float), np.unique(table.iloc[:, -1], return_inverse=True)[1]
    X, rest, y, truth = train_test_split(X, y, train_size=1 / 3, stratify=y, random_state=seed)
    scores = model.fit(X, y).predict_proba(rest)
    y, truth, scores, new = train_test_split(
        truth, scores, train_size=0.5, stratify=truth, random_state=seed
    )
    front = rocfront.roc_front(y, scores, n_jobs=1)
    # With no limits, `pick` calibrates and takes the Bayes rule, so one fit serves all costs.
    on_all_rows, on_selection_rows = rocfront.pick(y, scores, n_jobs=1).rule, front[0]
    exact = rocfront.Rule.of(front.overview.refitted)
    rng, paid = np.random.default_rng(seed), []
    for _ in range(conditions):
        costs = typed(scores.shape[1], rng)
        rules = (
            front.pick(costs=costs).rule,
            exact.with_conditions(costs=costs),
            on_selection_rows.with_conditions(costs=costs),
            on_all_rows.with_conditions(costs=costs),
        )
        paid.append([costs[truth, rule.predict(new)].mean() for rule in rules])
    member, exact_rule, half, whole = np.log(paid).mean(axis=0)
    return {
        "table": f"{path.stem} ({scores.shape[1]})",
        "member / pick on its rows": member - half,
        "member / pick": member - whole,
        "exact rule / pick": exact_rule - whole,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--splits", type=int, default=4)
    parser.add_argument("--conditions", type=int, default=50)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    runs = [
        relative_costs(options.data / f"{table}.csv", model, seed, options.conditions)
        for table in TABLES
        for model in MODELS
        for seed in range(options.splits)
    ]
    logs = pd.DataFrame(runs).groupby("table", sort=False).mean()
    logs.loc["geometric mean"] = logs.mean()
    print("Relative costs on fresh rows")
    print(np.exp(logs).round(3).to_string())


if __name__ == "__main__":
    main()
