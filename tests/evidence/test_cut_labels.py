import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import rocfront
from rocfront.evidence.cut_labels import are_cut_from
from tests.io.columns.outputs import Output

TWO, THREE = Output([0, 1], rows=600), Output([0, 1, 2], rows=600)
BY_REGION = (TWO.score > np.where(TWO.id % 2, 0.45, 0.55)).astype(int)


@pytest.mark.parametrize(
    ("y", "scores"),
    [
        (TWO.at(0.5), TWO.p),
        (TWO.at(0.8), TWO.p[:, :1]),
        (TWO.at(0.5), TWO.logits),
        (BY_REGION, TWO.p[:, 1:]),
        ((THREE.p * [1, 2, 3]).argmax(axis=1), THREE.p),
    ],
)
def test_predicted_classes_are_noticed(y, scores):
    assert are_cut_from(y, scores)


def test_true_classes_seldom_are_however_well_they_part():
    rng, alarms = np.random.default_rng(0), []
    for _ in range(1000):
        gap, y = rng.uniform(1, 8), (rng.random(rng.choice([100, 600, 3000])) < 0.3).astype(int)
        z = rng.standard_normal((len(y), 1)) + gap * (y[:, None] - 0.5)
        alarms += [are_cut_from(y, z), are_cut_from(y, expit(gap * z))]
    assert np.mean(alarms) < 0.005


def test_they_are_never_guessed_and_draw_a_warning_when_given(cli):
    pd.DataFrame({"label": BY_REGION, "score": TWO.score}).to_csv("calls.csv", index=False)
    assert "predicted classes" in cli.refusal("pick", "calls.csv")
    assert "not predicted ones" in cli("pick", "calls.csv", "--label", "label").stderr
    with pytest.warns(UserWarning, match="not predicted ones"):
        assert rocfront.pick(TWO.at(0.5), TWO.score, min_recall={1: 0.9}).certified
