"""Small fronts that the tests of the plots and of the explorer share."""

from functools import cache

import numpy as np

import rocfront

AWKWARD_NAMES = ["<5 mm", '5-10 "mid" & up', "größer"]
TABLE_T = list("nnnpnnpnpp"), [0.1, 0.2, 0.3, 0.4, 0.5, 0.55, 0.6, 0.7, 0.8, 0.9]


def scored_rows(classes, rows, seed, separation=1.8):
    """Return labels of unequal frequency, and probabilities that tell them apart in part."""
    rng = np.random.default_rng(seed)
    shares = np.linspace(2, 1, len(classes))
    true = rng.choice(len(classes), rows, p=shares / shares.sum())
    odds = np.exp(rng.normal(size=(rows, len(classes))) + separation * np.eye(len(classes))[true])
    return np.array(classes)[true], odds / odds.sum(axis=1, keepdims=True)


def held_out_rows(classes):
    return scored_rows(classes, 300, seed=1)


@cache
def scored(classes=("healthy", "mild", "severe")):
    """Return a front whose held-out rows are `held_out_rows`."""
    rows = scored_rows(classes, {2: 300, 3: 90}.get(len(classes), 40), seed=0)
    return rocfront.roc_front(*rows, classes=classes, test=held_out_rows(classes))


@cache
def counted(n_classes, members=60):
    """Return a front without rules."""
    rng = np.random.default_rng(n_classes)
    rates = rng.dirichlet(np.ones(n_classes), (members, n_classes)) / 3 + np.eye(n_classes) * 2 / 3
    return rocfront.Front.from_counts(*rng.multinomial(200, [rates, rates]))


@cache
def table_t():
    return rocfront.roc_front(*TABLE_T, positive="p", holdout=0)


@cache
def one_point():
    return rocfront.roc_front(
        AWKWARD_NAMES, 0.1 + 0.7 * np.eye(3), classes=AWKWARD_NAMES, holdout=0
    )


@cache
def ring_of_ten():
    """Ten classes, of each of which one row in four scores highest for the next."""
    true = np.repeat(np.arange(10), 4)
    highest = (true + (np.arange(40) % 4 == 3)) % 10
    return rocfront.roc_front([f"c{k}" for k in true], 0.05 + 0.5 * np.eye(10)[highest], holdout=0)
