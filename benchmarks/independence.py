"""How often rows are wrongly, and rightly, found to repeat cases.

Run as ``python -m benchmarks.independence [DATA]``. DATA is a folder of tables. Those in its
``scores`` and ``predictions`` folders, and any named as predictions, are taken as they are. The
rest hold features: each is scored by four models, with the features left beside the scores.
"""

import argparse
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit, softmax
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from rocfront import InputError
from rocfront.evidence.independence import dependence
from rocfront.io.columns.features import read_features
from rocfront.io.columns.predictions import read_predictions
from rocfront.problem.classes import Classes
from rocfront.problem.features import FeatureTable, usable_columns
from rocfront.problem.preparation import Preparation
from rocfront.problem.rows import Rows

MODELS = {
    "logistic": LogisticRegression(max_iter=50),
    "5-nn": KNeighborsClassifier(5),
    "tree": DecisionTreeClassifier(min_samples_leaf=5, random_state=0),
    "forest": RandomForestClassifier(20, random_state=0),
}
# The columns that cannot be guessed.
FLAGS = {
    "aSAH.csv": {"scores": "wfns", "label": "outcome", "positive": "Poor"},
    "compas.csv": {"scores": "decile_score", "label": "two_year_recid"},
    "employment_MA.parquet": {"label": "employed", "scores": "predicted_probability"},
    "horse-colic.data": {"label": "24"},
    "mljar_iris_predictions.csv": {
        "scores": "0=prediction_setosa,1=prediction_versicolor,2=prediction_virginica"
    },
}


def alarm(y, scores, **columns):
    classes = Classes.of(y)
    inputs = np.asarray(scores, float).reshape(len(y), -1)
    found = dependence(Rows(classes, classes.encode(y), inputs, others=lambda: columns))
    return found and found.message.split(",")[0]


def draw(rng, size, gap=2.0, share=0.5):
    y = (rng.random(size) < share).astype(int)
    return y, rng.standard_normal(size) + gap * (y - 0.5)


