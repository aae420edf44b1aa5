"""The in-sample Gini of `roc_front`, against random cost matrices and against pymoo.

Run as ``python -m benchmarks.front_quality DATA``. NSGA-II and NSGA-III search the logarithms of
the costs for as long as `roc_front` took, with our counting kernel, and
keep every rule that they rated. Each Gini is measured on a million points that no search saw.
"""

import argparse
import time
from pathlib import Path

import numpy as np
import pandas as pd
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.algorithms.moo.nsga3 import NSGA3
from pymoo.core.problem import Problem
from pymoo.optimize import minimize
from pymoo.util.ref_dirs import get_reference_directions

import rocfront
from benchmarks.gaussians import draw
from benchmarks.known_costs import scored_split
from rocfront.kernels.counting import RiskCounter
from rocfront.measures.rates import as_matrices, error_rates, non_dominated, row_rates


class LogCosts(Problem):
    """The error rates of the Bayes rule, as a function of the logarithms of the costs."""

    def __init__(self, count, width):
        super().__init__(n_var=width, n_obj=width, xl=-4, xu=4)
        self.count, self.rated = count, []

    def _evaluate(self, logs, out):
        out["F"] = error_rates(row_rates(self.count(as_matrices(np.exp(logs)))))
        self.rated.append(out["F"])


def gini(points):
    return float(rocfront.gini(points[non_dominated(points)], draws=1_000_000, random_state=1))


def compared(y, scores):
    size = scores.shape[1]
    width, count = size * (size - 1), RiskCounter(y, scores)
    rocfront.roc_front(y, scores, holdout=0)
    started = time.perf_counter()
    front = rocfront.roc_front(y, scores, holdout=0)
    seconds = time.perf_counter() - started
    flat = as_matrices(np.random.default_rng(0).dirichlet(np.ones(width), 20_000))
    found = {
        "rocfront": gini(front.selection.errors),
        "20,000 Dirichlet": gini(error_rates(row_rates(count(flat)))),
    }
    directions = get_reference_directions("das-dennis", width, n_partitions=4 if size == 3 else 2)
    for name, algorithm in (("NSGA-II", NSGA2(100)), ("NSGA-III", NSGA3(directions))):
        problem = LogCosts(count, width)
        minimize(problem, algorithm, ("time", seconds), seed=0)
        found[name] = gini(np.vstack(problem.rated))
    return found | {"seconds": seconds}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    hpc = pd.read_csv(data / "predictions/hpc_cv.csv")
    names, y = np.unique(hpc["obs"], return_inverse=True)
    problems = {
        "Gaussians (3 classes)": draw(3_000, 3, np.random.default_rng(0)),
        "hpc_cv (4)": (y, hpc[names].to_numpy()),
    }
    for name, model, size in (
        ("cardiotocography", "forest", 3),
        ("contraceptive", "logistic", 3),
        ("waveform", "naive Bayes", 3),
        ("vehicle", "boosting", 4),
        ("vehicle", "k-nn", 4),
    ):
        split = scored_split(data / f"multiclass/{name}.csv", model, 0)
        problems[f"{name}, {model} ({size})"] = split[0]
    results = {name: compared(*rows) for name, rows in problems.items()}
    print(pd.DataFrame(results).T.round(4).to_string())


if __name__ == "__main__":
    main()
