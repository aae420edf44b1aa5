import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_wine
from sklearn.utils.estimator_checks import parametrize_with_checks

from rocfront import CFSSelector


@parametrize_with_checks([CFSSelector()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_wine_as_weka():
    selector = CFSSelector().fit(*load_wine(return_X_y=True))
    assert (selector.get_support(indices=True) + 1).tolist() == [*range(1, 8), *range(10, 14)]
    assert selector.merit_ == pytest.approx(0.809351, abs=1e-6)


def test_a_frame_keeps_its_text_and_gaps():
    y = np.arange(60) % 2
    noise = np.random.default_rng(0).random(60)
    frame = pd.DataFrame({"noise": noise, "same": 1, "sign": np.where(y, "+", None)})
    kept = CFSSelector().set_output(transform="pandas").fit_transform(frame, y)
    pd.testing.assert_frame_equal(kept, frame[["sign"]])
