"""The share of fresh rows decided at a certified accuracy, or precision, on real models' scores.

Run as ``python -m benchmarks.automation DATA``. Each trial chooses on a random 70% of a table and
counts on the rest. The peers get the same rows and the same guarantee.
"""

import argparse
import warnings
from pathlib import Path

import numpy as np
from scipy.special import softmax

import rocfront

TABLES = ("20news", "cifar10_resnet-20", "pathmnist_resnet50", "cifar100_resnet-20")
PRECISIONS = ((0, 0.9), (0, 0.95), (1, 0.95), (2, 0.95), (3, 0.8))
ACCURACY = 0.95


def splits(folder, name, count):
    table = np.load(folder / "scores" / f"{name}.npz")
    y, scores = table["labels"], table["scores"].astype(np.float64)
    for seed in range(count):
        chosen = np.random.default_rng(seed).random(len(y)) < 0.7
        yield seed, (y[chosen], scores[chosen]), (y[~chosen], scores[~chosen])


def with_rocfront(seed, choosing, fresh, **limits):
    try:
        choice = rocfront.pick(*choosing, **limits, random_state=seed)
    except rocfront.InfeasibleError:
        return 0.0, 0
    decided = choice.rule.predict(fresh[1], refer_label=-1) >= 0
    return decided.mean(), len(choice.automated_classes)


def probabilities(scores):
    return scores if scores.min() >= 0 else softmax(scores, axis=1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seeds", type=int, default=20)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    for name in TABLES:
        trials = list(splits(options.data, name, options.seeds))
        ours = np.mean([with_rocfront(*each, min_accuracy=ACCURACY)[0] for each in trials])
        print(f"{name}, accuracy: {ours:.1%}", flush=True)
    for table, precision in PRECISIONS:
        trials = splits(options.data, TABLES[table], options.seeds)
        found = [with_rocfront(*each, min_precision={"any": precision}) for each in trials]
        share, classes = np.mean(found, axis=0)
        print(
            f"{TABLES[table]}, precision {precision:.0%}: {share:.1%}, {classes:.1f} classes",
            flush=True,
        )


if __name__ == "__main__":
    main()
