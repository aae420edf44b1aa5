"""The marks lie where the numbers say."""

import matplotlib
import numpy as np
import pytest
from matplotlib.animation import FFMpegWriter
from matplotlib.colors import to_hex
from numpy.testing import assert_allclose
from PIL import Image

import rocfront
from rocfront import InputError, plots
from rocfront.views.palette import error_colours
from tests import fronts_to_draw as fronts


def legend_of(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def ring_of(ax):
    return next(line for line in ax.lines if line.get_markerfacecolor() == "none")


def test_a_roc_curve_in_both_forms():
    front = fronts.table_t()
    choice = front.pick(costs={("p", "n"): 5})
    ax = plots.roc_curve(front, choice=choice)
    assert_allclose(
        sorted(ax.collections[0].get_offsets().tolist()), [[0, 0.5], [1 / 6, 0.75], [0.5, 1]]
    )
    assert_allclose(ring_of(ax).get_xydata(), [[0.5, 1]])
    assert ax.get_xlabel() == "False positive rate (n → p)"
    assert_allclose(
        ring_of(plots.roc_curve(front, "errors", choice=choice)).get_xydata(), [[0.5, 0]]
    )


def test_the_positive_class_is_the_one_that_is_scored():
    truth, scores = fronts.TABLE_T
    front = rocfront.roc_front(truth, 1 - np.array(scores), positive="n", holdout=0)
    assert plots.roc_curve(front).get_ylabel() == "True positive rate (recall of n)"


def test_a_confusion_matrix_has_true_classes_down_the_side():
    ax = plots.confusion_matrix(fronts.table_t().pick())
    counts = {text.xy: text.get_text() for text in ax.texts[::2]}
    assert counts == {(0, 0): "6", (1, 0): "0", (0, 1): "2", (1, 1): "2"}
    assert ax.texts[3].get_text() == "0%\n0 to 45.9%"
    assert (ax.get_ylabel(), ax.get_title("left")[-14:]) == ("True class", "in-sample rows")


def test_parallel_coordinates_follow_the_order_and_count_what_the_limits_leave():
    front = fronts.counted(3)
    ax = plots.parallel_coordinates(front, order=[(2, 1), "0 → 1", 1], limits={(0, 1): 0.1})
    kept = front.selection_rates[front.selection_rates[:, 0, 1] <= 0.1]
    assert ax.get_title("left") == f"{len(kept)} of {len(front)} members meet the limits"
    heights = [line[:, 1].tolist() for line in ax.collections[1].get_segments()]
    assert_allclose(sorted(heights), sorted(kept[:, [2, 0, 0], [1, 1, 2]].tolist()))


def test_false_positive_space_sums_columns_and_leaves_out_chance():
    worked = [0.1, 0.05, 0.2, 0, 0.15, 0.3]
    ax = plots.false_positive_space([worked, [1, 0, 0, 0, 0, 1]], choice=0)
    assert_allclose(np.ravel(ring_of(ax).get_data_3d()), [0.35, 0.4, 0.05])
    assert len(ax.collections[0].get_offsets()) == 1


def test_a_member_has_the_colour_of_its_largest_error():
    front = rocfront.Front.from_counts([[[17, 2, 1], [4, 16, 0], [3, 6, 11]]])
    ax = plots.projection(front, "pca")
    assert legend_of(ax)[5] == "2 → 1"
    assert to_hex(ax.collections[0].get_facecolor()[0]) == error_colours(3)[5]


@pytest.mark.parametrize(("size", "panels"), [(3, 15), (4, 66), (10, 15)])
def test_there_is_a_panel_for_each_pair(size, panels):
    assert len(plots.pairwise(fronts.counted(size, 5), knees=False).child_axes) == panels


def test_a_threshold_is_drawn_against_the_rates():
    panel = plots.pairwise(fronts.table_t(), of="parameters").child_axes[0]
    drawn = sorted(panel.collections[0].get_offsets().tolist())
    assert_allclose(drawn, [[0.35, 0.5], [0.575, 1 / 6], [0.75, 0]])


def test_a_choice_that_is_no_member_is_not_passed_off_as_one():
    front = fronts.scored(("no", "yes"))
    choice = rocfront.pick(*fronts.scored_rows(("no", "yes"), 200, seed=5))
    assert legend_of(plots.projection(front, "pca", choice=choice))[-1] == "nearest to the choice"
    assert legend_of(plots.projection(front, "pca", choice=front.pick()))[-1] == "choice"


@pytest.mark.parametrize(
    ("suffix", "start", "front"),
    [
        ("png", b"\x89PNG", fronts.table_t),
        ("pdf", b"%PDF", fronts.one_point),
        ("svg", b"<?xml", None),
    ],
)
def test_a_choice_is_saved_with_or_without_its_front(tmp_path, suffix, start, front):
    path = tmp_path / f"choice.{suffix}"
    plots.save_choice((front or fronts.table_t)().pick(), path, front=front and front())
    assert path.read_bytes().startswith(start)
    with pytest.raises(InputError, match="End the name in"):
        plots.save_choice(fronts.table_t().pick(), tmp_path / "choice.doc")


def test_a_movie_turns_and_leaves_the_plot_as_it_was(tmp_path):
    ax = plots.projection(fronts.counted(3), dimensions=3)
    azimuth = ax.azim
    plots.save_rotation(ax, tmp_path / "turn.gif", frames=3, dpi=30)
    with Image.open(tmp_path / "turn.gif") as movie:
        assert movie.n_frames == 3
    assert ax.azim == azimuth
    with pytest.raises(InputError, match="Only a 3-D plot"):
        plots.save_rotation(plots.shortlist(fronts.counted(3)), tmp_path / "flat.gif")


@pytest.mark.skipif(not FFMpegWriter.isAvailable(), reason="FFmpeg is not installed")
def test_an_mp4_is_written_whole_or_not_at_all(tmp_path):
    ax = plots.false_positive_space(fronts.counted(3))
    inches = ax.figure.get_size_inches().tolist()
    plots.save_rotation(ax, tmp_path / "turn.mp4", frames=2, dpi=31)
    assert (tmp_path / "turn.mp4").read_bytes()[4:8] == b"ftyp"
    assert ax.figure.get_size_inches().tolist() == inches
    with (
        matplotlib.rc_context({"animation.codec": "nonesuch"}),
        pytest.raises(InputError, match=r"FFmpeg failed .*nonesuch"),
    ):
        plots.save_rotation(ax, tmp_path / "failed.mp4", frames=2, dpi=31)
    assert [path.name for path in tmp_path.iterdir()] == ["turn.mp4"]


def test_an_mp4_without_ffmpeg_is_refused(tmp_path):
    with (
        matplotlib.rc_context({"animation.ffmpeg_path": str(tmp_path / "absent")}),
        pytest.raises(InputError, match="needs FFmpeg"),
    ):
        plots.save_rotation(plots.false_positive_space(fronts.counted(3)), tmp_path / "turn.mp4")
