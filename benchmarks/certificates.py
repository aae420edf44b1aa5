"""How often certificates for groups, weights, subgroups and automation are wrong, and their waste.

Run as ``python -m benchmarks.certificates``. "True" is the mean true ratio of the first limit; the
nearer to its cap, the less is wasted. At 95%, up to 62 breaks in 1,000 trials are within chance.
"""

import argparse
import warnings

import numpy as np
from joblib import Parallel, delayed

import rocfront
from benchmarks.worlds import ONE_TO_NINE, SKEWED, TEN, THREE, World, one_in_eight_below_half

MISSES = {"limits": {(1, 0): 0.1}, "costs": {(0, 1): 20}}
SITES = {"gaps": (2.6, 2.0, 1.4), "chances": (1 / 3,) * 3, "sites": True}
HUGE_AND_BAD = {"gaps": (2.0, -1.0), "chances": (0.997, 0.003), "sizes": (*ONE_TO_NINE, (150,))}
# Half of the units are of the limited class, so these give it 300 groups or 1,500 rows.
SETTINGS = {
    "plain rows": (World(1_000), MISSES),
    "300 groups of 1 to 9": (World(600, sizes=ONE_TO_NINE), MISSES),
    "the same, correlation 0.9": (World(600, sizes=ONE_TO_NINE, correlation=0.9), MISSES),
    "300 groups of 1 to 60": (World(600, sizes=SKEWED), MISSES),
    "the same, equal groups": (World(600, sizes=SKEWED), MISSES | {"equal_groups": True}),
    "rare huge groups that are bad": (World(600, **HUGE_AND_BAD), MISSES),
    "1,500 rows weighing 1 or 5": (
        World(3_000, gaps=(2, 2), chances=(0.5, 0.5), weights=(1, 5)),
        MISSES,
    ),
    "sampled 1 in 8 by score": (World(12_000, kept=one_in_eight_below_half), MISSES),
    "three sites of 2,000 rows": (World(6_000, **SITES), MISSES),
    "sites, and groups": (World(1_500, **SITES, sizes=ONE_TO_NINE * 3), MISSES),
    "groups and priors, a share": (
        World(600, sizes=ONE_TO_NINE, mixed=True),
        {"max_share": {1: 0.2}, "priors": {1: 0.2}, "costs": {(1, 0): 20}},
    ),
    "three classes, groups": (
        World(900, THREE, sizes=ONE_TO_NINE, mixed=True),
        {"min_recall": {2: 0.9}},
    ),
    "three classes, sites": (World(4_000, THREE, **SITES), {"min_recall": {2: 0.85}}),
    "a front, with grouped test rows": (World(600, sizes=ONE_TO_NINE), MISSES | {"front": True}),
    "accuracy": (World(2_000, THREE), {"min_accuracy": 0.95}),
    "accuracy, groups": (World(800, THREE, sizes=ONE_TO_NINE, mixed=True), {"min_accuracy": 0.93}),
    "accuracy, equal groups": (
        World(800, THREE, sizes=ONE_TO_NINE, mixed=True),
        {"min_accuracy": 0.93, "equal_groups": True},
    ),
    "accuracy, priors, ten classes": (
        World(3_000, TEN, (2.5,)),
        {"min_accuracy": 0.9, "priors": {0: 0.2}},
    ),
    "accuracy, costs and a recall": (
        World(2_000, THREE),
        {"min_accuracy": 0.93, "costs": {(2, 0): 4}, "min_recall": {2: 0.55}},
    ),
    "each class's precision": (World(3_000, THREE), {"min_precision": {"any": 0.93}}),
    "the same, and a share": (
        World(3_000, THREE),
        {"min_precision": {"any": 0.9}, "max_share": {"refer": 0.4}},
    ),
    "actions, a share": (
        World(2_000),
        {
            "actions": ["approve", "review", "decline"],
            "costs": {
                (0, "approve"): -1,
                (1, "approve"): 4,
                (0, "review"): -0.9,
                ("any", "any"): 0.1,
            },
            "max_share": {"review": 0.1},
        },
    ),
}


def trial(name, seed, confidence=0.95):
    """Return the certified rule's true ratios and their caps, or None if it was refused."""
    (world, arguments), rng = SETTINGS[name], np.random.default_rng(seed)
    y, scores, sides = world.draw(rng)
    arguments = dict(arguments, confidence=confidence)
    with warnings.catch_warnings(action="ignore", category=rocfront.RocfrontWarning):
        try:
            if arguments.pop("front", False):
                fresh, fresh_scores, fresh_sides = world.draw(rng)
                front = rocfront.roc_front(y, scores, **sides, holdout=0, n_jobs=1)
                choice = front.pick(
                    **arguments, test=(fresh, fresh_scores, None, *fresh_sides.values())
                )
            else:
                choice = rocfront.pick(y, scores, **arguments, **sides, random_state=seed, n_jobs=1)
        except rocfront.InfeasibleError:
            return None
    assert choice.certified
    return world.limited(choice.rule), [limit.cap for limit in choice.conditions.limits]


def tally(results):
    """Return how many trials certified, how many broke a limit, and the first limit's mean."""
    certified = list(filter(None, results))
    broken = sum(bool((ratios > caps).any()) for ratios, caps in certified)
    return len(certified), broken, np.mean([ratios[0] for ratios, _ in certified] or [np.nan])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1_000)
    parser.add_argument("--only", nargs="*", choices=SETTINGS)
    parser.add_argument("--jobs", type=int, default=-1)
    options = parser.parse_args()
    print("| Rows and limits | Certified | Broken | True |\n|---|--:|--:|--:|")
    for name in options.only or SETTINGS:
        results = Parallel(options.jobs)(delayed(trial)(name, s) for s in range(options.trials))
        print("| {} | {:,} | {} | {:.1%} |".format(name, *tally(results)), flush=True)


if __name__ == "__main__":
    main()
