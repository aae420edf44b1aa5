"""A cap on misses in every subgroup of real tables, beside fairlearn's ``ThresholdOptimizer``.

Run as ``python -m benchmarks.subgroups DATA``. A table is the population: each trial draws rows
from it with replacement, so a rule's true rates are its rates on the whole table. fairlearn takes
no cap, only parity. So it equalises the subgroups' miss rates, at the cheapest common rate that is
within the cap on the drawn rows. Its rule reads the subgroup; rocfront's does not.
"""

import argparse
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from fairlearn.postprocessing import ThresholdOptimizer
from sklearn.base import BaseEstimator

import rocfront

ROWS = 4_000


class GivenScores(BaseEstimator):
    """A fitted model whose one feature is its score."""

    def __sklearn_is_fitted__(self):
        return True

    def fit(self, X, y):
        return self

    def predict(self, X):
        return X[:, 0]


def tables(folder):
    """Give each table's name, truth, score, subgroup and cap."""
    compas = pd.read_csv(folder / "compas.csv")
    race = compas["race"].where(compas["race"].isin(["African-American", "Caucasian"]), "Other")
    yield "compas, by race", compas["two_year_recid"], compas["decile_score"], race, 0.35
    jobs = pd.read_parquet(folder / "employment_MA.parquet")
    yield "employment, by sex", jobs["employed"], jobs["predicted_probability"], jobs["SEX"], 0.1


def with_rocfront(y, score, subgroup, cap, drawn, randomize=False):
    choice = rocfront.pick(
        y[drawn],
        score[drawn],
        subgroup=subgroup[drawn],
        limits={(1, 0): cap},
        independent=True,
        randomize=randomize,
    )
    repeats = range(20 if randomize else 1)
    return np.mean([choice.rule.predict(score, random_state=seed) for seed in repeats], axis=0)


def with_mixture(*trial):
    return with_rocfront(*trial, randomize=True)


def with_fairlearn(y, score, subgroup, cap, drawn):
    """Raise the weight of the positives, by repeating them, until the common miss rate fits."""
    for extra in np.linspace(0, 3, 31):
        positives = drawn[y[drawn] == 1]
        rows = np.append(drawn, np.resize(positives, round(extra * len(positives))))
        optimizer = ThresholdOptimizer(
            estimator=GivenScores(),
            constraints="false_negative_rate_parity",
            prefit=True,
            predict_method="predict",
        ).fit(score[rows, None], y[rows], sensitive_features=subgroup[rows])

        def called(rows, optimizer=optimizer):
            return optimizer._pmf_predict(score[rows, None], sensitive_features=subgroup[rows])[
                :, 1
            ]

        if 1 - called(positives).mean() <= cap:
            break
    return called(slice(None))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--trials", type=int, default=100)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    for name, *columns, cap in tables(options.data / "scores"):
        y, score, subgroup = map(np.asarray, columns)
        for method in (with_rocfront, with_mixture, with_fairlearn):
            found = []
            for seed in range(options.trials):
                drawn = np.random.default_rng(seed).integers(len(y), size=ROWS)
                called = method(y, score.astype(float), subgroup, cap, drawn)
                worst = 1 - pd.Series(called[y == 1]).groupby(subgroup[y == 1]).mean().min()
                found.append((worst <= cap, worst, np.abs(called - y).mean()))
            figures = "held {:.0%}, worst miss rate {:.1%}, errors {:.1%}"
            print(
                f"{name}, {method.__name__}: {figures.format(*np.mean(found, axis=0))}", flush=True
            )


if __name__ == "__main__":
    main()
