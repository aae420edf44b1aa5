"""The search's float32 counts, against plain NumPy."""

from contextlib import closing

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from scipy.special import softmax

from rocfront.problem.classes import Classes
from rocfront.problem.rows import Rows
from rocfront.rules.architectures import Linear, Neighbours, Network, Prototypes
from rocfront.search.evolution.batch_counter import BatchCounter
from rocfront.search.evolution.families import NAMED_FAMILIES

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
    "prototypes": (prototypes, Prototypes(Q, WIDTH, PROTOTYPES)),
    "linear": (layer, Linear(Q, WIDTH, 0)),
    "mlp": (network, Network(Q, WIDTH, HIDDEN)),
    "knn": (neighbours, Neighbours(Q, 1, WIDTH // Q, None, None)),
}


def rated(rows, model, parameters, stage="highest", settings=None, n_jobs=1):
    layers, none = NAMED_FAMILIES[model].layers(MODELS[model][1], parameters), parameters[:, :0]
    offsets, costs = (settings if stage == name else none for name in ("offsets", "costs"))
    with closing(BatchCounter(rows, n_jobs)) as counter:
        return counter.counts(layers, offsets, costs)


def least_risk(logits, settings):
    costs = np.zeros((Q, Q))
    costs[~np.eye(Q, dtype=bool)] = settings
    return (softmax(logits, axis=1) @ costs).argmin(axis=1)


STAGES = {
    "highest": (lambda logits, _: logits.argmax(axis=1), 0),
    "offsets": (lambda logits, offsets: (logits - np.r_[0, offsets]).argmax(axis=1), Q - 1),
    "costs": (least_risk, Q * (Q - 1)),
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
    (logits, architecture), (decide, n_settings) = MODELS[model], STAGES[stage]
    parameters = rng.normal(size=(4, architecture.n_parameters))[[0, 0, 1, 2, 2, 2, 3]]
    if model == "knn":
        parameters[:, 0] = [1, 1, 1.6, 1.4, 1.4, 1.4, 2]
    settings = rng.random((7, n_settings))
    expected = [
        sample.count(decide(logits(sample.inputs, genes), dials))
        for genes, dials in zip(parameters, settings, strict=True)
    ]
    assert_allclose(rated(sample, model, parameters, stage, settings), expected, rtol=1e-5)


def test_ties_go_to_the_first_class():
    sample, same = rows(np.random.default_rng(0), [5, 4, 3]), np.ones((1, PROTOTYPES * WIDTH))
    assert rated(sample, "prototypes", same).tolist() == [[[5, 0, 0], [4, 0, 0], [3, 0, 0]]]


def test_threads_change_no_count():
    rng = np.random.default_rng(0)
    sample = rows(rng, [2000] * 3, rng.random(6000))
    genes = rng.normal(size=(100, PROTOTYPES * WIDTH))
    assert_array_equal(*(rated(sample, "prototypes", genes, n_jobs=n_jobs) for n_jobs in (1, 3)))
