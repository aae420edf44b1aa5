"""Which method costs least on the test rows, and whether that is beyond chance."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from rocfront.problem.errors import counted
from rocfront.problem.types import Floats
from rocfront.studies.grid import HOLDOUT_SHARE
from rocfront.studies.significance import corrected_t
from rocfront.studies.summary import CELL, LEVEL

_YARDSTICK = "logistic"


class Contest(NamedTuple):
    """Methods by rising mean cost, and the p-value of the first against each of the others."""

    order: list[int]
    p_values: list[float]

    @property
    def is_clear(self) -> bool:
        """Two-sided tests against every rival allow for the winner being found after the fact."""
        return bool(self.p_values) and all(p < LEVEL for p in self.p_values)


def contest(costs: Floats, test_to_train: float) -> Contest:
    """Rank methods from their costs, of shape (splits, methods)."""
    best, *others = order = np.argsort(costs.mean(axis=0), kind="stable").tolist()
    gaps = (costs[:, other] - costs[:, best] for other in others)
    return Contest(order, [corrected_t(gap, test_to_train).p for gap in gaps])


def winners(results: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each cell of the grid in which methods compete on the same splits."""
    table = []
    for (*_, splits), study in results.groupby(CELL[:2], sort=False):
        is_yardstick = study["method"] == _YARDSTICK
        ratio = HOLDOUT_SHARE / (1 - HOLDOUT_SHARE) if splits == "holdout" else 1.0
        for cell, runs in study[~is_yardstick].groupby(CELL, sort=False):
            rivals = pd.concat([runs, study[is_yardstick]])
            costs = rivals.pivot_table(
                "test_aec", ["repeat", "fold"], "method", sort=False
            ).dropna()
            if costs.shape[1] > 1 and len(costs):
                table.append([*cell, *_outcome(costs, contest(costs.to_numpy(), ratio))])
    columns = ["winner", "test_aec", "verdict", "runner-up", "its_test_aec", "clearly_beats"]
    return pd.DataFrame(table, columns=[*CELL, *columns])


def _outcome(costs: pd.DataFrame, found: Contest) -> list[object]:
    means = costs.mean().iloc[found.order]
    first, second = means.index[:2]
    verdict = "beyond chance" if found.is_clear else "may be chance"
    if len(costs) < 2:
        verdict = "untested: one split"
    if means[first] == means[second]:
        verdict = "a tie"
    beaten = [name for name, p in zip(means.index[1:], found.p_values, strict=True) if p < LEVEL]
    return [first, means[first], verdict, second, means[second], ", ".join(beaten) or "none"]


def winners_in_words(table: pd.DataFrame) -> Iterator[str]:
    """Give a sentence for each data set and kind of split."""
    for (dataset, splits), cells in table.groupby(CELL[:2], sort=False):
        decided, parts = cells[cells["verdict"] != "a tie"], []
        for name in decided["winner"].value_counts().index:
            verdicts = decided["verdict"][decided["winner"] == name]
            clear = int((verdicts == "beyond chance").sum())
            if len(cells) == 1:
                parts.append(f"{name} wins, {'beyond chance' if clear else 'perhaps by chance'}")
            else:
                settings = f"{len(verdicts)} of {counted(len(cells), 'setting')}"
                parts.append(f"{name} wins in {settings}, beyond chance in {clear or 'none'}")
        yield f"{dataset} ({splits} splits): {'; '.join(parts) or 'the best methods tie'}."
