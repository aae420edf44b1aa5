import numpy as np
import pandas as pd
import pytest

from rocfront.studies.claims import check_claims
from rocfront.studies.runner import COLUMNS
from rocfront.studies.summary import comparisons

LEADS = np.array([[12, 8], [15, 5], [10, 11], [2, 9], [14, 6]]) / 1000


def results(dataset, test_leads, splits="dob-scv"):
    """The front leads by LEADS on training rows, and by a multiple of it at each size on test."""
    rows = [
        [dataset, "prototypes", "msops", size, method, splits, repeat, fold, run, train, test]
        for size, factor in test_leads.items()
        for (repeat, fold), lead in np.ndenumerate(LEADS)
        for run, wobble in enumerate([0.03, -0.03])
        for method, train, test in [
            ("mo", 0.2 - lead + wobble, 0.2 - factor * lead),
            ("so", 0.2, 0.2),
        ]
    ]
    return pd.DataFrame(rows, columns=COLUMNS)


def test_the_runs_of_a_split_are_averaged_before_the_worked_tests():
    row = comparisons(results("set", {4: 1})).query("rows == 'train'").iloc[0]
    assert (row["method"], row["rival"], row["n_splits"]) == ("mo", "so", 10)
    assert row["aec"] == pytest.approx(0.2 - LEADS.mean())
    tests = row[["p_paired", "p_corrected", "p_5x2cv"]].tolist()
    assert tests == pytest.approx([5.44985e-5, 0.059888, 0.054345], rel=1e-4)


def test_a_lost_split_leaves_out_the_test_that_needs_all_ten():
    row = comparisons(results("set", {4: 1}).query("repeat > 0 or fold > 0")).iloc[0]
    assert row["n_splits"] == 9
    assert np.isnan(row["p_5x2cv"])
    assert row["p_paired"] < 0.01


@pytest.mark.parametrize(
    ("test_leads", "verdict"),
    [({4: 1, 8: 2}, "confirmed"), ({4: 1, 8: 0}, "not confirmed"), ({4: 1, 8: -1}, "contradicted")],
)
def test_a_claim_gets_its_verdict(test_leads, verdict):
    claims = check_claims(comparisons(results("blood", test_leads)), [])
    verdicts = {claim.claim: claim.verdict for claim in claims}
    assert verdicts["Training: MO is significantly lower"] == "confirmed"
    assert verdicts["Test: MO is lower at every count"] == verdict


def test_claims_are_judged_on_one_kind_of_split_at_a_time():
    both = pd.concat([results("blood", {4: 1}), results("blood", {4: -1}, "stratified")])
    claims = check_claims(comparisons(both), [])
    found = {(c.splits, c.verdict) for c in claims if c.claim.endswith("lower at every count")}
    assert found == {("dob-scv", "confirmed"), ("stratified", "contradicted")}
