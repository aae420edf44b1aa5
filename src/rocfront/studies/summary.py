"""Mean AEC, and tests of the differences that a study is about."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from rocfront.studies.grid import HOLDOUT_SHARE
from rocfront.studies.significance import corrected_t, five_by_two_t, paired_t

LEVEL = 0.05
CELL = ["dataset", "splits", "model", "optimizer", "size"]
ROWS = {"train": "train_aec", "test": "test_aec"}

_RIVALS = (
    ("mo", "so"),
    ("mo-smooth", "so-smooth"),
    ("mo-smooth", "mo"),
    ("so", "single"),
    ("mo", "single"),
    ("mo", "logistic"),
    ("mo-smooth", "logistic"),
)
_TEST_COLUMNS = ["aec", "rival_aec", "n_splits", "p_paired", "p_corrected", "p_5x2cv"]


def mean_aec(results: pd.DataFrame) -> pd.DataFrame:
    """Return each method's mean AEC in each cell of the grid."""
    groups = results.groupby([*CELL, "method"], sort=False)
    return groups.agg(
        runs=("run", "size"), train_aec=("train_aec", "mean"), test_aec=("test_aec", "mean")
    ).reset_index()


def comparisons(results: pd.DataFrame) -> pd.DataFrame:
    """Test each method against its rivals, on the training rows and on the test rows.

    Runs that share a split are not independent, so they are averaged first.
    """
    by_split = {
        key: runs.groupby(["repeat", "fold"])[list(ROWS.values())].mean()
        for key, runs in results.groupby([*CELL, "method"], sort=False)
    }
    table = []
    for key, rival_key, rival in _pairs(list(by_split)):
        own, other = by_split[key].align(by_split[rival_key], join="inner", axis=0)
        for rows, column in ROWS.items() if len(own) else ():
            tests = _tests(own[column], other[column], holdout=key[1] == "holdout")
            table.append([*key, rival, rows, *tests])
    return pd.DataFrame(table, columns=[*CELL, "method", "rival", "rows", *_TEST_COLUMNS])


def _pairs(keys: list[Any]) -> Iterator[tuple[Any, Any, str]]:
    """Pair methods within a cell, and each method with itself under another optimiser."""
    known = set(keys)
    yardsticks = {key[:2]: key for key in keys if key[-1] == "logistic"}
    for key in keys:
        for rival in (rival for method, rival in _RIVALS if method == key[-1]):
            rival_key = yardsticks.get(key[:2]) if rival == "logistic" else (*key[:-1], rival)
            if rival_key in known:
                yield key, rival_key, rival
    variants: dict[Any, list[Any]] = {}
    for key in keys:
        if key[-1].startswith("mo"):
            variants.setdefault((*key[:3], *key[4:]), []).append(key)
    for alike in variants.values():
        for first, later in combinations(alike, 2):
            yield later, first, f"{first[-1]} by {first[3]}"


def _tests(own: "pd.Series[float]", rival: "pd.Series[float]", holdout: bool) -> list[float]:
    differences = np.asarray(rival - own, np.float64)
    test_to_train = HOLDOUT_SHARE / (1 - HOLDOUT_SHARE) if holdout else 1.0
    by_repeat = np.asarray((rival - own).unstack(), np.float64)
    return [
        own.mean(),
        rival.mean(),
        len(differences),
        paired_t(differences).p,
        corrected_t(differences, test_to_train).p,
        five_by_two_t(by_repeat if np.isfinite(by_repeat).all() else differences).p,
    ]