def honest(rng, size):
    """Yield independent rows whose scores tie, or whose other columns go with them."""
    gap, share = rng.choice([1, 2, 3, 6]), rng.choice([0.1, 0.5])
    y, z = draw(rng, size, gap, share)
    p = expit(gap * z + np.log(share / (1 - share)))
    for digits in (1, 2, 3):
        yield f"rounded to {digits} places", y, p.round(digits), {}
    yield "saturated", y, expit(10 * z).astype(np.float16), {}
    yield "percentiles", y, pd.qcut(z, 100, labels=False), {}
    yield "votes of 100 trees", y, rng.binomial(100, p) / 100, {}
    leaf = pd.qcut(z, size // 8, labels=False)
    scores = pd.Series(p).groupby(leaf).transform("mean")
    # Where no leaf mixes the classes, nothing tells the leaves from patients.
    purity = "all pure" if pd.Series(y).groupby(leaf).nunique().max() == 1 else "some mixed"
    yield f"a column of leaves, {purity}", y, scores, {"leaf": rng.permutation(size)[leaf]}
    yield "bins of the score", y, p, {f"{k}": pd.qcut(z, k).astype(str) for k in (5, 10, 50)}
    yield "a strong feature", y, p, {"age": (50 + 10 * z + rng.normal(0, 2, size)).round()}
    loss = -np.log(np.where(y, p, 1 - p) + 1e-9).round(2)
    yield "loss and correct", y, p.round(2), {"loss": loss, "correct": (p > 0.5) == y}
    store = rng.integers(size // 20, size=size)
    risk = rng.normal(0, 0.8, size)[store] + rng.normal(-1, 1.5, size)
    yield "stores that differ", rng.random(size) < expit(risk), expit(risk), {"store": store}
    y = rng.integers(10, size=size)
    subtype = 5 * y + rng.integers(5, size=size)
    lead = rng.choice([2, 4]) + rng.normal(0, 0.3, 50)[subtype]
    shares = softmax(rng.standard_normal((size, 10)) + lead[:, None] * np.eye(10)[y], axis=1)
    columns = {"predicted": shares.argmax(axis=1), "subtype": subtype}
    yield "predicted class, subtype", y, shares, columns
    yield "5 neighbours, 10 classes", y, rng.multinomial(5, shares) / 5, {}


def repeated(rng, size):
    """Yield rows that repeat cases."""
    y, z = draw(rng, size)
    copies = {
        "every row 5 times": np.repeat(np.arange(size // 5), 5),
        "a bootstrap sample": rng.integers(size, size=size),
        "a fifth of the rows twice": np.r_[np.arange(size), np.arange(size // 5)],
        "one class oversampled": np.r_[
            np.flatnonzero(y == 0), rng.choice(np.flatnonzero(y)[: size // 8], size // 2)
        ],
    }
    for name, rows in copies.items():
        yield name, y[rows], z[rows], {}
    yield "rounded, all twice", np.tile(y, 2), np.tile(expit(z).round(2), 2), {}
    for visits, correlation in ((2, 0.9), (5, 0.3), (5, 0.6), (15, 0.3), (15, 0.99)):
        patient = rng.integers(size // visits, size=size)
        noise = np.sqrt(correlation) * rng.standard_normal(size)[patient]
        noise += np.sqrt(1 - correlation) * rng.standard_normal(size)
        name = f"{visits} visits, correlation {correlation}"
        yield name, y[patient], noise + 2 * y[patient], {"patient": patient}


def simulate(cases, trials):
    found = [
        (name, size, bool(alarm(y, scores, **columns)))
        for size, count in ((200, trials), (1_000, trials), (10_000, trials // 5))
        for seed in range(count)
        for name, y, scores, columns in cases(np.random.default_rng(seed), size)
    ]
    table = pd.DataFrame(found, columns=["rows", "size", "alarm"])
    print(table.pivot_table("alarm", "rows", "size", sort=False).round(3), end="\n\n")
    print(f"{table.alarm.sum():,} alarms in {len(table):,} tables\n")


def scored(path):
    """Yield a model's name, the labels, its scores, and the other columns of a real table."""
    flags = FLAGS.get(path.name, {})
    if path.parent.name in ("scores", "predictions") or any(
        word in path.name for word in ("predictions", "538", "pycaret", "mlnet")
    ):
        file = read_predictions(str(path), **flags)
        yield "as it is", file.y_true, file.inputs, file.other_columns()
        return
    file = read_features(str(path), **flags)
    table, y = FeatureTable.of(file.inputs), np.asarray(file.y_true)
    X = Preparation.fit(table, usable_columns(table)[0]).transform(table)
    test = np.random.default_rng(0).random(len(y)) < 0.7
    columns = {name: column.array[test] for name, column in file.inputs.items()}
    test_classes = np.isin(np.unique(y), y[test])
    for name, model in MODELS.items():
        model.fit(X[~test], y[~test])
        scores = pd.DataFrame(model.predict_proba(X[test]), columns=model.classes_)
        yield name, y[test], scores.reindex(columns=np.unique(y)[test_classes]).fillna(0), columns


def real(folder):
    alarms = tables = 0
    for path in sorted(folder.glob("*/*")):
        try:
            for name, y, scores, columns in scored(path):
                tables += 1
                if cause := alarm(y, scores, **columns):
                    alarms += 1
                    whole = pd.DataFrame(columns).assign(label=np.asarray(y))
                    copies = whole.duplicated().mean()
                    print(f"{path.name}, {name}: {cause}. Whole rows repeated: {copies:.0%}")
        except InputError as error:
            print(f"{path.name} was not read: {error}")
    print(f"{alarms} alarms in {tables} tables\n")


def speed(size=1_000_000):
    rng = np.random.default_rng(0)
    y = rng.integers(4, size=size)
    scores = softmax(rng.standard_normal((size, 4)) + 2 * np.eye(4)[y], axis=1)
    columns = {f"{k} values": rng.integers(k, size=size) for k in 10 ** np.arange(1, 9)}
    columns |= {"predicted": scores.argmax(axis=1), "loss": scores[np.arange(size), y].round(3)}
    rows = Rows(Classes((0, 1, 2, 3)), y, scores, others=lambda: columns)
    start = time.process_time()
    assert dependence(rows) is None
    print(f"{size:,} rows, 4 scores, 10 other columns: {time.process_time() - start:.2f} s of CPU")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("--trials", type=int, default=200)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    if arguments.data:
        real(arguments.data)
    if arguments.trials:
        print("The share of tables of independent rows that raise an alarm")
        simulate(honest, arguments.trials)
        print("The share of tables of repeated cases that do")
        simulate(repeated, arguments.trials)
    speed()


if __name__ == "__main__":
    main()
