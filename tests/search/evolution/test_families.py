import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import rocfront
from rocfront import InputError, evolve_front
from rocfront.search.evolution.families import PrototypeFamily
from tests.search.evolution.test_front import counts_of, ward

QUICK = {"evaluations": 1000, "smoothing": 0, "rivals": False}


class Centres:
    """One centre for each class."""

    def bounds(self, n_features, n_classes):
        return np.full(n_features * n_classes, -3), np.full(n_features * n_classes, 3)

    def logits(self, parameters, X):
        centres = parameters.reshape(len(parameters), 1, -1, X.shape[1])
        return -((X[:, None] - centres) ** 2).sum(axis=-1)


class StartedCentres(Centres, rocfront.ModelFamily):
    def start(self, X, y, rng):
        return np.ravel([X[y == code].mean(axis=0) for code in np.unique(y)])


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("family", [Centres(), StartedCentres()], ids=["plain", "started"])
def test_a_users_family_evolves_and_its_rules_pickle(family, n_classes):
    (X, y), (X_test, y_test) = ward(0, n_classes=n_classes), ward(1, n_classes=n_classes)
    front = evolve_front(X, y, model=family, test=(y_test, X_test), **QUICK)
    assert float(front.aec) < 0.7 * float(front.baselines["best_constant"])
    choice = pickle.loads(pickle.dumps(front)).pick(costs={("mid", "low"): 3})
    rule = pickle.loads(pickle.dumps(choice.rule))
    assert_array_equal(counts_of(rule, X_test, y_test), front.held_out_counts[choice.member])


def test_its_rules_are_refused_by_name_and_stay_out_of_the_report(tmp_path):
    front = evolve_front(*ward(0, n_classes=2), model=Centres(), **QUICK)
    for saved in (front, front[0]):
        with pytest.raises(InputError, match="family Centres cannot be saved or exported"):
            saved.save(tmp_path / "file")
    assert not list(tmp_path.iterdir())
    front.explore().save(tmp_path / "report.html")
    assert "family Centres" in (tmp_path / "report.html").read_text("utf-8")


def test_a_built_in_family_gives_the_same_front_without_its_fast_path(monkeypatch):
    fast = evolve_front(*ward(0), model="prototypes", **QUICK)
    monkeypatch.setattr(PrototypeFamily, "layers", lambda *_: None)
    plain = evolve_front(*ward(0), model="prototypes", **QUICK)
    assert isinstance(plain[0].model.architecture, rocfront.ModelFamily)
    assert_array_equal(plain.held_out_counts, fast.held_out_counts)


def test_arithmetic_in_place_harms_nothing():
    class Careless(Centres):
        def logits(self, parameters, X):
            logits = super().logits(parameters, X)
            parameters[:], X[:] = 0, 0
            return logits

    careless, careful = (evolve_front(*ward(0), model=m, **QUICK) for m in (Careless(), Centres()))
    assert_array_equal(careless.held_out_counts, careful.held_out_counts)


@pytest.mark.parametrize(
    ("method", "function", "message"),
    [
        ("bounds", lambda *_: ([0, 0], [1]), r"Faulty.bounds must return \(lower, upper\)"),
        ("bounds", lambda *_: ([0], [np.inf]), "finite numbers"),
        ("bounds", lambda *_: ([1], [0]), "no lower bound above"),
        ("logits", lambda _, p, X: np.zeros((len(p), 3, len(X))), r"here \(\d+, 60, 3\)"),
        ("logits", lambda _, p, X: np.full((len(p), len(X), 3), np.nan), "NaN or infinite"),
        ("start", lambda *_: [1.0], "a finite number for each of its bounds"),
    ],
)
def test_a_faulty_family_is_told_what_to_return(method, function, message):
    with pytest.raises(InputError, match=message):
        evolve_front(*ward(0), model=type("Faulty", (Centres,), {method: function})(), **QUICK)


def test_options_that_it_cannot_use_are_refused():
    for settings, message in [({"size": 4}, "Centres model has no size"), ({"offsets": 1}, "Offs")]:
        with pytest.raises(InputError, match=message):
            evolve_front(*ward(0), model=Centres(), **settings)
    with pytest.raises(InputError, match="an instance"):
        evolve_front(*ward(0), model=Centres)
