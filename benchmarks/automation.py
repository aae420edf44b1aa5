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


def with_mapie(seed, choosing, fresh):
    """Take the better of its default thresholds and of 100 quantiles, under Bonferroni-Holm."""
    from mapie.risk_control import BinaryRisk, MultiClassificationLTTController, abstention_rate

    wrong = BinaryRisk(np.not_equal, lambda y, called: ~np.isnan(called), higher_is_better=False)
    y, scores = choosing[0], probabilities(choosing[1])
    top, shares = probabilities(fresh[1]).max(axis=1), [0.0]
    for thresholds in (np.linspace(0, 0.99, 100), np.quantile(top, np.linspace(0, 0.99, 100))):
        controller = MultiClassificationLTTController(
            np.asarray, [wrong, abstention_rate], [1 - ACCURACY, 0.99], 0.95, "auto", thresholds
        ).calibrate(scores, y)
        shares += [np.mean(top >= valid) for valid in controller.valid_predict_params]
    return max(shares)


def with_bargain(seed, choosing, fresh):
    """Walk its 20 thresholds with its own test, made with replacement to speak of fresh rows."""
    from BARGAIN.bounds.betting_bounds import test_if_true_mean_is_above_m as could_be_below

    scores, share = probabilities(choosing[1]), 0.0
    order = np.random.default_rng(seed).permutation(len(scores))
    top, right = scores.max(axis=1)[order], (scores.argmax(axis=1) == choosing[0])[order]
    for threshold in np.quantile(top, np.linspace(0.95, 0, 20)):
        if could_be_below(right[top >= threshold].astype(float), ACCURACY, 0.05):
            break
        share = np.mean(probabilities(fresh[1]).max(axis=1) >= threshold)
    return share


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seeds", type=int, default=20)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    for name in TABLES:
        trials = list(splits(options.data, name, options.seeds))
        ours = np.mean([with_rocfront(*each, min_accuracy=ACCURACY)[0] for each in trials])
        peers = [np.mean([peer(*each) for each in trials]) for peer in (with_mapie, with_bargain)]
        print(
            "{}, accuracy: {:.1%}; MAPIE {:.1%}; bargain {:.1%}".format(name, ours, *peers),
            flush=True,
        )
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
