"""Whether exported rules decide every row of real tables as `predict` does.

Run as ``python -m benchmarks.exports DATA``, or under ``tests/with_engines.sh`` to add PostgreSQL
and Spark. Each table gets the Bayes rule on its calibrated scores with a referral and, where its
scores are probabilities or logits, the rule that takes them at their word, which meets most ties.
"""

import argparse
import time
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import rocfront
from tests.io.export.engines import ENGINES
from tests.io.export.rules import predicted

# The label, the scores, and any positive class.
TABLES = {
    "scores/compas.csv": ("two_year_recid", ["decile_score"], 1),
    "scores/credit.csv.gz": ("truth", ["prob_bad"], "bad"),
    "scores/employment_MA.parquet": ("employed", ["predicted_probability"], 1),
    "predictions/ROCR_simple.txt": ("label", ["prediction"], 1),
    "predictions/aSAH.csv": ("outcome", ["s100b"], "Poor"),
    "predictions/hpc_cv.csv": ("obs", ["VF", "F", "M", "L"], None),
    "predictions/two_class_example.csv": ("truth", ["Class1", "Class2"], None),
}


def read(path):
    if path.suffix == ".parquet":
        return pd.read_parquet(path)
    return pd.read_csv(path, sep=" " if path.suffix == ".txt" else ",")


def tables(data):
    for path in sorted(data.glob("scores/*.npz")):
        with np.load(path) as file:
            scores = pd.DataFrame(file["scores"].astype(float)).add_prefix("class_")
            yield path.name, scores.columns[file["labels"]], scores, None
    for name, (label, columns, positive) in TABLES.items():
        frame = read(data / name)
        yield Path(name).name, frame[label], frame[columns].astype(float), positive


def cases(data):
    for name, y, scores, positive in tables(data):
        rule = rocfront.pick(
            y, scores, positive=positive, refer=0.3, holdout=0.5, independent=True
        ).rule
        yield name, "calibrated", rule, scores
        if rule.model.claims_probabilities:
            raw = replace(rule, model=replace(rule.model, calibration=None))
            yield name, "raw", raw.with_conditions(refer=0.5), scores
    loans = read(data / "scores/credit.csv.gz")
    rule = rocfront.pick(
        loans.truth,
        loans[["prob_bad"]],
        actions=["approve", "review", "decline"],
        costs={("any", "review"): 300, ("any", "any"): 0},
        costs_per_amount={("bad", "approve"): 0.75, ("good", "decline"): 0.08},
        amount=loans.amount,
        independent=True,
    ).rule
    yield "credit.csv.gz", "amounts", rule, loans[["prob_bad", "amount"]]
    features = read(data / "multiclass/cardiotocography.csv")
    X, y = features.iloc[:, :-1].astype(float), features.iloc[:, -1]
    yield "cardiotocography.csv", "evolved", rocfront.evolve_front(X, y).pick().rule, X


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--engines", nargs="+", default=[engine.__name__ for engine in ENGINES])
    parser.add_argument("--skip", nargs="+", default=[], help="Tables to leave out.")
    options = parser.parse_args()
    warnings.simplefilter("ignore", rocfront.RocfrontWarning)
    print("Rows decided otherwise (and seconds to export, load and run):")
    for table, kind, rule, frame in cases(options.data):
        if table in options.skip:
            continue
        expected, figures = np.array(predicted(rule, frame), str), []
        for engine in (each for each in ENGINES if each.__name__ in options.engines):
            start = time.perf_counter()
            differing = np.sum(np.array(engine(rule, frame), str) != expected)
            figures.append(f"{engine.__name__} {differing} ({time.perf_counter() - start:.1f})")
        print(f"{table:26}{kind:11}{len(frame):8,} rows ", *figures, flush=True)


if __name__ == "__main__":
    main()
