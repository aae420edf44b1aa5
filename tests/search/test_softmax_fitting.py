import numpy as np
from numpy.testing import assert_allclose
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

from rocfront.problem.classes import Classes
from rocfront.problem.rows import Rows
from rocfront.rules.architectures import Linear, Network
from rocfront.search.softmax_fitting import fit_softmax


def posteriors(architecture, sample):
    fitted = fit_softmax(architecture, sample, len(sample), np.random.default_rng(0))
    return softmax(architecture.logits(fitted[None], architecture.encode(sample.inputs))[0], axis=1)


def test_the_linear_fit_is_scikit_learns_balanced_one():
    y = np.repeat([0, 1, 2], [100, 40, 15])
    x = np.random.default_rng(0).normal(size=(155, 3)) + np.eye(3)[y]
    peer = LogisticRegression(class_weight="balanced", tol=1e-8).fit(x, y)
    ours = posteriors(Linear(3, 3, 0), Rows(Classes((0, 1, 2)), y, x))
    assert_allclose(ours, peer.predict_proba(x), atol=1e-3)


def test_a_network_learns_what_no_line_can():
    x = np.random.default_rng(0).normal(size=(300, 2))
    y = (x.prod(axis=1) > 0).astype(np.int64)
    calls = posteriors(Network(2, 2, 5), Rows(Classes((0, 1)), y, x)).argmax(axis=1)
    assert (calls == y).mean() > 0.95
