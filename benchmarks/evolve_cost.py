"""The held-out AEC of `evolve_front` with no options, against two fitted models.

Run as ``python -m benchmarks.evolve_cost TABLE ...``, on files of numeric features whose last
column is the class. Each table is split into stratified halves. A rival's front is what a user of
it would get: `roc_front` on its out-of-fold scores, paid on the other half. The rivals that
`evolve_front` fits itself are shown too; their fronts are made as its own is.
"""

import argparse
import json
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

import rocfront

RIVALS = {
    "logistic": make_pipeline(StandardScaler(), LogisticRegression(max_iter=2000)),
    "boosting": HistGradientBoostingClassifier(max_iter=60, random_state=0),
}


def halves(table, seed):
    frame = pd.read_csv(table)
    X, y = frame.iloc[:, :-1], frame.iloc[:, -1]
    return train_test_split(X, y, test_size=0.5, stratify=y, random_state=seed)


def rival_costs(table, seed, cache):
    saved = cache / f"{table.stem}-{seed}.json"
    if not saved.exists():
        (X, X_test, y, y_test), costs = halves(table, seed), {}
        for name, model in RIVALS.items():
            scores = cross_val_predict(model, X, y, cv=5, method="predict_proba")
            test = (y_test, model.fit(X, y).predict_proba(X_test))
            costs[name] = float(rocfront.roc_front(y, scores, test=test, n_jobs=1).aec)
        saved.write_text(json.dumps(costs))
    return json.loads(saved.read_text())


def measured(table, seed, cache, model, own_rivals):
    X, X_test, y, y_test = halves(table, seed)
    started = time.process_time()
    front = rocfront.evolve_front(
        X, y, test=(y_test, X_test), model=model, rivals=own_rivals, n_jobs=1
    )
    seconds, rivals = time.process_time() - started, rival_costs(table, seed, cache)
    front.pick().rule.save(cache / "rule.json")
    row = {"evolved": float(front.aec), **rivals, "ratio": float(front.aec) / min(rivals.values())}
    if own_rivals:
        least = min(float(front.baselines[name]) for name in ("logistic_regression", "boosting"))
        row["to own rivals"] = float(front.aec) / least
    return row | {"seconds": seconds, "rule kB": (cache / "rule.json").stat().st_size / 1000}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=Path, nargs="+")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0])
    parser.add_argument("--model", default="auto")
    parser.add_argument("--no-rivals", action="store_true", help="skip evolve_front's own")
    parser.add_argument("--cache", type=Path, help="a folder that keeps the rivals' costs")
    options = parser.parse_args()
    warnings.simplefilter("ignore", rocfront.RocfrontWarning)
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        settings = (options.cache or Path(folder), options.model, not options.no_rivals)
        rows = {
            (table.stem, seed): measured(table, seed, *settings)
            for table in options.tables
            for seed in options.seeds
        }
    results = pd.DataFrame(rows).T
    by_table = np.exp(np.log(results).groupby(level=0, sort=False).mean())
    by_table.loc["geometric mean"] = np.exp(np.log(by_table).mean())
    by_table.loc["worst split"] = results.max()
    print(by_table.to_string(float_format="{:.3g}".format))


if __name__ == "__main__":
    main()
