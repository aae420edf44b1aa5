"""The search's float32 counts, against plain NumPy."""

from contextlib import closing

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from scipy.special import softmax

from rocfront.kernels import rating
from rocfront.problem.classes import Classes
from rocfront.problem.rows import Rows
from rocfront.search.evolution.rater import Rater

Q, WIDTH, HIDDEN, PROTOTYPES = 3, 6, 4, 7


def layer(x, units):
    return np.c_[x, np.ones(len(x))] @ units.reshape(-1, x.shape[1] + 1).T


def prototypes(x, genes):
    distances = cdist(x, genes.reshape(-1, WIDTH))
    return -np.column_stack([distances[:, j::Q].min(axis=1) for j in range(Q)])


def network(x, genes):
    split = HIDDEN * (WIDTH + 1)
    return layer(np.tanh(layer(x, genes[:split])), genes[split:])


def neighbours(x, genes):
    return np.exp(genes[1]) * x.reshape(len(x), -1, Q)[:, round(genes[0]) - 1]


MODELS = {
    rating.PROTOTYPES: (prototypes, PROTOTYPES * WIDTH),
    rating.LINEAR: (layer, Q * (WIDTH + 1)),
    rating.NETWORK: (network, HIDDEN * (WIDTH + 1) + Q * (HIDDEN + 1)),
    rating.NEIGHBOURS: (neighbours, 2),
}


def least_risk(logits, settings):
    costs = np.zeros((Q, Q))
    costs[~np.eye(Q, dtype=bool)] = settings
    return (softmax(logits, axis=1) @ costs).argmin(axis=1)


STAGES = {
    rating.HIGHEST: (lambda logits, _: logits.argmax(axis=1), 0),
    rating.OFFSETS: (lambda logits, offsets: (logits - np.r_[0, offsets]).argmax(axis=1), Q - 1),
    rating.COSTS: (least_risk, Q * (Q - 1)),
}


def rows(rng, sizes, weights=None):
    y = rng.permutation(np.repeat(np.arange(Q), sizes))
    return Rows(Classes((0, 1, 2)), y, rng.normal(size=(len(y), WIDTH)), weights)


@pytest.mark.parametrize("stage", STAGES)
@pytest.mark.parametrize("model", MODELS)
def test_every_model_and_stage_equals_numpy(model, stage):
    rng = np.random.default_rng(0)
    # More than a block, exactly a tile, and a single row.
    sample = rows(rng, [1100, 32, 1], rng.uniform(0.5, 2, 1133))
    (logits, n_genes), (decide, n_settings) = MODELS[model], STAGES[stage]
    parameters = rng.normal(size=(4, n_genes))[[0, 0, 1, 2, 2, 2, 3]]
    if model == rating.NEIGHBOURS:
        parameters[:, 0] = [1, 1, 1.6, 1.4, 1.4, 1.4, 2]
    settings = rng.random((7, n_settings))
    expected = [
        sample.count(decide(logits(sample.inputs, genes), dials))
        for genes, dials in zip(parameters, settings, strict=True)
    ]
    with closing(Rater(sample, model, HIDDEN, 1)) as rater:
        assert_allclose(rater.counts(parameters, stage, settings), expected, rtol=1e-5)


def test_ties_go_to_the_first_class():
    sample, same = rows(np.random.default_rng(0), [5, 4, 3]), np.ones((1, Q * WIDTH))
    with closing(Rater(sample, rating.PROTOTYPES, 0, 1)) as rater:
        counts = rater.counts(same, rating.HIGHEST, same[:, :0])
    assert counts.tolist() == [[[5, 0, 0], [4, 0, 0], [3, 0, 0]]]


def test_threads_change_no_count():
    rng = np.random.default_rng(0)
    sample = rows(rng, [2000] * 3, rng.random(6000))
    genes = rng.normal(size=(100, PROTOTYPES * WIDTH))
    counts = []
    for n_jobs in (1, 3):
        with closing(Rater(sample, rating.PROTOTYPES, 0, n_jobs)) as rater:
            counts.append(rater.counts(genes, rating.HIGHEST, genes[:, :0]))
    assert_array_equal(*counts)
