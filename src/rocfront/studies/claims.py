"""The findings of Aler, Handl and Knowles (2013), each set beside a study's result.

The paper gives no AEC values, so only its claims can be checked. Significance is its own: a
paired t-test at 0.05. Each function states what confirms its claim and what contradicts it.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from rocfront.studies.curves import CurvePair
from rocfront.studies.grid import GAUSSIAN_CHESS, IRREGULAR_CHESS
from rocfront.studies.summary import LEVEL

# The number of prototypes for which the paper shows single runs.
SHOWN_SIZE = 12
_CLUSTERS = 8
_COMPARABLE, _INCOMPARABLE = 0.05, 0.10
_COINCIDENT, _LITTLE_GAIN = 0.01, 0.10


class Claim(NamedTuple):
    """What the paper says of a data set, what the study found, and how the two agree."""

    dataset: str
    splits: str
    claim: str
    finding: str
    verdict: str


def check_claims(comparisons: pd.DataFrame, pairs: Sequence[CurvePair]) -> list[Claim]:
    """Check every claim that the results bear on."""
    relevant = comparisons.query(
        "model == 'prototypes' and optimizer == 'msops' and method == 'mo' and rival == 'so'"
    )
    claims = []
    for (name, splits), table in relevant.groupby(["dataset", "splits"], sort=False):
        train, test = (table[table["rows"] == rows] for rows in ("train", "test"))
        runs = [pair for pair in pairs if (pair.dataset, pair.splits) == (name, splits)]
        check = {IRREGULAR_CHESS: _irregular, GAUSSIAN_CHESS: _gaussian}.get(str(name), _real)
        claims += [Claim(str(name), str(splits), *found) for found in check(train, test, runs)]
    return claims


_Found = tuple[str, str, str]


def _irregular(train: pd.DataFrame, test: pd.DataFrame, runs: list[CurvePair]) -> Iterator[_Found]:
    yield "Training: MO is significantly lower at every count", *_lower(train, significantly=True)
    yield "Test: MO is significantly lower at every count", *_lower(test, significantly=True)
    aec = test.groupby("size")["aec"].mean()
    if _CLUSTERS in aec.index and aec.index.min() < _CLUSTERS < aec.index.max():
        before = aec.iloc[0] - aec[_CLUSTERS]
        after = aec[_CLUSTERS] - aec[aec.index > _CLUSTERS].min()
        finding = f"test AEC falls by {before:.3f} up to 8, and by {after:.3f} more beyond"
        verdict = _verdict(after < _LITTLE_GAIN * before, after > before)
        yield "Little gain beyond 8 prototypes", finding, verdict
    shown = [run for run in runs if run.size == SHOWN_SIZE]
    if shown:
        on_train, on_test = (
            sum(max(run.lead_near_axes(rows)) > 0 for run in shown) for rows in ("train", "test")
        )
        finding = f"so in {on_train} of {len(shown)} runs on training rows, {on_test} on test rows"
        verdict = _verdict(on_train == len(shown), on_train < len(shown) / 2)
        yield "At 12, every run has MO ahead near one axis", finding, verdict


def _gaussian(train: pd.DataFrame, test: pd.DataFrame, runs: list[CurvePair]) -> Iterator[_Found]:
    for rows, table in (("Training", train), ("Test", test)):
        large = table[table["size"] >= _CLUSTERS]
        if len(large):
            change = large["aec"] / large["rival_aec"] - 1
            differs = large["p_paired"] < LEVEL
            finding = (
                f"MO differs from SO by {change.min():+.1%} to {change.max():+.1%}; "
                f"significant at {differs.sum()} of {len(large)} counts"
            )
            apart = (differs & (change.abs() > _INCOMPARABLE)).any()
            verdict = _verdict(change.abs().max() <= _COMPARABLE, apart)
            yield f"{rows}: MO and SO are comparable from 8 up", finding, verdict
    gaps = np.array([np.abs(run.lead("train")).max() for run in runs if run.size >= _CLUSTERS])
    if gaps.size:
        close = int((gaps <= _COINCIDENT).sum())
        finding = f"training cost curves stay within {_COINCIDENT} in {close} of {gaps.size} runs"
        verdict = _verdict(close == gaps.size, close < gaps.size / 2)
        yield "The curves nearly coincide in all runs", finding, verdict


def _real(train: pd.DataFrame, test: pd.DataFrame, runs: list[CurvePair]) -> Iterator[_Found]:
    yield "Training: MO is significantly lower", *_lower(train, significantly=True)
    yield "Test: MO is lower at every count", *_lower(test, significantly=False)
    best = test.iloc[[int(test[["aec", "rival_aec"]].min(axis=1).argmin())]]
    size, aec, rival, p = best[["size", "aec", "rival_aec", "p_paired"]].iloc[0]
    finding = f"at {size:.0f}: MO {aec:.4f}, SO {rival:.4f}, p = {p:.2g}"
    yield "Test: MO is lower at the best count", finding, _lower(best, significantly=False)[1]


def _lower(table: pd.DataFrame, *, significantly: bool) -> tuple[str, str]:
    """Confirmed if it holds at every count; contradicted if SO is significantly lower at any."""
    lower, higher = table["aec"] < table["rival_aec"], table["aec"] > table["rival_aec"]
    significant = table["p_paired"] < LEVEL
    wins, losses = lower & significant, higher & significant
    finding = (
        f"lower at {lower.sum()} of {len(table)} counts, significantly at {wins.sum()}; "
        f"significantly higher at {losses.sum()}"
    )
    return finding, _verdict((wins if significantly else lower).all(), losses.any())


def _verdict(confirmed: object, contradicted: object) -> str:
    return "confirmed" if confirmed else "contradicted" if contradicted else "not confirmed"
