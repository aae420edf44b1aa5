from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from rocfront import InputError, projections
from rocfront.projections.result import neighbours_kept

FLAT = {
    "pca": projections.pca,
    "factor_analysis": projections.factor_analysis,
    "ppca_mixture": partial(projections.ppca_mixture, sample_size=150),
    "gtm": partial(projections.gtm, sample_size=150, steps=30),
    "lle": partial(projections.lle, sample_size=200),
    "neuroscale": partial(projections.neuroscale, sample_size=100),
    "sammon": partial(projections.neuroscale, sample_size=100, sammon=True),
    "ranked": partial(projections.neuroscale, sample_size=100, distance="dominance"),
    "dominance_map": partial(projections.dominance_map, sample_size=100),
    "som": projections.som,
}
ALL = FLAT | {"shell_layout": partial(projections.shell_layout, sample_size=100)}
DEGENERATE = {
    "one member": [[0.1, 0.2, 0.3]],
    "two members": [[0, 1], [1, 0]],
    "copies": [[0.1, 0.2, 0.3]] * 20,
    "copies of three": [[0, 1, 1], [1, 0, 1], [1, 1, 0]] * 10,
    "a line with a constant": [[x, 1 - x, 0.1] for x in np.linspace(0, 1, 30)],
    "more objectives than members": np.random.default_rng(0).random((4, 90)),
}


@pytest.mark.parametrize("name", FLAT)
def test_a_sheet_is_laid_flat_even_beyond_the_members_fitted_on(sheet, name):
    assert neighbours_kept(sheet, FLAT[name](sheet).coordinates) > 0.6


@pytest.mark.parametrize("name", ALL)
def test_a_frame_gives_the_same_result_as_its_array(sheet, name):
    assert_array_equal(ALL[name](sheet).coordinates, ALL[name](pd.DataFrame(sheet)).coordinates)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("shape", DEGENERATE)
@pytest.mark.parametrize("name", ALL)
def test_degenerate_fronts_get_finite_places_and_a_statement(name, shape):
    result = ALL[name](DEGENERATE[shape])
    assert result.coordinates.shape == (len(DEGENERATE[shape]), 2)
    assert np.isfinite(result.coordinates).all()
    assert np.isfinite(list(result.faithfulness.values())).all()
    assert result.describe().endswith(".")


@pytest.mark.parametrize("name", ALL)
@pytest.mark.parametrize(
    ("points", "message"),
    [
        ([[0, 1], [np.nan, 0]], "Objective 0 of member 1"),
        ([0.1, 0.2], "shape"),
        ([["a", "b"]], "not a table of numbers"),
    ],
)
def test_bad_objectives_are_refused(name, points, message):
    with pytest.raises(InputError, match=message):
        ALL[name](points)


def test_faithfulness_tells_a_true_picture_from_a_false_one(sheet):
    assert_allclose(neighbours_kept(sheet, 3 * sheet[:, ::-1]), 1)
    assert neighbours_kept(sheet, sheet[::-1]) < 0.1
    assert neighbours_kept(sheet, np.zeros((len(sheet), 2))) < 0.1


def test_knees_of_an_array_do_not_depend_on_its_units(sheet):
    rescaled = sheet * [1, 1024, 1, 1, 1 / 64, 1] + 8
    assert_array_equal(projections.knees(rescaled), projections.knees(sheet))
