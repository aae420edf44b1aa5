"""What holds for all plots: they fit their figure, keep names as text, and refuse bad input."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import rocfront
from rocfront import InputError, plots
from tests import fronts_to_draw as fronts

ANY_SIZE = {
    "parallel": plots.parallel_coordinates,
    "pairwise": partial(plots.pairwise, order=[0, 1]),
    "som": plots.som_map,
    "u_matrix": partial(plots.som_map, by="u_matrix"),
    "flat": partial(plots.projection, method="ppca_mixture"),
    "solid": partial(plots.projection, method="pca", dimensions=3),
    "shells": plots.shell_plot,
    "costs": plots.cost_curves,
    "shortlist": plots.shortlist,
}
THREE_CLASSES = ANY_SIZE | {
    "space": plots.false_positive_space,
    "triangle": partial(plots.cost_triangle, by="member"),
}


def objectives():
    sphere = np.abs(np.random.default_rng(0).normal(size=(40, 3)))
    sphere /= np.linalg.norm(sphere, axis=1, keepdims=True)
    return pd.DataFrame(sphere * [900, 3, 0.02] - 1, columns=[r"$\price$", "_mass", "risk"])


def assert_fits(ax):
    figure = ax.figure
    figure.draw_without_rendering()
    parts = [ax.get_legend(), *ax.texts] if ax.name == "3d" else [ax]
    for box in (part.get_tightbbox() for part in parts if part is not None):
        assert figure.bbox.padded(2).containsx(box.x0), "cut off at the left"
        assert figure.bbox.padded(2).contains(box.x1, box.y1), "cut off at the top right"
        assert figure.bbox.padded(2).containsy(box.y0), "cut off at the bottom"


@pytest.mark.filterwarnings("error:constrained_layout")
@pytest.mark.parametrize("name", THREE_CLASSES)
@pytest.mark.parametrize("source", [fronts.one_point, objectives, partial(fronts.counted, 3)])
def test_a_plot_fits_its_figure(source, name):
    assert_fits(THREE_CLASSES[name](source(), choice=0))


@pytest.mark.parametrize("name", ["parallel", "som", "costs", "shortlist"])
@pytest.mark.parametrize("size", [2, 10])
def test_two_and_ten_classes_fit_too(size, name):
    assert_fits(ANY_SIZE[name](fronts.counted(size), choice=0))


@pytest.mark.parametrize("name", THREE_CLASSES)
def test_a_plot_draws_on_the_axes_given(name):
    ax = Figure().add_subplot(projection="3d" if name in ("solid", "space") else None)
    assert THREE_CLASSES[name](objectives(), ax=ax) is ax
    assert ax.collections or ax.patches or ax.lines or ax.child_axes


def test_names_stay_text():
    legend = plots.parallel_coordinates(objectives()).get_legend()
    assert [text.get_text() for text in legend.get_texts()][:2] == [r"\$\price\$", "_mass"]


def test_knees_that_collide_are_moved_apart():
    front = fronts.counted(3)
    huddled = np.random.default_rng(0).normal(size=(len(front), 2))
    huddled[rocfront.projections.knees(front)] = 0
    ax = plots.projection(front, rocfront.projections.Projection("Huddle", huddled, {"stress": 1}))
    ax.figure.draw_without_rendering()
    offsets = np.array([text.xyann for text in ax.texts if len(text.get_text()) == 1])
    gaps = np.linalg.norm(offsets[:, None] - offsets, axis=2)[np.triu_indices(5, 1)]
    assert gaps.min() > 10


@pytest.mark.parametrize(
    ("plot", "options", "message"),
    [
        (plots.roc_curve, {}, "two error rates"),
        (plots.cost_triangle, {}, "three classes"),
        (plots.false_positive_space, {}, "three classes"),
        (plots.projection, {"method": "tsne"}, "no projection 'tsne'"),
        (plots.projection, {"method": "gtm", "dimensions": 3}, "is flat"),
        (plots.projection, {"method": "pca", "top_down": True}, "dimensions=3"),
        (plots.parallel_coordinates, {"order": [(0, 7)]}, "no class '7'"),
        (plots.parallel_coordinates, {"limits": {(0, 1): 5}}, "share from 0 to 1"),
        (plots.parallel_coordinates, {"names": ["a"]}, "names its own axes"),
        (plots.parallel_coordinates, {"choice": 999}, "no member 999"),
        (plots.pairwise, {"of": "parameters"}, "holds its rules"),
        (plots.confusion_matrix, {}, "which member"),
    ],
)
def test_bad_input_is_refused(plot, options, message):
    with pytest.raises(InputError, match=message):
        plot(fronts.counted(4), **options)


def test_flat_axes_are_refused_for_a_solid_plot():
    with pytest.raises(InputError, match='projection="3d"'):
        plots.false_positive_space(fronts.counted(3), ax=Figure().add_subplot())
