import numpy as np
import pytest

import rocfront
from rocfront.problem.classes import Classes
from rocfront.problem.reuse import vetted
from rocfront.problem.rows import Rows

LIMIT = {(1, 0): 0.3}


def draw(rows, seed, digits=12):
    rng = np.random.default_rng(seed)
    y = rng.integers(2, size=rows)
    return y, np.round(1 / (1 + np.exp(1 - 2 * y - rng.normal(0, 1.4, rows))), digits)


def sample(y, scores, groups=None):
    return Rows.checked(Classes((0, 1)), y, scores[:, None], groups=groups)


@pytest.mark.parametrize("digits", [0, 1, 2, 3, 4, 12])
@pytest.mark.parametrize(("used", "new"), [(30, 30), (300, 10_000), (5_000, 300), (5_000, 5_000)])
def test_scores_that_recur_by_chance_are_no_reuse(digits, used, new):
    for seed in range(20):
        test = vetted(sample(*draw(new, seed, digits)), sample(*draw(used, seed + 100, digits)))
        assert test.independent


@pytest.mark.parametrize("digits", [1, 12])
def test_the_same_rows_in_another_order_are_reuse(digits):
    y, scores = draw(500, 0, digits)
    assert "repeat rows" in vetted(sample(y[::-1], scores[::-1]), sample(y, scores)).reuse


def test_a_handful_of_repeated_rows_is_reuse():
    y, scores = draw(500, 0)
    assert "repeat rows" in vetted(sample(y[:8], scores[:8]), sample(y, scores)).reuse


def test_a_group_on_both_sides_certifies_nothing():
    first, second = draw(600, 0), draw(600, 1)
    patients = np.arange(600)

    def picked(others):
        return rocfront.pick(*first, limits=LIMIT, groups=patients, test=(*second, None, others))

    assert picked(patients + 600).certified
    with pytest.raises(rocfront.InfeasibleError, match=r"share 2 groups .*'598', '599'"):
        picked((patients + 598).astype(str))


def test_a_saved_front_remembers_that_its_test_rows_were_not_new(tmp_path):
    rows = draw(600, 0)
    rocfront.roc_front(*rows, test=rows).save(tmp_path / "front.npz")
    with pytest.raises(rocfront.InfeasibleError, match="repeat the rows"):
        rocfront.load(tmp_path / "front.npz").pick(limits=LIMIT)


@pytest.mark.parametrize("holdout", [0, 0.5])
def test_a_front_knows_its_own_rows_by_their_counts(holdout):
    rows = draw(600, 0)
    front = rocfront.roc_front(*rows, holdout=holdout)
    assert front.pick(limits=LIMIT, test=draw(600, 1)).certified
    with pytest.raises(rocfront.InfeasibleError, match="repeat rows"):
        front.pick(limits=LIMIT, test=rows)
    choice = front.pick(limits=LIMIT, test=rows, certify=False)
    assert (choice.certified, choice.evaluation) == (False, "in_sample")


def test_an_evolved_front_that_is_tested_on_its_training_rows_certifies_nothing():
    X, y = rocfront.datasets.make_gaussian_chess(50)
    with pytest.warns(rocfront.RocfrontWarning, match="repeat rows"):
        front = rocfront.evolve_front(X, y, evaluations=500, smoothing=0, test=(y, X))
    with pytest.raises(rocfront.InfeasibleError, match="repeat the rows"):
        front.pick(limits=LIMIT)


@pytest.mark.parametrize("coarsen", [lambda x: x.round(4), lambda x: x.astype("f4").astype("f8")])
def test_a_rounded_copy_is_reuse(coarsen):
    y, scores = draw(600, 0, digits=15)
    assert "repeat rows" in vetted(sample(y, coarsen(scores)), sample(y, scores)).reuse


@pytest.mark.parametrize("rows", [600, 20_000])
def test_a_saved_front_knows_a_part_of_its_own_rows(rows, tmp_path):
    y, scores = draw(rows, 0)
    rocfront.roc_front(y, scores).save(tmp_path / "front.npz")
    front = rocfront.load(tmp_path / "front.npz")
    assert front.pick(limits=LIMIT, test=draw(400, 1)).certified
    with pytest.raises(rocfront.InfeasibleError, match="repeat rows"):
        front.pick(limits=LIMIT, test=(y[:400], scores[:400]))


def test_an_evolved_front_knows_a_part_of_its_training_rows():
    X, y = rocfront.datasets.make_three_class(400)
    front = rocfront.evolve_front(X, y, evaluations=200, rivals=False)
    with pytest.raises(rocfront.InfeasibleError, match="repeat rows"):
        front.pick(limits=LIMIT, test=(y[::2], X[::2]))
